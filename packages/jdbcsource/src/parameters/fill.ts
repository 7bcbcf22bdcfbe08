import { messageOf, quoted, type RowlineError, type Value } from '@rowline/core';
import { didYouMean } from '@rowline/core/internal';
import { isWord, type Syntax, type Token, tokenize } from '@rowline/sql';
import { isPlaceholder } from '../query/query-template';
import { badOption } from '../query/result-columns';
import type { CompiledQuery } from './built-query';
import { literalOf } from './literal';

export interface QueryValues {
  /** For `:name`. */
  readonly named: Readonly<Record<string, Value>>;
  /** Those that a query builder bound, in the order of their placeholders. */
  readonly bound: readonly Value[];
}

/** `undefined` if the query has none, and is to be run exactly as it is written. */
export function valuesOf(
  { parameters }: { readonly parameters?: Readonly<Record<string, unknown>> },
  built?: CompiledQuery,
): QueryValues | undefined {
  if (!parameters && !built?.parameters.length) return undefined;
  return { named: parameters ?? {}, bound: built?.parameters ?? [] } as QueryValues;
}

/** The tokens from `start` to just before `end` stand for a value. */
interface Slot {
  readonly start: number;
  readonly end: number;
  readonly label: string;
  readonly value: Value;
}

/** The signs that query builders put before the number of a placeholder. */
const NUMBERED = ['$', '@', ':', '?'];

/** The query with each value in it as a literal, because COPY and the polls' derived queries take no parameters. */
export function fillQuery(sql: string, { named, bound }: QueryValues, syntax: Syntax): string {
  const tokens = tokenize(sql, syntax.lexicon);
  const texts = tokens.map(({ text }) => text);
  for (const slot of [...namedSlots(tokens, named), ...boundSlots(tokens, bound)]) {
    // The spaces keep the literal from joining a word or a sign beside it.
    texts.fill('', slot.start, slot.end)[slot.start] = ` ${filling(slot, tokens, syntax)} `;
  }
  return texts.join('');
}

function filling({ start, end, label, value }: Slot, tokens: readonly Token[], syntax: Syntax): string {
  try {
    if (!Array.isArray(value) || !isListOfIn(tokens, start, end)) return literalOf(value, syntax);
    if (value.length === 0) throw new Error('is an empty list, which IN (…) does not take');
    return Array.from(value, (item) => literalOf(item, syntax)).join(', ');
  } catch (error) {
    throw refuse(`${label} ${messageOf(error).replace(/^it /, '')}`);
  }
}

function isListOfIn(tokens: readonly Token[], start: number, end: number): boolean {
  const isSignificant = ({ kind }: Token): boolean => kind !== 'blank';
  const [keyword, opener] = tokens.slice(0, start).filter(isSignificant).slice(-2);
  return isWord(keyword, 'IN') && opener?.text === '(' && tokens.slice(end).find(isSignificant)?.text === ')';
}

function namedSlots(tokens: readonly Token[], named: QueryValues['named']): Slot[] {
  const names = Object.keys(named);
  if (names.includes('watermark'))
    throw refuse('no parameter can be named "watermark", which the source fills');
  const slots = tokens.flatMap((token, start): Slot[] => {
    if (token.kind !== 'placeholder' || isPlaceholder(token)) return [];
    const name = token.text.slice(1);
    if (Object.hasOwn(named, name))
      return [{ start, end: start + 1, label: `the parameter ${quoted(name)}`, value: named[name] }];
    if (isSliceBound(tokens, start)) return [];
    throw refuse(`the query has ${token.text}, and parameters has no value for it${didYouMean(name, names)}`);
  });
  const unused = names.find((name) => !slots.some(({ start }) => tokens[start]?.text === `:${name}`));
  if (unused === undefined) return slots;
  throw refuse(
    `the query has no :${quoted(unused).slice(1, -1)}, outside strings and comments, for the parameter of that name`,
  );
}

/** As in `items[1:last]`, or in `json_object('a':b)`. */
function isSliceBound(tokens: readonly Token[], index: number): boolean {
  const { kind, text } = tokens[index - 1] ?? {};
  return (
    kind === 'word' || kind === 'name' || kind === 'string' || text === '[' || text === ']' || text === ')'
  );
}

function boundSlots(tokens: readonly Token[], bound: QueryValues['bound']): Slot[] {
  if (bound.length === 0) return [];
  const slotOf = (start: number, length: number, number: number): Slot & { number: number } => ({
    start,
    end: start + length,
    number,
    label: `bound value ${number} of the query`,
    value: bound[number - 1],
  });
  const placesOf = (sign: string): number[] =>
    tokens.flatMap(({ kind, text }, index) => (kind === 'symbol' && text === sign ? [index] : []));
  const numbered = NUMBERED.map((sign) =>
    placesOf(sign)
      .filter((start) => /^[1-9]\d*$/.test(tokens[start + 1]?.text ?? ''))
      .map((start) => slotOf(start, 2, Number(tokens[start + 1]?.text))),
  );
  const inOrder = placesOf('?').map((start, index) => slotOf(start, 1, index + 1));
  const found = [...numbered, inOrder].find(
    (slots) =>
      new Set(slots.map(({ number }) => number)).size === bound.length &&
      slots.every(({ number }) => number <= bound.length),
  );
  if (found) return found;
  const message = `the query's placeholders do not match its ${bound.length} bound values; build it with the Kysely dialect of this database`;
  throw badOption('query', 'BAD_QUERY', message);
}

function refuse(message: string): RowlineError {
  return badOption('parameters', 'BAD_PARAMETER', message);
}
