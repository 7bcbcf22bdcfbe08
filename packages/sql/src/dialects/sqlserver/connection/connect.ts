import { isIP } from 'node:net';
import { type Logger, RowlineError } from '@rowline/core';
import type { ConnectionOptions, Connection as Link } from 'tedious';
import type { Credentials, Endpoint } from '../../../dialect';
import { missingDriver } from '../../../driver';
import { readCertificates } from '../../../tls-files';
import { CANNOT_OPEN_DATABASE, classify, ServerError, type ServerMessage } from '../errors';
import { type Driver, SqlServerConnection } from './connection';
import { openLink } from './internals';
import { parseUrl, type Server, type SqlServerUrl, serverAddress, type Tls } from './url';

/** Fewer packets than the default 4,096, and still within one TLS record. */
const PACKET_BYTES = 16_000;

export function endpoint(
  jdbcUrl: string,
  credentials: Credentials | undefined,
): Endpoint<SqlServerConnection> {
  const url = parseUrl(jdbcUrl, credentials);
  const database = url.database ?? '';
  let wasOpen = false;
  return {
    address: `${serverAddress(url.servers[0])}${database && `/${database}`}`,
    database,
    secrets: url.secrets,
    async connect(log) {
      try {
        const connection = await connect(url, log);
        wasOpen = true;
        return connection;
      } catch (error) {
        // A database that is recovering gives the same error as a misspelt one.
        if (!wasOpen || !(error instanceof ServerError && error.has(CANNOT_OPEN_DATABASE))) throw error;
        throw new RowlineError('transient', 'DATABASE_UNAVAILABLE', error.message, {
          databaseCode: `${CANNOT_OPEN_DATABASE}`,
        });
      }
    },
  };
}

async function connect(url: SqlServerUrl, log: Logger): Promise<SqlServerConnection> {
  const { default: driver } = await import('mssql').catch(missingDriver('mssql'));
  const [principal, partner] = url.servers;
  return connectTo(driver, url, principal, log).catch((error: unknown) => {
    // A mirror refuses logins to its database, which is not transient unless there is a partner to try.
    if (!partner || (classify(error).kind !== 'transient' && !(error instanceof ServerError))) throw error;
    return connectTo(driver, url, partner, log);
  });
}

async function connectTo(
  driver: Driver,
  url: SqlServerUrl,
  server: Server,
  log: Logger,
): Promise<SqlServerConnection> {
  const connection = new SqlServerConnection(driver, await negotiate(driver, url, server, log));
  connection.openSibling = () => connectTo(driver, url, server, log);
  const timer = setTimeout(() => connection.destroy(), url.loginTimeoutMs);
  try {
    await connection.start(url.lockTimeoutMs);
    return connection;
  } catch (error) {
    connection.destroy();
    throw error;
  } finally {
    clearTimeout(timer);
  }
}

// With encrypt=false the Java driver still encrypts the login. This driver can encrypt all or nothing.
async function negotiate(driver: Driver, url: SqlServerUrl, server: Server, log: Logger): Promise<Link> {
  try {
    return await logIn(driver, url, server, tlsOptions(url.tls, server.host));
  } catch (error) {
    if ((error as { code?: string }).code !== 'EENCRYPT') throw error;
    if (url.tls.mode !== 'optional') {
      throw new RowlineError(
        'config',
        'TLS_UNAVAILABLE',
        `SQL Server at ${serverAddress(server)} does not offer TLS; encrypt=false in jdbcUrl allows plain text`,
      );
    }
    log.debug({ server: serverAddress(server) }, 'the server offers no TLS, so the connection is plain text');
    return logIn(driver, url, server, { encrypt: false });
  }
}

async function logIn(
  driver: Driver,
  url: SqlServerUrl,
  server: Server,
  tls: ConnectionOptions,
): Promise<Link> {
  const messages: ServerMessage[] = [];
  const collect = (message: ServerMessage): void => void messages.push(message);
  const pool = new driver.ConnectionPool({
    server: server.host,
    port: server.port,
    database: url.database,
    authentication: url.authentication,
    connectionTimeout: url.loginTimeoutMs,
    requestTimeout: url.queryTimeoutMs,
    // The driver's login errors have no number, and keep only the last of the server's messages.
    beforeConnect: (link) => link.on('errorMessage', collect),
    options: {
      ...tls,
      instanceName: server.instance,
      appName: url.applicationName,
      workstationId: url.workstationId,
      readOnlyIntent: url.readOnlyIntent,
      multiSubnetFailover: url.multiSubnetFailover,
      packetSize: PACKET_BYTES,
      maxRetriesOnTransientErrors: 0,
      lowerCaseGuids: true,
      useUTC: true,
    },
  });
  // A failed link also fails the call in progress, or else the next one.
  pool.on('error', () => {});
  try {
    const link = await openLink(pool);
    return link.off('errorMessage', collect);
  } catch (error) {
    throw messages.length > 0 ? new ServerError(messages) : error;
  }
}

function tlsOptions(tls: Tls, host: string): ConnectionOptions {
  const ca =
    tls.verify && tls.caFile !== undefined
      ? readCertificates('trustStore or serverCertificate', tls.caFile)
      : undefined;
  return {
    encrypt: tls.mode === 'strict' ? 'strict' : true,
    trustServerCertificate: !tls.verify,
    serverName: expectedName(tls, host),
    cryptoCredentialsDetails: { ca, minVersion: tls.version, maxVersion: tls.version },
  };
}

/** The driver both checks this name and sends it as the TLS server name, where an address is not allowed. */
function expectedName({ verify, hostNameInCertificate: name }: Tls, host: string): string | undefined {
  if (!verify) return isIP(host) ? 'localhost' : undefined;
  // Azure's URLs carry `*.database.windows.net`, which stands for whichever host the gateway redirects to.
  const coversHost = name?.startsWith('*.') && host.toLowerCase().endsWith(name.slice(1).toLowerCase());
  return coversHost ? undefined : name;
}
