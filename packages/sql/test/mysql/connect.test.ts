import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { startProxy } from '@rowline/testkit/servers';
import mysql from 'mysql2';
import { expect, it } from 'vitest';
import { connect, onEachServer } from './harness';

onEachServer((test) => {
  async function cipher(scheme, properties, { host, port } = test.db) {
    const session = await connect(
      `${scheme}://${host}:${port}/${test.db.database}?${properties}`,
      test.db.credentials,
    );
    const { rows } = await session.query("SHOW STATUS LIKE 'Ssl_cipher'");
    await session.close();
    return rows[0][1];
  }

  it('encrypts unless the URL says otherwise', async () => {
    expect(await cipher('jdbc:mysql', '')).not.toBe('');
    expect(await cipher('jdbc:mysql', 'useSSL=false')).toBe('');
    expect(await cipher('jdbc:mariadb', '')).not.toBe('');
    expect(await cipher('jdbc:mariadb', 'useSsl=false')).toBe('');
    expect(await cipher('jdbc:mariadb', 'sslMode=trust')).not.toBe('');
    expect(await cipher('jdbc:mysql', 'sslMode=REQUIRED&tlsVersions=TLSv1.2')).toMatch(/^ECDHE/);
  });

  it('refuses a certificate from an unknown authority, for good', async () => {
    await expect(cipher('jdbc:mysql', 'sslMode=VERIFY_CA')).rejects.toMatchObject({ kind: 'fatal' });
    await expect(cipher('jdbc:mariadb', 'useSsl=true')).rejects.toThrow(/certificate/);
    await expect(cipher('jdbc:mariadb', 'sslMode=verify-ca&serverSslCert=/none')).rejects.toThrow(
      /serverSslCert/,
    );
  });

  it('checks the chain, and the name only when asked', async ({ skip }) => {
    const { caFile } = test.db;
    if (!caFile) skip();
    const store = `trustCertificateKeyStoreUrl=file:${caFile}`;
    expect(await cipher('jdbc:mysql', `sslMode=VERIFY_IDENTITY&${store}`)).not.toBe('');
    expect(
      await cipher('jdbc:mariadb', `sslMode=verify-full&serverSslCert=${readFileSync(caFile)}`),
    ).not.toBe('');
    const otherName = await startProxy(test.db, { host: '127.0.0.2' });
    expect(await cipher('jdbc:mysql', `sslMode=VERIFY_CA&${store}`, otherName)).not.toBe('');
    await expect(cipher('jdbc:mysql', `sslMode=VERIFY_IDENTITY&${store}`, otherName)).rejects.toThrow(
      /altnames/,
    );
    await otherName.close();
  });

  it('moves on to the next host, and times out on a silent one', async () => {
    const { host, port, database, credentials } = test.db;
    const silent = await startProxy(test.db);
    silent.silence();
    const first = `jdbc:mysql://${silent.host}:${silent.port}`;
    await expect(connect(`${first}/?connectTimeout=100`, credentials)).rejects.toMatchObject({
      kind: 'transient',
    });
    await silent.close();
    const session = await connect(`${first},${host}:${port}/${database}`, credentials);
    expect((await session.query('SELECT DATABASE()')).rows).toEqual([[database]]);
    await session.close();
  });

  it('ends the session of a connection that was given up', async () => {
    await test.db.query('CREATE TABLE locked (id INT PRIMARY KEY)');
    const [lost, next] = [await test.open(), await test.open()];
    await lost.query('BEGIN');
    await lost.query('INSERT INTO locked VALUES (1)');
    await lost.run((other) =>
      next.run(async (connection) => {
        expect(await connection.isServing(other)).toBe(false);
        await connection.evict(other);
      }),
    );
    expect((await next.query('INSERT INTO locked VALUES (1)')).affected).toBe(1);
  });

  it('does not retry a wrong password', async () => {
    const wrong = { ...test.db.credentials, password: 'wrong' };
    await expect(test.open('sslMode=REQUIRED', wrong)).rejects.toMatchObject({ kind: 'fatal' });
  });

  it('sends no file that the server names', async () => {
    await test.db.query('CREATE TABLE loot (line TEXT)');
    const session = await test.open();
    await expect(
      session.query(`LOAD DATA LOCAL INFILE '${import.meta.filename}' INTO TABLE loot`),
    ).rejects.toThrow();
    expect(await test.db.rows('SELECT * FROM loot')).toEqual([]);
  });
});

it('falls back to plain text only where TLS is merely preferred', async () => {
  const server = mysql.createServer((client) => {
    client.on('error', () => {});
    client.serverHandshake({
      protocolVersion: 10,
      serverVersion: '8.4.0',
      connectionId: 1,
      statusFlags: 2,
      characterSet: 45,
      capabilityFlags: 0x8200,
      authCallback: (_login, answer) => answer(null, { code: 1045, message: 'reached the login' }),
    });
  });
  server.listen(0, '127.0.0.1');
  await once(server._server, 'listening');
  const url = `jdbc:mysql://127.0.0.1:${server._server.address().port}/d?user=u`;
  await expect(connect(url, undefined)).rejects.toThrow('reached the login');
  await expect(connect(`${url}&sslMode=REQUIRED`, undefined)).rejects.toThrow('does not support secure');
  server.close(() => {});
});
