import { isRowlineError, RowlineError } from '@rowline/core';
import type { Lexicon } from '../dialect';
import { tokenize } from './tokenize';

/** Where a server's message starts to quote a string: as SQL, or as a value that it could not read. */
const OPENING = /'|(?<=: )"|\$\w*\$/g;
/** What follows a string that is quoted whole, or was cut short. */
const CLOSING = /^(?:['"$]|\.\.\.|$)/;
const SHORTEST_SECRET = 4;

/** The error without the query's strings, which a server may quote, and of which one may be a secret. */
export function withStringsHidden(error: unknown, sql: string, lexicon: Lexicon): unknown {
  if (!isRowlineError(error) || error.code !== 'DATABASE_ERROR') return error;
  const strings = tokenize(sql, lexicon)
    .filter(({ kind }) => kind === 'string')
    .map(({ text }) => text.replace(/^(?:\w*'|\$\w*\$|")|(?:'|\$\w*\$|")$/g, ''));
  let { message } = error;
  for (const { 0: quote, index } of [...message.matchAll(OPENING)].reverse()) {
    const start = index + quote.length;
    const rest = message.slice(start);
    const lengths = strings.map((text) => sharedLength(text, rest));
    const length = Math.max(0, ...lengths.filter((shared) => CLOSING.test(rest.slice(shared))));
    if (length >= SHORTEST_SECRET) message = `${message.slice(0, start)}***${rest.slice(length)}`;
  }
  return new RowlineError(error.kind, error.code, message, error.details);
}

function sharedLength(first: string, second: string): number {
  let length = 0;
  while (length < first.length && first[length] === second[length]) length++;
  return length;
}
