import { stringifyJson, type Value } from '@rowline/core';
import { floatText, instantOf, isExactNumber } from '@rowline/core/internal';
import type { Syntax } from '@rowline/sql';

/** A value as a literal of the dialect. Throws, without repeating the value, if it has none. */
export function literalOf(value: Value, syntax: Syntax): string {
  if (value === null) return 'NULL';
  if (typeof value === 'boolean') return syntax.literal(value, { kind: 'boolean' });
  if (typeof value === 'number' || typeof value === 'bigint' || isExactNumber(value)) {
    return numberLiteral(textOf(value), syntax);
  }
  if (value instanceof Date) return syntax.literal(instantOf(value), { kind: 'timestamptz' });
  if (value instanceof Uint8Array) return syntax.literal(Buffer.from(value), { kind: 'binary' });
  if (Array.isArray(value)) {
    if (syntax.array) return syntax.array(value.map(itemOf));
    throw new Error('is an array, which this database takes only as the list of an IN (…)');
  }
  const text = textOf(value);
  // As the kind `other`, it takes the type of what it meets. Beyond ASCII it may need the national character set.
  const isAscii = Buffer.byteLength(text) === text.length;
  return syntax.literal(text, isAscii ? { kind: 'other' } : { kind: 'text', lengthUnit: 'utf16' });
}

function numberLiteral(text: string, syntax: Syntax): string {
  // Plain digits are exact in every database, and are all that LIMIT takes in some.
  if (/^\d+(?:\.\d+)?$/.test(text)) return text;
  if (/^-\d+(?:\.\d+)?$/.test(text)) return `(${text})`;
  if (!Number.isFinite(Number(text))) throw new Error('is not a finite number');
  return syntax.literal(Number(text), { kind: 'float', bits: 64 });
}

function itemOf(item: Value): Value {
  if (Array.isArray(item)) return item.map(itemOf);
  if (item instanceof Uint8Array) return Buffer.from(item);
  return item === null ? null : textOf(item);
}

/** An object is its JSON. */
function textOf(value: Value): string {
  if (value === undefined) throw new Error('is undefined');
  if (typeof value === 'number') return floatText(value);
  if (value instanceof Date) return instantOf(value);
  if (typeof value !== 'string') return stringifyJson(value);
  // The first could end the statement early, and the second would reach the server as another character.
  if (value.includes('\0') || !value.isWellFormed())
    throw new Error('holds a NUL or half of a surrogate pair');
  return value;
}
