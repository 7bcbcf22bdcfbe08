import type { ConnectionOptions } from 'node:tls';
import { messageOf, RowlineError } from '@rowline/core';
import type { ClientConfig } from 'pg';
import type { Credentials, Endpoint } from '../../../dialect';
import { loadDriver } from '../../../driver';
import { hostText, shuffled } from '../../../url-parts';
import { classify } from '../errors';
import { PostgresConnection } from './connection';
import { tlsAttempts } from './tls';
import { type PostgresHost, type PostgresUrl, parseUrl } from './url';

export function endpoint(
  jdbcUrl: string,
  credentials: Credentials | undefined,
): Endpoint<PostgresConnection> {
  const url = parseUrl(jdbcUrl, credentials);
  const hosts = url.hosts.map(({ host, port }) => `${hostText(host)}:${port}`);
  return {
    address: `${hosts.join()}/${url.database}`,
    database: url.database,
    secrets: [url.password, url.sslPassword, credentials?.password].filter((secret) => secret !== undefined),
    connect: () => connectToAny(url),
  };
}

/** Connects with exactly these settings. Left to itself, pg fills the gaps from PG* variables. */
export async function openConnection(
  config: ClientConfig,
  requireBinding = false,
): Promise<PostgresConnection> {
  const { default: pg } = await loadDriver('pg', () => import('pg'));
  const client = new pg.Client({ client_encoding: 'UTF8', ...config });
  const { connectionParameters } = client as unknown as { connectionParameters: object };
  Object.assign(connectionParameters, { options: config.options, replication: undefined });
  const connection = new PostgresConnection(client);
  if (requireBinding) connection.requireChannelBinding();
  try {
    await client.connect();
    return connection;
  } catch (error) {
    connection.destroy();
    throw error;
  }
}

async function connectToAny(url: PostgresUrl): Promise<PostgresConnection> {
  const hosts = url.shuffleHosts ? shuffled(url.hosts) : url.hosts;
  const wantsStandby = /secondary|slave/i.test(url.serverType);
  let secondBest: PostgresConnection | undefined;
  let failure: unknown = new RowlineError(
    'transient',
    'DATABASE_UNAVAILABLE',
    `no host of jdbcUrl is of the targetServerType ${url.serverType}`,
  );
  for (const host of hosts) {
    try {
      const connection = await connectTo(host, url);
      if (url.serverType === 'any' || (await isReadOnly(connection)) === wantsStandby) {
        secondBest?.destroy();
        return connection;
      }
      if (url.serverType.startsWith('prefer') && !secondBest) secondBest = connection;
      else await connection.close();
    } catch (error) {
      failure = error;
    }
  }
  if (secondBest) return secondBest;
  throw failure;
}

async function isReadOnly(connection: PostgresConnection): Promise<boolean> {
  return (await connection.query('SHOW transaction_read_only')).rows[0]?.[0] === 'on';
}

async function connectTo(host: PostgresHost, url: PostgresUrl): Promise<PostgresConnection> {
  const attempt = (ssl: ConnectionOptions | false): Promise<PostgresConnection> =>
    openConnection(clientConfig(host, url, ssl), url.channelBinding === 'require');
  const [first = false, second] = host.host.startsWith('/') ? [] : tlsAttempts(url);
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

function clientConfig(host: PostgresHost, url: PostgresUrl, ssl: ConnectionOptions | false): ClientConfig {
  return {
    ...host,
    user: url.user,
    database: url.database,
    password: () => {
      if (url.password) return url.password;
      throw new Error('the server asks for a password, and none was given');
    },
    ssl: ssl && { ...ssl },
    sslnegotiation: ssl ? url.sslNegotiation : 'postgres',
    enableChannelBinding: url.channelBinding !== 'disable',
    options: url.options,
    application_name: url.applicationName,
    connectionTimeoutMillis: url.connectTimeoutMs,
    keepAlive: true,
    keepAliveInitialDelayMillis: 30_000,
  } as ClientConfig;
}
