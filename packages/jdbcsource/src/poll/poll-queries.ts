import { type Column, type Row, RowlineError, type RowSet } from '@rowline/core';
import type { ReadOptions, Session, Statements } from '@rowline/sql';
import { type DerivedQuery, reference, selectFrom } from '../query/derived-query';
import type { WatermarkQuery } from '../query/watermark-query';
import type { Bounds, Ranges } from '../record/bounds';
import type { PollShape } from './poll-shape';
import { cellAt, cellFromText, lowestOf, storedType, TICKS_PER_UNIT, ticksOf, watermarkText } from './scale';

/** What the server says of the rows in a range. */
export interface Totals {
  readonly count: number;
  readonly sum: string | undefined;
}

/** What to add up: a checksum of these columns, the watermarks themselves, or nothing. */
export type Summand = readonly Column[] | 'watermark' | undefined;

type Fragment = ReturnType<Statements['literal']>;

export interface QueryParts {
  readonly query: WatermarkQuery;
  readonly shape: PollShape;
  /** The condition that keeps a part's own rows. */
  readonly share: string | undefined;
  readonly options: ReadOptions;
  readonly statements: Statements;
  /** Called when a query has given its first rows. */
  onRows(): void;
}

/** The reads that a poll is made of. The database does all comparing, since only it knows its collations. */
export class PollQueries {
  readonly #session: Session;
  readonly #parts: QueryParts;
  readonly #column: string;

  constructor(session: Session, parts: QueryParts) {
    this.#session = session;
    this.#parts = parts;
    this.#column = reference(session.dialect.syntax, parts.shape.watermark);
  }

  /** Never yields an empty set. */
  async *rows(ranges: Ranges): AsyncGenerator<RowSet> {
    const { order, columns } = this.#parts.shape;
    let isFirst = true;
    for await (const data of this.#read(this.#select('q.*', ranges, order))) {
      // Rows are hashed by the places of their columns.
      if (
        data.columns.length !== columns.length ||
        data.columns.some(({ name }, at) => name !== columns[at]?.name)
      )
        throw new RowlineError('transient', 'COLUMNS_CHANGED', "the query's columns changed during a poll");
      if (data.length === 0) continue;
      if (isFirst) this.#parts.onRows();
      isFirst = false;
      yield data;
    }
  }

  /** Just the watermarks of a range, in order. */
  watermarks(bounds: Bounds): AsyncIterable<RowSet> {
    return this.#read(this.#select(this.#column, [bounds], [this.#column]));
  }

  /** The watermarks of a range as SQL, for a fence, each with a checksum of these columns if there is one. */
  candidates(bounds: Bounds, columns: readonly Column[]): string {
    const checksum = this.#summand(columns);
    return this.#select(checksum ? `${this.#column}, ${checksum}` : this.#column, [bounds], []);
  }

  /** The highest watermark of a range or, with a `rank` of 2, that of the row before. */
  async highest(bounds: Bounds, rank = 1): Promise<string | undefined> {
    const { syntax } = this.#session.dialect;
    const sql = this.#select(this.#column, [bounds], [`${this.#column} DESC`], (select) =>
      syntax.limit(select, rank),
    );
    let count = 0;
    let last: RowSet | undefined;
    for await (const data of this.#read(sql)) {
      count += data.length;
      if (data.length > 0) last = data;
    }
    if (!last || count < rank) return undefined;
    return watermarkText(last.rows().at(-1)?.[0], this.#parts.shape.watermark.type);
  }

  /** Counts and sums several ranges in one pass of the server. Each must have its `to`. */
  async totals(ranges: Ranges, summand: Summand): Promise<Totals[]> {
    const { syntax } = this.#session.dialect;
    const place = syntax.quote('place');
    const value = syntax.quote('summand');
    const expression = this.#summand(summand);
    const places = ranges === 'null' ? '0' : this.#text(this.#placeIn(ranges, 0, ranges.length));
    const list = `${places} AS ${place}, ${expression ?? 0} AS ${value}`;
    const total = (rows: string): string =>
      `SELECT t.${place}, COUNT(*) AS n, SUM(t.${value}) AS s FROM (${rows}) t GROUP BY t.${place}`;
    const found: Row[] = [];
    for await (const data of this.#read(this.#select(list, ranges, [], total))) found.push(...data.rows());
    return Array.from({ length: ranges === 'null' ? 1 : ranges.length }, (_, index) => {
      const [, count = 0, sum = 0] = found.find((row) => Number(row[0]) === index) ?? [];
      return { count: Number(count), sum: expression && `${sum}`.split('.')[0] };
    });
  }

  #summand(summand: Summand): string | undefined {
    const { syntax, polling } = this.#session.dialect;
    if (summand === 'watermark')
      return polling?.checksum ? this.#column : `CAST(${this.#column} AS DECIMAL(38, 0))`;
    const values = summand?.map((column) => ({ expression: reference(syntax, column), type: column.type }));
    return values && polling?.checksum?.(values);
  }

  /** The index of a row's range, by binary search. SQL Server nests CASE ten deep at most. */
  #placeIn(ranges: readonly Bounds[], start: number, end: number): Fragment {
    const { sql } = this.#parts.statements;
    if (end - start === 1) return sql.raw(`${start}`);
    const middle = (start + end) >> 1;
    const isBelow = this.#within({ to: ranges[middle - 1]?.to });
    const lower = this.#placeIn(ranges, start, middle);
    const upper = this.#placeIn(ranges, middle, end);
    return sql`CASE WHEN ${isBelow} THEN ${lower} ELSE ${upper} END`;
  }

  #select(list: string, ranges: Ranges, order: readonly string[], wrap?: (select: string) => string): string {
    const { share, statements } = this.#parts;
    const { sql } = statements;
    if (ranges === 'null')
      return selectFrom(this.#derived(undefined), list, [`${this.#column} IS NULL`, share], order, wrap);
    const alternatives = joinNeighbours(ranges).map((bounds) => this.#within(bounds));
    const condition = this.#text(sql`(${sql.join(alternatives, sql` OR `)})`);
    const lowest = ranges[0]?.from ?? ranges[0]?.after;
    return selectFrom(this.#derived(lowest), list, [condition, share], order, wrap);
  }

  #within({ from, after, to, before }: Bounds): Fragment {
    const { sql } = this.#parts.statements;
    const column = sql.raw(this.#column);
    const comparisons = Object.entries({ '>=': from, '>': after, '<=': to, '<': before }).flatMap(
      ([operator, text]) =>
        text === undefined ? [] : sql`${column} ${sql.raw(operator)} ${this.#literal(text)}`,
    );
    return comparisons.length > 0 ? sql.join(comparisons, sql` AND `) : sql`${column} IS NOT NULL`;
  }

  #derived(bound: string | undefined): DerivedQuery {
    const { syntax } = this.#session.dialect;
    const { query, shape } = this.#parts;
    const { type } = shape.watermark;
    const ticks = bound === undefined || query.isPlain ? undefined : ticksOf(bound, type);
    const below = ticks === undefined ? undefined : cellAt(ticks - TICKS_PER_UNIT, type);
    const other = below === undefined ? lowestOf(type) : { value: below, type };
    const otherwise = query.isPlain ? 'NULL' : syntax.literal(other.value, other.type);
    return bound === undefined
      ? query.unbounded(otherwise)
      : query.from(this.#text(this.#literal(bound)), otherwise);
  }

  #literal(text: string): Fragment {
    const { statements, shape } = this.#parts;
    const { type } = shape.watermark;
    return statements.literal(cellFromText(text, type), storedType(type));
  }

  #text(fragment: Fragment): string {
    return fragment.compile(this.#parts.statements.kysely).sql;
  }

  #read(sql: string): AsyncIterable<RowSet> {
    return this.#session.read(sql, this.#parts.options);
  }
}

function joinNeighbours(ranges: readonly Bounds[]): Bounds[] {
  const joined: Bounds[] = [];
  for (const bounds of ranges) {
    const last = joined.at(-1);
    if (last?.to === undefined || last.to !== bounds.after) joined.push(bounds);
    else joined[joined.length - 1] = { ...last, to: bounds.to, before: bounds.before };
  }
  return joined;
}
