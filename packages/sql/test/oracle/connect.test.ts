// The real driver against listeners on loopback, which get as far as TLS and the first packet of Oracle Net.
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createServer as createTlsServer } from 'node:tls';
import { warningsOnly } from '@rowline/core';
import { canStartServers, createRootFolder, runInRoot } from '@rowline/testkit/servers';
import oracledb from 'oracledb';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { OracleConnection } from '../../src/dialects/oracle/connection/connect';
import { dialect } from '../../src/dialects/oracle/index';
import { driverModule } from './scripted-server';

async function listen(server) {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  return server.address().port;
}

/** Tries to log in to a listener that hangs up once it has the connect data. */
async function attempt(target, tls) {
  let received = '';
  const serve = (socket) =>
    socket
      .on('error', () => {})
      .on('data', (data) => {
        received += data.toString('latin1');
        if (received.includes('CONNECT_DATA')) socket.destroy();
      });
  const port = await listen(tls ? createTlsServer(tls, serve) : createServer(serve));
  const endpoint = dialect.endpoint(`jdbc:oracle:thin:app/secret@${target(port)}`, undefined);
  const fault = await endpoint.connect(warningsOnly).catch(dialect.classify);
  return { received, fault };
}

it('names a SID to the listener, and takes a hang-up as transient', async () => {
  const { received, fault } = await attempt(
    (port) => `127.0.0.1:${port}:ORCL?connect_timeout=2500ms&retry_delay=0`,
  );
  expect(received).toMatch(/\(CONNECT_DATA=\(SID=ORCL\).*PROGRAM=rowline/);
  expect(fault).toMatchObject({ kind: 'transient', code: undefined });
});

it('looks an alias up in the folder that TNS_ADMIN names', async () => {
  const folder = mkdtempSync(join(tmpdir(), 'rowline-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const { received } = await attempt((port) => {
    const address = `(ADDRESS=(PROTOCOL=tcp)(HOST=127.0.0.1)(PORT=${port}))`;
    writeFileSync(
      join(folder, 'tnsnames.ora'),
      `shop = (DESCRIPTION=${address}(CONNECT_DATA=(SERVICE_NAME=sales)))\n`,
    );
    return `shop?TNS_ADMIN=${folder}`;
  });
  expect(received).toContain('(SERVICE_NAME=sales)');
});

it('gives up on a listener that says nothing', async () => {
  const port = await listen(createServer((socket) => socket.resume()));
  const endpoint = dialect.endpoint(
    `jdbc:oracle:thin:app/secret@127.0.0.1:${port}/s?connect_timeout=1`,
    undefined,
  );
  const fault = await endpoint.connect(warningsOnly).catch(dialect.classify);
  expect(fault).toMatchObject({ kind: 'transient', message: expect.stringContaining('NJS-510') });
});

it('asks for a password before it connects', async () => {
  const endpoint = dialect.endpoint('jdbc:oracle:thin:/@127.0.0.1/shop', undefined);
  await expect(endpoint.connect(warningsOnly)).rejects.toMatchObject({ code: 'NO_CREDENTIALS' });
});

it("counts traffic, and ends a call in progress, through the driver's own socket", async () => {
  const port = await listen(createServer((socket) => socket.on('error', () => {}).resume()));
  const { NetworkSession } = driverModule('thin/sqlnet/networkSession');
  const session = Object.assign(new NetworkSession(), { sAtts: { nt: {} } });
  await session.transportConnect({ protocol: 'tcp', host: '127.0.0.1', port });
  const connection = new OracleConnection(oracledb, { _impl: { nscon: session } });
  session.ntAdapter.send(Buffer.alloc(10));
  const reply = session.recvPacket().catch(dialect.classify);
  expect(connection.traffic()).toBe(10);
  connection.destroy();
  expect(await reply).toMatchObject({ kind: 'transient' });
});

describe.skipIf(!canStartServers())('tcps', () => {
  let folder: Awaited<ReturnType<typeof createRootFolder>>;
  const identity = (name) => {
    const [cert, key] = ['crt', 'key'].map((end) =>
      readFileSync(join(folder.outside, `${name}.${end}`), 'utf8'),
    );
    return { cert, key };
  };

  beforeAll(async () => {
    folder = await createRootFolder();
    for (const [name, host] of [
      ['right', 'IP:127.0.0.1'],
      ['other', 'DNS:other.invalid'],
    ]) {
      const files = `-keyout ${folder.inside}/${name}.key -out ${folder.inside}/${name}.crt`;
      const request = `req -x509 -noenc -newkey ec -pkeyopt ec_paramgen_curve:P-256 -subj /CN=${name}`;
      await runInRoot('openssl', `${request} -addext subjectAltName=${host} ${files}`.split(' '));
      mkdirSync(join(folder.outside, name));
      writeFileSync(join(folder.outside, name, 'ewallet.pem'), Object.values(identity(name)).join(''));
    }
  });
  afterAll(() => rmSync(folder.outside, { recursive: true }));

  it.each([
    ['right', 'wallet_location=WALLETS/right', undefined],
    ['right', '', 'NJS-506'],
    ['right', 'wallet_location=WALLETS/other&ssl_server_dn_match=off', 'NJS-506'],
    ['other', 'wallet_location=WALLETS/other', 'NJS-508'],
    ['other', 'wallet_location=WALLETS/other&ssl_server_dn_match=off', undefined],
    ['other', 'wallet_location=WALLETS/other&ssl_server_cert_dn="CN=other"', undefined],
    ['right', 'wallet_location=WALLETS/right&ssl_server_cert_dn="CN=other"', 'NJS-507'],
  ])('to the server %j with %j: refusal %s', async (server, query, refusal) => {
    const target = (port) => `tcps://127.0.0.1:${port}/shop?${query.replace('WALLETS', folder.outside)}`;
    const { received, fault } = await attempt(target, identity(server));
    expect(received.includes('(SERVICE_NAME=shop)')).toBe(refusal === undefined);
    if (refusal) expect(fault).toMatchObject({ kind: 'fatal', message: expect.stringContaining(refusal) });
  });
});
