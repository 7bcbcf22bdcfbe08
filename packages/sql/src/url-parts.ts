import { quoted, type RowlineError } from '@rowline/core';
import { badUrl } from './driver';

export type Pair = [name: string, value: string];

const ESCAPE_ADVICE = 'in a password or a name, / ? , and @ must be percent-encoded, as %2F %3F %2C and %40';
const SECRET_NAME = /password$|^pwd$|token$/i;
/** Logins, secrets, paths and free text. */
const MAY_HOLD_AT = new RegExp(
  `^(?:${[
    'user(?:name)?|uid|[\\w.]*password|accesstoken|applicationname|workstationid|dbname|database(?:name)?',
    'options|sessionvariables|initsql|connectionattributes|passfile|readdefaultfile',
    '(?:local|unix)socket|socketpath|ssl(?:root)?cert|ssl(?:ca|key|identity)|server(?:sslcert|certificate)',
    '\\w*(?:key|trust)store(?:url)?|serverrsapublickeyfile|[\\w.]*(?:walletlocation|walletdirectory|tnsadmin)',
  ].join('|')})$`,
  'i',
);

export function percentDecode(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    throw badUrl('has a bad percent escape; write % as %25');
  }
}

export function parsePort(text: string): number {
  const port = /^\d{1,5}$/.test(text) ? Number(text) : 0;
  if (port < 1 || port > 65_535) throw badUrl('has a port that is not a number from 1 to 65535');
  return port;
}

/** An IPv6 address goes in brackets, which keep it apart from a port. */
export function hostText(host: string): string {
  return host.includes(':') ? `[${host}]` : host;
}

/**
 * Ignoring such a property could leave a connection less safe than its author meant. `names` are all the URL's
 * properties, in order: one that follows a password may be the rest of it, and is not shown.
 */
export function unsupportedSecurity(
  property: string,
  names: readonly string[],
  advice?: string,
): RowlineError {
  const place = names.indexOf(property);
  const password = names.findIndex((name) => SECRET_NAME.test(name));
  const shown =
    password >= 0 && password < place
      ? `a property after a password (number ${place - password} from it; put the password last to have it named)`
      : `the property ${quoted(property)}`;
  const reason = `has ${shown}, which bears on security and is not supported`;
  return badUrl(advice ? `${reason}; ${advice}` : reason);
}

/** Splits `a=1&b=2`, and decodes nothing. */
export function queryPairs(query: string): Pair[] {
  return query
    .split('&')
    .filter(Boolean)
    .map((pair) => {
      const [name = '', ...value] = pair.split('=');
      return [name, value.join('=')];
    });
}

/**
 * In `//user:12?34@host`, the start of the password reads as a port and the rest as a property. So an `@` may
 * stand only in the value of a property that is known to need one. Takes properties that are not yet decoded.
 */
export function refuseStrayAt(pairs: readonly Pair[], advice: string = ESCAPE_ADVICE): void {
  const isStray = ([name, value]: Pair): boolean =>
    name.includes('@') || (value.includes('@') && !MAY_HOLD_AT.test(name.replace(/[-_\s]/g, '')));
  if (pairs.some(isStray)) throw ambiguousUrl(advice);
}

export function ambiguousUrl(advice: string = ESCAPE_ADVICE): RowlineError {
  return badUrl(`has an @ that may or may not end a password; ${advice}`);
}

export interface Uri {
  readonly user?: string;
  readonly password?: string;
  /** As written, with any ports. */
  readonly hosts: string;
  /** Without its first slash. */
  readonly path: string;
  readonly pairs: readonly Pair[];
}

/** Splits and decodes `scheme://user:password@hosts/path?name=value`. A password may hold `@`, `:` and `#`. */
export function splitUri(url: string): Uri {
  const [, login = '', hosts, path = '', query = ''] =
    /^[\w+]+:\/\/(?:([^/?]*)@)?([^/?]*)(?:\/([^?]*))?(?:\?(.*))?$/s.exec(url) ?? [];
  if (hosts === undefined) throw badUrl('must look like scheme://user:password@host:port/database');
  if (path.includes('@')) throw ambiguousUrl();
  const pairs = queryPairs(query);
  refuseStrayAt(pairs);
  const [, user = '', password] = /^([^:]*)(?::(.*))?$/s.exec(login) ?? [];
  return {
    user: percentDecode(user) || undefined,
    password: password === undefined ? undefined : percentDecode(password),
    hosts,
    path: percentDecode(path),
    pairs: pairs.map(([name, value]) => [name, percentDecode(value)]),
  };
}

/** Reads `ssl={"rejectUnauthorized":true}`, as URLs for Node's drivers have it. None if the value is no object. */
export function jsonTls(value: string): { readonly verify: boolean } | undefined {
  if (!value.startsWith('{')) return undefined;
  // A shell or a .env file may have taken the quotes away.
  const entries = value.replace(/[{}"'\\\s]/g, '').split(',');
  if (entries.every((entry) => /^(?:rejectUnauthorized:(?:true|false)|minVersion:TLSv1\.2|)$/.test(entry))) {
    return { verify: !entries.includes('rejectUnauthorized:false') };
  }
  throw badUrl('has settings in ssl={...} besides rejectUnauthorized; give them as properties of their own');
}

export function shuffled<Item>(items: readonly Item[]): Item[] {
  return items
    .map((item) => ({ item, rank: Math.random() }))
    .sort((a, b) => a.rank - b.rank)
    .map(({ item }) => item);
}
