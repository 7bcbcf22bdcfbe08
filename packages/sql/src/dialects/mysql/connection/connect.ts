import { connect as connectSocket, isIP } from 'node:net';
import { isRowlineError, type Logger, RowlineError } from '@rowline/core';
import type { SslOptions } from 'mysql2';
import type { Credentials, Endpoint } from '../../../dialect';
import { missingDriver } from '../../../driver';
import { openSibling } from '../../../same-server';
import { hostText, shuffled } from '../../../url-parts';
import { classify } from '../errors';
import { MysqlConnection } from './connection';
import { askForBulk, checkMethods } from './internals';
import { findLogin } from './option-files';
import { type HostSettings, hostSettings } from './settings';
import { parseUrl } from './url';

const KEEP_ALIVE_MS = 30_000;

/** What a login to one host needs besides its settings. */
interface Login {
  readonly host: HostSettings;
  readonly database: string;
  /** The IP address to call, in place of the host's name. */
  readonly address?: string;
  /** Drops the connection. */
  readonly signal?: AbortSignal;
}

export function endpoint(url: string, credentials: Credentials | undefined): Endpoint<MysqlConnection> {
  const { grammar, hosts, balanced, database } = parseUrl(url);
  const settings = hosts.map((host) => hostSettings(grammar, host, credentials));
  const secrets = [...new Set(settings.flatMap((host) => host.secrets))];

  async function connectTo(given: HostSettings): Promise<MysqlConnection> {
    const host = given.password === undefined ? { ...given, ...(await findLogin(given)) } : given;
    if (host.password && !secrets.includes(host.password)) secrets.push(host.password);
    return openSession({ host, database });
  }

  return {
    address: `${settings.map(addressOf).join(',')}/${database}`,
    database,
    secrets,
    connect: (log) => connectToAny(balanced ? shuffled(settings) : settings, connectTo, log),
  };
}

function addressOf({ host, port, socketPath }: HostSettings): string {
  return socketPath ?? `${hostText(host)}:${port}`;
}

/** Takes the first host that accepts writes, so that a failover is followed; else the first that answers. */
async function connectToAny(
  hosts: readonly HostSettings[],
  connectTo: (host: HostSettings) => Promise<MysqlConnection>,
  log: Logger,
): Promise<MysqlConnection> {
  let readOnly: MysqlConnection | undefined;
  let failure: unknown;
  for (const host of hosts) {
    try {
      const connection = await connectTo(host);
      if (connection.server.readOnly && !readOnly) readOnly = connection;
      else if (connection.server.readOnly) connection.destroy();
      else {
        readOnly?.destroy();
        return connection;
      }
    } catch (error) {
      if (!readOnly && (isRowlineError(error) || classify(error).kind !== 'transient')) throw error;
      log.debug({ host: addressOf(host) }, 'a host did not answer');
      failure = error;
    }
  }
  if (readOnly) return readOnly;
  throw failure;
}

async function openSession(login: Login): Promise<MysqlConnection> {
  const { host } = login;
  const connection = await logIn(login, sslOptions(host)).catch((error) => {
    if (host.tls.mode !== 'preferred' || error.code !== 'HANDSHAKE_NO_SSL_SUPPORT') throw error;
    return logIn(login, undefined);
  });
  connection.openSibling = (signal) =>
    openSibling(connection, (address) => openSession({ ...login, address, signal }));
  const timer = setTimeout(() => connection.destroy(), host.connectTimeoutMs);
  try {
    await connection.start(host);
    return connection;
  } catch (error) {
    connection.destroy();
    throw error;
  } finally {
    clearTimeout(timer);
  }
}

function sslOptions({ tls }: HostSettings): SslOptions | undefined {
  if (tls.mode === 'disabled') return undefined;
  return {
    ...(tls.load() as SslOptions),
    rejectUnauthorized: tls.mode === 'verify-ca' || tls.mode === 'verify-identity',
    verifyIdentity: tls.mode === 'verify-identity',
  };
}

async function logIn(
  { host, database, address, signal }: Login,
  ssl: SslOptions | undefined,
): Promise<MysqlConnection> {
  const { default: mysql } = await import('mysql2').catch(missingDriver('mysql2'));
  const serverPublicKey = host.serverKey();
  const socket = host.socketPath
    ? connectSocket({ path: host.socketPath, signal })
    : connectSocket({
        host: address ?? host.host,
        port: host.port,
        signal,
        noDelay: true,
        keepAlive: true,
        keepAliveInitialDelay: KEEP_ALIVE_MS,
      });
  // mysql2 gives Node no name to check for an IP address, and Node then takes this one, or else `localhost`.
  if (isIP(host.host)) Object.assign(socket, { _host: host.host });
  try {
    const driver = mysql.createConnection({
      stream: socket,
      host: host.host,
      port: host.port,
      socketPath: host.socketPath,
      user: host.user,
      password: host.password,
      database: database || undefined,
      ssl,
      serverPublicKey,
      allowPublicKeyRetrieval: host.allowsKeyRetrieval,
      connectTimeout: host.connectTimeoutMs,
      compress: host.compress,
      flags: ['-IGNORE_SPACE', ...(host.allowsLoadData ? [] : ['-LOCAL_FILES'])],
      connectAttributes: { program_name: 'rowline' },
      rowsAsArray: true,
      typeCast: (field) => field.string('utf8'),
      // Compiling a parser costs more than it saves on the small results that go through one.
      disableEval: true,
    });
    // The socket is closed below if the driver fails a check, and the driver reports that too.
    driver.on('error', () => {});
    const takesBulk = askForBulk(driver, socket);
    await new Promise((resolve, reject) => driver.on('connect', resolve).on('error', reject));
    checkMethods(driver);
    return new MysqlConnection(driver, host.allowsBulk && takesBulk());
  } catch (error) {
    socket.destroy();
    if ((error as NodeJS.ErrnoException).code !== 'PUBLIC_KEY_RETRIEVAL_NOT_ALLOWED') throw error;
    throw new RowlineError(
      'config',
      'INSECURE_LOGIN',
      'this login needs TLS or the public key of the server: set sslMode, serverRSAPublicKeyFile or ' +
        'allowPublicKeyRetrieval=true in jdbcUrl',
      { option: 'jdbcUrl' },
    );
  }
}
