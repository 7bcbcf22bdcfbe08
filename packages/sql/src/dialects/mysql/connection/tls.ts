import type { SecureContextOptions, SecureVersion } from 'node:tls';
import { quoted } from '@rowline/core';
import { badUrl } from '../../../driver';
import { readCertificates, readKeyStore, readPropertyFile } from '../../../tls-files';
import { jsonTls } from '../../../url-parts';
import { flag, type Grammar, type Properties, property, propertyKey } from './url';

type TlsMode = 'disabled' | 'preferred' | 'required' | 'verify-ca' | 'verify-identity';

/** From the weakest to the strictest, with the names that Java, Node, Go and Prisma give each. */
const MODE_NAMES: Record<TlsMode, readonly string[]> = {
  disabled: ['disabled', 'disable', 'false', '0'],
  preferred: ['preferred', 'prefer'],
  required: ['required', 'require', 'trust', 'skipverify', 'acceptinvalidcerts'],
  'verify-ca': ['verifyca'],
  'verify-identity': ['verifyidentity', 'verifyfull', 'strict', 'true', '1'],
};
const MODES = Object.keys(MODE_NAMES) as TlsMode[];
const MODE_PROPERTIES = ['sslMode', 'ssl', 'sslaccept', 'tls'];

const AUTHORITY = ['serverSslCert', 'trustCertificateKeyStoreUrl', 'trustStore', 'ssl-ca', 'sslrootcert'];
const KEY_STORE = ['clientCertificateKeyStoreUrl', 'keyStore', 'sslidentity'];
const VERSIONS = ['tlsVersions', 'enabledTLSProtocols', 'enabledSslProtocols'];
export const KEY_STORE_PASSWORD: readonly string[] = [
  'clientCertificateKeyStorePassword',
  'keyStorePassword',
  'sslpassword',
];

export const TLS_PROPERTIES: readonly string[] = [
  ...MODE_PROPERTIES,
  ...['ssl_disabled', 'ssl_verify_cert', 'ssl_verify_identity', 'ssl_check_hostname'],
  ...['useSSL', 'requireSSL', 'verifyServerCertificate', 'trustServerCertificate'],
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
  // In Prisma's URLs, a certificate without a key is the authority's.
  const hasKey = property(properties, 'ssl-key') !== undefined;
  const authority = hasKey ? AUTHORITY : [...AUTHORITY, 'ssl-cert'];
  // As for the mysql client, to name an authority is to ask for the check.
  const fallback = property(properties, ...authority) === undefined ? undefined : 'verify-ca';
  const passphrase = property(properties, ...KEY_STORE_PASSWORD);
  return {
    mode: grammar === 'mariadb' ? mariadbMode(properties, fallback) : mysqlMode(properties, fallback),
    load: () => ({
      ...versions,
      ca: readPem(properties, authority, readCertificates),
      cert: hasKey ? readPem(properties, ['ssl-cert'], readCertificates) : undefined,
      key: readPem(properties, ['ssl-key']),
      pfx: readNamedFile(properties, KEY_STORE, (name, path) => readKeyStore(name, path, passphrase)),
      passphrase,
    }),
  };
}

/** A URL that has passed through several tools may name more than one mode, and the strictest holds. */
function namedMode(properties: Properties): TlsMode | undefined {
  const named = MODE_PROPERTIES.flatMap((name) => property(properties, name) ?? []).map(modeCalled);
  // The flags of Python's drivers.
  if (flag(properties, 'ssl_disabled')) named.push('disabled');
  if (flag(properties, 'ssl_verify_cert')) named.push('verify-ca');
  if (flag(properties, 'ssl_verify_identity') || flag(properties, 'ssl_check_hostname'))
    named.push('verify-identity');
  return MODES.findLast((mode) => named.includes(mode));
}

function modeCalled(name: string): TlsMode {
  const json = jsonTls(name);
  if (json) return json.verify ? 'verify-identity' : 'required';
  const mode = MODES.find((candidate) => MODE_NAMES[candidate].includes(propertyKey(name)));
  if (mode) return mode;
  throw badUrl(
    'has an unknown sslMode; use DISABLED, PREFERRED, REQUIRED, VERIFY_CA or VERIFY_IDENTITY, or ' +
      "MariaDB's disable, trust, verify-ca or verify-full",
  );
}

/** Connector/J ignores the older flags once `sslMode` is given. */
function mysqlMode(properties: Properties, fallback: TlsMode | undefined): TlsMode {
  const named = namedMode(properties);
  if (named) return named;
  if (flag(properties, 'useSSL') === false) return 'disabled';
  const verifies = flag(properties, 'verifyServerCertificate');
  if (verifies) return 'verify-ca';
  if (fallback && verifies === undefined) return fallback;
  return flag(properties, 'requireSSL') ? 'required' : 'preferred';
}

/** In MariaDB's driver the older flag overrides `sslMode`. Its default is plain text, even where TLS is offered. */
function mariadbMode(properties: Properties, fallback: TlsMode | undefined): TlsMode {
  const named = namedMode(properties);
  const usesTls = flag(properties, 'useSSL');
  if (usesTls) {
    if (flag(properties, 'trustServerCertificate')) return 'required';
    return flag(properties, 'disableSslHostnameVerification') ? 'verify-ca' : 'verify-identity';
  }
  if (!named && (flag(properties, 'requireSSL') || flag(properties, 'verifyServerCertificate'))) {
    throw badUrl("asks for TLS with a property that MariaDB's driver ignores; set sslMode instead");
  }
  return named ?? (usesTls === false ? 'disabled' : (fallback ?? 'preferred'));
}

function versionRange(list: string | undefined): SecureContextOptions {
  if (list === undefined) return {};
  const given = list.split(/[,;\s]+/);
  const versions = (['TLSv1.2', 'TLSv1.3'] as SecureVersion[]).filter((version) => given.includes(version));
  if (versions.length === 0) throw badUrl('allows neither TLSv1.2 nor TLSv1.3');
  return { minVersion: versions[0], maxVersion: versions.at(-1) };
}

type FileReader<Content> = (property: string, path: string | URL) => Content;

function readKey(name: string, path: string | URL): string {
  const text = String(readPropertyFile(name, path));
  if (text.includes('-----BEGIN')) return text;
  throw badUrl(`names ${quoted(`${path}`, 300)} in ${name}, which is not a PEM file`);
}

/** The property holds either the PEM text or the path of a file. */
export function readPem(
  properties: Properties,
  names: readonly string[],
  read: FileReader<string> = readKey,
): string | undefined {
  const value = property(properties, ...names);
  return value?.startsWith('-----BEGIN') ? value : readNamedFile(properties, names, read);
}

function readNamedFile<Content>(
  properties: Properties,
  names: readonly string[],
  read: FileReader<Content>,
): Content | undefined {
  const name = names.find((candidate) => property(properties, candidate) !== undefined);
  if (name === undefined) return undefined;
  const path = property(properties, name) as string;
  const isUrl = path.startsWith('file:/') && URL.canParse(path);
  return read(name, isUrl ? new URL(path) : path.replace(/^file:/, ''));
}
