import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import type { ConnectionOptions } from 'node:tls';
import { readCertificates, readKeyStore, readPropertyFile } from '../../../tls-files';
import type { PostgresUrl } from './url';

/** The settings to try in turn, with the meaning that `sslmode` has in the JDBC driver. */
export function tlsAttempts(url: PostgresUrl): readonly (ConnectionOptions | false)[] {
  if (url.sslMode === 'disable') return [false];
  const tls = { ...clientIdentity(url), ...serverChecks(url) };
  if (url.sslNegotiation === 'direct' || url.channelBinding === 'require') return [tls];
  if (url.sslMode === 'allow') return [false, tls];
  return url.sslMode === 'prefer' ? [tls, false] : [tls];
}

function serverChecks(url: PostgresUrl): ConnectionOptions {
  if (!url.sslMode.startsWith('verify')) return { rejectUnauthorized: false };
  return {
    rejectUnauthorized: true,
    ca: authorities(url),
    ...(url.sslMode === 'verify-ca' ? { checkServerIdentity: () => undefined } : {}),
  };
}

/** None stands for Node's own. They sign for anyone, so they are the default only where the name is checked. */
function authorities({ sslMode, sslRootCert, sslSystemRoots }: PostgresUrl): string | undefined {
  if (sslSystemRoots) return undefined;
  const usual = join(homedir(), '.postgresql/root.crt');
  if (sslRootCert === undefined && sslMode === 'verify-full' && !existsSync(usual)) return undefined;
  return readCertificates('sslrootcert', sslRootCert ?? usual);
}

function clientIdentity({ sslCert, sslKey, sslPassword: passphrase }: PostgresUrl): ConnectionOptions {
  if (!sslKey) return {};
  if (/\.(?:p12|pfx)$/i.test(sslKey)) return { pfx: readKeyStore('sslkey', sslKey, passphrase), passphrase };
  const key = readPropertyFile('sslkey', sslKey);
  const cert = readCertificates('sslcert', sslCert ?? join(homedir(), '.postgresql/postgresql.crt'));
  if (key.includes('-----BEGIN')) return { cert, key, passphrase };
  // The JDBC driver's usual key is PKCS#8 in DER, and Node's TLS takes only PEM.
  const label = passphrase ? 'ENCRYPTED PRIVATE KEY' : 'PRIVATE KEY';
  const lines = key.toString('base64').replace(/.{1,64}/g, '$&\n');
  return { cert, key: `-----BEGIN ${label}-----\n${lines}-----END ${label}-----\n`, passphrase };
}
