import { isRowlineError, type Logger, RowlineError, type Value } from '@rowline/core';
import { redact } from '@rowline/core/internal';
import { type Lexicon, tokenize } from '@rowline/sql';

/** A message that has this much of the start of a value is taken to quote it, cut short. */
const TELLING_LENGTH = 8;
const DEEPEST = 8;
/** A shorter string in a query is a word like any other, and blanking it would shred the message. */
const SHORTEST_QUERY_SECRET = 6;

/** Blanks the text values of a query in what a source says. Any may be a secret, and servers quote them in errors. */
export class Concealer {
  readonly #values: readonly Value[];
  #spellings: string[] | undefined;

  constructor(values: readonly Value[]) {
    this.#values = values;
  }

  text(text: string): string {
    this.#spellings ??= stringsOf(this.#values).flatMap(spellingsOf);
    const quotes = this.#spellings.flatMap((spelling) => quotesIn(text, spelling));
    return redact(
      text,
      quotes.sort((first, second) => second.length - first.length),
    );
  }

  error(error: unknown): unknown {
    if (!isRowlineError(error)) return error;
    const message = this.text(error.message);
    return message === error.message
      ? error
      : new RowlineError(error.kind, error.code, message, error.details);
  }

  log(log: Logger): Logger {
    const at = (level: keyof Logger) => (fields: object, message: string) =>
      log[level](fields, this.text(message));
    return { debug: at('debug'), info: at('info'), warn: at('warn'), error: at('error') };
  }
}

/** The strings written into a query that may be secrets, without their quotes. */
export function stringsIn(sql: string, lexicon: Lexicon): string[] {
  return tokenize(sql, lexicon)
    .filter(({ kind }) => kind === 'string')
    .map(({ text }) => text.replace(/^(?:\w*'|\$\w*\$|")|(?:'|\$\w*\$|")$/g, ''))
    .filter((text) => text.length >= SHORTEST_QUERY_SECRET);
}

function stringsOf(value: Value, depth = 0): string[] {
  if (typeof value === 'string') return [value];
  if (value instanceof Uint8Array) return [Buffer.from(value).toString('hex')];
  if (typeof value !== 'object' || value === null || depth > DEEPEST) return [];
  return Object.values(value).flatMap((part) => stringsOf(part, depth + 1));
}

/** As it is, and as the dialects' literals and messages have it. */
function spellingsOf(text: string): string[] {
  const escaped = [
    text.replaceAll("'", "''"),
    text.replace(/['\\]/g, '$&$&'),
    JSON.stringify(text).slice(1, -1),
  ];
  return [
    ...new Set([text, ...escaped, text.replace(/\s*[\n\r]+\s*/g, ' '), Buffer.from(text).toString('hex')]),
  ];
}

/** Each stretch of `text` that is the value, or a telling start of it. */
function quotesIn(text: string, value: string): string[] {
  const start = value.slice(0, TELLING_LENGTH);
  const quotes: string[] = [];
  for (let at = start ? text.indexOf(start) : -1; at >= 0; at = text.indexOf(start, at + 1)) {
    let length = start.length;
    while (length < value.length && text[at + length] === value[length]) length++;
    quotes.push(value.slice(0, length));
  }
  return quotes;
}
