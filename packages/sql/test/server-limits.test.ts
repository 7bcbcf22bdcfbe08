import { jdbcSink } from '@rowline/jdbcsink';
import { createTestDatabase, hasServer } from '@rowline/testkit/servers';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { requireVersion } from '../src/driver';
import { ScriptedServer } from './oracle/scripted-server';
import { startScriptedServer } from './sqlserver/scripted-server';
import { connect, readAll, startBalancer } from './support/sessions';

async function database(kind) {
  const db = await createTestDatabase(kind);
  onTestFinished(() => db.drop());
  return db;
}

describe('a read that is aborted', () => {
  // SLEEP() would notice by itself that the client has gone.
  const busy = 'SELECT BENCHMARK(2000000000, SHA2(RAND(), 256))';
  const mysql = [
    busy,
    "SELECT 1 FROM information_schema.PROCESSLIST WHERE db = DATABASE() AND info LIKE 'SELECT BENCH%'",
  ];
  const postgres = [
    'SELECT 1 FROM pg_sleep(50)',
    "SELECT 1 FROM pg_stat_activity WHERE datname = current_database() AND wait_event = 'PgSleep'",
  ];

  for (const [kind, [query, backends]] of Object.entries({ postgres, mariadb: mysql, mysql })) {
    it.skipIf(!hasServer(kind))(`leaves no backend on ${kind}`, async () => {
      const db = await database(kind);
      const stopping = new AbortController();
      const reading = readAll(await connect(db, stopping.signal), query);
      await expect.poll(() => db.rows(backends), { timeout: 20_000 }).toHaveLength(1);
      stopping.abort();
      await expect(reading).rejects.toThrow('abort');
      await expect.poll(() => db.rows(backends), { timeout: 20_000 }).toHaveLength(0);
    });
  }
});

describe("a server's limits on time", () => {
  it.skipIf(!hasServer('postgres'))('end no read, snapshot or write on PostgreSQL', async () => {
    const db = await database('postgres');
    await db.query('CREATE TABLE slow (n int CHECK (pg_sleep(0.7) IS NOT NULL))');
    const limits = await db.rows(
      "SELECT name FROM pg_settings WHERE name IN ('statement_timeout', 'transaction_timeout')",
    );
    for (const [name] of limits) await db.query(`ALTER DATABASE ${db.database} SET ${name} = 500`);
    const { jdbcUrl, credentials } = db;

    const holder = await connect(db);
    const snapshot = await holder.run((connection) => holder.dialect.reader.shareSnapshot(connection));
    expect(await readAll(await connect(db), 'SELECT 1 FROM pg_sleep(0.7)')).toEqual([[1]]);
    expect(await readAll(await connect(db), 'SELECT 2', { snapshot })).toEqual([[2]]);
    const sink = jdbcSink({ jdbcUrl, credentials, tableName: 'slow' });
    onTestFinished(() => sink.close());
    await sink.write([{ n: 1 }]);
    expect(await db.rows('TABLE slow')).toEqual([['1']]);
  });

  it.skipIf(!hasServer('mariadb'))('end no read on MariaDB, unless the URL sets them', async () => {
    const db = await database('mariadb');
    await db.query('CREATE TABLE t (n int)');
    const credentials = await db.createUser({ grants: ['SELECT ON t'] });
    await db.query(`ALTER USER ${credentials.username} WITH MAX_STATEMENT_TIME 0.5`);
    const read = async (jdbcUrl) => readAll(await connect({ jdbcUrl, credentials }), 'SELECT SLEEP(0.7)');
    expect(await read(db.jdbcUrl)).toEqual([[0]]);
    await expect(read(`${db.jdbcUrl}?sessionVariables=max_statement_time=0.5`)).rejects.toThrow(
      'max_statement_time',
    );
  });
});

describe('a server that is too old', () => {
  const refusal = (text) => ({
    kind: 'config',
    code: 'SERVER_TOO_OLD',
    message: expect.stringContaining(text),
  });

  it.each([
    ['8.0.18-log', '8.0.19', false],
    ['8.0.19', '8.0.19', true],
    ['8.0.100', '8.0.19', true],
    ['10.4.34-MariaDB', '10.5', false],
    ['10.11.2-MariaDB', '10.5', true],
    ['9.6.24', '13', false],
    ['13beta1', '13', true],
  ])('is %s against %s: accepted %s', (version, lowest, isAccepted) => {
    const check = () => requireVersion('X', version, lowest);
    if (isAccepted) expect(check).not.toThrow();
    else expect(check).toThrow(`needs ${lowest} or later`);
  });

  // The relay lowers the number that a real server reports.
  for (const [kind, plain, version, old, text] of [
    ['postgres', 'sslmode=disable', 'SHOW server_version', '12.', 'needs 13 or later'],
    ['mariadb', 'useSSL=false', 'SELECT VERSION()', '10.4.', 'needs 10.5 or later'],
    ['mysql', 'useSSL=false&allowPublicKeyRetrieval=true', 'SELECT VERSION()', '5', 'needs 8.0.19 or later'],
  ]) {
    it.skipIf(!hasServer(kind))(`is refused on ${kind}`, async () => {
      const db = await database(kind);
      const [[actual]] = await db.rows(version);
      const relay = await startBalancer([db], (chunk, isFirst) => {
        if (!isFirst && chunk.includes(actual)) chunk.write(old, chunk.indexOf(actual));
      });
      const connecting = connect({
        jdbcUrl: `${db.jdbcUrlVia(relay)}?${plain}`,
        credentials: db.credentials,
      });
      await expect(connecting).rejects.toMatchObject(refusal(text));
    });
  }

  it('is refused on SQL Server and Oracle', async () => {
    const server = await startScriptedServer({ version: '10.50.6000.34' });
    await expect(connect(server)).rejects.toMatchObject(refusal('SQL Server 10.50'));
    onTestFinished(() => vi.restoreAllMocks());
    new ScriptedServer().version = '12.1.0.1.0';
    await expect(connect({ jdbcUrl: 'jdbc:oracle:thin:app/secret@127.0.0.1/shop' })).rejects.toMatchObject(
      refusal('needs 12.1.0.2'),
    );
  });
});
