import { userInfo } from 'node:os';
import type { Credentials } from '../../../dialect';
import { badUrl } from '../../../driver';
import { parsePort, percentDecode, unsupportedSecurity } from '../../../url-parts';

const SSL_MODES = ['disable', 'allow', 'prefer', 'require', 'verify-ca', 'verify-full'] as const;
const SERVER_TYPES = [
  'any',
  'primary',
  'master',
  'secondary',
  'slave',
  'preferPrimary',
  'preferSecondary',
  'preferSlave',
] as const;

export interface PostgresHost {
  readonly host: string;
  readonly port: number;
}

export interface PostgresUrl {
  readonly hosts: readonly PostgresHost[];
  readonly database: string;
  readonly user: string;
  readonly password?: string;
  readonly sslMode: (typeof SSL_MODES)[number];
  readonly sslRootCert?: string;
  /** Trust Node's own authorities instead of a file. */
  readonly sslSystemRoots: boolean;
  readonly sslCert?: string;
  readonly sslKey?: string;
  readonly sslPassword?: string;
  readonly sslNegotiation: 'postgres' | 'direct';
  readonly channelBinding: 'disable' | 'prefer' | 'require';
  readonly serverType: (typeof SERVER_TYPES)[number];
  readonly shuffleHosts: boolean;
  readonly connectTimeoutMs: number;
  readonly applicationName: string;
  readonly options?: string;
}

/** libpq's names, as found in `postgres://` URLs, for the JDBC driver's. */
const LIBPQ_NAMES = new Map([
  ['application_name', 'ApplicationName'],
  ['channel_binding', 'channelBinding'],
  ['connect_timeout', 'connectTimeout'],
  ['gssencmode', 'gssEncMode'],
  ['sslnegotiation', 'sslNegotiation'],
]);
const LIBPQ_SERVER_TYPES = new Map([
  ['read-write', 'primary'],
  ['read-only', 'secondary'],
  ['standby', 'secondary'],
  ['prefer-standby', 'preferSecondary'],
]);
const BEARS_ON_SECURITY =
  /ssl|tls|gss|sspi|spnego|kerberos|krb|jaas|auth|cert|crypt|pass|scram|binding|factory|peer/i;
const HARMLESS = new Set(['sslResponseTimeout', 'gssResponseTimeout', 'xmlFactoryFactory']);
const SYSTEM_ROOTS_FACTORY = 'org.postgresql.ssl.DefaultJavaSSLFactory';
const TRUSTING_FACTORY = 'org.postgresql.ssl.NonValidatingFactory';

export function parseUrl(url: string, credentials: Credentials | undefined): PostgresUrl {
  const { hosts, properties } = url.startsWith('jdbc:') ? splitJdbcUrl(url) : splitLibpqUrl(url);
  const take = (name: string): string | undefined => {
    const value = properties.get(name);
    properties.delete(name);
    return value;
  };
  const choose = <Choice extends string>(
    name: string,
    choices: readonly Choice[],
    fallback: Choice,
  ): Choice => {
    const value = take(name) ?? fallback;
    const choice = choices.find((candidate) => candidate.toLowerCase() === value.toLowerCase());
    if (choice === undefined) throw badUrl(`property ${name} must be one of ${choices.join(', ')}`);
    return choice;
  };

  const user = take('user') || credentials?.username || userInfo().username;
  const wantsSsl = ['', 'true'].includes(take('ssl')?.toLowerCase() ?? 'false');
  const sslMode = choose('sslmode', SSL_MODES, wantsSsl ? 'verify-full' : 'prefer');
  const factory = choose(
    'sslfactory',
    ['org.postgresql.ssl.LibPQFactory', SYSTEM_ROOTS_FACTORY, TRUSTING_FACTORY],
    'org.postgresql.ssl.LibPQFactory',
  );
  const sslRootCert = take('sslrootcert');
  choose('gssEncMode', ['disable', 'allow', 'prefer'], 'allow');
  const timeoutSeconds = Number(take('connectTimeout') ?? 10);
  if (!(timeoutSeconds >= 0)) throw badUrl('property connectTimeout must be a number of seconds');
  const schema = take('currentSchema');
  const options = [take('options'), schema && `-c search_path=${schema.replace(/[\\\s]/g, '\\$&')}`];

  const parsed: PostgresUrl = {
    hosts,
    database: take('dbname') || user,
    user,
    password: take('password') ?? credentials?.password,
    sslMode: factory === TRUSTING_FACTORY && sslMode.startsWith('verify') ? 'require' : sslMode,
    sslRootCert,
    sslSystemRoots: factory === SYSTEM_ROOTS_FACTORY || sslRootCert === 'system',
    sslCert: take('sslcert'),
    sslKey: take('sslkey'),
    sslPassword: take('sslpassword'),
    sslNegotiation: choose('sslNegotiation', ['postgres', 'direct'], 'postgres'),
    channelBinding: choose('channelBinding', ['disable', 'prefer', 'require'], 'prefer'),
    serverType: choose('targetServerType', SERVER_TYPES, 'any'),
    shuffleHosts: take('loadBalanceHosts')?.toLowerCase() === 'true',
    connectTimeoutMs: timeoutSeconds * 1000,
    applicationName: take('ApplicationName') || 'rowline',
    options: options.filter(Boolean).join(' ') || undefined,
  };
  for (const name of properties.keys()) {
    if (BEARS_ON_SECURITY.test(name) && !HARMLESS.has(name)) {
      throw unsupportedSecurity(name);
    }
  }
  return parsed;
}

interface UrlParts {
  readonly hosts: readonly PostgresHost[];
  readonly properties: Map<string, string>;
}

function splitJdbcUrl(url: string): UrlParts {
  const [, path, query = ''] = /^jdbc:postgresql:([^?]*)(?:\?(.*))?$/s.exec(url) ?? [];
  if (path === undefined) throw badUrl('must start with jdbc:postgresql:');
  if (path.includes('@') && path.startsWith('//') && path.lastIndexOf('/') > path.indexOf('@')) {
    throw badUrl('cannot hold user:password@; give credentials, or the properties user and password');
  }
  const [, hosts = '', database] =
    (path === '//' ? ['', '', ''] : /^(?:\/\/([^/]*)\/)?([^/]*)$/.exec(path)) ?? [];
  if (database === undefined) throw badUrl('must look like jdbc:postgresql://host:5432/database');
  if (/[;&]\w+=/.test(database)) throw badUrl('must give its properties after ?, joined by &');
  const properties = new Map([['dbname', percentDecode(database.replaceAll('+', ' '))]]);
  for (const [name, value] of pairsOf(query.replaceAll('+', ' '))) properties.set(name, value);
  return { hosts: parseHosts(hosts), properties };
}

function splitLibpqUrl(url: string): UrlParts {
  const [, login, hosts, database = '', query = ''] =
    /^postgres(?:ql)?:\/\/(?:([^/?]*)@)?([^/?]*)(?:\/([^?@]*))?(?:\?(.*))?$/s.exec(url) ?? [];
  if (hosts === undefined) {
    throw badUrl(
      'must look like postgres://user:password@host:5432/database, with / ? and @ percent-encoded',
    );
  }
  const properties = new Map([['dbname', percentDecode(database)]]);
  const [, user, password] = /^([^:]*)(?::(.*))?$/s.exec(login ?? '') ?? [];
  if (user) properties.set('user', percentDecode(user));
  if (password !== undefined) properties.set('password', percentDecode(password));
  for (const [name, value] of pairsOf(query)) {
    if (name === 'target_session_attrs')
      properties.set('targetServerType', LIBPQ_SERVER_TYPES.get(value) ?? value);
    else properties.set(LIBPQ_NAMES.get(name) ?? name, value);
  }
  const listed = parseHosts(hosts).map(({ host, port }) => ({
    host: properties.get('host') ?? percentDecode(host),
    port: parsePort(properties.get('port') ?? `${port}`),
  }));
  return { hosts: listed, properties };
}

function pairsOf(query: string): [string, string][] {
  return query
    .split('&')
    .filter(Boolean)
    .map((pair) => {
      const [name = '', ...value] = pair.split('=');
      return [name, percentDecode(value.join('='))];
    });
}

function parseHosts(list: string): PostgresHost[] {
  return list.split(',').map((entry) => {
    const [, ipv6, name, port = '5432'] = /^(?:\[([^\]]+)\]|([^:[\]]*))(?::(.*))?$/s.exec(entry) ?? [];
    if (ipv6 === undefined && name === undefined)
      throw badUrl('has a bad host; IPv6 addresses go in brackets');
    return { host: ipv6 ?? (name || 'localhost'), port: parsePort(port) };
  });
}
