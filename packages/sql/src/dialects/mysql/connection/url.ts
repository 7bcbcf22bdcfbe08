import { quoted } from '@rowline/core';
import { badUrl } from '../../../driver';
import { parsePort, percentDecode } from '../../../url-parts';

const DEFAULT_PORT = 3306;
const LONGEST_URL = 32 * 1024;
const SCHEME = /^(jdbc:)?(mysql|mariadb)(\+srv)?:(?:([a-z-]+):)?\/\//i;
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
type Pair = [name: string, value: string];

const DECODERS: Record<Grammar, Decode> = {
  mysql: (text) => percentDecode(text.replaceAll('+', ' ')),
  mariadb: (text) => text,
  uri: percentDecode,
};

export function parseUrl(url: string): MysqlUrl {
  if (url.length > LONGEST_URL) throw badUrl(`is longer than ${LONGEST_URL} characters`);
  const [scheme, jdbc, vendor = '', srv, mode = 'sequential'] = SCHEME.exec(url) ?? [];
  if (!scheme) throw badUrl('must start with jdbc:mysql://, jdbc:mariadb://, mysql:// or mariadb://');
  if (srv) throw badUrl('uses +srv, and SRV records are not looked up; list the hosts instead');
  if (!MODES.includes(mode.toLowerCase())) throw badUrl(`has a mode other than ${MODES.join(', ')}`);
  const isMariadb = /mariadb/i.test(vendor) || /[?&]permitMysqlScheme\b/.test(url);
  const grammar: Grammar = jdbc ? (isMariadb ? 'mariadb' : 'mysql') : 'uri';
  const decode = DECODERS[grammar];

  const rest = url.slice(scheme.length);
  const [location, query = ''] = splitOnce(grammar === 'mariadb' ? rest : splitOnce(rest, '#')[0], '?');
  const [authority = '', ...path] = splitOutsideParentheses(location, '/');
  // What follows would be part of a password, and must not be shown as a database or a port.
  if (path.length > 1 || path[0]?.includes('@')) {
    throw badUrl('has a / or an @ in its database name; in a password, write them as %2F and %40');
  }
  const shared = pairs(query.split('&'), decode);
  const hosts = parseHosts(authority, decode, shared);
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

function parseHosts(authority: string, decode: Decode, shared: readonly Pair[]): Host[] {
  let login: Pair[] = [];
  return splitOutsideParentheses(authority, ',').flatMap((entry) => {
    const parts = splitOutsideParentheses(entry.trim(), '@');
    const host = parts.pop() ?? '';
    if (parts.length > 0) {
      const [user, password] = splitOnce(parts.join('@'), ':');
      login = [['user', decode(user)]];
      if (password !== undefined) login.push(['password', decode(password)]);
    }
    // Connector/J's `user@[h1,h2]` shares one login; an IPv6 address is also in brackets.
    const isList = /^\[.*\]$/s.test(host) && !/^\[[\da-f]*:[\da-f.]*:[\w:.%]*\]$/i.test(host);
    return (isList ? splitOutsideParentheses(host.slice(1, -1), ',') : [host]).map((text) =>
      toHost(new Map([...shared, ...login, ...hostPairs(text.trim(), decode)])),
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
    else if (!closer && character === '[' && ',@'.includes(previous)) closer = ']';
    else if (!closer && character === '(' && ',@=[)'.includes(previous)) closer = ')';
    if (character === separator && !closer) parts.push('');
    else parts[parts.length - 1] += character;
    if (character !== ' ') previous = character;
  }
  return parts;
}
