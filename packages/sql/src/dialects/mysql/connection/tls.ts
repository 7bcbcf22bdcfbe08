import type { SecureContextOptions, SecureVersion } from 'node:tls';
import { badUrl } from '../../../driver';
import { readPropertyFile } from '../../../url-parts';
import { flag, type Grammar, type Properties, property, propertyKey } from './url';

type TlsMode = 'disabled' | 'preferred' | 'required' | 'verify-ca' | 'verify-identity';

const MODE_NAMES: Record<TlsMode, readonly string[]> = {
  disabled: ['disabled', 'disable', 'false', '0'],
  preferred: ['preferred'],
  required: ['required', 'trust'],
  'verify-ca': ['verifyca'],
  'verify-identity': ['verifyidentity', 'verifyfull', 'true', '1'],
};

const AUTHORITY = ['serverSslCert', 'trustCertificateKeyStoreUrl', 'trustStore', 'ssl-ca'];
const KEY_STORE = ['clientCertificateKeyStoreUrl', 'keyStore'];
const VERSIONS = ['tlsVersions', 'enabledTLSProtocols', 'enabledSslProtocols'];
export const KEY_STORE_PASSWORD: readonly string[] = [
  'clientCertificateKeyStorePassword',
  'keyStorePassword',
];

export const TLS_PROPERTIES: readonly string[] = [
  ...['sslMode', 'ssl', 'useSSL', 'requireSSL', 'verifyServerCertificate', 'trustServerCertificate'],
  ...[
    'disableSslHostnameVerification',
    'clientCertificateKeyStoreType',
    'keyStoreType',
    'ssl-cert',
    'ssl-key',
  ],
  ...AUTHORITY,
  ...KEY_STORE,
  ...KEY_STORE_PASSWORD,
  ...VERSIONS,
];

export interface TlsSettings {
  readonly mode: TlsMode;
  /** Reads the certificates that the URL names. */
  load(): SecureContextOptions;
}

export function tlsSettings(grammar: Grammar, properties: Properties): TlsSettings {
  const versions = versionRange(property(properties, ...VERSIONS));
  return {
    mode: grammar === 'mariadb' ? mariadbMode(properties) : mysqlMode(grammar, properties),
    load: () => ({
      ...versions,
      ca: readPem(properties, ...AUTHORITY),
      cert: readPem(properties, 'ssl-cert'),
      key: readPem(properties, 'ssl-key'),
      pfx: readNamedFile(properties, KEY_STORE),
      passphrase: property(properties, ...KEY_STORE_PASSWORD),
    }),
  };
}

function namedMode(properties: Properties): TlsMode | undefined {
  const name = property(properties, 'sslMode', 'ssl');
  if (name === undefined) return undefined;
  const modes = Object.keys(MODE_NAMES) as TlsMode[];
  const mode = modes.find((candidate) => MODE_NAMES[candidate].includes(propertyKey(name)));
  if (mode) return mode;
  throw badUrl(
    'has an unknown sslMode; use DISABLED, PREFERRED, REQUIRED, VERIFY_CA or VERIFY_IDENTITY, or ' +
      "MariaDB's disable, trust, verify-ca or verify-full",
  );
}

/** Connector/J ignores the older flags once `sslMode` is given. */
function mysqlMode(grammar: Grammar, properties: Properties): TlsMode {
  const named = namedMode(properties);
  if (named) return named;
  if (flag(properties, 'useSSL') === false) return 'disabled';
  if (flag(properties, 'verifyServerCertificate')) return 'verify-ca';
  // As for the mysql client, to name an authority is to ask for the check.
  if (grammar === 'uri' && property(properties, ...AUTHORITY)) return 'verify-ca';
  return flag(properties, 'requireSSL') ? 'required' : 'preferred';
}

/** In MariaDB's driver the older flag overrides `sslMode`. */
function mariadbMode(properties: Properties): TlsMode {
  const named = namedMode(properties);
  if (flag(properties, 'useSSL')) {
    if (flag(properties, 'trustServerCertificate')) return 'required';
    return flag(properties, 'disableSslHostnameVerification') ? 'verify-ca' : 'verify-identity';
  }
  if (!named && (flag(properties, 'requireSSL') || flag(properties, 'verifyServerCertificate'))) {
    throw badUrl("asks for TLS with a property that MariaDB's driver ignores; set sslMode instead");
  }
  return named ?? 'disabled';
}

function versionRange(list: string | undefined): SecureContextOptions {
  if (list === undefined) return {};
  const given = list.split(/[,;\s]+/);
  const versions = (['TLSv1.2', 'TLSv1.3'] as SecureVersion[]).filter((version) => given.includes(version));
  if (versions.length === 0) throw badUrl('allows neither TLSv1.2 nor TLSv1.3');
  return { minVersion: versions[0], maxVersion: versions.at(-1) };
}

/** The property holds either the PEM text or the path of a file. */
export function readPem(properties: Properties, ...names: string[]): string | undefined {
  const value = property(properties, ...names);
  if (value === undefined || value.startsWith('-----BEGIN')) return value;
  const text = String(readNamedFile(properties, names));
  if (text.includes('-----BEGIN')) return text;
  throw badUrl(
    `names a file that is not PEM in ${names.join(' or ')}; convert it with keytool -exportcert -rfc`,
  );
}

function readNamedFile(properties: Properties, names: readonly string[]): Buffer | undefined {
  const name = names.find((candidate) => property(properties, candidate) !== undefined);
  if (name === undefined) return undefined;
  const path = property(properties, name) as string;
  const isUrl = path.startsWith('file:/') && URL.canParse(path);
  return readPropertyFile(name, isUrl ? new URL(path) : path.replace(/^file:/, ''));
}
