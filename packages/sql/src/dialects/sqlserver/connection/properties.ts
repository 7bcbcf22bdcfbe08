import { badUrl } from '../../../driver';
import { refuseStrayAt, unsupportedSecurity } from '../../../url-parts';
import { uriProperties } from './uri';

const PREFIX = 'jdbc:sqlserver://';
/** Prisma's URLs are those of JDBC without `jdbc:`. */
const START = /^(?:jdbc:)?sqlserver:\/\//i;
const URI = /^(?:mssql(?:\+\w+)?:\/\/|sqlserver:\/\/[^;]*(?:[@?/]|$))/i;
const AUTHORITY = /^([^\\:=]*)(?:\\([^:=]*))?(?::([^=]*))?$/;
const SYNONYMS = new Map([
  ['app', 'applicationname'],
  ['columnencryption', 'columnencryptionsetting'],
  ['connecttimeout', 'logintimeout'],
  ['database', 'databasename'],
  ['domainname', 'domain'],
  ['port', 'portnumber'],
  ['pwd', 'password'],
  ['server', 'servername'],
  ['trusted_connection', 'integratedsecurity'],
  ['uid', 'user'],
  ['username', 'user'],
]);

/** The properties of a URL in the grammar of mssql-jdbc. Each is taken once, so that the rest can be vetted. */
export class Properties {
  readonly #entries = new Map<string, { readonly name: string; readonly value: string }>();
  /** As the URL gives them, in its order. */
  readonly #names: string[] = [];

  constructor(url: string) {
    if (URI.test(url)) for (const [name, value] of uriProperties(url)) this.#set(name, value);
    else this.#readJdbcUrl(url);
  }

  #readJdbcUrl(url: string): void {
    const start = START.exec(url)?.[0].length;
    if (start === undefined) throw badUrl(`must start with ${PREFIX} or mssql://`);
    const end = indexOrEnd(url, ';', start);
    const authority = url.slice(start, end);
    const parts = /[@/?]/.test(authority) ? null : AUTHORITY.exec(authority);
    if (!parts) throw badUrl(`must have the form ${PREFIX}host\\instance:port;databaseName=name;user=name`);
    for (const [index, name] of ['serverName', 'instanceName', 'portNumber'].entries()) {
      this.#set(name, parts[index + 1]?.trim() ?? '');
    }
    for (let at = end + 1; at < url.length; ) at = this.#read(url, at) + 1;
  }

  /** An empty value counts as none, as in the Java driver. */
  text(name: string): string | undefined {
    const key = name.toLowerCase();
    const value = this.#entries.get(key)?.value;
    this.#entries.delete(key);
    return value || undefined;
  }

  choice<Choice extends string>(name: string, choices: readonly Choice[]): Choice | undefined {
    const value = this.text(name)?.toLowerCase();
    const choice = choices.find((known) => known.toLowerCase() === value);
    if (value !== undefined && choice === undefined) {
      throw badUrl(`has a value for ${name} that is not supported; use one of: ${choices.join(', ')}`);
    }
    return choice;
  }

  flag(name: string): boolean {
    return this.choice(name, ['true', 'false']) === 'true';
  }

  integer(name: string, min: number, max: number): number | undefined {
    const value = this.text(name);
    if (value === undefined) return undefined;
    if (!/^-?\d+$/.test(value) || Number(value) < min || Number(value) > max) {
      throw badUrl(`needs a whole number from ${min} to ${max} for ${name}`);
    }
    return Number(value);
  }

  /** Refuses the first property left that matches and is not simply switched off. */
  refuse(pattern: RegExp): void {
    for (const [key, { name, value }] of this.#entries) {
      if (pattern.test(key) && !/^(?:|false|disabled)$/i.test(value)) {
        throw unsupportedSecurity(name, this.#names);
      }
    }
  }

  #set(name: string, value: string): void {
    const key = name.toLowerCase();
    this.#names.push(name);
    this.#entries.set(SYNONYMS.get(key) ?? key, { name, value });
  }

  /** Reads one property, and gives the place of the semicolon that ends it. */
  #read(url: string, start: number): number {
    const end = indexOrEnd(url, ';', start);
    const [, name, value] = /^([^=]*)=(.*)$/s.exec(url.slice(start, end)) ?? [];
    if (name === undefined && url.slice(start, end).trim() === '') return end;
    if (!name?.trim() || value === undefined) throw malformed('is not name=value', start);
    const isBraced = value.trimStart().startsWith('{');
    refuseStrayAt(
      [[name, isBraced ? '' : value]],
      'give a login as ;user=name;password={secret}, and put a value with @ in braces',
    );
    if (!value.includes('{')) {
      this.#set(name.trim(), value.trim());
      return end;
    }
    if (!isBraced) throw malformed('has a { within its value', start);
    const open = url.indexOf('{', start + name.length);
    let close = url.indexOf('}', open);
    while (close >= 0 && url[close + 1] === '}') close = url.indexOf('}', close + 2);
    if (close < 0) throw malformed('has no closing }', start);
    const next = indexOrEnd(url, ';', close);
    if (url.slice(close + 1, next).trim() !== '') throw malformed('has text after its closing }', start);
    this.#set(name.trim(), url.slice(open + 1, close).replaceAll('}}', '}'));
    return next;
  }
}

function indexOrEnd(text: string, sought: string, from: number): number {
  const found = text.indexOf(sought, from);
  return found < 0 ? text.length : found;
}

// The text may be the rest of a password, so only its place is given.
function malformed(reason: string, at: number): Error {
  return badUrl(
    `has a property at character ${at + 1} that ${reason}; put a value that holds ; or { in braces, and write } there as }}`,
  );
}
