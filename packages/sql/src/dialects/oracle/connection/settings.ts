import { badUrl } from '../../../driver';
import { unsupportedSecurity } from '../../../url-parts';

const SECURITY_WORDS =
  /ssl|tls|wallet|crypt|cipher|checksum|auth|kerberos|krb|radius|token|credential|passw|keystore|truststore|cert|secur|logon|prox[yi]|socks|ldap|oci[a-z]|azure|client_?id|config\.?file|provider/i;

/** Whether ignoring a setting of this name could leave a connection less safe than its author meant. */
export function bearsOnSecurity(name: string): boolean {
  return SECURITY_WORDS.test(name) && !/^HTTPS_PROXY(?:_PORT)?$/.test(name);
}

export function unsupported(name: string, names: readonly string[] = []): Error {
  const isStore = /keystore|truststore/i.test(name);
  return unsupportedSecurity(
    name,
    names,
    isStore ? 'use a PEM wallet and wallet_location instead' : undefined,
  );
}

/** The driver would take a misspelt `true` as false. */
export function toggle(name: string, value: string): boolean {
  if (!/^(?:on|yes|true|off|no|false)$/i.test(value)) throw badUrl(`needs on or off for ${name}`);
  return /^(?:on|yes|true)$/i.test(value);
}

export function count(name: string, value: string): number {
  if (!/^\d{1,9}$/.test(value)) throw badUrl(`needs a whole number for ${name}`);
  return Number(value);
}

const UNIT_MS: Readonly<Record<string, number>> = { ms: 1, sec: 1000, min: 60_000 };

/** A time such as `5`, `250 ms` or `1min`, rounded up to the whole seconds that the driver takes. */
export function seconds(name: string, value: string, defaultUnit = 'sec'): number {
  const [, amount, unit = defaultUnit] =
    /^(\d{1,9}(?:\.\d+)?) ?(ms|sec|min)?$/.exec(value.toLowerCase()) ?? [];
  if (amount === undefined) throw badUrl(`needs a time such as 5, 500ms or 1min for ${name}`);
  return Math.ceil((Number(amount) * (UNIT_MS[unit] as number)) / 1000);
}
