import type { NodeContext } from '@rowline/core';
import type { Parameter } from '@rowline/sql';
import { instantText, type Mapping, TIME_COLUMN, type UnfoldedSchema } from '@rowline/timebase';
import type { Admin } from './admin';
import { checkFor } from './column-types';
import { FIXED_COLUMNS, migrate } from './migrate';
import { track } from './tracker';

const MILLIS = `round(extract(epoch FROM date_trunc('milliseconds', ${TIME_COLUMN})) * 1000)`;

/** A millisecond since 1970, and how many rows are in it. */
export type Tally = readonly [millis: number, rows: number];

/** The table of one stream. */
export class Replica {
  readonly name: string;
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

  hasRowsBefore(context: NodeContext, millis: number): Promise<boolean> {
    return this.#exists(context, `${TIME_COLUMN} < $1`, millis);
  }

  /** Whether rows from this millisecond on hold values that the stream could not give again. */
  async hasRetiredValues(context: NodeContext, millis: number): Promise<boolean> {
    const tests = this.#retired.map((name) => `${this.#admin.quote(name)} IS NOT NULL`);
    return (
      tests.length > 0 && this.#exists(context, `${TIME_COLUMN} >= $1 AND (${tests.join(' OR ')})`, millis)
    );
  }

  async #exists(context: NodeContext, condition: string, millis: number): Promise<boolean> {
    const sql = `SELECT 1 FROM ${this.#target} WHERE ${condition} LIMIT 1`;
    return (await this.#query(context, sql, [instantText(millis)])).length > 0;
  }

  #query(context: NodeContext, sql: string, parameters: readonly Parameter[]) {
    return this.#admin.run(context, async (session) => (await session.query(sql, parameters)).rows);
  }
}
