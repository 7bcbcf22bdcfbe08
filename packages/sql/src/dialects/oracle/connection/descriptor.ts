import { badUrl } from '../../../driver';
import { parsePort } from '../../../url-parts';
import { bearsOnSecurity, seconds, toggle, unsupported } from './settings';

/** One `(NAME=value)` of a connect descriptor. Names are in upper case. */
export interface Entry {
  readonly name: string;
  readonly value: string | readonly Entry[];
}

/** The driver's own limit. */
const LONGEST = 4096;
const DEEPEST = 16;
const ORDERING = ['FAILOVER', 'LOAD_BALANCE', 'SOURCE_ROUTE'];
const SECURITY =
  /^(?:(?:SSL|TLS)_(?:SERVER_CERT_DN|SERVER_DN_MATCH|ALLOW_WEAK_DN_MATCH)|MY_WALLET_DIRECTORY|WALLET_LOCATION)$/;
const TOGGLES = /^(?:FAILOVER|LOAD_BALANCE|SOURCE_ROUTE|USE_SNI|COMPRESSION)$|_DN_MATCH$/;
const DURATIONS = /^(?:CONNECT_TIMEOUT|TRANSPORT_CONNECT_TIMEOUT|RETRY_DELAY)$/;

/** For each list, the entries of which it needs one, and the only others that it takes. */
const LISTS = new Map<string, { readonly needs: readonly string[]; readonly only?: readonly string[] }>([
  ['DESCRIPTION_LIST', { needs: ['DESCRIPTION'], only: ORDERING }],
  ['DESCRIPTION', { needs: ['ADDRESS', 'ADDRESS_LIST'] }],
  ['ADDRESS_LIST', { needs: ['ADDRESS', 'ADDRESS_LIST'], only: ORDERING }],
  ['ADDRESS', { needs: ['HOST'] }],
]);

export function parseDescriptor(text: string): Entry {
  let position = 0;
  const take = (pattern: RegExp): RegExpExecArray | null => {
    pattern.lastIndex = position;
    const match = pattern.exec(text);
    if (match) position = pattern.lastIndex;
    return match;
  };
  const malformed = (): Error => badUrl('has a malformed connect descriptor: check its brackets and quotes');
  const entry = (depth: number): Entry => {
    if (depth > DEEPEST) throw badUrl(`has a connect descriptor nested more than ${DEEPEST} deep`);
    const name = take(/\(\s*([\w.]+)\s*=\s*/y)?.[1]?.toUpperCase();
    if (name === undefined) throw malformed();
    const children: Entry[] = [];
    while (text[position] === '(') children.push(entry(depth + 1));
    const [, doubleQuoted, singleQuoted, bare = ''] = take(/"([^"]*)"|'([^']*)'|([^()]*)/y) ?? [];
    const atom = (doubleQuoted ?? singleQuoted ?? bare).trim();
    if (!take(/\s*\)\s*/y) || (atom && children.length > 0)) throw malformed();
    return { name, value: children.length > 0 ? children : atom };
  };
  const root = entry(1);
  if (position < text.length) throw malformed();
  return root;
}

/** The entries with one of these names, at any depth. */
export function findEntries(entry: Entry, ...names: string[]): Entry[] {
  if (names.includes(entry.name)) return [entry];
  return childrenOf(entry).flatMap((child) => findEntries(child, ...names));
}

export function findValue(entry: Entry, ...names: string[]): string | undefined {
  const value = findEntries(entry, ...names)[0]?.value;
  return typeof value === 'string' && value !== '' ? value : undefined;
}

/** The text for the driver, which would pass over a mistake or a setting that it does not know. */
export function descriptorText(root: Entry): string {
  if (!root.name.startsWith('DESCRIPTION') || !LISTS.has(root.name)) {
    throw badUrl('has a connect descriptor that does not start with DESCRIPTION or DESCRIPTION_LIST');
  }
  const text = entryText(root, '');
  if (text.length > LONGEST) throw badUrl(`makes a connect descriptor of more than ${LONGEST} characters`);
  return text;
}

function childrenOf({ value }: Entry): readonly Entry[] {
  return typeof value === 'string' ? [] : value;
}

function entryText(entry: Entry, parent: string): string {
  const { name, value } = entry;
  if (parent === 'SECURITY' ? !SECURITY.test(name) : name !== 'SECURITY' && bearsOnSecurity(name)) {
    throw unsupported(name);
  }
  if (name === 'SECURITY' && parent !== 'DESCRIPTION') throw badUrl('has SECURITY outside a DESCRIPTION');
  checkList(entry);
  if (typeof value === 'string') return `(${name}=${atomText(name, value, parent)})`;
  if (parent === 'SECURITY' || parent === 'ADDRESS' || TOGGLES.test(name)) {
    throw badUrl(`needs a plain value for ${name}`);
  }
  const isOmitted = (child: Entry): boolean => child.value === '' && child.name === 'SECURITY';
  const children = value.filter((child) => !isOmitted(child)).map((child) => entryText(child, name));
  if (name === 'ADDRESS' && !findValue(entry, 'PROTOCOL')) children.unshift('(PROTOCOL=tcp)');
  return `(${name}=${children.join('')})`;
}

function checkList(entry: Entry): void {
  const list = LISTS.get(entry.name);
  if (!list) return;
  const { needs, only } = list;
  const names = childrenOf(entry).map((child) => child.name);
  if (!names.some((name) => needs.includes(name))) throw badUrl(`has no ${needs[0]} in its ${entry.name}`);
  if (entry.name === 'DESCRIPTION' && !names.includes('CONNECT_DATA')) {
    throw badUrl('has no CONNECT_DATA in its DESCRIPTION');
  }
  const stray = only && names.find((name) => !needs.includes(name) && !only.includes(name));
  if (stray) throw badUrl(`cannot have ${stray} in its ${entry.name}`);
}

function atomText(name: string, value: string, parent: string): string {
  if (TOGGLES.test(name)) return toggle(name, value) ? 'on' : 'off';
  if (DURATIONS.test(name)) return `${seconds(name, value)}`;
  if (name === 'PROTOCOL' && !/^tcps?$/i.test(value)) throw badUrl('must use the protocol tcp or tcps');
  if (name.endsWith('PORT')) parsePort(value);
  if (value === '' && name === 'SERVICE_NAME') return '';
  if (value === '') throw badUrl(`has no value for ${name}`);
  // The driver drops the quotes before it parses an address or connect data a second time.
  if (/^[^\s"'(),=\\]+$/.test(value) && /^[!-~]+$/.test(value)) return value;
  if (parent !== 'SECURITY' || /["\p{Cc}\u{10000}-\u{10ffff}]|\\$/u.test(value)) {
    throw badUrl(`has a character in ${name} that a connect descriptor cannot hold`);
  }
  return `"${value}"`;
}
