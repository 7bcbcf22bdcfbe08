import { createTestDatabase, hasServer } from '@rowline/testkit/servers';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { seeded } from '../../../test/faults/random';
import { age, poller } from './support';

const FIRST_ROWS = 13_000;
/** A late row lands this many places back at most, among the newest rows, which a record keeps whatever their age. */
const REACH = 1500;
const STEPS = Number(process.env.ROWLINE_HISTORY_STEPS ?? 8);

/** Each watermark as SQL of a place in the order of writing. Several places share a value. */
const WATERMARKS = {
  int: (place) => `(${place}) / 3`,
  timestamptz: (place) => `timestamptz '2020-01-01' + (${place}) / 3 * interval '1 s'`,
  text: (place) => `lpad(((${place}) / 3)::text, 9, '0')`,
};

describe.skipIf(!hasServer('postgres'))('a history of writes, with reads that are cut short', () => {
  let db;
  beforeAll(async () => {
    db = await createTestDatabase('postgres');
  });
  afterAll(() => db.drop());

  test.each([
    ['int', 'PRIMARY KEY', 'never'],
    ['timestamptz', '', 'never'],
    ['text', 'PRIMARY KEY', 'wanted'],
    ['timestamptz', 'PRIMARY KEY', 'never'],
    ['int', '', 'wanted'],
  ])(
    'delivers each version once by %s (%s, repeats %s)',
    { timeout: STEPS * 20_000 },
    async (type, key, repeats) => {
      const below = seeded(`${process.env.ROWLINE_HISTORY_SEED ?? 1} ${type} ${key}`);
      const valueAt = WATERMARKS[type];
      await db.query(
        `DROP TABLE IF EXISTS t; CREATE TABLE t (id int ${key}, w ${type}, v int); CREATE INDEX ON t (w)`,
      );
      const query = 'SELECT * FROM t WHERE w > :watermark';
      const source = poller(db, { query, watermarkColumn: 'w' }, { repeats, batchRows: 700 });
      let [lastId, top] = [0, 0];
      const insert = async (count, w) => {
        await db.query(`INSERT INTO t SELECT ${lastId} + i, ${w}, 0 FROM generate_series(1, ${count}) i`);
        lastId += count;
      };
      const append = async (count) => {
        await insert(count, valueAt(`${top} + i`));
        top += count;
      };
      const some = () => `id % 97 = ${below(97)} AND id > ${below(lastId)}`;
      const writes = [
        () => append(1 + below(3000)),
        () => insert(1 + below(900), valueAt(`${top} - i * 7 % ${REACH}`)),
        () => insert(1 + below(900), valueAt(`${top}`)),
        () => insert(1 + below(300), 'NULL'),
        async () => {
          top += 3;
          await db.query(
            `UPDATE t SET w = ${valueAt(`${top}`)}, v = v + 1 WHERE ${some()} AND w IS NOT NULL`,
          );
        },
        () => db.query(`DELETE FROM t WHERE ${some()} AND w < ${valueAt(`${top} - 3`)}`),
        () => age(11),
      ];

      const delivered = new Set();
      const take = (records) => {
        const versions = records.map(({ id, v }) => `${id},${v}`);
        expect(
          versions.filter((version) => delivered.has(version) || !delivered.add(version)).slice(0, 5),
        ).toEqual([]);
      };
      await append(FIRST_ROWS);
      for (let step = 0; step < STEPS; step++) {
        take(await source.poll({ stopAfterBatches: 1 + below(4) }));
        take(await source.poll(step % 2 === 0 ? {} : { stopAfterBatches: 1 + below(4) }));
        for (let count = 0; count < 3; count++) await writes[below(writes.length)]();
        // Rows that have yet to be read must stay within reach.
        if (step % 2 === 1) take(await source.poll());
      }
      take(await source.poll());
      const rows = (await db.rows('SELECT id, v FROM t')).map(String);
      expect(rows.filter((row) => !delivered.has(row)).slice(0, 5)).toEqual([]);
    },
  );
});
