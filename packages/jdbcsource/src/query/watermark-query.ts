import { isWord, type Lexicon, splitQuery, type Token, textOf, tokenize } from '@rowline/sql';
import type { SourceSettings } from '../options';
import { type DerivedQuery, refuseRownum } from './derived-query';
import { isPlaceholder, QueryTemplate } from './query-template';
import { badOption } from './result-columns';

type QueryOptions = Pick<SourceSettings, 'watermarkColumn' | 'lookback'>;

const MULTIPLIES_ROWS =
  /^(?:(?:straight_)?join|union|apply|connect|unpivot|unnest|generate_\w+|\w+_(?:elements|each|keys|to_table|to_recordset|matches|path_query)(?:_text)?)$/i;
const VOLATILE =
  /^(?:now|age|over|rownum|rand|random|newid|(?:gen_random_)?uuid\w*|sys_guid|sys\w*(?:date|time)\w*|get(?:utc)?date|cur(?:date|time)|current_\w+|local(?:time|timestamp)|utc_\w+|(?:clock|statement|transaction)_timestamp|timeofday)$/i;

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
  readonly comparesAlternatives: boolean;
  /** It selects from one table or view, and gives each of its rows once at most. */
  readonly isSimple: boolean;
  /** It is simple, has no subquery, and does not depend on the time. */
  readonly readsOneTable: boolean;
  /** It has a condition besides that on the watermark. */
  readonly isFiltered: boolean;
  readonly hasOuterJoin: boolean;
  /** An expression in it may differ from one read of a row to the next, as `now()` does. */
  readonly isVolatile: boolean;
  readonly #withClause: QueryTemplate;
  readonly #body: QueryTemplate;

  constructor(sql: string, lexicon: Lexicon, { watermarkColumn, lookback }: QueryOptions = {}) {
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
    refuseRunningTotals(given, watermarkColumn);
    const body = withoutTop(given);
    const words = body.filter((token) => token.kind !== 'blank');
    // DISTINCT ON picks its rows by the order.
    if (isWord(words[1], 'DISTINCT') && isWord(words[2], 'ON'))
      body.push(...tokenize(parts.orderBy, lexicon));
    this.orderBy = parts.orderBy;
    this.hadLimit = isWord(tail[0], 'LIMIT', 'FETCH') || body.length < given.length;
    this.#withClause = new QueryTemplate(tokenize(parts.withClause, lexicon));
    this.#body = new QueryTemplate(body);
    if (this.#withClause.placeholders + this.#body.placeholders === 0) {
      const message =
        'the query needs the placeholder :watermark, outside strings and comments, as in WHERE id > :watermark';
      throw badOption('query', 'NO_PLACEHOLDER', message);
    }
    if (lookback === undefined && (this.#withClause.reachesBack || this.#body.reachesBack)) {
      const message =
        'the query reaches back below :watermark, and those rows would be left out as delivered; set lookback to that span, which delivers only the new ones';
      throw badOption('query', 'BAD_QUERY', message);
    }
    this.comparesAlternatives = this.#withClause.comparesAlternatives || this.#body.comparesAlternatives;
    this.isPlain = this.#withClause.isPlain && this.#body.isPlain;
    const all = [...tokenize(parts.withClause, lexicon), ...words];
    const has = (pattern: RegExp): boolean =>
      all.some(({ kind, text }) => kind === 'word' && pattern.test(text));
    this.isSimple = parts.withClause === '' && hasOneTable(words) && !has(MULTIPLIES_ROWS);
    this.isFiltered = has(/^(?:and|or|having|distinct)$/i);
    this.hasOuterJoin = words.some(
      (token, index) => isWord(token, 'LEFT', 'RIGHT', 'FULL') && isWord(words[index + 1], 'JOIN', 'OUTER'),
    );
    this.isVolatile = has(VOLATILE);
    const selects = words.filter((token) => isWord(token, 'SELECT')).length;
    this.readsOneTable = this.isSimple && selects === 1 && !this.isVolatile;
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

/** Whether FROM is followed by neither a list nor a subquery. */
function hasOneTable(words: readonly Token[]): boolean {
  const from = words.findIndex((token) => token.depth === 0 && isWord(token, 'FROM'));
  const end = words.findIndex((token) => token.depth === 0 && isWord(token, 'WHERE', 'GROUP'));
  return !words.slice(from, end < 0 ? undefined : end).some(({ text }) => text === ',' || text === '(');
}

/** Totals over just the new rows change with where a poll starts, so no position makes them add up. */
function refuseRunningTotals(tokens: readonly Token[], watermarkColumn = ''): void {
  const outer = tokens.filter((token) => token.kind !== 'blank' && token.depth === 0 && !isWord(token, 'AS'));
  const calls = (index: number, ...names: string[]): boolean =>
    isWord(outer[index], ...names) && outer[index + 1]?.text === '(';
  const namesWatermark = (token: Token | undefined): boolean =>
    (token?.kind === 'name' ? token.text.slice(1, -1) : token?.text)?.toLowerCase() ===
    watermarkColumn.toLowerCase();
  const having = tokens.findIndex((token) => token.depth === 0 && isWord(token, 'HAVING'));
  if (
    outer.some((_, index) => calls(index, 'MAX', 'MIN') && namesWatermark(outer[index + 3])) &&
    outer.some((_, index) => calls(index, 'COUNT', 'SUM', 'AVG')) &&
    tokens.slice(0, having < 0 ? undefined : having).some(isPlaceholder)
  ) {
    const message =
      'totals over only the rows above :watermark could count a row twice; total all rows, as in HAVING max(id) > :watermark, and write with UPSERT';
    throw badOption('query', 'BAD_QUERY', message);
  }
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
