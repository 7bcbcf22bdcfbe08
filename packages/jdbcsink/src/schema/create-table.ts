import { type Column, isRowlineError, type Logger, quoted, type RowSet } from '@rowline/core';
import { INFERRED_TYPES } from '@rowline/core/internal';
import {
  type NewColumn as DesignedColumn,
  findColumn,
  fitName,
  listTables,
  originReaderOf,
  type Session,
  SHORTEST_NAME_LIMIT,
  type Table,
  type Widening,
} from '@rowline/sql';
import { type ColumnOrigins, designColumns, type LoneTableRequest, openDdl } from '@rowline/sql/design';
import type { TableSettings } from '../settings';
import { tableNameOf } from '../table/target';
import { addColumnSql, createTableSql, ensure, newTableName } from './ddl';
import { commentFor, type Misfit } from './inferred';
import type { NewColumn } from './new-columns';

/**
 * A type may be made by another writer at the same moment, so a failure is looked at afresh. If the role may not
 * make the type at all, the column gets one that needs no making.
 */
const TRIES = [{ makesTypes: true }, { makesTypes: true }, { makesTypes: false }];

interface Wanted extends Partial<Pick<LoneTableRequest, 'key' | 'present'>> {
  readonly columns: readonly NewColumn[];
}

/** Makes tables and columns for some changes, with the types that `sync` would give them. */
export class TableMaker {
  readonly #session: Session;
  readonly #settings: TableSettings;
  readonly #log: Logger;
  readonly #origins: ColumnOrigins | undefined;

  private constructor(
    session: Session,
    settings: TableSettings,
    log: Logger,
    origins: ColumnOrigins | undefined,
  ) {
    this.#session = session;
    this.#settings = settings;
    this.#log = log;
    this.#origins = origins;
  }

  static async open(
    session: Session,
    settings: TableSettings,
    log: Logger,
    shapes: readonly RowSet[],
  ): Promise<TableMaker> {
    const readers = shapes.map(({ columns }) => originReaderOf(columns));
    return new TableMaker(session, settings, log, readers.every(Boolean) ? await readers[0]?.() : undefined);
  }

  /** The key that the rows are known to have in their source. */
  get sourceKey(): readonly string[] | undefined {
    return this.#origins?.key;
  }

  /** Gives the table, and the SQL that made it. */
  async create(
    columns: readonly NewColumn[],
    key: readonly string[],
  ): Promise<{ table: Table | undefined; sql: string }> {
    const session = this.#session;
    const wanted = tableNameOf(this.#settings);
    const find = (): Promise<Table | undefined> => session.table(wanted);
    if (!session.dialect.schema) {
      const sql = await createTableSql(session.database, wanted, columns, key);
      return { sql, table: await ensure(() => session.query(sql), find) };
    }
    const { result, sql } = await this.#make({ columns, key }, find, ({ ddl, name, fit }, made) => {
      const parts = key.map((column) => ({ column: fit(column) }));
      return ddl.createTable({
        name,
        columns: made,
        primaryKey: key.length > 0 ? { role: 'primary', parts } : undefined,
      });
    });
    return { table: result, sql };
  }

  async addColumn(table: Table, column: NewColumn): Promise<void> {
    const session = this.#session;
    const find = async () => findColumn((await session.table(table))?.columns ?? [], column.name);
    if (!session.dialect.schema) {
      const sql = await addColumnSql(session.database, table, column);
      await ensure(() => session.query(sql), find);
      return;
    }
    const commentOn = session.dialect.catalogue.widening?.commentOn;
    const present = (await session.table(table))?.columns;
    await this.#make({ columns: [column], present }, find, ({ ddl }, made) =>
      made.flatMap((each) => [
        ddl.addColumn(table, { ...each, nullable: true }),
        ...(each.comment && commentOn ? [commentOn(table, each.name, each.comment)] : []),
      ]),
    );
  }

  async widen(table: Table, { column, from, to }: Misfit, widening: Widening): Promise<void> {
    const { name, nullable } = column;
    const key = table.uniqueKeys.find((names) => names.includes(name)) ?? [];
    // The length of a key's text depends on the key's other columns.
    const others = table.columns.filter((other) => other !== column && key.includes(other.name));
    const isDone = async (): Promise<true | undefined> => {
      const now = findColumn((await this.#session.table(table))?.columns ?? [], name);
      return now && now.nativeType !== column.nativeType ? true : undefined;
    };
    const isUtc = (this.#settings.timeZone ?? 'UTC') === 'UTC';
    const request = { table, column: name, nullable, from, to, isUtc, comment: commentFor(to) ?? '' };
    await this.#make({ columns: [{ name, type: INFERRED_TYPES[to] }, ...others], key }, isDone, (_, [made]) =>
      widening.widen({ ...request, sql: (made as DesignedColumn).choice.sql }),
    );
  }

  async #make<Result>(
    { columns, key = [], present = [] }: Wanted,
    find: () => Promise<Result | undefined>,
    statementsFor: (request: LoneTableRequest, made: readonly DesignedColumn[]) => readonly string[],
  ): Promise<{ result: Result | undefined; sql: string }> {
    const session = this.#session;
    const name = newTableName(session.dialect.syntax, tableNameOf(this.#settings));
    const fit = await this.#fitterFor(columns);
    for (let attempt = 0; ; attempt++) {
      const ddl = await openDdl(session, name.schema);
      const run = (statements: readonly string[]) =>
        session.run((connection) => ddl.run(connection, statements));
      const request: LoneTableRequest = {
        ddl,
        name,
        columns,
        key,
        present,
        fit,
        origins: this.#origins,
        makesTypes: TRIES[attempt]?.makesTypes ?? false,
        nullsZeroDates: this.#settings.zeroDates === 'NULL',
        probe: async (sql) => (await run([sql])).rows.length > 0,
      };
      const { before, columns: designed } = await designColumns(request);
      const made = designed.map((each, at) => ({ ...each, comment: columns[at]?.comment }));
      const statements = [...before, ...statementsFor(request, made)];
      try {
        return { result: await ensure(() => run(statements), find), sql: statements.join(';\n') };
      } catch (error) {
        if (before.length === 0 || !isRowlineError(error, 'fatal')) throw error;
      }
    }
  }

  async #fitterFor(columns: readonly Column[]): Promise<(name: string) => string> {
    const { syntax } = this.#session.dialect;
    const long = columns.filter(({ name }) => Buffer.byteLength(name) > SHORTEST_NAME_LIMIT);
    if (long.length === 0) return (name) => syntax.newName?.(name) ?? name;
    const target = await listTables(this.#session, this.#settings.schemaName);
    const fit = (name: string): string => fitName(name, { target, syntax });
    for (const { name } of long.filter(({ name }) => fit(name).toLowerCase() !== name.toLowerCase())) {
      this.#log.warn(
        { column: fit(name) },
        `the name ${quoted(name, 200)} is too long, and becomes ${quoted(fit(name))}`,
      );
    }
    return fit;
  }
}
