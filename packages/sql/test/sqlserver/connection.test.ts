import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { openDatabase } from '@rowline/sql';
import { afterAll, describe, expect, it } from 'vitest';
import { startScriptedServer } from './scripted-server';
import { connect, context, readAll } from './session';
import { done, failure, result, textResult } from './tds';

const answering = (statement, reply) =>
  startScriptedServer({ answer: (sql, ...rest) => (sql === statement ? reply(...rest) : undefined) });

describe('TLS with SQL Server', () => {
  const folder = mkdtempSync(join(tmpdir(), 'rowline-'));
  afterAll(() => rmSync(folder, { recursive: true }));
  const [keyFile, certFile] = [join(folder, 'key.pem'), join(folder, 'cert.pem')];
  const request =
    'req -x509 -nodes -newkey ec -pkeyopt ec_paramgen_curve:P-256 -subj /CN=db.test -addext subjectAltName=DNS:db.test';
  execFileSync('openssl', [...request.split(' '), '-keyout', keyFile, '-out', certFile], { stdio: 'ignore' });
  const tls = { key: readFileSync(keyFile), cert: readFileSync(certFile) };
  const strict = { ...tls, strict: true };
  const trusted = `trustStore=${certFile};hostNameInCertificate`;

  it.each([
    ['a trusted certificate', tls, `${trusted}=db.test`, true],
    ['any certificate, if told to trust it', tls, 'trustServerCertificate=true', true],
    ['TLS for encrypt=false, so that the password is hidden', tls, 'encrypt=false', true],
    ['plain text for encrypt=false, if there is no TLS', undefined, 'encrypt=false', false],
    ['TDS 8', strict, `encrypt=strict;serverCertificate=${certFile};hostNameInCertificate=db.test`, true],
  ])('logs in once with %s', async (_, offered, properties, isEncrypted) => {
    const server = await startScriptedServer({ tls: offered });
    await connect({ jdbcUrl: `${server.base};${properties}` });
    expect(server.logins).toEqual([{ isEncrypted }]);
  });

  it.each([
    ['an unknown certificate', tls, 'hostNameInCertificate=db.test', /self.signed/],
    ['a certificate for another name', tls, `${trusted}=other.test`, /other\.test/],
    ['a server without TLS', undefined, 'trustServerCertificate=true', /does not offer TLS/],
    [
      'an unknown certificate in strict mode',
      strict,
      'encrypt=strict;trustServerCertificate=true',
      /self.signed/,
    ],
    ['a trust store that is not PEM', tls, `trustStore=${keyFile}`, /not a PEM file/],
  ])('sends no password to %s, and does not retry', async (_, offered, properties, reason) => {
    const server = await startScriptedServer({ tls: offered });
    const error = await connect({ jdbcUrl: `${server.base};${properties}` }).catch((thrown) => thrown);
    expect(error.message).toMatch(reason);
    expect(error.kind).not.toBe('transient');
    expect(server.logins).toEqual([]);
  });
});

describe('errors of SQL Server', () => {
  it.each([
    ['row', [2627, 'Violation of PRIMARY KEY constraint'], [3621, 'The statement has been terminated.']],
    ['row', [8115, 'Arithmetic overflow error']],
    ['row', [50000, 'refused by a trigger'], [3609, 'The transaction ended in the trigger.']],
    ['transient', [1205, 'deadlock victim', 13]],
    ['transient', [3906, 'the database is read-only']],
    ['transient', [823, 'an I/O error', 24]],
    ['fatal', [208, 'Invalid object name']],
    ['fatal', [229, 'permission was denied'], [3609, 'The transaction ended in the trigger.']],
    ['fatal', [1105, 'the filegroup is full', 17]],
  ])('are %s for %j', async (kind, ...messages) => {
    const session = await connect(await answering('x', () => failure(...messages)));
    await expect(session.run((connection) => connection.query('x'), true)).rejects.toMatchObject({
      kind,
      details: { databaseCode: `${messages[0][0]}` },
    });
  });

  it('name the column', async () => {
    const text =
      "Cannot insert the value NULL into column 'unit price', table 'shop.dbo.t'; column does not allow nulls.";
    const session = await connect(await answering('x', () => failure([515, text])));
    await expect(session.run((connection) => connection.query('x'), true)).rejects.toMatchObject({
      details: { column: 'unit price' },
    });
  });

  it('take a database that will not open as misspelt, unless it has opened before', async () => {
    let isOpen = false;
    const refusal = failure([4060, 'Cannot open database "shop"', 11], [18456, 'Login failed', 14]);
    const database = await openDatabase(
      await startScriptedServer({ login: () => (isOpen ? undefined : refusal) }),
    );
    await expect(database.connect(context)).rejects.toMatchObject({
      kind: 'fatal',
      message: expect.stringMatching(/Cannot open/),
    });
    isOpen = true;
    await (await database.connect(context)).close();
    isOpen = false;
    await expect(database.connect(context)).rejects.toMatchObject({ kind: 'transient' });
  });
});

describe('a SQL Server connection', () => {
  const options = { batchRows: 100, fetchSize: 100 };
  const rowsOf = (count, text) => textResult(Array.from({ length: count }, () => [text]));

  it("counts a statement's rows, not those of its triggers", async () => {
    const session = await connect(await answering('x', () => Buffer.concat([done(7, 0x11), done(0)])));
    expect((await session.query('x')).affected).toBe(0);
  });

  it('sends parameters of any length', async () => {
    const values = ['', null, 'é'.repeat(5000)];
    const session = await connect(
      await answering('x', (given) => textResult([given.map((value) => value?.length ?? null)])),
    );
    expect((await session.query('x', values)).rows).toEqual([['0', null, '5000']]);
  });

  it('never replaces a link that was lost', async () => {
    const server = await answering('x', (_, { socket }) => !socket.destroy());
    const connection = await (await openDatabase(server)).endpoint.connect(context.log);
    for (const sql of ['x', 'y'])
      await expect(connection.query(sql)).rejects.toMatchObject({ code: 'ESOCKET' });
    expect(server.logins).toHaveLength(1);
  });

  it('fails a read that is cut short', async () => {
    const server = await answering('EXEC p', (_, { send, socket }) => {
      send(rowsOf(5000, 'row').subarray(0, -13), false);
      return !socket.end();
    });
    await expect(readAll(await connect(server), 'EXEC p')).rejects.toMatchObject({ kind: 'transient' });
  });

  it('fails a read whose error follows its rows', async () => {
    const reply = Buffer.concat([rowsOf(3, 'row').subarray(0, -13), failure([8134, 'Divide by zero'])]);
    await expect(readAll(await connect(await answering('EXEC p', () => reply)), 'EXEC p')).rejects.toThrow(
      'Divide by zero',
    );
  });

  it('refuses a second result', async () => {
    const reply = Buffer.concat([rowsOf(1, 'a'), result([['n', 'Int']], [[1]])]);
    await expect(readAll(await connect(await answering('EXEC p', () => reply)), 'EXEC p')).rejects.toThrow(
      'more than one result',
    );
  });

  it('reads no faster than its rows are taken', async () => {
    const reply = rowsOf(5000, 'x'.repeat(4000));
    const session = await connect(await answering('EXEC p', () => reply));
    const reading = session.read('EXEC p', options);
    let rows = (await reading.next()).value.length;
    await sleep(300);
    expect(await session.run(async (connection) => connection.traffic())).toBeLessThan(reply.length / 8);
    for await (const set of reading) rows += set.length;
    expect(rows).toBe(5000);
  });

  it('fails a paused read when it is destroyed', async () => {
    const session = await connect(await answering('EXEC p', () => rowsOf(5000, 'row')));
    const reading = session.read('EXEC p', options);
    await reading.next();
    session.destroy();
    await expect(reading.next()).rejects.toMatchObject({ kind: 'transient' });
  });
});
