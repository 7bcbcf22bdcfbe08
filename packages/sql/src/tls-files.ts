import { X509Certificate } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { createSecureContext } from 'node:tls';
import { messageOf, quoted } from '@rowline/core';
import { badUrl } from './driver';

/** PEM or base64 that was pasted where its path belongs. */
const KEY_TEXT = /-----|[\n\r]|^[A-Za-z0-9+/= ]{64,}$/;
const LONGEST_PATH_SHOWN = 300;

function fileName(path: string | URL): string {
  return KEY_TEXT.test(`${path}`)
    ? 'a value that looks like a key, not a path,'
    : quoted(`${path}`, LONGEST_PATH_SHOWN);
}

/** Reads the certificate or key file that a URL's property names. */
export function readPropertyFile(property: string, path: string | URL): Buffer {
  try {
    return readFileSync(path);
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    throw badUrl(`needs a file for ${property}, and ${fileName(path)} cannot be read (${code})`);
  }
}

/** Reads a PEM file, or one certificate in DER, as PEM. Node would take any other file for an empty one. */
export function readCertificates(property: string, path: string | URL): string {
  const bytes = readPropertyFile(property, path);
  if (/-----BEGIN (?:TRUSTED )?CERTIFICATE-----/.test(`${bytes}`)) return `${bytes}`;
  try {
    return new X509Certificate(bytes).toString();
  } catch {
    throw badUrl(
      `names ${fileName(path)} in ${property}, which is not a PEM file of certificates; ` +
        'keytool -list -rfc prints a Java trust store as one',
    );
  }
}

/** Reads a PKCS#12 file, and opens it here, since Node's own error would name neither it nor its property. */
export function readKeyStore(property: string, path: string | URL, passphrase: string | undefined): Buffer {
  const pfx = readPropertyFile(property, path);
  try {
    createSecureContext({ pfx, passphrase });
    return pfx;
  } catch (error) {
    throw badUrl(
      `names ${fileName(path)} in ${property}, which cannot be opened (${messageOf(error)}); ` +
        'it must be PKCS#12, encrypted with AES, and have the password that the URL gives',
    );
  }
}
