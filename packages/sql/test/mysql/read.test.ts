import { setTimeout as delay } from 'node:timers/promises';
import { startProxy } from '@rowline/testkit/servers';
import { expect, it } from 'vitest';
import { connect, onEachServer, readRows, times } from './harness';

const options = { batchRows: 1000, fetchSize: 1000 };
const digits = `(${times(10, (digit) => `SELECT ${digit} AS d`).join(' UNION ALL ')})`;
/** 100 MB. */
const large = `SELECT REPEAT('x', 1000 + a.d) FROM ${[...'abcde'].map((name) => `${digits} ${name}`).join(', ')}`;

onEachServer((test, kind) => {
  it('keeps zero dates, impossible dates and long values', async () => {
    await test.db.query(`SET sql_mode = 'ALLOW_INVALID_DATES';
      CREATE TABLE odd (d DATE, t DATETIME(3), i TIMESTAMP NULL, s LONGTEXT);
      INSERT INTO odd VALUES (0, 0, 0, REPEAT('é', 200)), ('2021-02-31', '2021-00-05 01:02:03.5', NULL, REPEAT('x', 70000))`);
    expect(await readRows(await test.open(), 'SELECT * FROM odd')).toEqual([
      ['0000-00-00', '0000-00-00T00:00:00', '0000-00-00T00:00:00Z', 'é'.repeat(200)],
      ['2021-02-31', '2021-00-05T01:02:03.5', null, 'x'.repeat(70000)],
    ]);
  });

  it('reads expressions as exactly as columns', async () => {
    await test.db.query(
      "CREATE TABLE e (b BIT(9), f FLOAT, y YEAR); INSERT INTO e VALUES (b'101', 1.2345678, 2024)",
    );
    const session = await test.open();
    const row = ['000000101', 1.2345678, 2024];
    expect(await readRows(session, 'SELECT MAX(b), MAX(f), MAX(y) FROM e')).toEqual([row]);
    expect(await readRows(session, 'SELECT * FROM e UNION ALL SELECT * FROM e')).toEqual([row, row]);
    expect(await readRows(session, 'SELECT * FROM (SELECT DISTINCT * FROM e) d')).toEqual([row]);
    expect(
      await readRows(session, 'SELECT COALESCE(b, b), COALESCE(f, f), (SELECT y FROM e) FROM e'),
    ).toEqual([row]);
    expect(await readRows(session, 'SELECT (SELECT b FROM e), IF(1, b, NULL) FROM e')).toEqual([
      [row[0], row[0]],
    ]);
    expect(await readRows(session, "SELECT NULL, 1 / 4, -1, '?', ~0")).toEqual([
      [null, '0.2500', -1, '?', 2n ** 64n - 1n],
    ]);
  });

  it('refuses a BIT expression that could be either bytes or digits', async () => {
    await test.db.query('CREATE TABLE bits (b BIT(8)); INSERT INTO bits VALUES (5), (53)');
    const session = await test.open();
    expect(await readRows(session, 'SELECT b FROM bits')).toEqual([['00000101'], ['00110101']]);
    await expect(readRows(session, 'SELECT COALESCE(b, b) FROM bits')).rejects.toThrow('CAST');
  });

  it('hands over the first rows of a query that then stalls', async () => {
    const sql = `SELECT REPEAT('x', 40000), SLEEP(IF(d = 5, 100, 0)) FROM ${digits} a`;
    const reading = (await test.open()).read(sql, options);
    expect((await reading.next()).value.length).toBeLessThanOrEqual(5);
    await reading.return();
  });

  it('sorts wide rows', async () => {
    await test.db.query(`CREATE TABLE wide (n INT, j JSON);
      INSERT INTO wide SELECT -d, JSON_ARRAY(REPEAT('x', 1000000)) FROM ${digits} a`);
    const rows = await readRows(await test.open(), 'SELECT * FROM wide ORDER BY n');
    expect(rows.map(([n]) => n + 9)).toEqual(times(10, (n) => n));
  });

  it('names the origin of plain columns only', async () => {
    await test.db.query('CREATE TABLE o (id INT)');
    const columns = await (await test.open()).describe('SELECT x.id AS n, x.id + 1 FROM o AS x');
    expect(columns.map(({ origin }) => origin)).toEqual([
      { table: { schema: test.db.database, name: 'o' }, column: 'id' },
      undefined,
    ]);
    const [derived] = await (await test.open()).describe('SELECT * FROM (SELECT MAX(id) AS id FROM o) AS o');
    expect(derived.origin).toBeUndefined();
  });

  it('slices rows without decoding them', async () => {
    const session = await test.open();
    for await (const set of session.read(`SELECT d, CONCAT('n', d) FROM ${digits} a`, options)) {
      expect(set.slice(3, 8).slice(1, 9).rows()).toEqual(set.rows().slice(4, 8));
      expect(set.slice(10, 12).rows()).toEqual([]);
    }
    expect.assertions(2);
  });

  it('writes literals that mean the same under every sql_mode', async () => {
    const modes = `NO_BACKSLASH_ESCAPES,ANSI_QUOTES${kind === 'mariadb' ? ',EMPTY_STRING_IS_NULL' : ''}`;
    const texts = ['', 'a\\\'"\0?😀', "it's"];
    for (const session of [await test.open(), await test.open(`sessionVariables=sql_mode='${modes}'`)]) {
      const literals = texts.map((text) => session.dialect.syntax.literal(text, { kind: 'text' }));
      expect(await readRows(session, `SELECT ${literals}`)).toEqual([texts]);
      expect((await session.query('SELECT ? AS `?`, ?, ?', texts)).rows).toEqual([texts]);
    }
  });

  it('puts text that compares equal in one bucket', async () => {
    await test.db.query(`CREATE TABLE b (s VARCHAR(9) COLLATE utf8mb4_general_ci);
      INSERT INTO b VALUES ('cafe'), ('CAFÉ '), ('tea')`);
    const session = await test.open();
    const bucket = session.dialect.syntax.bucket('s', { kind: 'text' }, 1000);
    const [first, second, third] = (await readRows(session, `SELECT ${bucket} FROM b`)).flat();
    expect([second === first, third === first]).toEqual([true, false]);
  });

  it.each(['sslMode=DISABLED', 'sslMode=REQUIRED'])(
    'holds the server back, and fails when cut (%s)',
    async (tls) => {
      const proxy = await startProxy(test.db);
      const session = await connect(`${test.db.jdbcUrlVia(proxy)}?${tls}`, test.db.credentials);
      const reading = session.read(large, options);
      await reading.next();
      await delay(300);
      expect(await session.run(async (connection) => connection.traffic())).toBeLessThan(6e6);
      proxy.cut();
      const drain = async () => {
        while (!(await reading.next()).done);
      };
      await expect(drain()).rejects.toMatchObject({ kind: 'transient' });
      await proxy.close();
    },
  );

  it.each(['KILL', 'KILL QUERY'])('fails on %s in mid-result', async (kill) => {
    const session = await test.open();
    const [[id]] = (await session.query('SELECT CONNECTION_ID()')).rows;
    const readAll = async () => {
      let sets = 0;
      for await (const _ of session.read(large, options)) {
        if (sets++ === 0) await test.db.query(`${kill} ${id}`);
      }
    };
    await expect(readAll()).rejects.toMatchObject({ kind: 'transient' });
  });

  it('leaves no prepared statements behind', async () => {
    const session = await test.open();
    for (let count = 0; count < 5; count++) await readRows(session, `SELECT ${count}`);
    const { rows } = await session.query(
      "SHOW SESSION STATUS WHERE Variable_name IN ('Com_stmt_close', 'Com_stmt_prepare')",
    );
    // One more checks the driver on connecting.
    expect(rows.map(([, count]) => count)).toEqual(['6', '6']);
  });
});
