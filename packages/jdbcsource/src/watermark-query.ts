import { isWord, type Lexicon, splitQuery, type Token, textOf, tokenize } from '@rowline/sql';
import { type DerivedQuery, refuseRownum } from './derived-query';
import { badOption } from './result-columns';

/** A predicate such as `x > :watermark`, by the indexes of its tokens. */
interface Comparison {
  readonly start: number;
  readonly operator: number;
  readonly end: number;
}

const PREDICATE_BOUNDS = (
  'AND OR NOT WHERE ON HAVING SELECT FROM AS CASE WHEN THEN ELSE END GROUP ORDER WINDOW LIMIT OFFSET FETCH FOR ' +
  'UNION INTERSECT EXCEPT MINUS JOIN INNER CROSS FULL NATURAL QUALIFY'
).split(' ');

const TWO_WORD_BOUNDS: Readonly<Record<string, readonly string[]>> = {
  LEFT: ['JOIN', 'OUTER'],
  RIGHT: ['JOIN', 'OUTER'],
  CONNECT: ['BY'],
  START: ['WITH'],
  MODEL: ['DIMENSION', 'PARTITION', 'RETURN', 'IGNORE', 'KEEP', 'UNIQUE', 'MAIN', 'REFERENCE'],
};

const isPlaceholder = (token: Token): boolean => token.kind === 'placeholder' && token.text === ':watermark';

export function hasPlaceholder(sql: string, lexicon: Lexicon): boolean {
  return tokenize(sql, lexicon).some(isPlaceholder);
}

/**
 * A streaming query, ready to be asked for other ranges than the one it names. To see ties again, `>` becomes
 * `>=`. To see every row, the comparison goes altogether, since no value is below all others in every type.
 */
export class WatermarkQuery {
  readonly orderBy: string;
  /** The query's own row limit is left out, because one that cut a tie in two would skip rows. */
  readonly hadLimit: boolean;
  /** Every placeholder is the lesser side of a comparison, so no value has to stand for "everything". */
  readonly isPlain: boolean;
  readonly #withClause: Template;
  readonly #body: Template;

  constructor(sql: string, lexicon: Lexicon) {
    const parts = splitQuery(sql, lexicon);
    const tail = tokenize(parts.tail, lexicon);
    if (tail.some((token) => isWord(token, 'OFFSET') || (token.text === ',' && isWord(tail[0], 'LIMIT')))) {
      throw badOption(
        'query',
        'BAD_QUERY',
        'a streaming query cannot have an OFFSET, which would skip rows at every poll',
      );
    }
    refuseRownum(parts.body, lexicon);
    const given = tokenize(parts.body, lexicon);
    const body = withoutTop(given);
    const words = body.filter((token) => token.kind !== 'blank');
    // DISTINCT ON picks its rows by the order.
    if (isWord(words[1], 'DISTINCT') && isWord(words[2], 'ON'))
      body.push(...tokenize(parts.orderBy, lexicon));
    this.orderBy = parts.orderBy;
    this.hadLimit = isWord(tail[0], 'LIMIT', 'FETCH') || body.length < given.length;
    this.#withClause = new Template(tokenize(parts.withClause, lexicon));
    this.#body = new Template(body);
    if (this.#withClause.placeholders + this.#body.placeholders === 0) {
      const message =
        'the query needs the placeholder :watermark, outside strings and comments, as in WHERE id > :watermark';
      throw badOption('query', 'NO_PLACEHOLDER', message);
    }
    this.isPlain = this.#withClause.isPlain && this.#body.isPlain;
  }

  /** Every row. `lowest` stands for a placeholder that is in no comparison. */
  unbounded(lowest: string): DerivedQuery {
    return { withClause: this.#withClause.fill(undefined, lowest), body: this.#body.fill(undefined, lowest) };
  }

  /** At least the rows from `bound` up. `below` stands for a placeholder that is in no comparison. */
  from(bound: string, below: string): DerivedQuery {
    return { withClause: this.#withClause.fill(bound, below), body: this.#body.fill(bound, below) };
  }
}

class Template {
  readonly placeholders: number;
  readonly isPlain: boolean;
  readonly #tokens: readonly Token[];
  readonly #comparisons: Comparison[];

  constructor(tokens: readonly Token[]) {
    const found = tokens.flatMap((token, index) =>
      isPlaceholder(token) ? [comparisonAround(tokens, index)] : [],
    );
    this.#tokens = tokens;
    this.#comparisons = found.filter((comparison) => comparison !== undefined);
    this.placeholders = found.length;
    this.isPlain = this.#comparisons.length === found.length;
  }

  fill(bound: string | undefined, otherwise: string): string {
    // In parentheses, so that a cast after it, or a minus before it, cannot change its meaning.
    const texts = this.#tokens.map((token) => (isPlaceholder(token) ? `(${otherwise})` : token.text));
    for (const { start, operator, end } of this.#comparisons) {
      if (bound === undefined) texts.fill('', start, end);
      else {
        for (let at = start; at < end; at++)
          if (isPlaceholder(this.#tokens[at] as Token)) texts[at] = `(${bound})`;
        texts[operator] = `${this.#tokens[operator]?.text[0]}=`;
      }
    }
    const outermost = this.#comparisons.filter(
      (inner) => !this.#comparisons.some(({ start, end }) => start < inner.start && inner.end <= end),
    );
    if (bound === undefined) for (const { start } of outermost) texts[start] = ' 1=1\n';
    return texts.join('');
  }
}

/** The innermost predicate that has the placeholder on the lesser side of `<`, `<=`, `>` or `>=`. */
function comparisonAround(tokens: readonly Token[], placeholder: number): Comparison | undefined {
  for (let depth = (tokens[placeholder] as Token).depth; depth >= 0; depth--) {
    const isInside = (index: number): boolean => {
      const token = tokens[index];
      if (!token || token.depth !== depth) return token !== undefined && token.depth > depth;
      if (tokens[index - 1]?.text === '.') return true;
      return token.text !== ',' && !isWord(token, ...PREDICATE_BOUNDS) && !startsClause(tokens, index);
    };
    let start = placeholder;
    let end = placeholder + 1;
    while (isInside(start - 1)) start--;
    while (isInside(end)) end++;
    for (let operator = start; operator < end; operator++) {
      const token = tokens[operator] as Token;
      if (token.depth !== depth || token.kind !== 'symbol' || !/^[<>]=?$/.test(token.text)) continue;
      return token.text.startsWith(operator < placeholder ? '>' : '<') ? { start, operator, end } : undefined;
    }
  }
  return undefined;
}

/** These words also name functions and columns, so the next one decides. */
function startsClause(tokens: readonly Token[], index: number): boolean {
  const followers = TWO_WORD_BOUNDS[tokens[index]?.text.toUpperCase() ?? ''];
  if (!followers) return false;
  return isWord(
    tokens.slice(index + 1).find((token) => token.kind !== 'blank'),
    ...followers,
  );
}

/** Takes SQL Server's `TOP n` or `TOP (n)` out of a SELECT. */
function withoutTop(tokens: readonly Token[]): Token[] {
  const words = tokens.filter((token) => token.kind !== 'blank').slice(0, 6);
  const top = words.findIndex((token, index) => index <= 2 && isWord(token, 'TOP'));
  const limit = /^TOP(?:\d+|\(\d+\))$/i;
  const count = [2, 4].find((length) => top > 0 && limit.test(textOf(words.slice(top, top + length))));
  const dropped = count ? words.slice(top, top + count) : [];
  return tokens.filter((token) => !dropped.includes(token));
}
