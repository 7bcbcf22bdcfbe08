import type { ColumnType, Value } from '@rowline/core';
import { DummyDriver, Kysely, type RawBuilder, SqliteAdapter, SqliteIntrospector, sql } from 'kysely';
import type { Parameter } from '../roles/endpoint';
import type { Syntax } from '../roles/syntax';
import type { TableColumn, TableName } from '../table';
import { escapeName, SyntaxCompiler } from './compiler';

/** Tables and columns are known only at run time. */
type AnyTables = Record<string, Record<string, unknown>>;

/** A statement that Kysely has built, ready for `Session.execute`. */
export interface BuiltStatement {
  compile(): { readonly sql: string; readonly parameters: readonly unknown[] };
}

/**
 * Builds the statements that are not bulk data, for any dialect. It runs none of them. Give Kysely every name
 * through `table` or `column`, and every bound value as a `Parameter`.
 */
export class Statements {
  readonly kysely: Kysely<AnyTables>;
  /** Kysely's template tag, for what its builders cannot say. */
  readonly sql: typeof sql = sql;
  readonly #syntax: Syntax;

  constructor(syntax: Syntax) {
    this.#syntax = syntax;
    // Only the compiler is ever used. Kysely asks for the other three all the same.
    this.kysely = new Kysely({
      dialect: {
        createQueryCompiler: () => new SyntaxCompiler(syntax),
        createDriver: () => new DummyDriver(),
        createAdapter: () => new SqliteAdapter(),
        createIntrospector: (kysely) => new SqliteIntrospector(kysely),
      },
    });
  }

  table({ schema, name }: TableName): string {
    return schema === undefined ? escapeName(name) : `${escapeName(schema)}.${escapeName(name)}`;
  }

  column(name: string): string {
    return escapeName(name);
  }

  /** A cell that is not null, which compares exactly with a column of its type. */
  literal(cell: Value, type: ColumnType): RawBuilder<unknown> {
    return sql.raw(this.#syntax.literal(cell, type));
  }

  /** A cell that is not null, rounded as this column would round it, so that it equals what was stored for it. */
  stored(cell: Value, { type, nativeType }: TableColumn): RawBuilder<unknown> {
    const literal = this.#syntax.literal(cell, type);
    const rounds = 'precision' in type && type.precision !== undefined && !('currency' in type);
    return sql.raw(rounds ? `CAST(${literal} AS ${this.#syntax.castName?.(type) ?? nativeType})` : literal);
  }

  compile(statement: BuiltStatement): { readonly sql: string; readonly parameters: readonly Parameter[] } {
    const { sql: text, parameters } = statement.compile();
    return { sql: text, parameters: parameters as readonly Parameter[] };
  }
}
