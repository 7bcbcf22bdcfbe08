import { describe, expect, test } from 'vitest';
import { between, brief, isPostgres } from './support';

const PAIRS = [
  ['postgres', 'postgres'],
  ['postgres', 'mariadb'],
  ['mariadb', 'postgres'],
  ['postgres', 'mysql'],
  ['mysql', 'mariadb'],
];

between(PAIRS, (ends) => {
  const { from, to, both } = ends;
  const spelled = (kind, postgres, mysql) => (isPostgres(kind) ? postgres : mysql);
  const timestamp = (kind, digits) => spelled(kind, `timestamp(${digits})`, `datetime(${digits})`);

  describe.for(['rows', 'checksums'])('by %s', (method) => {
    let tables = 0;
    /** Makes a table on both sides, and gives its name and a way to list its differences. */
    const make = async (columns) => {
      const name = `${method}_${++tables}`;
      await ends.source.query(`CREATE TABLE ${name} (${columns(from, true)})`);
      await ends.target.query(`CREATE TABLE ${name} (${columns(to, false)})`);
      return [name, async (options) => brief(await ends.table(name, { method, ...options }))];
    };

    test('finds values that two rows have swapped', async () => {
      const [name, differences] = await make(() => 'id int PRIMARY KEY, a varchar(9)');
      await both(`INSERT INTO ${name} VALUES (1, 'abc'), (2, 'xyz'), (900, 'same')`);
      expect(await ends.table(name, { method })).toMatchObject({ status: 'equal', method, sourceRows: 3 });
      await ends.target.query(`UPDATE ${name} SET a = CASE id WHEN 1 THEN 'xyz' ELSE 'abc' END WHERE id < 3`);
      expect(await differences()).toEqual(['changed 1 a', 'changed 2 a']);
      expect(await ends.table(name, { method })).toMatchObject({ method, sourceRows: 3, targetRows: 3 });
    });

    test('tells apart moved boundaries, NULL, its name and the empty string', async () => {
      const [name, differences] = await make(() => 'id int PRIMARY KEY, a varchar(9), b varchar(9)');
      const rows = [
        ["'x0', 'y'", "'x', '0y'"],
        ["NULL, 'y'", "'', 'y'"],
        ["NULL, 'y'", "'NULL', 'y'"],
        ["NULL, 'y'", "'N', 'y'"],
        [`'a"|"b', 'c'`, `'a', 'b"|"c'`],
        ["'a', 'y'", "'a ', 'y'"],
        ["'a', 'y'", "'A', 'y'"],
      ];
      const values = (side) => rows.map((row, at) => `(${at * 1000}, ${row[side]})`).join();
      await ends.source.query(`INSERT INTO ${name} VALUES ${values(0)}`);
      await ends.target.query(`INSERT INTO ${name} VALUES ${values(1)}`);
      expect((await differences()).map((line) => line.split(' ')[2])).toEqual('a,b a a a a,b a a'.split(' '));
    });

    test('pairs text keys whatever their collations', async () => {
      const collation = (kind, isSource) =>
        isSource ? spelled(kind, '"und-x-icu"', 'utf8mb4_unicode_ci') : spelled(kind, '"C"', 'utf8mb4_bin');
      const [name, differences] = await make(
        (kind, isSource) => `id varchar(9) COLLATE ${collation(kind, isSource)} PRIMARY KEY, n int`,
      );
      const keys = ['a-b', 'ab', 'B', 'é', 'Z', 'a_c', 'Ä1', '-x', 'c', '日本'];
      await both(`INSERT INTO ${name} VALUES ${keys.map((key, at) => `('${key}', ${at})`).join()}`);
      expect(await differences()).toEqual([]);
      await ends.target.query(`UPDATE ${name} SET id = 'b' WHERE n = 2`);
      expect(await differences()).toEqual(['extra b', 'missing B']);
    });

    test('finds one microsecond, and accepts what a coarser column made of a time', async () => {
      const [name, differences] = await make(
        (kind, isSource) =>
          `id int PRIMARY KEY, fine ${timestamp(kind, 6)}, coarse ${timestamp(kind, isSource ? 6 : 3)},
           clock time(${isSource ? 6 : 0}), instant ${spelled(kind, 'timestamptz', 'timestamp(6) NULL')}`,
      );
      const times = ['2026-12-31 23:59:59.9995', '1999-06-01 10:00:00.0005', '2026-03-29 01:30:00.123499'];
      const rows = times.map((time, at) => `(${at}, '${time}', '${time}', '10:00:0${at}.5', '${time}')`);
      await ends.source.query(`INSERT INTO ${name} VALUES ${rows.join()}`);
      await ends.copy(name);
      expect(await differences()).toEqual([]);
      await ends.target.query(`UPDATE ${name} SET fine = '2026-03-29 01:30:00.123498' WHERE id = 2`);
      await ends.target.query(`UPDATE ${name} SET coarse = coarse - INTERVAL '0.001' SECOND WHERE id = 1`);
      expect(await differences()).toEqual(['changed 1 coarse', 'changed 2 fine']);
    });

    test('overlooks how JSON is spelled, and not one bit of a float', async () => {
      const [name, differences] = await make(
        (kind) =>
          `id int PRIMARY KEY, doc json, wide double precision, narrow ${spelled(kind, 'real', 'float')}`,
      );
      const row = (id, doc, wide, narrow) => `(${id}, '${doc}', ${wide}, ${narrow})`;
      await ends.source.query(`INSERT INTO ${name} VALUES ${row(1, '{"a":1e15,"b":[1,"é"]}', '1e15', 1.2345678)},
        ${row(1000, '1', 0.3, 1)}, ${row(2000, '1', 1, 1.2345678)}, ${row(3000, '[9007199254740993]', 1, 1)},
        ${row(4000, '{"__proto__":1}', 1, 1)}`);
      await ends.target.query(`INSERT INTO ${name} VALUES
        ${row(1, '{ "b": [1.0, "é"], "a": 1000000000000000.0 }', '1000000000000000.0', 1.2345678)},
        ${row(1000, '1', 0.1 + 0.2, 1)}, ${row(2000, '1', 1, 1.2345679)}, ${row(3000, '[9007199254740992]', 1, 1)},
        ${row(4000, '{"__proto__":2}', 1, 1)}`);
      expect(await differences()).toEqual([
        'changed 1000 wide',
        'changed 2000 narrow',
        'changed 3000 doc',
        'changed 4000 doc',
      ]);
    });

    test('compares tables with no key as bags of rows', async () => {
      const [name, differences] = await make(() => 'a varchar(9), n int');
      await ends.source.query(
        `INSERT INTO ${name} VALUES ('A', 1), ('A', 1), ('C', NULL), ('C', NULL), ('D', 4)`,
      );
      await ends.target.query(
        `INSERT INTO ${name} VALUES ('D', 4), ('B', 1), ('B', 1), ('C', NULL), ('D', 4)`,
      );
      expect(await differences()).toEqual(['extra B,1 x2', 'extra D,4', 'missing A,1 x2', 'missing C,null']);
    });

    test('finds a row that was written twice to a target with no key', async () => {
      const [name, differences] = await make(
        (_, isSource) => `id int ${isSource ? 'PRIMARY KEY' : ''}, n int`,
      );
      await ends.source.query(`INSERT INTO ${name} VALUES (1, 1), (2, 2), (3, 3)`);
      await ends.target.query(`INSERT INTO ${name} VALUES (1, 9), (1, 1), (2, 2), (2, 2), (3, 4), (NULL, 5)`);
      expect(await differences()).toEqual(['changed 3 n', 'extra 1', 'extra 2', 'extra null']);
    });
  });
});

between([['mariadb', 'mariadb']], (ends) => {
  test('finds a difference in a row that is larger than a packet', async () => {
    const [[packet]] = await ends.source.rows('SELECT @@max_allowed_packet');
    const half = `REPEAT('x', ${Math.ceil(packet / 2) + 10})`;
    await ends.both('CREATE TABLE large (id int PRIMARY KEY, a longtext, b longtext)');
    await ends.source.query(`INSERT INTO large VALUES (1, ${half}, CONCAT(${half}, 'a')), (900, '', '')`);
    await ends.target.query(`INSERT INTO large VALUES (1, ${half}, CONCAT(${half}, 'b')), (900, '', '')`);
    const table = await ends.table('large', { method: 'checksums' });
    expect(table).toMatchObject({ method: 'checksums', changed: 1 });
    const shown = `…${'x'.repeat(20)}`;
    expect(table.differences[0].columns).toEqual([{ name: 'b', source: `${shown}a`, target: `${shown}b` }]);
  });
});
