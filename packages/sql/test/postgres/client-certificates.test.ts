import { createPrivateKey } from 'node:crypto';
import { readFile, writeFile } from 'node:fs/promises';
import { warningsOnly } from '@rowline/core';
import { openDatabase } from '@rowline/sql';
import { canStartServers, createTestDatabase, startServer } from '@rowline/testkit/servers';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';

describe.skipIf(!canStartServers())('client certificates on PostgreSQL', () => {
  let server;
  let db;
  const file = (name) => `${server.folder.outside}/${name}`;
  beforeAll(async () => {
    server = await startServer('postgres');
    await server.restart({ settings: { ssl_ca_file: `${server.folder.inside}/ca.crt` } });
    db = await createTestDatabase(server);
    // The authority has signed the server's certificate for any use, so it serves a client too.
    const key = createPrivateKey(await readFile(file('server.key')));
    const der = { type: 'pkcs8', format: 'der' } as const;
    await writeFile(file('plain.pk8'), key.export(der));
    await writeFile(file('locked.pk8'), key.export({ ...der, cipher: 'aes-256-cbc', passphrase: 'hunter2' }));
  });
  afterAll(() => server.stop());

  async function nameSeenByServer(key, more = '') {
    const properties = `sslmode=require&sslcert=${file('server.crt')}&sslkey=${file(key)}${more}`;
    const jdbcUrl = `jdbc:postgresql://${db.host}:${db.port}/${db.database}?${properties}`;
    const database = await openDatabase({ jdbcUrl, credentials: db.credentials });
    const session = await database.connect({ log: warningsOnly, signal: new AbortController().signal });
    const { rows } = await session.query('SELECT client_dn FROM pg_stat_ssl WHERE pid = pg_backend_pid()');
    await session.close();
    return rows[0][0];
  }

  test.each([
    ['server.key', ''],
    ['plain.pk8', ''],
    ['locked.pk8', '&sslpassword=hunter2'],
  ])('are sent with the key %s', async (key, more) => {
    expect(await nameSeenByServer(key, more)).toBe('/CN=localhost');
  });

  test('a missing key is an error that names its property and its path', async () => {
    await expect(nameSeenByServer('absent.pk8')).rejects.toThrow(
      /sslkey, and ".*absent.pk8" cannot be read \(ENOENT\)/,
    );
  });
});
