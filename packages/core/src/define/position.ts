import type { Position } from '../contracts/batch';

const LONGEST_LABEL = 200;

/** Copies a connector's position, which it may go on to change. Throws if JSON would not bring it back the same. */
export function storedPosition(value: unknown): Position {
  const json = JSON.stringify(value, function (this: Record<string, unknown>, name: string, field: unknown) {
    const kind = kindThatJsonChanges(this[name]);
    if (kind === undefined) return field;
    throw new TypeError(`a position is kept as JSON, which cannot hold ${kind}; give it as a string`);
  });
  const label = typeof value === 'string' ? value : json;
  return { version: 1, value: JSON.parse(json), label: label.slice(0, LONGEST_LABEL) };
}

function kindThatJsonChanges(value: unknown): string | undefined {
  if (typeof value === 'number') return Number.isFinite(value) ? undefined : `${value}`;
  if (['bigint', 'function', 'symbol'].includes(typeof value)) return `a ${typeof value}`;
  if (typeof value !== 'object' || value === null || Array.isArray(value)) return undefined;
  const prototype = Object.getPrototypeOf(value);
  return prototype === null || prototype === Object.prototype ? undefined : `a ${value.constructor.name}`;
}

/** What a user typed for `rowline state set`: JSON if it reads back as typed, and otherwise a string. */
export function typedPosition(text: string): unknown {
  try {
    const value: unknown = JSON.parse(text);
    // A long id must not be rounded to a double.
    return typeof value === 'number' && `${value}` !== text ? text : value;
  } catch {
    return text;
  }
}
