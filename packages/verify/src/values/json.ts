import { isRowlineError } from '@rowline/core';
import { checkedJson } from '@rowline/core/internal';

const TOKEN = /"[^"\\]*(?:\\.[^"\\]*)*"|[{}[\]]|[^\s"{}[\],:]+/g;
const NUMBER = /^(-?)(\d+)(?:\.(\d+))?(?:[eE]([+-]?\d+))?$/;

interface Container {
  readonly isObject: boolean;
  /** For an object, names and values in turn. */
  readonly parts: string[];
}

/**
 * One spelling for each JSON document, whatever its spacing, escapes, order of names and notation of numbers.
 * It works on the text, because a parser would round numbers and give `__proto__` a meaning.
 */
export function jsonForm(text: string): string {
  try {
    checkedJson(text);
  } catch (error) {
    if (isRowlineError(error, 'row')) return `!${text}`;
    throw error;
  }
  const outer: Container[] = [];
  let open: Container = { isObject: false, parts: [] };
  for (const [token] of text.matchAll(TOKEN)) {
    if (token === '{' || token === '[') {
      outer.push(open);
      open = { isObject: token === '{', parts: [] };
    } else if (token === '}' || token === ']') {
      const closed = open;
      open = outer.pop() as Container;
      open.parts.push(closed.isObject ? objectForm(closed.parts) : `[${closed.parts.join()}]`);
    } else open.parts.push(scalarForm(token));
  }
  return open.parts.join();
}

function objectForm(parts: readonly string[]): string {
  // Of two members with one name, databases keep the last.
  const members = new Map<string, string>();
  for (let at = 0; at < parts.length; at += 2) members.set(parts[at] as string, parts[at + 1] as string);
  const names = [...members.keys()].sort();
  return `{${names.map((name) => `${name}:${members.get(name)}`).join()}}`;
}

function scalarForm(token: string): string {
  if (token[0] === '"') return token.includes('\\') ? JSON.stringify(JSON.parse(token)) : token;
  const [, sign, whole, fraction = '', exponent = '0'] = NUMBER.exec(token) ?? [];
  if (whole === undefined) return token;
  const digits = (whole + fraction).replace(/^0+/, '');
  let end = digits.length;
  while (digits[end - 1] === '0') end--;
  if (end === 0) return '0';
  return `${sign}${digits.slice(0, end)}e${BigInt(exponent) + BigInt(digits.length - end - fraction.length)}`;
}
