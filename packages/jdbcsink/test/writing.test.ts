import { Socket } from 'node:net';
import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { jdbcSink } from '@rowline/jdbcsink';
import { createTestDatabase, hasServer, startProxy } from '@rowline/testkit/servers';
import fc from 'fast-check';
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';

const ids = (count) => Array.from({ length: count }, (_, id) => ({ id }));

for (const kind of ['postgres', 'mariadb']) {
  describe.skipIf(!hasServer(kind))(`jdbcSink on ${kind}`, () => {
    let db;
    const sinks = [];
    function sinkFor(tableName, options = {}) {
      sinks.push(jdbcSink({ jdbcUrl: db.jdbcUrl, credentials: db.credentials, tableName, ...options }));
      return sinks.at(-1);
    }
    const count = async (table) => Number((await db.rows(`SELECT count(*) FROM ${table}`))[0][0]);
    beforeAll(async () => {
      db = await createTestDatabase(kind);
    });
    afterAll(async () => {
      await Promise.all(sinks.map((sink) => sink.close()));
      await db.drop();
    });

    test.each(['UPSERT', 'INSERT_IGNORE'])(
      '%s of mixed shapes and repeated keys ends as the records would one by one',
      async (writeMode) => {
        const table = `model_${writeMode.toLowerCase()}`;
        await db.query(`CREATE TABLE ${table} (id int PRIMARY KEY, a int DEFAULT 7, b int)`);
        const cell = fc.option(fc.nat(99));
        const record = fc.record({ id: fc.nat(8), a: cell, b: cell }, { requiredKeys: ['id'] });
        const sink = sinkFor(table, { writeMode });
        for (const records of fc.sample(fc.array(record, { maxLength: 30, size: 'max' }), {
          seed: 5,
          numRuns: 25,
        })) {
          await db.query(`DELETE FROM ${table}`);
          const model = new Map();
          for (const given of records) {
            if (writeMode === 'UPSERT' || !model.has(given.id))
              model.set(given.id, { a: 7, b: null, ...model.get(given.id), ...given });
          }
          const { written } = await sink.write(records);
          const expected = [...model.values()]
            .sort((x, y) => x.id - y.id)
            .map(({ id, a, b }) => [id, a, b].map((v) => v?.toString() ?? null));
          expect(await db.rows(`SELECT id, a, b FROM ${table} ORDER BY id`)).toEqual(expected);
          expect(written).toBe(writeMode === 'UPSERT' ? records.length : model.size);
        }
      },
    );

    test('generated ids follow the order of records of mixed shapes', async () => {
      await db.query('CREATE TABLE numbered (id serial PRIMARY KEY, n int, d int DEFAULT 7)');
      await sinkFor('numbered').write([{ n: 0 }, { n: 1, d: 1 }, { n: 2 }, { n: 3, d: null }, {}]);
      expect(await db.rows('SELECT n, d FROM numbered ORDER BY id')).toEqual([
        ['0', '7'],
        ['1', '1'],
        ['2', '7'],
        ['3', null],
        [null, '7'],
      ]);
    });

    test('a call is all or nothing, and names its bad row', async () => {
      await db.query('CREATE TABLE whole (id int CHECK (id <> 2500))');
      await expect(sinkFor('whole').write(ids(5000))).rejects.toThrow(/refused row 2501.*\{"id":2500\}$/);
      expect(await count('whole')).toBe(0);
    });

    test('with batchSize, STOP commits the batches before a bad row', async () => {
      await db.query('CREATE TABLE stopped (id int CHECK (id <> 2500))');
      const sink = sinkFor('stopped', { batchSize: 1000 });
      await expect(sink.write(ids(5000))).rejects.toThrow(
        /refused row 2501.*\{"id":2500\}; before it, 2000 records/,
      );
      expect(await count('stopped')).toBe(2000);
      expect(await sink.write([{ id: 1 }])).toEqual({ written: 1, rejected: 0 });
    });

    test("one call's bad row does not fail another", async () => {
      await db.query('CREATE TABLE shared (id int PRIMARY KEY)');
      const sink = sinkFor('shared');
      const outcomes = await Promise.allSettled(
        [[{ id: 1 }], [{ id: 2 }, { id: 1 }], [{ id: 'x' }], [{ id: 3 }]].map(sink.write),
      );
      expect(outcomes.map(({ status }) => status)).toEqual([
        'fulfilled',
        'rejected',
        'rejected',
        'fulfilled',
      ]);
      expect(await db.rows('SELECT id FROM shared ORDER BY id')).toEqual([['1'], ['3']]);
    });

    test('REJECT_ROW hands the culprits to onReject, or else lists them in an error', async () => {
      await db.query('CREATE TABLE picky (id int PRIMARY KEY, name varchar(3))');
      const records = [
        { id: 1 },
        { id: 1, name: 'b' },
        { id: 2, name: 'long' },
        { id: 3, nmae: 'c' },
        { id: 4 },
      ];
      const rejected = [];
      const result = await sinkFor('picky', {
        onRowError: 'REJECT_ROW',
        onReject: (one) => rejected.push(one),
      }).write(records);
      expect(result).toEqual({ written: 2, rejected: 3 });
      expect(rejected.map(({ record }) => records.indexOf(record))).toEqual([1, 2, 3]);
      expect(rejected[2].error).toMatch(
        /^the field "nmae" has no column \(did you mean "name"\?\); addColumns/,
      );
      await expect(
        sinkFor('picky', { onRowError: 'REJECT_ROW' }).write([{ id: 4 }, { id: 5 }]),
      ).rejects.toMatchObject({
        written: 1,
        rejects: [{ record: { id: 4 } }],
      });
    });

    test('REJECT_ROW refuses just the bad rows and keeps the order, however they are spread', async () => {
      await db.query('CREATE TABLE spread (turn serial, id int, bad int CHECK (bad = 0))');
      const gaps = fc.array(fc.oneof(fc.nat(2), fc.nat(70), fc.nat(700)), { minLength: 1, maxLength: 12 });
      const refused = [];
      const onReject = ({ record }) => refused.push(record.id);
      const sink = sinkFor('spread', { batchSize: 10_000, onRowError: 'REJECT_ROW', onReject });
      for (const runs of fc.sample(gaps, { seed: 11, numRuns: 20 })) {
        await db.query('DELETE FROM spread');
        const records = runs
          .flatMap((good, index) => [...(index > 0 ? [1] : []), ...Array(good).fill(0)])
          .map((bad, id) => ({ id, bad }));
        const idsOf = (wanted) => records.filter(({ bad }) => bad === wanted).map(({ id }) => id);
        await sink.write(records);
        expect(refused.splice(0)).toEqual(idsOf(1));
        expect((await db.rows('SELECT id FROM spread ORDER BY turn')).flat().map(Number)).toEqual(idsOf(0));
      }
    });

    test('a column added in mid-job is found before a row is blamed', async () => {
      await db.query('CREATE TABLE widened (id int)');
      const sink = sinkFor('widened');
      await sink.write([{ id: 1 }]);
      await db.query('ALTER TABLE widened ADD note int');
      expect(await sink.write([{ id: 2, note: 3 }])).toEqual({ written: 1, rejected: 0 });
    });

    test('a key that is not unique, and a missing table, are refused', async () => {
      await db.query('CREATE TABLE keyed (id int PRIMARY KEY, other int)');
      await expect(
        sinkFor('keyed', { writeMode: 'UPSERT', upsertKeyColumns: 'other' }).write(ids(1)),
      ).rejects.toThrow(/its unique keys are \("id"\)/);
      await expect(sinkFor('absent').write(ids(1))).rejects.toMatchObject({ code: 'TABLE_NOT_FOUND' });
    });

    test('a column that it makes rounds nothing away', async () => {
      await sinkFor('made', { createTable: true }).write([{ x: 6.6e-34 }]);
      expect(Number((await db.rows('SELECT x FROM made'))[0][0])).toBe(6.6e-34);
    });

    test('is the last stage of a pipeline', async () => {
      await db.query('CREATE TABLE piped (id int)');
      expect(await pipeline(Readable.from(ids(2500)), sinkFor('piped'))).toEqual({
        written: 2500,
        rejected: 0,
      });
      expect(await count('piped')).toBe(2500);
    });

    test('a COMMIT whose reply is lost is never repeated blindly', async () => {
      await db.query('CREATE TABLE doubtful (id int)');
      const proxy = await startProxy(db);
      const sink = sinkFor('doubtful', {
        jdbcUrl: `${db.jdbcUrlVia(proxy)}${kind === 'postgres' ? '?sslmode=disable' : '?useSSL=false'}`,
      });
      await sink.write([{ id: -1 }]);
      const cut = proxy.cutAfterCommit();
      const outcome = await sink.write(ids(3)).catch((error) => error.code);
      await cut;
      await sink.close();
      expect(outcome).toEqual(kind === 'postgres' ? { written: 3, rejected: 0 } : 'OUTCOME_UNKNOWN');
      await expect.poll(() => count('doubtful')).toBe(4);
      await proxy.close();
    });

    if (kind !== 'postgres') return;

    test('acts as INSERT on views, rules, row security and identity columns', async () => {
      await db.query(`CREATE TABLE base (id int); CREATE VIEW shown AS SELECT * FROM base;
        CREATE TABLE ruled (id int); CREATE RULE divert AS ON INSERT TO ruled DO INSTEAD INSERT INTO base VALUES (NEW.id);
        CREATE TABLE guarded (id int); ALTER TABLE guarded ENABLE ROW LEVEL SECURITY; CREATE POLICY small ON guarded USING (id < 2);
        CREATE TABLE counted (id int GENERATED ALWAYS AS IDENTITY)`);
      await sinkFor('shown').write(ids(2));
      await sinkFor('ruled').write(ids(3));
      expect([await count('base'), await count('ruled')]).toEqual([5, 0]);
      const credentials = await db.createUser({ grants: ['INSERT ON guarded'] });
      const guarded = sinkFor('guarded', { credentials, onRowError: 'REJECT_ROW', onReject: () => {} });
      expect(await guarded.write(ids(3))).toEqual({ written: 2, rejected: 1 });
      await expect(sinkFor('counted').write(ids(1))).rejects.toThrow(/keepIdentity/);
    });

    test('makes no column under a name that the server would cut', async () => {
      await db.query('CREATE TABLE narrow (id int)');
      const [first, second] = ['1', '2'].map((end) => `${'c'.repeat(70)}${end}`);
      await sinkFor('narrow', { addColumns: true }).write([{ [first]: 1, [second]: 2 }]);
      expect(await db.rows('TABLE narrow')).toEqual([[null, '1', '2']]);
    });

    test('finds the row that breaks a deferred constraint', async () => {
      await db.query('CREATE TABLE deferring (id int UNIQUE DEFERRABLE INITIALLY DEFERRED)');
      await expect(sinkFor('deferring').write([...ids(5), { id: 2 }])).rejects.toThrow(
        /row 6, column "id": duplicate key/,
      );
    });

    test('one bad row in a thousand costs a few statements', async () => {
      await db.query(`CREATE TABLE costed (id int CHECK (id <> 617)); CREATE SEQUENCE statements;
        CREATE FUNCTION tick() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN PERFORM nextval('statements'); RETURN NULL; END $$;
        CREATE TRIGGER tick BEFORE INSERT ON costed EXECUTE FUNCTION tick()`);
      await sinkFor('costed', { onRowError: 'REJECT_ROW', onReject: () => {} }).write(ids(1000));
      expect(await count('costed')).toBe(999);
      expect(Number((await db.rows('SELECT last_value FROM statements'))[0][0])).toBeLessThan(8);
    });

    test('many bad rows do not have the rest of their batch sent again for each', async () => {
      await db.query('CREATE TABLE spotted (id int CHECK (id % 50 <> 7), pad text)');
      const written = vi.spyOn(Socket.prototype, 'write');
      onTestFinished(() => written.mockRestore());
      const records = ids(10_000).map(({ id }) => ({ id, pad: 'x'.repeat(100) }));
      const sink = sinkFor('spotted', { batchSize: 10_000, onRowError: 'REJECT_ROW', onReject: () => {} });
      expect(await sink.write(records)).toEqual({ written: 9800, rejected: 200 });
      const bytes = written.mock.calls.reduce((total, [piece]) => total + piece.length, 0);
      expect(bytes / (records.length * 100)).toBeLessThan(12);
      expect(await db.rows('SELECT count(DISTINCT id) FROM spotted')).toEqual([['9800']]);
    });

    test('a missing right is not blamed on rows, and UPSERT needs no TEMP right', async () => {
      await db.query(
        `CREATE TABLE rights (id int PRIMARY KEY, v int); REVOKE TEMP ON DATABASE ${db.database} FROM PUBLIC`,
      );
      const options = { writeMode: 'UPSERT', onRowError: 'REJECT_ROW' };
      const reader = await db.createUser({ grants: ['SELECT ON rights'] });
      await expect(
        sinkFor('rights', { ...options, credentials: reader }).write(ids(2)),
      ).rejects.toMatchObject({ kind: 'fatal' });
      const writer = await db.createUser({ grants: ['SELECT, INSERT, UPDATE ON rights'] });
      expect(
        await sinkFor('rights', { ...options, credentials: writer }).write([{ id: 1, v: 1 }]),
      ).toMatchObject({ written: 1 });
    });
  });
}
