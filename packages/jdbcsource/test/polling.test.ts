import { createTestDatabase, hasServer } from '@rowline/testkit/servers';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { poller, range, sorted } from './support';

const FLAVOURS = {
  postgres: {
    series: (n) => `generate_series(1, ${n}) AS s(seq)`,
    second: 'timestamp(0)',
    now: 'clock_timestamp()',
  },
  mariadb: { series: (n) => `seq_1_to_${n}`, second: 'datetime', now: 'uuid()' },
};

for (const [kind, { series, second, now }] of Object.entries(FLAVOURS)) {
  describe.skipIf(!hasServer(kind))(`polling ${kind}`, () => {
    let db;
    beforeAll(async () => {
      db = await createTestDatabase(kind);
    });
    afterAll(() => db.drop());

    const on = (table, column = 'w', options = {}, how = {}) =>
      poller(
        db,
        {
          query: `SELECT * FROM ${table} WHERE ${column} > :watermark ORDER BY ${column}`,
          watermarkColumn: column,
          ...options,
        },
        how,
      );

    test.each([
      ['bigint', ['-9223372036854775808', '0', '9007199254740993', '9007199254740994']],
      [
        'decimal(38,20)',
        ['-5', '0.00000000000000000001', '0.00000000000000000002', '0.00000000000000000003'],
      ],
      [
        second.replace(/(\(0\))?$/, '(6)'),
        [
          "'1900-01-01'",
          "'2025-03-01 08:00:00.123456'",
          "'2025-03-01 08:00:00.123457'",
          "'2025-03-01 08:00:00.123458'",
        ],
      ],
      ['date', ["'1000-01-01'", "'1969-12-31'", "'2026-01-01'", "'2026-01-02'"]],
      ['varchar(20)', ["''", "'a''b'", "'m:watermark'", "'z'"]],
    ])('a %s watermark gives all rows at first, then only new ones', async (type, values) => {
      const table = `typed_${type.replace(/\W/g, '')}`;
      await db.query(`CREATE TABLE ${table} (id int PRIMARY KEY, w ${type})`);
      await db.query(
        `INSERT INTO ${table} VALUES ${values.slice(0, 3).map((value, id) => `(${id}, ${value})`)}`,
      );
      const source = on(table);
      expect(await source.ids()).toEqual([0, 1, 2]);
      expect(await source.ids()).toEqual([]);
      await db.query(`INSERT INTO ${table} VALUES (3, ${values[3]})`);
      expect(await source.ids()).toEqual([3]);
    });

    test('resumes inside a tie larger than a batch', async () => {
      await db.query(
        `CREATE TABLE tie (id int PRIMARY KEY, w int); INSERT INTO tie SELECT seq, 7 FROM ${series(5)}`,
      );
      const source = on('tie', 'w', {}, { batchRows: 2 });
      expect(await source.ids({ stopAfterBatches: 1 })).toEqual([1, 2]);
      expect(await source.ids({ stopAfterBatches: 1 })).toEqual([3, 4]);
      expect(await source.ids()).toEqual([5]);
    });

    test('a late tie arrives once, even an exact copy in a table with no key', async () => {
      await db.query(
        `CREATE TABLE late (id int, w ${second}); INSERT INTO late VALUES (5, '2026-01-01 09:00:00')`,
      );
      const source = on('late');
      expect(await source.ids()).toEqual([5]);
      await db.query("INSERT INTO late VALUES (3, '2026-01-01 09:00:00'), (5, '2026-01-01 09:00:00')");
      expect(await source.ids()).toEqual([3, 5]);
      expect(await source.ids()).toEqual([]);
    });

    test('a row changed within one tick goes again only to a sink that updates', async () => {
      await db.query(
        'CREATE TABLE changed (id int PRIMARY KEY, w int, v int); INSERT INTO changed VALUES (1, 1, 1), (2, 1, 1)',
      );
      const [inserting, updating] = [on('changed'), on('changed', 'w', {}, { repeats: 'wanted' })];
      await Promise.all([inserting.poll(), updating.poll()]);
      await db.query('UPDATE changed SET v = 2 WHERE id = 2');
      expect(await inserting.poll()).toEqual([]);
      expect(await updating.poll()).toEqual([{ id: 2, w: 1, v: 2 }]);
      expect(await updating.poll()).toEqual([]);
    });

    test('a volatile column repeats nothing', async () => {
      await db.query('CREATE TABLE volatile_rows (id int, w int); INSERT INTO volatile_rows VALUES (1, 1)');
      const source = on('', 'w', {
        query: `SELECT id, w, ${now} AS seen FROM volatile_rows WHERE w > :watermark ORDER BY w`,
      });
      expect(await source.ids()).toEqual([1]);
      await db.query('INSERT INTO volatile_rows VALUES (2, 1)');
      expect(await source.ids()).toEqual([2]);
      expect(await source.ids()).toEqual([]);
    });

    test('without a key, a change that could be a new row stops an inserting sink', async () => {
      await db.query('CREATE TABLE keyless (n int, w int, v int); INSERT INTO keyless VALUES (1, 1, 1)');
      const [unsure, told] = [on('keyless'), on('keyless', 'w', { keyColumns: 'n' })];
      await Promise.all([unsure.poll(), told.poll()]);
      await db.query('UPDATE keyless SET v = 2');
      await expect(unsure.poll()).rejects.toThrow(/cannot tell new rows from changed ones.*keyColumns/);
      expect(await told.poll()).toEqual([]);
    });

    test('a huge tie resumes, and takes rows added anywhere in it', async () => {
      await db.query(
        `CREATE TABLE huge (id int PRIMARY KEY, w int); INSERT INTO huge SELECT seq, 1 FROM ${series(15000)}`,
      );
      const [inserting, updating] = [on('huge'), on('huge', 'w', {}, { repeats: 'wanted' })];
      const first = await inserting.ids({ stopAfterBatches: 12 });
      expect([...first, ...(await inserting.ids())]).toEqual(range(1, 15000));
      await db.query('INSERT INTO huge VALUES (15001, 1)');
      expect(await inserting.ids()).toEqual([15001]);

      await updating.poll();
      await db.query('INSERT INTO huge VALUES (0, 1)');
      expect(await inserting.ids()).toEqual([0]);
      expect(await updating.ids()).toEqual([0]);
    });

    test('an unordered or limited query skips nothing', async () => {
      await db.query(
        "CREATE TABLE unordered (id int, name varchar(5)); INSERT INTO unordered VALUES (9, 'a'), (2, 'b'), (5, 'c')",
      );
      const query = 'SELECT id, name FROM unordered WHERE id > :watermark ORDER BY name LIMIT 2;';
      const source = on('', 'ID', { query }, { batchRows: 1 });
      expect(await source.ids({ stopAfterBatches: 1 })).toEqual([2]);
      expect(await source.ids()).toEqual([5, 9]);
    });

    test('rows with a NULL watermark arrive once, whenever they come', async () => {
      await db.query(
        'CREATE TABLE nulls (id int PRIMARY KEY, w int); INSERT INTO nulls VALUES (1, 1), (2, NULL)',
      );
      const source = on('nulls');
      expect(sorted(await source.ids())).toEqual([1, 2]);
      await db.query('INSERT INTO nulls VALUES (3, NULL)');
      expect(await source.ids()).toEqual([3]);
      expect(await source.ids()).toEqual([]);
      expect(await on('nulls', 'w', { nullWatermarks: 'SKIP' }).ids()).toEqual([1]);
    });

    test('deleting the newest row warns, and a source that starts again stops', async () => {
      await db.query(
        `CREATE TABLE rewound (id int PRIMARY KEY); INSERT INTO rewound SELECT seq FROM ${series(500)}`,
      );
      const source = on('rewound', 'id');
      await source.poll();
      await db.query('DELETE FROM rewound WHERE id = 500');
      expect(await source.ids()).toEqual([]);
      expect(source.log.lines.join('\n')).toMatch(/warn: the highest "id" in the source is "499"/);
      await db.query('TRUNCATE rewound; INSERT INTO rewound VALUES (1), (2), (3)');
      await expect(source.poll()).rejects.toThrow(/gone back.*rowline state reset/);
    });

    test('an id that is given out again stops the job, even if the next has come with it', async () => {
      await db.query(
        'CREATE TABLE reused (id int PRIMARY KEY, v int); INSERT INTO reused VALUES (1, 0), (2, 0), (3, 0)',
      );
      const source = on('reused', 'id');
      await source.poll();
      await db.query('DELETE FROM reused WHERE id = 3');
      await source.poll();
      await db.query('INSERT INTO reused VALUES (3, 1), (4, 1)');
      await expect(source.poll()).rejects.toThrow(/other rows in place of those that were deleted/);
    });

    test('a change to the newest row of a join or a view is no new row', async () => {
      await db.query(`CREATE TABLE sale (id int PRIMARY KEY, buyer int, state int); CREATE TABLE buyer (n int PRIMARY KEY, name varchar(5));
        INSERT INTO sale VALUES (1, 1, 1); INSERT INTO buyer VALUES (1, 'a'); CREATE VIEW sales AS SELECT * FROM sale`);
      const query =
        'SELECT s.id, s.state, b.name FROM sale s JOIN buyer b ON b.n = s.buyer WHERE s.id > :watermark';
      const sources = [on('', 'id', { query }), on('sales', 'id')];
      for (const source of sources) await source.poll();
      await db.query('UPDATE sale SET state = 2; INSERT INTO sale VALUES (2, 1, 1)');
      for (const source of sources) expect(await source.ids()).toEqual([2]);
    });

    test('refuses to follow one of several compared columns', async () => {
      await db.query('CREATE TABLE either (a int, b int); INSERT INTO either VALUES (1, 2)');
      const query = 'SELECT a, GREATEST(a, b) AS id FROM either WHERE a > :watermark OR b > :watermark';
      await expect(on('', 'a', { query }).poll()).rejects.toThrow(/compares several columns/);
      expect(await on('', 'id', { query }).ids()).toEqual([2]);
    });

    test.runIf(kind === 'postgres')(
      'tells a queue that was drained, and a rewrite, from a table that started again',
      async () => {
        await db.query(
          `CREATE TABLE queue (id serial PRIMARY KEY, v int); INSERT INTO queue (v) SELECT 1 FROM ${series(20)}`,
        );
        const source = on('queue', 'id');
        await source.poll();
        await db.query('VACUUM FULL queue');
        await source.poll();
        await db.query('DELETE FROM queue WHERE id <> 7');
        await source.poll();
        await db.query('INSERT INTO queue (v) VALUES (1)');
        expect(await source.ids()).toEqual([21]);
        await db.query(`TRUNCATE queue RESTART IDENTITY; INSERT INTO queue (v) SELECT 2 FROM ${series(30)}`);
        await expect(source.poll()).rejects.toThrow(/truncated or replaced/);
      },
    );

    test('a row dated in the future hides no later one', async () => {
      await db.query("CREATE TABLE ahead (id int, w date); INSERT INTO ahead VALUES (1, '9999-12-31')");
      const source = on('ahead');
      expect(await source.ids()).toEqual([1]);
      await db.query('INSERT INTO ahead VALUES (2, CURRENT_DATE)');
      expect(await source.ids()).toEqual([2]);
    });

    test('back-dated rows arrive once', async () => {
      const at = (time) => `'2026-01-01 ${time}'`;
      await db.query(`CREATE TABLE backdated (id int, w ${second})`);
      await db.query(
        `INSERT INTO backdated VALUES (1, ${at('08:00:00')}), (2, ${at('08:58:00')}), (3, ${at('09:00:00')})`,
      );
      const source = on('backdated', 'w', { lookback: '5m' }, { batchRows: 2 });
      expect(await source.ids()).toEqual([1, 2, 3]);
      await db.query(`INSERT INTO backdated VALUES (4, ${at('08:56:00')}), (5, ${at('09:02:00')})`);
      expect(await source.ids()).toEqual([4, 5]);
      await db.query(`INSERT INTO backdated VALUES (6, ${at('08:57:30')}), (7, ${at('08:00:01')})`);
      expect(await source.ids()).toEqual([7, 6]);
      expect(await source.ids()).toEqual([]);
    });

    test('text that ties only in the collation is not repeated', async () => {
      await db.query(
        "CREATE TABLE folded (id int PRIMARY KEY, w varchar(5)); INSERT INTO folded VALUES (1, 'a'), (2, 'B'), (3, 'b'), (4, 'B')",
      );
      const source = on('folded');
      expect(sorted(await source.ids())).toEqual([1, 2, 3, 4]);
      expect(await source.ids()).toEqual([]);
    });

    test('follows a column added between polls', async () => {
      await db.query('CREATE TABLE growing (id int); INSERT INTO growing VALUES (1)');
      const source = on('growing', 'id');
      await source.poll();
      await db.query('ALTER TABLE growing ADD note int DEFAULT 4');
      await db.query('INSERT INTO growing VALUES (2, 5)');
      expect(await source.poll()).toEqual([{ id: 2, note: 5 }]);
    });

    test.each([
      'SELECT id FROM shapes WHERE :watermark < id',
      'SELECT id FROM shapes WHERE CASE WHEN id > 50 THEN 50 ELSE id END > :watermark',
      'SELECT id FROM shapes WHERE id >= COALESCE(:watermark, 0) AND id <> 99',
      'SELECT id FROM shapes WHERE (:watermark IS NULL OR id > :watermark) -- :watermark',
      'WITH recent AS (SELECT id FROM shapes WHERE id > :watermark) SELECT * FROM recent ORDER BY id DESC',
      'SELECT s.id FROM shapes s WHERE s.id BETWEEN :watermark + 1 AND 1000',
    ])('reads %s', async (query) => {
      await db.query(
        'DROP TABLE IF EXISTS shapes; CREATE TABLE shapes (id int); INSERT INTO shapes VALUES (-3), (1)',
      );
      const source = on('', 'id', { query });
      expect(await source.ids()).toEqual([-3, 1]);
      await db.query('INSERT INTO shapes VALUES (1), (2)');
      expect(await source.ids()).toEqual([1, 2]);
    });

    test('a position that a user set delivers only what is above it', async () => {
      await db.query(`CREATE TABLE moved (id int); INSERT INTO moved SELECT seq FROM ${series(4)}`);
      const source = on('moved', 'id', { lookback: 10 });
      source.state.position = await source.source.positionAfter(source.context, '2');
      expect(await source.ids()).toEqual([3, 4]);
      expect(await source.ids()).toEqual([]);
    });

    test('refuses a query without the placeholder, and a result without the column', async () => {
      expect(() => on('', 'id', { query: 'SELECT 1 AS id' })).toThrow(/needs the placeholder :watermark/);
      await expect(on('', 'id', { query: "SELECT ':watermark' AS id" }).poll()).rejects.toThrow(
        /outside strings/,
      );
      await db.query('CREATE TABLE lacking (id int, other int)');
      await expect(
        on('', 'id', { query: 'SELECT other FROM lacking WHERE id > :watermark' }).poll(),
      ).rejects.toThrow(/watermarkColumn "id" is not in the query's result/);
    });
  });
}
