import type { NodeContext } from '@rowline/core';
import type { Parameter } from '@rowline/sql';
import {
  instantText,
  type Mapping,
  type Stretch,
  SYMBOL_COLUMN,
  TIME_COLUMN,
  type UnfoldedSchema,
} from '@rowline/timebase';
import type { Admin } from './admin';
import { checkFor } from './column-types';
import { FIXED_COLUMNS, migrate } from './migrate';
import { track } from './tracker';

const millisSql = (time: string): string =>
  `round(extract(epoch FROM date_trunc('milliseconds', ${time})) * 1000)`;
const MILLIS = millisSql(TIME_COLUMN);

/** A millisecond since 1970, and how many rows are in it. */
export type Tally = readonly [millis: number, rows: number];
/** How many records a symbol has in a millisecond. */
export type SymbolCount = readonly [symbol: string, millis: number, count: number];

/** Where the rows of a table are kept. `TRUNCATE` and `DROP TABLE` change that, and a retention policy does not. */
export interface Storage {
  readonly id: string;
  /** The table is still in the file that it was created in, and has had rows. */
  readonly isOriginal: boolean;
  readonly hasChunks: boolean;
}

/** The table of one stream. */
export class Replica {
  readonly name: string;
  /** What `storage` last gave as its id. */
  storageId: string | undefined;
  readonly #stream: string;
  readonly #admin: Admin;
  readonly #target: string;
  #fitted: { readonly fingerprint: string; readonly mapping: Mapping } | undefined;
  /** The columns whose fields have left the schema. */
  #retired: readonly string[] = [];

  constructor(admin: Admin, stream: string, name: string) {
    this.name = name;
    this.#stream = stream;
    this.#admin = admin;
    this.#target = admin.quote(name);
  }

  /** Migrates the table to hold a schema, and says how messages become its rows. */
  async fit(context: NodeContext, { leaves, fingerprint }: UnfoldedSchema): Promise<Mapping> {
    if (this.#fitted?.fingerprint === fingerprint) return this.#fitted.mapping;
    const { table, names, steps } = await this.#admin.change(context, this.name, (session) =>
      migrate(session, this.name, this.#stream, leaves),
    );
    if (steps.length > 0) context.log.info({ table: this.name, steps }, 'migrated the table');
    // Widening a column moves the table to a new file.
    await this.storage(context);
    await track(this.#admin, context, this.#stream, steps.length > 0 ? 'migrated' : 'running');
    const types = new Map(table.columns.map(({ name, type }) => [name, type]));
    const mapping: Mapping = {
      names,
      zoneless: true,
      check: (column) => checkFor(column, types.get(column.name) ?? column.type),
    };
    this.#retired = [...types.keys()].filter(
      (name) => !names.includes(name) && !FIXED_COLUMNS.includes(name),
    );
    this.#fitted = { fingerprint, mapping };
    return mapping;
  }

  /** The last milliseconds before `end`, in order: enough whole ones to hold about `rows` rows. */
  async tail(context: NodeContext, rows: number, end?: number): Promise<Tally[]> {
    const before = `${this.#target} WHERE ${TIME_COLUMN} < $1`;
    const tallies = await this.#query(
      context,
      `SELECT ${MILLIS}, count(*) FROM ${before} AND ${TIME_COLUMN} >= (
         SELECT date_trunc('milliseconds', min(${TIME_COLUMN}))
         FROM (SELECT ${TIME_COLUMN} FROM ${before} ORDER BY 1 DESC LIMIT ${rows}) AS newest
       ) GROUP BY 1 ORDER BY 1`,
      [end === undefined ? 'infinity' : instantText(end)],
    );
    return tallies.map(([millis, count]) => [Number(millis), Number(count)]);
  }

  /** The rows of each symbol in each millisecond of a stretch. */
  async counts(context: NodeContext, { from, to }: Stretch): Promise<SymbolCount[]> {
    const rows = await this.#query(
      context,
      `SELECT ${SYMBOL_COLUMN}::text, ${MILLIS}, count(*) FROM ${this.#target}
       WHERE ${TIME_COLUMN} >= $1 AND ${TIME_COLUMN} < $2 GROUP BY 1, 2`,
      [instantText(from), instantText(to + 1)],
    );
    return rows.map(([symbol, millis, count]) => [symbol ?? '', Number(millis), Number(count)]);
  }

  /** The last millisecond of each symbol. It reads the whole table. */
  async lastMillis(context: NodeContext): Promise<[symbol: string, millis: number][]> {
    const rows = await this.#query(
      context,
      `SELECT ${SYMBOL_COLUMN}::text, ${millisSql(`max(${TIME_COLUMN})`)} FROM ${this.#target} GROUP BY 1`,
    );
    return rows.map(([symbol, millis]) => [symbol ?? '', Number(millis)]);
  }

  /** The first millisecond of a table that has rows. */
  async firstMillis(context: NodeContext): Promise<number> {
    const sql = `SELECT ${millisSql(`min(${TIME_COLUMN})`)} FROM ${this.#target}`;
    return Number((await this.#query(context, sql))[0]?.[0]);
  }

  async storage(context: NodeContext): Promise<Storage> {
    const [row] = await this.#query(
      context,
      `SELECT relfilenode, EXISTS (SELECT FROM pg_inherits WHERE inhparent = pg_class.oid)::int,
         (relfilenode = oid AND pg_sequence_last_value(pg_get_serial_sequence($1::text, 'id')) > 0)::int
       FROM pg_class WHERE oid = $1::text::regclass`,
      [this.#target],
    );
    const [id, hasChunks, isOriginal] = row as [string, string, string | null];
    this.storageId = id;
    return { id, isOriginal: isOriginal === '1', hasChunks: hasChunks === '1' };
  }

  /** Whether rows from this millisecond on hold values that the stream could not give again. */
  async hasRetiredValues(context: NodeContext, millis: number): Promise<boolean> {
    if (this.#retired.length === 0) return false;
    const tests = this.#retired.map((name) => `${this.#admin.quote(name)} IS NOT NULL`);
    const sql = `SELECT 1 FROM ${this.#target} WHERE ${TIME_COLUMN} >= $1 AND (${tests.join(' OR ')}) LIMIT 1`;
    return (await this.#query(context, sql, [instantText(millis)])).length > 0;
  }

  #query(context: NodeContext, sql: string, parameters?: readonly Parameter[]) {
    return this.#admin.run(context, async (session) => (await session.query(sql, parameters)).rows);
  }
}
