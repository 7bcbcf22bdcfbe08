import { toRecords } from '@rowline/core';
import { jdbcSource } from '@rowline/jdbcsource';
import { createTestDatabase, hasServer, startProxy } from '@rowline/testkit/servers';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { collect, range, recordingLog, sorted } from './support';

const SERIES = { postgres: (n) => `generate_series(1, ${n}) AS s(seq)`, mariadb: (n) => `seq_1_to_${n}` };

for (const [kind, series] of Object.entries(SERIES)) {
  describe.skipIf(!hasServer(kind))(`reading ${kind}`, () => {
    const context = { log: recordingLog(), signal: new AbortController().signal };
    let db;
    const source = (options) => jdbcSource({ jdbcUrl: db.jdbcUrl, credentials: db.credentials, ...options });
    beforeAll(async () => {
      db = await createTestDatabase(kind);
      await db.query(`CREATE TABLE t (id int PRIMARY KEY, even int, skewed bigint, label varchar(9), day date);
        INSERT INTO t SELECT seq, NULLIF(seq * 4, 20), CASE WHEN seq = 1 THEN 9000000000000000000 ELSE seq END,
          CONCAT('k', seq % 50), CAST(CONCAT(2000 + seq % 20, '-01-01') AS date) FROM ${series(400)}`);
    });
    afterAll(() => db.drop());

    async function readParts(options, request) {
      const plan = await source(options).plan(context, request);
      const read = async (part) =>
        (await collect(part.read(context, { batchRows: 100, once: true }))).flatMap(({ changes }) =>
          changes.flatMap(({ rows }) => toRecords(rows)).map(({ id }) => id),
        );
      try {
        return await Promise.all(plan.parts.map(read));
      } finally {
        await plan.close?.();
      }
    }

    test('fetchSize does not cap the result', async () => {
      const records = await collect(source({ query: 'SELECT id FROM t ORDER BY id; -- all', fetchSize: 7 }));
      expect(records.map(({ id }) => id)).toEqual(range(1, 400));
    });

    test('a query that writes is refused, and changes nothing', async () => {
      await expect(collect(source({ query: 'DELETE FROM t RETURNING id' }))).rejects.toThrow(/may only read/);
      expect(await db.rows('SELECT count(*) FROM t')).toEqual([['400']]);
    });

    test('two columns of one name are refused', async () => {
      await expect(collect(source({ query: 'SELECT id, even AS id FROM t' }))).rejects.toThrow(
        /two columns named "id"/,
      );
    });

    test.each(['id', 'even', 'skewed', 'label', 'day'])(
      'partitions on %s share out every row once, in order',
      async (partitionColumn) => {
        const parts = await readParts({
          query: 'SELECT * FROM t ORDER BY id DESC',
          partitionColumn,
          partitions: 4,
        });
        expect(sorted(parts.flat())).toEqual(range(1, 400));
        expect(Math.max(...parts.map((ids) => ids.length))).toBeLessThan(250);
        for (const ids of parts) expect(ids).toEqual(sorted(ids).reverse());
      },
    );

    test.each([
      ['batch', { query: 'SELECT * FROM t' }],
      ['streaming', { query: 'SELECT * FROM t WHERE id > :watermark', watermarkColumn: 'id' }],
    ])('%s shards with partitions share out every row once', async (_, options) => {
      const shards = [0, 1, 2].map((index) =>
        readParts({ ...options, partitionColumn: 'even', partitions: 2 }, { shard: { index, count: 3 } }),
      );
      const ids = (await Promise.all(shards)).map((parts) => parts.flat());
      expect(sorted(ids.flat())).toEqual(range(1, 400));
      expect(Math.min(...ids.map((own) => own.length))).toBeGreaterThan(80);
    });

    test('a batch read that is cut short fails', async () => {
      const proxy = await startProxy(db);
      const query = `SELECT seq, REPEAT('x', 200) AS pad FROM ${series(500000)}`;
      let count = 0;
      const reading = async () => {
        for await (const _ of source({ jdbcUrl: db.jdbcUrlVia(proxy), query }))
          if (++count === 10) proxy.cut();
      };
      await expect(reading()).rejects.toMatchObject({ kind: 'transient' });
      await proxy.close();
    });

    test('a streaming iteration outlives a cut, and ends on abort', async () => {
      await db.query('CREATE TABLE live (id int); INSERT INTO live VALUES (1)');
      const proxy = await startProxy(db);
      const stop = new AbortController();
      const options = {
        query: 'SELECT id FROM live WHERE id > :watermark',
        watermarkColumn: 'id',
        pollIntervalMs: 10,
      };
      const ids = [];
      for await (const { id } of source({ ...options, jdbcUrl: db.jdbcUrlVia(proxy), signal: stop.signal })) {
        ids.push(id);
        proxy.cut();
        if (id < 3) await db.query(`INSERT INTO live VALUES (${id + 1})`);
        else stop.abort();
      }
      expect(ids).toEqual([1, 2, 3]);
      await proxy.close();
    });

    test('check finds a watermark with no index', async () => {
      const { problems, columns } = await source({
        query: 'SELECT id, day FROM t WHERE day > :watermark',
        watermarkColumn: 'day',
      }).check(context);
      expect(problems).toMatchObject([{ severity: 'warning', option: 'watermarkColumn' }]);
      expect(columns.map(({ name }) => name)).toEqual(['id', 'day']);
    });
  });
}
