import {
  canStartServers,
  hasServer,
  runInRoot,
  serverAddress,
  startServer,
  type TestServer,
} from '@rowline/testkit/servers';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { connect, readRows, times, useDatabase, writerFor } from './harness';

describe.skipIf(!canStartServers())('a MariaDB with awkward settings', () => {
  let server: TestServer;
  beforeAll(async () => {
    server = await startServer('mariadb', {
      settings: {
        max_allowed_packet: '256K',
        sql_mode: 'ORACLE',
        autocommit: 0,
        transaction_isolation: 'READ-UNCOMMITTED',
        lc_messages: 'de_DE',
        character_set_server: 'latin1',
      },
    });
  });
  afterAll(() => server.stop());
  const test = useDatabase(() => server);

  beforeAll(async () => {
    // Two hours ahead until 2020-10-25 01:00 UTC, and one hour ahead since.
    await test.db.query(`SET sql_mode = '', autocommit = 1;
      INSERT INTO mysql.time_zone VALUES (1, 'N'); INSERT INTO mysql.time_zone_name VALUES ('Shifting', 1);
      INSERT INTO mysql.time_zone_transition_type VALUES (1, 0, 7200, 1, 'S'), (1, 1, 3600, 0, 'W');
      INSERT INTO mysql.time_zone_transition VALUES (1, 0, 0), (1, 1603587600, 1);
      SET GLOBAL time_zone = 'Shifting'`);
  });

  it.each([2, 60])(
    'keeps both instants of the repeated hour, and defaults in local time (%i rows)',
    async (count) => {
      const name = `instants${count}`;
      await test.db.query(
        `CREATE TABLE ${name} (id INT, at TIMESTAMP NULL, made DATETIME DEFAULT CURRENT_TIMESTAMP)`,
      );
      const instants = times(count, (id) => [id, `2020-10-25T0${id % 2}:30:00Z`]);
      await (await writerFor(await test.open(), name))(['id', 'at'], instants);
      expect(
        await test.db.rows(`SELECT UNIX_TIMESTAMP(at), ROUND(TIMESTAMPDIFF(MINUTE, UTC_TIMESTAMP(), made) / 60)
        FROM ${name} WHERE id < 2`),
      ).toEqual([
        ['1603585800', '1'],
        ['1603589400', '1'],
      ]);

      const session = await test.open();
      expect(await readRows(session, `SELECT id, at FROM ${name}`)).toEqual(instants);
      const later = session.dialect.syntax.literal(instants[1][1], { kind: 'timestamptz' });
      expect(await readRows(await test.open(), `SELECT MIN(id) FROM ${name} WHERE at = ${later}`)).toEqual([
        [1],
      ]);
    },
  );

  it("gives a query the server's own offset for each season, beside exact instants", async () => {
    await test.db.query(`SET time_zone = '+00:00'; CREATE TABLE seasons (id INT, at TIMESTAMP(1) NULL);
      INSERT INTO seasons VALUES (1, '2020-06-30 22:30:00.5'), (2, '2020-10-25 00:30'), (3, '2020-10-25 01:30'), (4, NULL);
      CREATE VIEW latest AS SELECT COALESCE(at, at) AS at FROM seasons; SET time_zone = 'Shifting'`);
    const session = await test.open();
    const exact = [['2020-10-25T00:30:00Z'], ['2020-10-25T01:30:00Z']];
    expect(await readRows(session, "SELECT at FROM latest WHERE at > '2020-10-01'")).toEqual(exact);
    const query =
      "SELECT s.at AS t, DATE(at) -- a note\nFROM seasons s WHERE at >= '2020-07-01' OR id = 4 ORDER BY id";
    expect(await readRows(session, query)).toEqual([
      ['2020-06-30T22:30:00.5Z', '2020-07-01'],
      ...exact.map(([at]) => [at, '2020-10-25']),
      [null, null],
    ]);
  });

  it.each([
    ['a view', 'SELECT * FROM days'],
    ['a derived table', 'SELECT at, day FROM (SELECT * FROM days ORDER BY id LIMIT 9) d'],
    [
      'a partition',
      'SELECT q.* FROM (SELECT id, at, DATE(at) AS day FROM dated) q WHERE q.id < 9 ORDER BY q.id',
    ],
  ])('does the same for %s', async (_name, query) => {
    await test.db.query(`SET time_zone = '+00:00'; CREATE OR REPLACE TABLE dated (id INT, at TIMESTAMP NULL);
      INSERT INTO dated VALUES (1, '2020-06-30 22:30'), (2, '2020-10-25 00:30'), (3, '2020-10-25 01:30');
      CREATE OR REPLACE VIEW days AS SELECT id, at, DATE(at) AS day FROM dated; SET time_zone = 'Shifting'`);
    expect((await readRows(await test.open(), query)).map((row) => row.slice(-2))).toEqual([
      ['2020-06-30T22:30:00Z', '2020-07-01'],
      ['2020-10-25T00:30:00Z', '2020-10-25'],
      ['2020-10-25T01:30:00Z', '2020-10-25'],
    ]);
  });

  it("leaves the server's zone to a query with no TIMESTAMP", async () => {
    expect(await readRows(await test.open(), 'SELECT HOUR(FROM_UNIXTIME(1593561600))')).toEqual([[2]]);
  });

  it('reads only committed rows', async () => {
    await test.db.query('CREATE TABLE pending (id INT)');
    const writer = await test.db.connect();
    await writer.query('INSERT INTO pending VALUES (1)');
    expect(await readRows(await test.open(), 'SELECT * FROM pending')).toEqual([]);
    await writer.close();
  });

  it('keeps within max_allowed_packet, and carries on when local_infile is turned off', async () => {
    await test.db.query('CREATE TABLE wide (s LONGTEXT)');
    const write = await writerFor(await test.open('useBulkStmtsForInserts=false'), 'wide');
    const rows = times(100, () => ['日'.repeat(3000)]);
    await write(['s'], rows);
    await test.db.query('SET GLOBAL local_infile = 0');
    await write(['s'], rows);
    await expect(write(['s'], [['x'.repeat(300_000)]])).rejects.toMatchObject({ kind: 'row' });
    const bulk = await writerFor(await test.open(), 'wide');
    await expect(bulk(['s'], [...rows, ['x'.repeat(300_000)]])).rejects.toMatchObject({
      details: { row: 100 },
    });
    await bulk(['s'], rows);
    expect(await test.db.rows('SELECT COUNT(*), MIN(CHAR_LENGTH(s)) FROM wide')).toEqual([['300', '3000']]);
  });

  it('presents a client certificate', async () => {
    const user = await test.db.createUser({ grants: ['SELECT ON *'] });
    await test.db.query(`ALTER USER '${user.username}'@'%' REQUIRE X509`);
    await expect(test.open('sslMode=trust', user)).rejects.toMatchObject({
      details: { databaseCode: '1045' },
    });
    const { outside } = server.folder;
    const session = await test.open(
      `sslMode=trust&ssl-cert=${outside}/server.crt&ssl-key=${outside}/server.key`,
      user,
    );
    expect(session.isOpen).toBe(true);
    const script =
      'cd "$0" && openssl pkcs12 -export -certpbe aes-256-cbc -in server.crt -inkey server.key -passout pass:store -out client.p12';
    await runInRoot('sh', ['-c', script, server.folder.inside], { suite: server.folder.suite });
    const stored = await test.open(
      `sslMode=trust&keyStore=${outside}/client.p12&keyStorePassword=store`,
      user,
    );
    expect(stored.isOpen).toBe(true);
    const wrong = test.open(`sslMode=trust&keyStore=${outside}/client.p12&keyStorePassword=wrong`, user);
    await expect(wrong).rejects.toThrow(/client\.p12.* cannot be opened/);
  });

  it('takes a read-only server as an outage', async () => {
    await test.db.query('CREATE TABLE frozen (id INT)');
    const user = await test.db.createUser({ grants: ['INSERT ON frozen'] });
    await test.db.query('SET GLOBAL read_only = 1');
    const session = await test.open('', user);
    await expect(session.query('INSERT INTO frozen VALUES (1)')).rejects.toMatchObject({ kind: 'transient' });
  });

  it.skipIf(!hasServer('mariadb'))('passes over a read-only host for one that takes writes', async () => {
    await test.db.query('SET GLOBAL read_only = 1');
    const hosts = [test.db, serverAddress('mariadb')].map(
      ({ host, port, credentials }) =>
        `(host=${host},port=${port},user=${credentials.username},password=${credentials.password})`,
    );
    const session = await connect(`jdbc:mysql://${hosts}/`, undefined);
    expect((await session.query('SELECT @@read_only + 0')).rows).toEqual([['0']]);
    await session.close();
  });
});
