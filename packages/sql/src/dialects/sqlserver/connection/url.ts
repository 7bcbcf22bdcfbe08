import type { SecureVersion } from 'node:tls';
import { LONGEST_WAIT_MS } from '@rowline/core/internal';
import type { ConnectionAuthentication } from 'tedious';
import type { Credentials } from '../../../dialect';
import { badUrl } from '../../../driver';
import { hostText } from '../../../url-parts';
import { Properties } from './properties';

export interface Server {
  readonly host: string;
  /** Without one, the SQL Server Browser is asked for the port of `instance`. */
  readonly port?: number;
  readonly instance?: string;
}

export interface Tls {
  /** `optional` is unverified, and gives way to plain text if the server has no TLS. */
  readonly mode: 'optional' | 'mandatory' | 'strict';
  readonly verify: boolean;
  readonly hostNameInCertificate?: string;
  readonly caFile?: string;
  readonly version?: SecureVersion;
}

export interface SqlServerUrl {
  /** The server, then its failover partner if it has one. */
  readonly servers: readonly [Server, ...Server[]];
  readonly database?: string;
  readonly authentication: ConnectionAuthentication;
  readonly secrets: readonly string[];
  readonly tls: Tls;
  readonly applicationName: string;
  readonly workstationId?: string;
  readonly readOnlyIntent: boolean;
  readonly multiSubnetFailover: boolean;
  readonly loginTimeoutMs: number;
  /** 0 for none. */
  readonly queryTimeoutMs: number;
  /** -1 for none. */
  readonly lockTimeoutMs: number;
}

const DEFAULT_PORT = 1433;
const DEFAULT_LOGIN_SECONDS = 30;
const BEARS_ON_SECURITY =
  /ssl|tls|crypt|cert|trust|auth|secur|secret|pass|pwd|token|keystore|keyvault|clientkey|credential|kerberos|gss|jaas|spn|realm|fips|enclave|factory/;

export function parseUrl(url: string, credentials: Credentials | undefined): SqlServerUrl {
  const properties = new Properties(url.trim());
  const parsed: SqlServerUrl = {
    servers: [server(properties), ...failoverPartner(properties)],
    database: properties.text('databaseName'),
    ...login(properties, credentials),
    tls: tls(properties),
    applicationName: properties.text('applicationName') ?? 'Rowline',
    workstationId: properties.text('workstationID'),
    readOnlyIntent: properties.choice('applicationIntent', ['ReadWrite', 'ReadOnly']) === 'ReadOnly',
    multiSubnetFailover: properties.flag('multiSubnetFailover'),
    loginTimeoutMs: (properties.integer('loginTimeout', 0, 65_535) || DEFAULT_LOGIN_SECONDS) * 1000,
    queryTimeoutMs: Math.min(
      Math.max(properties.integer('queryTimeout', -1, LONGEST_WAIT_MS) ?? 0, 0) * 1000,
      LONGEST_WAIT_MS,
    ),
    lockTimeoutMs: properties.integer('lockTimeout', -1, LONGEST_WAIT_MS) ?? -1,
  };
  properties.refuse(BEARS_ON_SECURITY);
  return parsed;
}

function server(properties: Properties): Server {
  const [host, inHost] = (properties.text('serverName') ?? '').split('\\');
  const instance = properties.text('instanceName') ?? inHost;
  return located(host, instance, properties.integer('portNumber', 1, 65_535));
}

function failoverPartner(properties: Properties): Server[] {
  const [host, instance] = properties.text('failoverPartner')?.split('\\') ?? [];
  return host ? [located(host, instance)] : [];
}

// A port beats an instance name, and the driver refuses to be given both.
function located(name: string | undefined, instance: string | undefined, port?: number): Server {
  const host = name || 'localhost';
  return port === undefined && instance ? { host, instance } : { host, port: port ?? DEFAULT_PORT };
}

function login(
  properties: Properties,
  credentials: Credentials | undefined,
): Pick<SqlServerUrl, 'authentication' | 'secrets'> {
  const urlUser = properties.text('user');
  const urlPassword = properties.text('password');
  const token = properties.text('accessToken');
  const domain = properties.text('domain') ?? '';
  const managedIdentity = properties.text('msiClientId');
  const integrated = properties.flag('integratedSecurity');
  const scheme = properties.choice('authenticationScheme', ['NTLM', 'JavaKerberos', 'NativeAuthentication']);
  const method = properties.choice('authentication', [
    'NotSpecified',
    'SqlPassword',
    'ActiveDirectoryDefault',
    'ActiveDirectoryManagedIdentity',
    'ActiveDirectoryMSI',
  ]);
  const userName = credentials?.username ?? urlUser;
  const password = credentials?.password ?? urlPassword ?? process.env.SQLCMDPASSWORD ?? '';

  const authentication = (): ConnectionAuthentication => {
    if (token) return { type: 'azure-active-directory-access-token', options: { token } };
    const clientId = userName ?? managedIdentity;
    if (method === 'ActiveDirectoryDefault')
      return { type: 'azure-active-directory-default', options: { clientId } };
    if (method?.startsWith('ActiveDirectory'))
      return { type: 'azure-active-directory-msi-vm', options: { clientId } };
    if (integrated && scheme !== 'NTLM') {
      throw badUrl('has integratedSecurity, which is supported only with authenticationScheme=NTLM');
    }
    const name = userName ?? process.env.SQLCMDUSER;
    if (!name) throw badUrl('names no user; give credentials, or add ;user=name;password=secret');
    return integrated
      ? { type: 'ntlm', options: { userName: name, password, domain } }
      : { type: 'default', options: { userName: name, password } };
  };
  return {
    authentication: authentication(),
    secrets: [...new Set([password, urlPassword, token])].filter((secret): secret is string =>
      Boolean(secret),
    ),
  };
}

function tls(properties: Properties): Tls {
  const encrypt =
    properties.choice('encrypt', ['true', 'mandatory', 'strict', 'false', 'no', 'optional']) ?? 'true';
  const mode =
    encrypt === 'strict' ? 'strict' : ['true', 'mandatory'].includes(encrypt) ? 'mandatory' : 'optional';
  const trusting = properties.flag('trustServerCertificate');
  const protocol = properties.choice('sslProtocol', ['TLS', 'TLSv1', 'TLSv1.1', 'TLSv1.2', 'TLSv1.3']);
  if (protocol === 'TLSv1.3' && mode !== 'strict')
    throw badUrl('needs encrypt=strict for sslProtocol=TLSv1.3');
  const trustStore = properties.text('trustStore');
  // The file's contents decide whether it can be read, and a PEM file has no password.
  properties.text('trustStoreType');
  properties.text('trustStorePassword');
  return {
    mode,
    verify: mode === 'strict' || (mode === 'mandatory' && !trusting),
    hostNameInCertificate: properties.text('hostNameInCertificate'),
    caFile: properties.text('serverCertificate') ?? trustStore,
    version: protocol === 'TLS' ? undefined : protocol,
  };
}

export function serverAddress({ host, port, instance }: Server): string {
  const name = hostText(host);
  return port === undefined ? `${name}\\${instance}` : `${name}:${port}`;
}
