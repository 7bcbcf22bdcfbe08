import { LONGEST_WAIT_MS } from '@rowline/core/internal';
import type { Credentials } from '../../../dialect';
import { badUrl } from '../../../driver';
import { unsupportedSecurity } from '../../../url-parts';
import { KEY_STORE_PASSWORD, readPem, TLS_PROPERTIES, type TlsSettings, tlsSettings } from './tls';
import { flag, type Grammar, type Host, type Properties, property, propertyKey } from './url';

const CONNECT_TIMEOUT_MS = 30_000;

/** To ignore a property whose name matches could weaken what the URL asks for. */
const BEARS_ON_SECURITY =
  /ssl|tls|cert|trust|keystore|publickey|privatekey|auth|passw|pwd|cipher|crypt|secur(?:e|ity)|kerberos|gss|jaas|principal|socks|proxy|socketfactory|credential|ldap|fido|fips|idtoken|^oci|^pipe$|propertiestransform/;

const UNDERSTOOD = new Set(
  [...TLS_PROPERTIES, 'password', 'allowPublicKeyRetrieval', 'serverRSAPublicKeyFile'].map(propertyKey),
);

/** How to reach one host and set up a session on it. */
export interface HostSettings {
  readonly host: string;
  readonly port: number;
  readonly socketPath: string | undefined;
  readonly user: string;
  readonly password: string | undefined;
  /** An option file to read after the client's usual ones. */
  readonly optionFile: string | undefined;
  readonly secrets: readonly string[];
  readonly tls: TlsSettings;
  readonly connectTimeoutMs: number;
  readonly compress: boolean;
  readonly allowsBulk: boolean;
  readonly allowsLoadData: boolean;
  readonly allowsKeyRetrieval: boolean;
  readonly serverKey: () => string | undefined;
  /** The session's zone, where the URL overrides the server's. */
  readonly timeZone: string | undefined;
  /** The URL's own statements, for the start of each session. */
  readonly startup: readonly string[];
}

export function hostSettings(
  grammar: Grammar,
  host: Host,
  credentials: Credentials | undefined,
): HostSettings {
  const { properties } = host;
  for (const name of properties.keys()) {
    if (BEARS_ON_SECURITY.test(name) && !UNDERSTOOD.has(name)) {
      throw unsupportedSecurity(name, [...properties.keys()]);
    }
  }
  const pick = (inUrl: string | undefined, given: string | undefined): string | undefined =>
    grammar === 'mariadb' ? (inUrl ?? given) : (given ?? inUrl);
  const variables = property(properties, 'sessionVariables');
  return {
    host: host.name,
    port: host.port,
    socketPath: property(properties, 'localSocket', 'socket', 'socketPath', 'unix_socket'),
    optionFile: property(properties, 'read_default_file'),
    user: pick(properties.get('user'), credentials?.username) ?? '',
    password: pick(properties.get('password'), credentials?.password),
    secrets: [
      properties.get('password'),
      credentials?.password,
      property(properties, ...KEY_STORE_PASSWORD),
    ].filter((secret): secret is string => Boolean(secret)),
    tls: tlsSettings(grammar, properties),
    connectTimeoutMs: connectTimeout(properties),
    compress: flag(properties, 'useCompression') ?? false,
    allowsBulk: flag(properties, 'useBulkStmtsForInserts') ?? true,
    allowsLoadData: flag(properties, 'allowLoadLocalInfile') ?? flag(properties, 'allowLocalInfile') ?? true,
    allowsKeyRetrieval: flag(properties, 'allowPublicKeyRetrieval') ?? false,
    serverKey: () => readPem(properties, ['serverRSAPublicKeyFile']),
    timeZone: sessionZone(grammar, properties),
    startup: [variables && `SET ${variables.replace(/('[^']*'|"[^"]*")|;/g, (_, text) => text ?? ',')}`]
      .concat(property(properties, 'initSql'))
      .filter((sql): sql is string => Boolean(sql)),
  };
}

/** Java reads 0 as no limit, but a connection must time out. */
function connectTimeout(properties: Properties): number {
  const text = property(properties, 'connectTimeout') ?? '0';
  if (!/^\d+$/.test(text)) throw badUrl('has a connectTimeout that is not a number of milliseconds');
  return Math.min(Number(text), LONGEST_WAIT_MS) || CONNECT_TIMEOUT_MS;
}

function sessionZone(grammar: Grammar, properties: Properties): string | undefined {
  const forced = flag(properties, 'forceConnectionTimeZoneToSession')
    ? property(properties, 'connectionTimeZone', 'serverTimezone')
    : undefined;
  const zone = (grammar === 'mariadb' ? property(properties, 'timezone') : undefined) ?? forced;
  // The process's own zone never matters, so LOCAL and auto leave the server's alone.
  if (zone === undefined || /^(?:local|server|auto|disabled?)$/i.test(zone)) return undefined;
  return /^(?:UTC|GMT|Z)$/i.test(zone)
    ? '+00:00'
    : zone.replace(/^(?:UTC|GMT)(?=[ +-])/i, '').replace(/^ /, '+');
}
