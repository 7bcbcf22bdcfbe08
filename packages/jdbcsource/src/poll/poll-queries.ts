import type { RowSet, Value } from '@rowline/core';
import type { ReadOptions, Session } from '@rowline/sql';
import { type DerivedQuery, reference, selectFrom } from '../query/derived-query';
import type { WatermarkQuery } from '../query/watermark-query';
import type { PollShape } from './poll-shape';
import { cellAt, cellFromText, lowestOf, storedType, TICKS_PER_UNIT, ticksOf, watermarkText } from './scale';

/** Watermarks as canonical text. A bound that is absent is open. */
export interface Bounds {
  readonly from?: string;
  readonly after?: string;
  readonly to?: string;
}

/** The reads that a poll is made of. The database does all comparing, since only it knows its collations. */
export class PollQueries {
  readonly #session: Session;
  readonly #query: WatermarkQuery;
  readonly #shape: PollShape;
  readonly #share: string | undefined;
  readonly #options: ReadOptions;
  readonly #column: string;

  constructor(
    session: Session,
    query: WatermarkQuery,
    shape: PollShape,
    share: string | undefined,
    options: ReadOptions,
  ) {
    this.#session = session;
    this.#query = query;
    this.#shape = shape;
    this.#share = share;
    this.#options = options;
    this.#column = reference(session.dialect.syntax, shape.watermark);
  }

  rows(bounds: Bounds): AsyncIterable<RowSet> {
    return this.#session.read(this.#select('q.*', bounds, this.#shape.order), this.#options);
  }

  rowsWithNull(): AsyncIterable<RowSet> {
    const conditions = [`${this.#column} IS NULL`, this.#share];
    return this.#session.read(
      selectFrom(this.#derived(undefined), 'q.*', conditions, this.#shape.order),
      this.#options,
    );
  }

  /** A query of just the watermarks in a range. */
  watermarks(bounds: Bounds): string {
    return this.#select(this.#column, bounds, []);
  }

  async highest(bounds: Bounds): Promise<string | undefined> {
    const { syntax } = this.#session.dialect;
    const sql = this.#select(this.#column, bounds, [`${this.#column} DESC`], (select) =>
      syntax.limit(select, 1),
    );
    let highest: Value;
    for await (const data of this.#session.read(sql, this.#options)) highest ??= data.rows()[0]?.[0];
    return highest === undefined ? undefined : watermarkText(highest, this.#shape.watermark.type);
  }

  #select(
    list: string,
    { from, after, to }: Bounds,
    order: readonly string[],
    limit?: (select: string) => string,
  ): string {
    const compare = (operator: string, text: string | undefined): string | undefined =>
      text === undefined ? undefined : `${this.#column} ${operator} ${this.#literal(text)}`;
    const lower = compare('>=', from) ?? compare('>', after) ?? `${this.#column} IS NOT NULL`;
    return selectFrom(
      this.#derived(from ?? after),
      list,
      [lower, compare('<=', to), this.#share],
      order,
      limit,
    );
  }

  #derived(bound: string | undefined): DerivedQuery {
    const { syntax } = this.#session.dialect;
    const { type } = this.#shape.watermark;
    const ticks = bound === undefined || this.#query.isPlain ? undefined : ticksOf(bound, type);
    const below = ticks === undefined ? undefined : cellAt(ticks - TICKS_PER_UNIT, type);
    const other = below === undefined ? lowestOf(type) : { value: below, type };
    const otherwise = this.#query.isPlain ? 'NULL' : syntax.literal(other.value, other.type);
    return bound === undefined
      ? this.#query.unbounded(otherwise)
      : this.#query.from(this.#literal(bound), otherwise);
  }

  #literal(text: string): string {
    const { type } = this.#shape.watermark;
    return this.#session.dialect.syntax.literal(cellFromText(text, type), storedType(type));
  }
}
