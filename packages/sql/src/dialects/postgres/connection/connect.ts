import { isIP } from 'node:net';
import type { ConnectionOptions } from 'node:tls';
import { messageOf } from '@rowline/core';
import type { ClientConfig } from 'pg';
import type { Credentials, Endpoint } from '../../../dialect';
import { missingDriver } from '../../../driver';
import { openSibling } from '../../../same-server';
import { hostText } from '../../../url-parts';
import { classify } from '../errors';
import { PostgresConnection } from './connection';
import { HostChooser } from './hosts';
import { setStartupOptions } from './internals';
import { findPassword } from './password';
import { tlsAttempts } from './tls';
import { type PostgresHost, type PostgresUrl, parseUrl } from './url';

/** Longer than PgBouncer's own limit on a client's wait for a server, whose error says more. */
const FIRST_ANSWER_MS = 150_000;

export function endpoint(
  jdbcUrl: string,
  credentials: Credentials | undefined,
): Endpoint<PostgresConnection> {
  const url = parseUrl(jdbcUrl, credentials);
  const hosts = url.hosts.map(({ host, port }) => `${hostText(host)}:${port}`);
  const secrets = [url.password, url.sslPassword, credentials?.password].filter(
    (secret) => secret !== undefined,
  );

  async function passwordFor(host: PostgresHost): Promise<string> {
    const password = url.password || (await findPassword(host, url));
    if (!secrets.includes(password)) secrets.push(password);
    return password;
  }

  async function connectTo(
    host: PostgresHost,
    address = host.address,
    replication?: 'database',
  ): Promise<PostgresConnection> {
    const login = { password: () => passwordFor(host) };
    const connection = await negotiateTls(host, url, (ssl) =>
      openConnection(
        { ...clientConfig(host, address, url, ssl), ...login },
        url.channelBinding === 'require',
        replication,
      ),
    );
    connection.openSibling = () => openSibling(connection, (peer) => connectTo(host, peer));
    connection.openReplication = () => openSibling(connection, (peer) => connectTo(host, peer, 'database'));
    return connection;
  }

  const chooser = new HostChooser(url, connectTo);
  return {
    address: `${hosts.join()}/${url.database}`,
    database: url.database,
    secrets,
    connect: () => chooser.connect(),
  };
}

/** Connects with exactly these settings. Left to itself, pg fills the gaps from PG* variables. */
export async function openConnection(
  config: ClientConfig,
  requireBinding = false,
  replication?: 'database',
): Promise<PostgresConnection> {
  const { default: pg } = await import('pg').catch(missingDriver('pg'));
  const client = new pg.Client({ client_encoding: 'UTF8', ...config });
  setStartupOptions(client, config.options, replication);
  const connection = new PostgresConnection(client);
  let timer: NodeJS.Timeout | undefined;
  try {
    await connection.logIn(requireBinding);
    // A pooler logs a client in at once, and holds its first statement until a server is free.
    if (config.connectionTimeoutMillis) timer = setTimeout(() => connection.destroy(), FIRST_ANSWER_MS);
    await connection.identifyServer();
    return connection;
  } catch (error) {
    connection.destroy();
    throw error;
  } finally {
    clearTimeout(timer);
  }
}

async function negotiateTls(
  { host }: PostgresHost,
  url: PostgresUrl,
  attempt: (ssl: ConnectionOptions | false) => Promise<PostgresConnection>,
): Promise<PostgresConnection> {
  const [first = false, second] = host.startsWith('/') ? [] : tlsAttempts(url);
  try {
    return await attempt(first);
  } catch (error) {
    // 28000 is how pg_hba.conf refuses a connection for having, or lacking, TLS.
    const hasNoTls = messageOf(error) === 'The server does not support SSL connections';
    if (second === undefined || !(hasNoTls || classify(error).code === '28000')) throw error;
    return attempt(second).catch((next) =>
      Promise.reject(hasNoTls || classify(next).code !== '28000' ? next : error),
    );
  }
}

function clientConfig(
  { host, port }: PostgresHost,
  address: string | undefined,
  url: PostgresUrl,
  ssl: ConnectionOptions | false,
): ClientConfig {
  return {
    host: address ?? host,
    port,
    user: url.user,
    database: url.database,
    // The certificate is checked against the name, also where the socket is opened by address.
    ssl: ssl && { ...ssl, ...(isIP(host) ? {} : { servername: host }) },
    sslnegotiation: ssl ? url.sslNegotiation : 'postgres',
    enableChannelBinding: url.channelBinding !== 'disable',
    options: url.options,
    application_name: url.applicationName,
    connectionTimeoutMillis: url.connectTimeoutMs,
    keepAlive: true,
    keepAliveInitialDelayMillis: 30_000,
  } as ClientConfig;
}
