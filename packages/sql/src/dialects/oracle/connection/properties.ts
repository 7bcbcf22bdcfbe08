import type { ConnectionAttributes } from 'oracledb';
import { badUrl } from '../../../driver';
import { type Pair, refuseStrayAt } from '../../../url-parts';
import type { Entry } from './descriptor';
import { bearsOnSecurity, count, seconds, toggle, unsupported } from './settings';

/** What the properties after a URL's `?` ask for. */
export interface Properties {
  readonly attributes: ConnectionAttributes;
  /** Entries for the descriptor that is built for a host list. */
  readonly description: Entry[];
  readonly connectData: Entry[];
}

type Apply = (properties: Properties, value: string, name: string) => void;

function attribute<Key extends keyof ConnectionAttributes>(
  key: Key,
  read: (name: string, value: string) => ConnectionAttributes[Key],
): Apply {
  return ({ attributes }, value, name) => {
    attributes[key] = read(name, value);
  };
}

function entry(list: 'description' | 'connectData'): Apply {
  return (properties, value, name) => properties[list].push({ name: name.toUpperCase(), value });
}

function text(name: string, value: string): string {
  if (value === '') throw badUrl(`has no value for ${name}`);
  return value;
}

/** Java also takes `(SOURCE=(METHOD=FILE)(METHOD_DATA=(DIRECTORY=/folder)))` and `file:/folder`. */
function walletFolder(name: string, value: string): string {
  const folder = /\(\s*DIRECTORY\s*=([^()]*)\)/i.exec(value)?.[1] ?? value.replace(/^file:(?:\/\/)?/, '');
  return text(name, folder.trim().replace(/^"(.*)"$/, '$1'));
}

function milliseconds(name: string, value: string): number {
  return seconds(name, value, 'ms');
}

/** The thin driver has no Native Network Encryption, so only a level that allows none can be met. */
const optionalProtection: Apply = (_properties, value, name) => {
  if (/^(?:accepted|rejected|requested)$/i.test(value)) return;
  throw badUrl(`asks with ${name} for Native Network Encryption, which the driver lacks; use tcps instead`);
};

const ignore: Apply = () => {};

/** By name in lower case, without the prefix `oracle.net.` or `oracle.jdbc.`. */
const KNOWN = new Map<string, Apply>([
  ['user', attribute('user', text)],
  ['password', attribute('password', text)],
  ['tns_admin', attribute('configDir', text)],
  ['editionname', attribute('edition', text)],
  ['wallet_location', attribute('walletLocation', walletFolder)],
  ['my_wallet_directory', attribute('walletLocation', walletFolder)],
  ['wallet_password', attribute('walletPassword', text)],
  ['ssl_server_dn_match', attribute('sslServerDNMatch', toggle)],
  ['ssl_server_cert_dn', attribute('sslServerCertDN', text)],
  ['ssl_allow_weak_dn_match', attribute('sslAllowWeakDNMatch', toggle)],
  ['use_sni', attribute('useSNI', toggle)],
  ['https_proxy', attribute('httpsProxy', text)],
  ['https_proxy_port', attribute('httpsProxyPort', count)],
  ['connect_timeout', attribute('connectTimeout', seconds)],
  ['logintimeout', attribute('connectTimeout', seconds)],
  ['outbound_connect_timeout', attribute('connectTimeout', milliseconds)],
  ['transport_connect_timeout', attribute('transportConnectTimeout', seconds)],
  // With its prefix, this one counts milliseconds and covers only the socket.
  ['oracle.net.connect_timeout', attribute('transportConnectTimeout', milliseconds)],
  ['retry_count', attribute('retryCount', count)],
  ['retry_delay', attribute('retryDelay', seconds)],
  ['expire_time', attribute('expireTime', count)],
  ['sdu', attribute('sdu', count)],
  ['failover', entry('description')],
  ['load_balance', entry('description')],
  ['source_route', entry('description')],
  ['pool_connection_class', entry('connectData')],
  ['encryption_client', optionalProtection],
  ['crypto_checksum_client', optionalProtection],
  ['encryption_types_client', ignore],
  ['crypto_checksum_types_client', ignore],
]);

/** Splits `key=value&key="value"`. Nothing is percent-decoded. */
export function splitPairs(query: string): Pair[] {
  const pairs: Pair[] = [];
  const pair = /\s*([\w.$-]+)\s*=\s*(?:"([^"]*)"\s*|([^&"]*))(?:&|$)/y;
  while (pair.lastIndex < query.length) {
    const [, name, quotedValue, bareValue = ''] = pair.exec(query) ?? [];
    if (name === undefined) throw badUrl('has a property that is not written as key=value or key="value"');
    refuseStrayAt([[name, bareValue]], 'put a password or a value with @ in "quotes"');
    pairs.push([name, quotedValue ?? bareValue.trim()]);
  }
  return pairs;
}

export function parseProperties(pairs: readonly Pair[]): Properties {
  const properties: Properties = { attributes: {}, description: [], connectData: [] };
  const names = pairs.map(([name]) => name);
  for (const [name, value] of pairs) {
    const key = name.toLowerCase();
    const short = key.replace(/^oracle\.(?:net|jdbc)\./, '').replace(/^tls_/, 'ssl_');
    const apply = KNOWN.get(key) ?? KNOWN.get(short);
    if (apply) apply(properties, value, short);
    else if (bearsOnSecurity(name)) throw unsupported(name, names);
  }
  return properties;
}
