import { badUrl } from '../../../driver';
import { unsupportedSecurity } from '../../../url-parts';

const PREFIX = 'jdbc:sqlserver://';
const AUTHORITY = /^([^\\:=]*)(?:\\([^:=]*))?(?::([^=]*))?$/;
const SYNONYMS = new Map([
  ['app', 'applicationname'],
  ['columnencryption', 'columnencryptionsetting'],
  ['connecttimeout', 'logintimeout'],
  ['database', 'databasename'],
  ['domainname', 'domain'],
  ['port', 'portnumber'],
  ['server', 'servername'],
  ['trusted_connection', 'integratedsecurity'],
  ['uid', 'user'],
  ['username', 'user'],
]);

/** The properties of a URL in the grammar of mssql-jdbc. Each is taken once, so that the rest can be vetted. */
export class Properties {
  readonly #entries = new Map<string, { readonly name: string; readonly value: string }>();

  constructor(url: string) {
    if (!url.startsWith(PREFIX)) throw badUrl(`must start with ${PREFIX}`);
    const end = indexOrEnd(url, ';', PREFIX.length);
    const authority = url.slice(PREFIX.length, end);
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
        throw unsupportedSecurity(name);
      }
    }
  }

  #set(name: string, value: string): void {
    const key = name.toLowerCase();
    this.#entries.set(SYNONYMS.get(key) ?? key, { name, value });
  }

  /** Reads one property, and gives the place of the semicolon that ends it. */
  #read(url: string, start: number): number {
    const end = indexOrEnd(url, ';', start);
    const [, name, value] = /^([^=]*)=(.*)$/s.exec(url.slice(start, end)) ?? [];
    if (name === undefined && url.slice(start, end).trim() === '') return end;
    if (!name?.trim() || value === undefined) throw malformed('is not name=value', start);
    if (!value.includes('{')) {
      this.#set(name.trim(), value.trim());
      return end;
    }
    if (!value.trimStart().startsWith('{')) throw malformed('has a { within its value', start);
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
