import { isRowlineError } from '@rowline/core';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { onEachServer, readRows, times, versionOf, writerFor } from './harness';

const mariadbVersion = await versionOf('mariadb');

const UPSERT = { mode: 'UPSERT', key: ['id'] };
const NO_BULK = 'useBulkStmtsForInserts=false';
const IGNORE = { mode: 'INSERT_IGNORE', key: ['id'] };

onEachServer((test, kind) => {
  const lax = `sessionVariables=sql_mode='NO_BACKSLASH_ESCAPES${kind === 'mariadb' ? ',EMPTY_STRING_IS_NULL' : ''}'`;
  let tables = 0;

  async function table(columns, target = {}, properties = '') {
    const name = `t${tables++}`;
    await test.db.query(`CREATE TABLE ${name} (${columns})`);
    const session = await test.open(
      `${lax},time_zone='%2B00:00'&${properties}`.replace('%2B', kind === 'mysql' ? '%2B' : '+'),
    );
    const write = await writerFor(session, name, target);
    const counter = async (what) => (await session.query(`SHOW SESSION STATUS LIKE '${what}'`)).rows[0][1];
    return {
      name,
      write,
      counter,
      rows: (what = '*') => readRows(session, `SELECT ${what} FROM ${name} ORDER BY 1`),
    };
  }

  describe.each([
    ['the fastest INSERT', {}, ''],
    ['the fastest UPSERT', UPSERT, ''],
    ['the fastest INSERT_IGNORE', IGNORE, ''],
    ['LOAD DATA', {}, NO_BULK],
    ['INSERT', {}, `${NO_BULK}&allowLoadLocalInfile=false`],
    ['UPSERT', UPSERT, NO_BULK],
    ['INSERT_IGNORE', IGNORE, NO_BULK],
  ])('%s', (way, target, properties) => {
    it('keeps any text, and 0 in an AUTO_INCREMENT column', async () => {
      const { write, rows, counter } = await table(
        'id INT AUTO_INCREMENT PRIMARY KEY, s TEXT',
        target,
        properties,
      );
      const awkward = fc.string({ unit: fc.constantFrom(...'\\\t\n\r\0\x1a\'"ND?,é😀 ') });
      const texts = ['', null, 'NULL', '\\N', '\\D', ...fc.sample(awkward, { seed: 1, numRuns: 200 })];
      const written = texts.map((text, id) => [id, text]);
      await write(['id', 's'], written);
      expect(await rows()).toEqual(written);
      const [[allowed]] = await test.db.rows('SELECT @@local_infile');
      const isBulk = kind === 'mariadb' && mariadbVersion >= 101_100 && properties === '';
      const isLoaded = !isBulk && (way === 'LOAD DATA' || way === 'the fastest INSERT');
      expect(await counter('Com_load')).toBe(isLoaded ? allowed : '0');
      expect(await counter('Com_stmt_prepare')).toBe(isBulk ? '4' : '3');
    });

    it('refuses what a strict INSERT would, and names the row', async () => {
      await test.db.query(
        'CREATE TABLE IF NOT EXISTS parent (id INT PRIMARY KEY) SELECT 1 AS id FROM DUAL WHERE FALSE',
      );
      const { write, rows } = await table(
        `id INT PRIMARY KEY, s VARCHAR(3) CHARACTER SET latin1 NOT NULL, n INT CHECK (n > 0), p INT,
         at TIMESTAMP NOT NULL DEFAULT CURRENT_TIMESTAMP, FOREIGN KEY (p) REFERENCES parent (id)`,
        target,
        properties,
      );
      const good = (id) => [id, 'abc', 1, null, '2020-01-01T00:00:00Z'];
      const faults = [
        [1, 'abcd', 's'],
        [1, '日', 's'],
        [4, null, 'at'],
        [4, '1960-01-01T00:00:00Z', 'at'],
        [1, null],
        [2, 0],
        [3, 9],
      ];
      for (const [at, value, column] of faults) {
        const batch = times(100, good).with(5, good(5).with(at, value));
        const error = await write(['id', 's', 'n', 'p', 'at'], batch).catch((thrown) => thrown);
        expect(error.kind, `${value}: ${error}`).toBe('row');
        if (column) expect(error.details).toMatchObject({ column, row: 5 });
        else
          expect([5, kind === 'mysql' || mariadbVersion < 100_700 ? undefined : 5]).toContain(
            error.details.row,
          );
      }
      await expect(
        write(
          ['id'],
          times(100, (id) => [id]),
        ),
      ).rejects.toMatchObject({ kind: 'row' });
      expect(await rows()).toEqual([]);
    });

    it('lets the server round to the declared scale', async () => {
      const { write, rows } = await table(
        'id INT PRIMARY KEY, d DECIMAL(4,1), t DATETIME(3)',
        target,
        properties,
      );
      await write(
        ['id', 'd', 't'],
        times(100, (id) => [id, '1.26', '2020-01-01T00:00:00.123456789']),
      );
      expect((await rows())[99]).toEqual([99, '1.3', '2020-01-01T00:00:00.123']);
    });
  });

  it('loads empty lines, and refuses a repeated key', async () => {
    const texts = await table('s VARCHAR(3)', {}, NO_BULK);
    await texts.write(
      ['s'],
      times(60, () => ['']),
    );
    expect(await texts.rows()).toEqual(times(60, () => ['']));
    const keyed = await table('id INT PRIMARY KEY', {}, NO_BULK);
    await expect(
      keyed.write(
        ['id'],
        times(60, (id) => [id % 59]),
      ),
    ).rejects.toThrow('Duplicate entry');
  });

  it('writes defaults for absent cells, and numbers rows without gaps', async () => {
    const { write, rows } = await table('id INT AUTO_INCREMENT PRIMARY KEY, n INT DEFAULT 7');
    await write(
      ['n'],
      times(70, () => [1]),
    );
    await write([], [[], []]);
    await write(
      ['id', 'n'],
      [
        [undefined, undefined],
        [undefined, null],
      ],
    );
    expect((await rows()).slice(69)).toEqual([
      [70, 1],
      [71, 7],
      [72, 7],
      [73, 7],
      [74, null],
    ]);
  });

  it.each(['', NO_BULK])(
    'mixes values, NULLs and computed defaults in one statement (%s)',
    async (properties) => {
      const { write, rows } = await table(
        "id INT, n INT DEFAULT (id * 2), s TEXT DEFAULT ('d'), b BLOB",
        {},
        properties,
      );
      const cells = [
        [5, 'é'.repeat(84), Buffer.alloc(251, 1)],
        [undefined, undefined, undefined],
        [null, null, null],
      ];
      await write(
        ['id', 'n', 's', 'b'],
        times(90, (id) => [id, ...cells[id % 3]]),
      );
      expect(await rows()).toEqual(
        times(90, (id) => (id % 3 === 1 ? [id, id * 2, 'd', null] : [id, ...cells[id % 3]])),
      );
    },
  );

  it('keeps few prepared statements, however many shapes it writes', async () => {
    const names = times(40, (at) => `c${at}`);
    const { write, counter } = await table(names.map((name) => `${name} INT`).join());
    for (const name of names) await write([name], [[1]]);
    expect((await counter('Com_stmt_prepare')) - (await counter('Com_stmt_close'))).toBeLessThanOrEqual(16);
  });

  it('refuses a table that cannot roll back, also behind a view', async () => {
    await test.db.query(
      'CREATE TABLE old (id INT) ENGINE = MyISAM; CREATE VIEW over_old AS SELECT * FROM old',
    );
    for (const name of ['old', 'over_old'])
      await expect(writerFor(await test.open(), name)).rejects.toThrow('MyISAM');
  });

  it.each(['', ', other INT UNIQUE'])('keeps a key that has ON UPDATE, beside "%s"', async (more) => {
    const { write, rows } = await table(
      `id DATETIME DEFAULT CURRENT_TIMESTAMP ON UPDATE CURRENT_TIMESTAMP PRIMARY KEY, v TEXT${more}`,
      UPSERT,
    );
    for (const v of ['old', 'new']) await write(['id', 'v'], [['2020-01-01T00:00:00', v]]);
    expect(await rows('YEAR(id), v')).toEqual([[2020, 'new']]);
  });

  it('runs triggers strictly', async () => {
    await test.db.query(`CREATE TABLE fired (id INT PRIMARY KEY); CREATE TABLE log (id INT PRIMARY KEY);
      CREATE TRIGGER logs AFTER INSERT ON fired FOR EACH ROW INSERT INTO log VALUES (NEW.id % 100)`);
    // MySQL hides triggers from this role.
    const session = await test.open(
      'sslMode=REQUIRED',
      await test.db.createUser({ grants: ['SELECT, INSERT ON fired'] }),
    );
    const insert = await writerFor(session, 'fired');
    await expect(
      insert(
        ['id'],
        times(101, (id) => [id]),
      ),
    ).rejects.toThrow('Duplicate entry');
    const write = await writerFor(session, 'fired', { mode: 'INSERT_IGNORE' });
    expect(
      await write(
        ['id'],
        times(60, (id) => [id % 50]),
      ),
    ).toBe(10);
    await expect(write(['id'], [[100]])).rejects.toThrow('Duplicate entry');
    expect(await test.db.rows('SELECT COUNT(*) FROM log')).toEqual([['50']]);
  });

  it('upserts on the named key and no other', async () => {
    const { write, rows } = await table(
      'id INT PRIMARY KEY, code VARCHAR(9), v INT, UNIQUE (code(3))',
      UPSERT,
    );
    await write(['id', 'code', 'v'], [[1, 'x', 10]]);
    await expect(write(['id', 'code', 'v'], [[2, 'x', 99]])).rejects.toMatchObject({ kind: 'row' });
    expect(await rows()).toEqual([[1, 'x', 10]]);
  });

  it('does not update through a unique index that the role cannot see', async () => {
    await test.db.query(`CREATE TABLE veiled (id INT PRIMARY KEY, v INT, hidden INT DEFAULT 1 UNIQUE);
      INSERT INTO veiled (id, v) VALUES (1, 1)`);
    const user = await test.db.createUser({
      grants: ['SELECT (id, v), INSERT (id, v), UPDATE (id, v) ON veiled'],
    });
    const write = await writerFor(await test.open('sslMode=REQUIRED', user), 'veiled', UPSERT);
    await expect(write(['id', 'v'], [[2, 2]])).rejects.toThrow();
    expect(await test.db.rows('SELECT id, v FROM veiled')).toEqual([['1', '1']]);
  });

  it('upserts partial records past NOT NULL and CHECK', async () => {
    const required = await table('id INT PRIMARY KEY, a INT NOT NULL, b INT', UPSERT);
    const defaulted = await table('id INT PRIMARY KEY, a INT DEFAULT 0, b INT', UPSERT);
    await defaulted.write(['id', 'a'], [[1, 9]]);
    await defaulted.write(
      ['id', 'b'],
      [
        [1, 2],
        [2, 2],
      ],
    );
    expect(await defaulted.rows()).toEqual([
      [1, 9, 2],
      [2, 0, 2],
    ]);
    const checked = await table('id INT PRIMARY KEY, a INT DEFAULT 0, b INT, CHECK (a > b)', UPSERT);
    for (const { write, rows } of [required, checked]) {
      await write(['id', 'a', 'b'], [[1, 9, 1]]);
      await write(['id', 'b'], [[1, 2]]);
      await write(['id'], [[1]]);
      await expect(write(['id', 'b'], [[2, 2]])).rejects.toMatchObject({ kind: 'row' });
      expect(await rows()).toEqual([[1, 9, 2]]);
    }
  });

  it.each([
    ['BIGINT UNSIGNED', 2n ** 64n - 1n, 2n ** 64n - 1n, 2n ** 64n - 2n],
    ['VARCHAR(9) COLLATE utf8mb4_general_ci', 'a', 'Á', 'b'],
    ['VARCHAR(9) CHARACTER SET latin1 COLLATE latin1_bin', 'é', 'é', 'É'],
    ['DECIMAL(30,2)', '100000000000000000000.01', '100000000000000000000.011', '100000000000000000000.02'],
    ['FLOAT', 0.1, 0.1, 0.2],
    ['DATE', '2020-01-01', '2020-01-01', '2020-01-02'],
    ['DATETIME(1)', '2020-01-01T00:00:00.1', '2020-01-01T00:00:00.11', '2020-01-01T00:00:00.2'],
    ['TIMESTAMP(1)', '2020-01-01T00:00:00.1Z', '2020-01-01T00:00:00.11Z', '2020-01-01T00:00:00.2Z'],
    ['VARBINARY(9)', Buffer.from([255]), Buffer.from([255]), Buffer.from([255, 0])],
    ['BIT(3)', '001', '001', '010'],
    ['YEAR', 0, 0, 2000],
    ["ENUM('2','1')", '2', '2', '1'],
  ])('compares a key of %s as the column does', async (type, first, same, other) => {
    const { write, rows } = await table(
      `n INT AUTO_INCREMENT PRIMARY KEY, id ${type} UNIQUE, v TEXT`,
      UPSERT,
    );
    await write(
      ['id', 'v'],
      [
        [first, '1'],
        [other, '2'],
        [same, '3'],
      ],
    );
    expect(await rows('v')).toEqual([['2'], ['3']]);
    await write(
      ['id', 'v'],
      [
        [first, '4'],
        [same, '5 and longer'],
      ],
    );
    expect(await rows('v')).toEqual([['2'], ['5 and longer']]);
  });

  it('does not take a character that the key cannot hold for a question mark', async () => {
    const { write } = await table('n INT UNIQUE, id VARCHAR(9) CHARACTER SET latin1 PRIMARY KEY', IGNORE);
    await write(['id'], [['?']]);
    await expect(write(['id'], [['日']])).rejects.toMatchObject({ kind: 'row' });
  });

  it('upserts from concurrent writers that have no TEMP right', async () => {
    await test.db.query(
      'CREATE TABLE shared (n INT AUTO_INCREMENT PRIMARY KEY, id INT UNIQUE, a INT, b INT, c INT)',
    );
    const user = await test.db.createUser({ grants: ['SELECT, INSERT, UPDATE ON shared'] });
    const run = async (column) => {
      let write: Awaited<ReturnType<typeof writerFor>> | undefined;
      for (let start = 0; start < 600; ) {
        write ??= await writerFor(await test.open('sslMode=REQUIRED', user), 'shared', UPSERT);
        try {
          await write(
            ['id', column],
            times(30, (index) => [start + index, 1]),
          );
          start += 30;
        } catch (error) {
          if (!isRowlineError(error, 'transient')) throw error;
          write = undefined;
        }
      }
    };
    await Promise.all(['a', 'b', 'c'].map(run));
    expect(await test.db.rows('SELECT COUNT(*), SUM(a + b + c) FROM shared')).toEqual([['600', '1800']]);
  });

  it('skips and counts clashes on the named key only', async () => {
    const single = await table('id INT PRIMARY KEY, s VARCHAR(1)', IGNORE);
    expect(
      await single.write(
        ['id', 's'],
        times(3000, (id) => [id % 10, 'a']),
      ),
    ).toBe(2990);
    const lastIsBad = times(3000, (id) => (id < 2999 ? [1, 'a'] : [11, 'ab']));
    await expect(single.write(['id', 's'], lastIsBad)).rejects.toMatchObject({ details: { row: 2999 } });

    const double = await table('code INT PRIMARY KEY, id INT UNIQUE', IGNORE);
    expect(
      await double.write(
        ['code', 'id'],
        [
          [1, 1],
          [1, 1],
          [2, 1],
          [3, 3],
        ],
      ),
    ).toBe(2);
    await expect(double.write(['code', 'id'], [[1, 4]])).rejects.toMatchObject({ kind: 'row' });
    expect(await double.rows()).toEqual([
      [1, 1],
      [3, 3],
    ]);
  });

  it('will not commit a transaction that the server ended', async () => {
    const session = await test.open();
    const { transactions } = session.dialect;
    const committing = session.run(async (connection) => {
      await transactions.begin(connection);
      await transactions.savepoint(connection, true);
      await connection.query('ROLLBACK');
      expect(await transactions.rollbackToSavepoint(connection)).toBe(false);
      await transactions.commit(connection);
    });
    await expect(committing).rejects.toMatchObject({ code: 'ROLLED_BACK' });
  });

  it('creates keys that tell case and trailing spaces apart', async () => {
    const { typeName } = (await test.open()).dialect.syntax;
    const { write, rows } = await table(`id ${typeName({ kind: 'text' }, true)} PRIMARY KEY`);
    await write(['id'], [['a'], ['A'], ['a ']]);
    expect(await rows()).toHaveLength(3);
  });

  it('shows a role with few rights all that it needs of the catalogue', async () => {
    await test.db.query(`CREATE TABLE seen (id INT AUTO_INCREMENT PRIMARY KEY, j JSON, s VARCHAR(4) DEFAULT 'NULL',
      g INT AS (id2 + 1), id2 INT, UNIQUE (s, id2))`);
    expect((await (await test.open()).table({ name: 'seen' })).deniedRights).toEqual([]);
    const user = await test.db.createUser({ grants: ['SELECT, INSERT ON seen'] });
    expect(await (await test.open('sslMode=REQUIRED', user)).table({ name: 'seen' })).toMatchObject({
      uniqueKeys: [['id'], ['s', 'id2']],
      deniedRights: ['UPDATE', 'CREATE'],
      columns: [
        { identity: 'by-default' },
        { type: { kind: 'json' } },
        { hasDefault: true },
        { generated: true },
        { hasDefault: false },
      ],
    });
  });
});
