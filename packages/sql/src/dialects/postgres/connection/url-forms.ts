import { badUrl } from '../../../driver';
import {
  jsonTls,
  type Pair,
  parsePort,
  percentDecode,
  queryPairs,
  refuseStrayAt,
  splitUri,
} from '../../../url-parts';

export interface PostgresHost {
  readonly host: string;
  readonly port: number;
  /** The IP address to call, in place of looking `host` up. */
  readonly address?: string;
}

export interface UrlParts {
  readonly hosts: readonly PostgresHost[];
  /** By the JDBC driver's names, in the URL's order. */
  readonly properties: Map<string, string>;
}

/** libpq's names, as found in `postgres://` URLs, for the JDBC driver's. */
const LIBPQ_NAMES = new Map([
  ['application_name', 'ApplicationName'],
  ['channel_binding', 'channelBinding'],
  ['connect_timeout', 'connectTimeout'],
  ['gssencmode', 'gssEncMode'],
  ['sslnegotiation', 'sslNegotiation'],
  // Prisma's name for a PKCS#12 file.
  ['sslidentity', 'sslkey'],
]);
const LIBPQ_SERVER_TYPES = new Map([
  ['read-write', 'primary'],
  ['read-only', 'secondary'],
  ['standby', 'secondary'],
  ['prefer-standby', 'preferSecondary'],
]);

export function splitUrl(url: string): UrlParts {
  return url.startsWith('jdbc:') ? splitJdbcUrl(url) : splitLibpqUrl(url);
}

function splitJdbcUrl(url: string): UrlParts {
  const [, path, query = ''] = /^jdbc:postgresql:([^?]*)(?:\?(.*))?$/s.exec(url) ?? [];
  if (path === undefined) throw badUrl('must start with jdbc:postgresql:');
  if (/^\/\/[^/]*@|:.*@/s.test(path)) {
    throw badUrl(
      'cannot hold user:password@; give credentials, or the properties user and password, and write an @ in a database name as %40',
    );
  }
  const pairs = queryPairs(query.replaceAll('+', ' '));
  refuseStrayAt(pairs);
  const [, hosts = '', database] =
    (path === '//' ? ['', '', ''] : /^(?:\/\/([^/]*)\/)?([^/]*)$/.exec(path)) ?? [];
  if (database === undefined) throw badUrl('must look like jdbc:postgresql://host:5432/database');
  if (/[;&]\w+=/.test(database)) throw badUrl('must give its properties after ?, joined by &');
  const properties = new Map([['dbname', percentDecode(database.replaceAll('+', ' '))]]);
  for (const [name, value] of pairs) properties.set(name, percentDecode(value));
  return { hosts: parseHosts(hosts), properties };
}

function splitLibpqUrl(url: string): UrlParts {
  const { user, password, hosts, path, pairs } = splitUri(url);
  const properties = new Map([['dbname', path]]);
  if (user) properties.set('user', user);
  for (const [name, value] of pairs.flatMap(asJdbcProperties)) properties.set(name, value);
  if (password !== undefined && !properties.has('password')) properties.set('password', password);
  // In Prisma's URLs, a certificate without a key is the authority's.
  const isPrisma = pairs.some(([name]) => name === 'sslaccept' || name === 'sslidentity');
  const certificate = properties.get('sslcert');
  if (certificate && (isPrisma || !properties.has('sslkey')) && !properties.has('sslrootcert')) {
    properties.set('sslrootcert', certificate).delete('sslcert');
  }
  return { hosts: libpqHosts(parseHosts(hosts), properties), properties };
}

/** A property of libpq, or of a tool that has added its own to these URLs, as the JDBC driver would have it. */
function asJdbcProperties([name, value]: Pair): Pair[] {
  switch (name) {
    case 'target_session_attrs':
      return [['targetServerType', LIBPQ_SERVER_TYPES.get(value) ?? value]];
    case 'load_balance_hosts':
      return [['loadBalanceHosts', `${value === 'random'}`]];
    // Prisma writes the default schema too, and a pooler would refuse the setting.
    case 'schema':
      return value === 'public' ? [] : [['currentSchema', `"${value.replaceAll('"', '""')}"`]];
    case 'ssl': {
      const tls = jsonTls(value);
      return tls ? [['sslmode', tls.verify ? 'verify-full' : 'require']] : [[name, value]];
    }
    case 'service':
      throw badUrl('names a service, and pg_service.conf is not read; give the host and the database');
    default:
      return [[LIBPQ_NAMES.get(name) ?? name, value]];
  }
}

/** The properties `host`, `hostaddr` and `port` are lists, which win over the hosts before the path. */
function libpqHosts(listed: readonly PostgresHost[], properties: Map<string, string>): PostgresHost[] {
  const [names, addresses, ports] = ['host', 'hostaddr', 'port'].map((name) =>
    properties.get(name)?.split(','),
  );
  return (names ?? listed.map(({ host }) => percentDecode(host))).map((host, index) => ({
    host: host || 'localhost',
    port: parsePort(ports?.[index] || ports?.[0] || `${(listed[index] ?? listed[0])?.port}`),
    ...(addresses?.[index] ? { address: addresses[index] } : {}),
  }));
}

function parseHosts(list: string): PostgresHost[] {
  return list.split(',').map((entry) => {
    const [, ipv6, name, port = '5432'] = /^(?:\[([^\]]+)\]|([^:[\]]*))(?::(.*))?$/s.exec(entry) ?? [];
    if (ipv6 === undefined && name === undefined)
      throw badUrl('has a bad host; IPv6 addresses go in brackets');
    return { host: ipv6 ?? (name || 'localhost'), port: parsePort(port) };
  });
}
