import { quoted } from '@rowline/core';
import { badUrl } from '../../../driver';
import {
  ambiguousUrl,
  type Pair,
  parsePort,
  percentDecode,
  queryPairs,
  refuseStrayAt,
} from '../../../url-parts';

const DEFAULT_PORT = 3306;
const LONGEST_URL = 32 * 1024;
const SCHEME = /^(jdbc:)?(mysql2?|mariadb)(?:(\+srv)|\+\w+)?:(?:([a-z-]+):)?\/\//i;
/** `(host=a,user=b)`, alone or after `address=`, where a host may start. */
const HOST_PROPERTIES = /\((?<=(?:^|[,@[)]|address\s*=)\s*\()\s*[\w.-]+\s*=[^)]*\)/gi;
const BALANCING_MODES = ['loadbalance', 'load-balance', 'failover'];
const MODES = [...BALANCING_MODES, 'replication', 'sequential', 'aurora'];

/** Whose rules a URL follows: MySQL Connector/J, MariaDB Connector/J, or those of a plain URI. */
export type Grammar = 'mysql' | 'mariadb' | 'uri';

/** By name in lower case, without `-` and `_`. */
export type Properties = ReadonlyMap<string, string>;

export interface Host {
  readonly name: string;
  readonly port: number;
  /** The URL's properties, under those given for this host alone. */
  readonly properties: Properties;
}

export interface MysqlUrl {
  readonly grammar: Grammar;
  readonly hosts: readonly Host[];
  /** Hosts are tried in random order. */
  readonly balanced: boolean;
  readonly database: string;
}

type Decode = (text: string) => string;

const DECODERS: Record<Grammar, Decode> = {
  mysql: (text) => percentDecode(text.replaceAll('+', ' ')),
  mariadb: (text) => text,
  uri: percentDecode,
};

export function parseUrl(given: string): MysqlUrl {
  const url = given.trim();
  if (url.length > LONGEST_URL) throw badUrl(`is longer than ${LONGEST_URL} characters`);
  const [scheme, jdbc, vendor = '', srv, mode = 'sequential'] = SCHEME.exec(url) ?? [];
  if (!scheme) throw badUrl('must start with jdbc:mysql://, jdbc:mariadb://, mysql:// or mariadb://');
  if (srv) throw badUrl('uses +srv, and SRV records are not looked up; list the hosts instead');
  if (!MODES.includes(mode.toLowerCase())) throw badUrl(`has a mode other than ${MODES.join(', ')}`);
  const isMariadb = /mariadb/i.test(vendor) || /[?&]permitMysqlScheme\b/.test(url);
  const grammar: Grammar = jdbc ? (isMariadb ? 'mariadb' : 'mysql') : 'uri';
  const decode = DECODERS[grammar];

  // A # is taken as it stands: as the start of a fragment, it would cut a password and the properties after it.
  const [location, query = ''] = splitOnce(url.slice(scheme.length), '?');
  refuseStrayAt(queryPairs(query));
  const [login, afterLogin] = splitLogin(location, decode);
  const [authority = '', ...path] = splitOutsideParentheses(afterLogin, '/');
  if (path.length > 1) throw badUrl('has a / in its database name; write it as %2F');
  const hosts = parseHosts(authority, decode, [...pairs(query.split('&'), decode), ...login]);
  return {
    grammar,
    hosts: mode.toLowerCase() === 'replication' ? primaries(hosts) : hosts,
    balanced: BALANCING_MODES.includes(mode.toLowerCase()),
    database: decode(path[0] ?? ''),
  };
}

/** A replica cannot be written to, and cannot see the transactions that the fence waits for. */
function primaries(hosts: readonly Host[]): Host[] {
  const found = hosts.filter(({ properties }, index) =>
    /^(?:source|master|primary)$/i.test(properties.get('type') ?? (index === 0 ? 'primary' : '')),
  );
  if (found.length === 0) throw badUrl('lists only replicas');
  return found;
}

/** The login ends at the last `@` that is not in the properties of a host. */
function splitLogin(location: string, decode: Decode): [login: Pair[], rest: string] {
  const at = location.replace(HOST_PROPERTIES, (text) => ' '.repeat(text.length)).lastIndexOf('@');
  if (at < 0) return [[], location];
  const text = location.slice(0, at);
  // `a:1/b@c` may also be a host and a database, and `a:b@c,d:e@f` two hosts with a login each.
  if (/\/|@.*,/s.test(text)) throw ambiguousUrl();
  const [user, password] = splitOnce(text, ':');
  const login: Pair[] = [['user', decode(user)]];
  if (password !== undefined) login.push(['password', decode(password)]);
  return [login, location.slice(at + 1)];
}

function parseHosts(authority: string, decode: Decode, shared: readonly Pair[]): Host[] {
  return splitOutsideParentheses(authority, ',').flatMap((entry) => {
    const host = entry.trim();
    // Connector/J's `user@[h1,h2]` shares one login; an IPv6 address is also in brackets.
    const isList = /^\[.*\]$/s.test(host) && !/^\[[\da-f]*:[\da-f.]*:[\w:.%]*\]$/i.test(host);
    return (isList ? splitOutsideParentheses(host.slice(1, -1), ',') : [host]).map((text) =>
      toHost(new Map([...shared, ...hostPairs(text.trim(), decode)])),
    );
  });
}

function hostPairs(text: string, decode: Decode): Pair[] {
  if (/^address\s*=\s*\(.*\)$/is.test(text)) {
    return pairs(text.slice(text.indexOf('(') + 1, -1).split(/\)\s*\(/), decode);
  }
  if (/^\(.*\)$/s.test(text)) return pairs(text.slice(1, -1).split(','), decode);
  const match = /^(?:\[([^\]]+)\]|([^:]*))(?::([^:]*))?$/.exec(text);
  if (!match) throw badUrl('has a host that is not host, host:port or [IPv6 address]:port');
  return [
    ['host', decode(match[1] ?? match[2] ?? '')],
    ['port', match[3] ?? ''],
  ];
}

function toHost(properties: Properties): Host {
  const name = properties.get('host')?.replace(/^\[(.*)\]$/, '$1') || 'localhost';
  const port = properties.get('port') || `${DEFAULT_PORT}`;
  if (!/^[\p{L}\p{N}_.:%-]+$/u.test(name)) throw badUrl('has a host name with characters that none may have');
  return { name, port: parsePort(port), properties };
}

function pairs(entries: readonly string[], decode: Decode): Pair[] {
  return entries
    .filter((entry) => entry !== '')
    .map((entry) => {
      const [name, value = ''] = splitOnce(entry, '=');
      return [propertyKey(decode(name)), decode(value)];
    });
}

export function propertyKey(name: string): string {
  return name.trim().toLowerCase().replace(/[-_]/g, '');
}

/** The first of these properties that is given. */
export function property(properties: Properties, ...names: string[]): string | undefined {
  return names.map((name) => properties.get(propertyKey(name))).find((value) => value !== undefined);
}

export function flag(properties: Properties, name: string): boolean | undefined {
  const value = property(properties, name);
  if (value === undefined) return undefined;
  if (/^(?:true|yes|1|)$/i.test(value)) return true;
  if (/^(?:false|no|0)$/i.test(value)) return false;
  throw badUrl(`sets ${quoted(name)} to neither true nor false`);
}

function splitOnce(text: string, separator: string): [string, string | undefined] {
  const at = text.indexOf(separator);
  return at < 0 ? [text, undefined] : [text.slice(0, at), text.slice(at + 1)];
}

/** Brackets count too, where they open a host. */
function splitOutsideParentheses(text: string, separator: string): string[] {
  const parts = [''];
  let closer = '';
  let previous = ',';
  for (const character of text) {
    if (character === closer) closer = '';
    else if (!closer && character === '[' && previous === ',') closer = ']';
    else if (!closer && character === '(' && ',=[)'.includes(previous)) closer = ')';
    if (character === separator && !closer) parts.push('');
    else parts[parts.length - 1] += character;
    if (character !== ' ') previous = character;
  }
  return parts;
}
