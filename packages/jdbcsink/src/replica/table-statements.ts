import { type Row, RowlineError, type RowSet, rowSet, type Value } from '@rowline/core';
import {
  displayName,
  qualifiedName,
  type Session,
  type Statements,
  type Table,
  type TableColumn,
} from '@rowline/sql';
import { keyOnly } from '../table/keys';
import { ColumnMapping, type ConvertedRows } from '../table/mapping';
import { columnNamed, writeTargetOf } from '../table/target';
import type { TargetTable } from '../table/target-table';
import { deletionTime, marked } from './delete-marker';

export type Sql = ReturnType<Statements['literal']>;

/** The statements by which a log's changes reach single rows of a table, or the rows that meet a condition. */
export class TableStatements {
  readonly table: TargetTable;
  readonly definition: Table;
  readonly #session: Session;
  readonly #statements: Statements;

  constructor(session: Session, statements: Statements, table: TargetTable) {
    this.#session = session;
    this.#statements = statements;
    this.table = table;
    this.definition = table.definition as Table;
  }

  get key(): readonly TableColumn[] {
    return writeTargetOf({ ...this.table.settings, writeMode: 'UPSERT' }, this.definition).key;
  }

  column(name: string): TableColumn {
    return columnNamed(this.definition, name, 'the source');
  }

  /** Of each row, the cells of these columns, in their order and as the table holds them. */
  cellsOf(data: RowSet, columns: readonly TableColumn[]): ConvertedRows {
    const { target, settings } = keyOnly(this.definition, columns, this.table.settings);
    const mapping = new ColumnMapping(data.columns, target, settings);
    const places = target.key.map((column) => mapping.columns.indexOf(column));
    const converted = mapping.convert(data.rows());
    return { ...converted, rows: converted.rows.map((row) => places.map((place) => row[place])) };
  }

  hasKey(keys: readonly Row[]): Sql {
    const { sql } = this.#statements;
    const { key } = this;
    const isKey = (cells: Row): Sql =>
      sql.join(
        key.map((column, at) => sql`${this.ref(column)} = ${this.#statements.stored(cells[at], column)}`),
        sql` AND `,
      );
    return sql`(${sql.join(keys.map(isKey), sql` OR `)})`;
  }

  ref({ name }: TableColumn): Sql {
    return this.#statements.sql.ref(this.#statements.column(name));
  }

  async has(condition: Sql): Promise<boolean> {
    const { kysely, sql } = this.#statements;
    const all = kysely.selectFrom(this.#name).select(sql`1`.as('found'));
    const query = this.#statements.compile(all.where(condition.$castTo<boolean>()).orderBy(sql`1`));
    return (await this.#session.query(this.#session.dialect.syntax.limit(query.sql, 1))).rows.length > 0;
  }

  /** Deletes the rows or, with `deletedColumn`, marks them. */
  async remove(condition: Sql): Promise<void> {
    const mark = this.#mark;
    if (!mark) return this.#delete(condition);
    const [[now] = []] = this.cellsOf(marked(rowSet([], [[]]), mark.name, deletionTime()), [mark]).rows;
    await this.update(new Map([[mark, now]]), this.live(condition));
  }

  /** Makes way for a row that takes the key of one which is marked as deleted. */
  async forgetMarked(key: Row): Promise<void> {
    const mark = this.#mark;
    if (mark)
      await this.#delete(this.#statements.sql`${this.hasKey([key])} AND ${this.ref(mark)} IS NOT NULL`);
  }

  /** Narrows a condition to the rows that are not marked as deleted. */
  live(condition: Sql): Sql {
    const mark = this.#mark;
    return mark ? this.#statements.sql`${condition} AND ${this.ref(mark)} IS NULL` : condition;
  }

  async update(cells: ReadonlyMap<TableColumn, Value>, condition: Sql): Promise<void> {
    const statements = this.#statements;
    // A column that stamps each update with the time stays as it is only if it is assigned.
    const stamps = this.definition.columns.filter(
      ({ type, generated }) => type.kind.startsWith('timestamp') && !generated,
    );
    const values = new Map(stamps.map((column) => [statements.column(column.name), this.ref(column)]));
    for (const [{ name, type }, cell] of cells) {
      values.set(
        statements.column(name),
        cell === null ? statements.sql`NULL` : statements.literal(cell, type),
      );
    }
    const update = statements.kysely.updateTable(this.#name).set(Object.fromEntries(values));
    await this.#session.execute(update.where(condition.$castTo<boolean>()), true);
  }

  /** Deletes one of the rows that hold exactly these cells, and says whether there was one. */
  async deleteOne(columns: readonly TableColumn[], cells: Row): Promise<boolean> {
    const { replica, syntax, name: product } = this.#session.dialect;
    if (!replica) {
      const message = `${displayName(this.definition)} has no key, and the ${product} dialect cannot delete one of its rows`;
      throw new RowlineError('fatal', 'NOT_SUPPORTED', message);
    }
    const conditions = columns.map((column, at) => {
      const cell = cells[at];
      if (cell === null) return `${syntax.quote(column.name)} IS NULL`;
      const literal = this.#statements.stored(cell, column).compile(this.#statements.kysely).sql;
      return replica.holds(column, literal);
    });
    if (this.#mark) conditions.push(`${syntax.quote(this.#mark.name)} IS NULL`);
    const sql = replica.deleteOne(qualifiedName(syntax, this.definition), conditions.join(' AND '));
    return (await this.#session.run((connection) => connection.query(sql), true)).affected > 0;
  }

  /** A condition on this table: its `columns` refer to a row of `parent` that meets `condition`. */
  refersTo(
    columns: readonly string[],
    parent: TableStatements,
    parentColumns: readonly string[],
    condition: Sql,
  ): Sql {
    const { kysely, sql } = this.#statements;
    const own = columns.map((name) => this.ref(this.column(name)));
    const aliases = own.map((_, at) => sql.ref(`rowline_${at}`));
    const referred = kysely
      .selectFrom(parent.#name)
      .select(parentColumns.map((name, at) => parent.ref(parent.column(name)).as(`rowline_${at}`)))
      .distinct()
      .where(parent.live(condition).$castTo<boolean>());
    // MySQL lets a statement read the table that it changes only through a table that is derived in this way.
    if (own.length === 1) return sql`${own[0]} IN (SELECT ${aliases[0]} FROM ${referred} parents)`;
    const matches = own.map((column, at) => sql`${aliases[at]} = ${column}`);
    return sql`EXISTS (SELECT 1 FROM ${referred} parents WHERE ${sql.join(matches, sql` AND `)})`;
  }

  get everyRow(): Sql {
    return this.#statements.sql`1 = 1`;
  }

  get #name(): string {
    return this.#statements.table(this.definition);
  }

  get #mark(): TableColumn | undefined {
    const { deletedColumn } = this.table.settings;
    return deletedColumn === undefined
      ? undefined
      : columnNamed(this.definition, deletedColumn, 'deletedColumn');
  }

  async #delete(condition: Sql): Promise<void> {
    await this.#session.execute(
      this.#statements.kysely.deleteFrom(this.#name).where(condition.$castTo<boolean>()),
      true,
    );
  }
}
