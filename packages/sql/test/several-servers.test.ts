import dns from 'node:dns';
import { readFileSync, writeFileSync } from 'node:fs';
import { jdbcSource } from '@rowline/jdbcsource';
import {
  canStartServers,
  createTestDatabase,
  hasServer,
  startProxy,
  startServer,
} from '@rowline/testkit/servers';
import { afterAll, beforeAll, describe, expect, it, onTestFinished, vi } from 'vitest';
import { connect, startBalancer } from './support/sessions';

const at = (...servers) => servers.map(({ host, port }) => `${host}:${port}`).join();
const credentials = { username: 'both', password: 'secret' };
const silenceMs = 100;

/** Two servers that have nothing in common but a login. */
function useTwoServers(kind, setup) {
  const servers = [];
  beforeAll(async () => {
    servers.push(...(await Promise.all([startServer(kind), startServer(kind)])));
    for (const server of servers) {
      const db = await createTestDatabase(server);
      for (const sql of setup) await db.query(sql);
    }
  });
  afterAll(() => Promise.all(servers.map((server) => server.stop())));
  return servers;
}

/** Gives `localhost:port`, whose name leads to the first server once, and to the second from then on. */
async function underOneName([first, second]) {
  const { port } = await startBalancer([first]);
  await startBalancer([second], undefined, { host: '127.0.0.2', port });
  const addresses = ['127.0.0.1'];
  const lookup = vi.spyOn(dns, 'lookup').mockImplementation((_name, { all }, answer) => {
    const address = addresses.shift() ?? '127.0.0.2';
    process.nextTick(answer, null, all ? [{ address, family: 4 }] : address, 4);
  });
  onTestFinished(() => lookup.mockRestore());
  return `localhost:${port}`;
}

function bothAuthorities(servers) {
  const path = `${servers[0].folder.outside}/both.crt`;
  writeFileSync(path, servers.map(({ caFile }) => readFileSync(caFile, 'utf8')).join(''));
  return path;
}

async function expectSiblingOnSameServer(jdbcUrl) {
  const session = await connect({ jdbcUrl, credentials });
  await session.run(async (connection) => {
    const sibling = await connection.openSibling();
    await sibling.close();
    expect(sibling.serverId).toBe(connection.serverId);
    const other = await connect({ jdbcUrl, credentials });
    expect(await other.run(async ({ serverId }) => serverId)).not.toBe(connection.serverId);
  });
}

describe.skipIf(!canStartServers())('two PostgreSQL servers', () => {
  const servers = useTwoServers('postgres', ['CREATE ROLE "both" LOGIN PASSWORD \'secret\'']);
  const balanced = () => `jdbc:postgresql://${at(...servers)}/postgres?loadBalanceHosts=true`;
  const behindBalancer = async () => `jdbc:postgresql://${at(await startBalancer(servers))}/postgres`;

  it.each([
    ['loadBalanceHosts', balanced],
    ['a balancer', behindBalancer],
  ])('leave a slow query alone, and share a snapshot, with %s', async (_, makeUrl) => {
    const jdbcUrl = await makeUrl();
    await (await connect({ jdbcUrl, credentials, silenceMs })).query('SELECT pg_sleep(1.5)');

    const query = 'SELECT i, inet_server_port() AS port FROM generate_series(1, 80) i';
    const records = [];
    const source = jdbcSource({ jdbcUrl, credentials, query, partitionColumn: 'i', partitions: 8 });
    for await (const record of source) records.push(record);
    expect(records).toHaveLength(80);
    expect(new Set(records.map(({ port }) => port)).size).toBe(1);
  });

  it('are told apart under one name', async () => {
    const tls = `sslmode=verify-full&sslrootcert=${bothAuthorities(servers)}`;
    await expectSiblingOnSameServer(`jdbc:postgresql://${await underOneName(servers)}/postgres?${tls}`);
  });

  it('notice that one has gone silent, while the other answers', async () => {
    const proxy = await startProxy(servers[0]);
    onTestFinished(() => proxy.close());
    const jdbcUrl = `jdbc:postgresql://${at(proxy, servers[1])}/postgres?connectTimeout=1`;
    const session = await connect({ jdbcUrl, credentials, silenceMs });
    proxy.silence();
    await expect(session.query('SELECT 1')).rejects.toThrow('stopped answering');
  });
});

describe.skipIf(!canStartServers())('two MariaDB servers', () => {
  const servers = useTwoServers('mariadb', ["CREATE USER 'both'@'%' IDENTIFIED BY 'secret'"]);

  it.each([
    ['loadbalance', () => `jdbc:mysql:loadbalance://${at(...servers)}/`],
    [
      'a balancer',
      async () => `jdbc:mysql://${at(await startBalancer([...servers, servers[1], servers[1]]))}/`,
    ],
  ])('leave a slow query alone with %s', async (_, makeUrl) => {
    const session = await connect({ jdbcUrl: await makeUrl(), credentials, silenceMs });
    expect((await session.query('SELECT SLEEP(1.5)')).rows).toEqual([['0']]);
  });

  it('are told apart under one name', async () => {
    const tls = `sslMode=VERIFY_IDENTITY&serverSslCert=${bothAuthorities(servers)}`;
    await expectSiblingOnSameServer(`jdbc:mysql://${await underOneName(servers)}/?${tls}`);
  });

  it('pass over a first host that has innodb_read_only', async () => {
    await servers[0].restart({ settings: { innodb_read_only: 1 } });
    const session = await connect({ jdbcUrl: `jdbc:mysql://${at(...servers)}/`, credentials });
    expect((await session.query('SELECT @@port')).rows).toEqual([[`${servers[1].port}`]]);
  });
});

it.skipIf(!hasServer('mariadb'))(
  "leaves a slow query alone where a proxy makes up the greeting's id",
  async () => {
    const db = await createTestDatabase('mariadb');
    onTestFinished(() => db.drop());
    // The id follows the header, the protocol's number and the server's version.
    const proxy = await startBalancer([db], (chunk, isFirst) => {
      if (isFirst) chunk.writeUInt32LE(2_000_000_000, chunk.indexOf(0, 5) + 1);
    });
    const session = await connect({ jdbcUrl: db.jdbcUrlVia(proxy), credentials: db.credentials, silenceMs });
    expect((await session.query('SELECT SLEEP(1)')).rows).toEqual([['0']]);
  },
);
