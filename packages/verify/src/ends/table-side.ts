import type { Column, ColumnType, NodeContext, Row, RowSet } from '@rowline/core';
import type { Syntax, TableColumn } from '@rowline/sql';
import type { End } from './end';

/** Rows that can be read again and again, always with the same columns. */
export interface Side {
  readonly columns: readonly Column[];
  /** Every read gives the same rows, as under a snapshot. */
  readonly isFixed?: boolean;
  /** Its cells are already those that the target's columns would be sent. */
  readonly isConverted?: boolean;
  read(context: NodeContext): AsyncIterable<RowSet>;
}

/** Reads queries as of one moment. */
export interface SnapshotReader {
  read(sql: string): AsyncIterable<RowSet>;
}

export interface TableShape {
  readonly end: End;
  /** What follows FROM. */
  readonly from: string;
  readonly declared: readonly TableColumn[];
  /** The places of the columns to sort by. */
  readonly order: readonly number[];
  readonly estimatedRows?: number;
  readonly estimatedBytes?: number;
  readonly snapshot?: SnapshotReader;
}

const EXACT_KINDS = [
  'boolean',
  'integer',
  'decimal',
  'text',
  'binary',
  'uuid',
  'date',
  'timestamp',
  'timestamptz',
];

/** Some columns of a table. */
export class TableSide implements Side {
  readonly shape: TableShape;
  readonly columns: readonly Column[];
  readonly isFixed: boolean;
  readonly syntax: Syntax;

  private constructor(shape: TableShape, columns: readonly Column[]) {
    this.shape = shape;
    this.columns = columns;
    this.isFixed = shape.snapshot !== undefined;
    this.syntax = shape.end.database.dialect.syntax;
  }

  static async open(shape: TableShape, context: NodeContext): Promise<TableSide> {
    const query = selectFrom(shape.end.database.dialect.syntax, shape);
    const described = await shape.end.use(context, (session) => session.describe(query));
    return new TableSide(
      shape,
      described.map(({ name, type }) => ({ name, type })),
    );
  }

  read(context: NodeContext, condition?: string): AsyncIterable<RowSet> {
    const where = condition === undefined ? '' : ` WHERE ${condition}`;
    const order = this.shape.order.map((at) => this.name(at)).join(', ');
    return this.query(
      context,
      `${selectFrom(this.syntax, this.shape)}${where}${order && ` ORDER BY ${order}`}`,
    );
  }

  query(context: NodeContext, sql: string): AsyncIterable<RowSet> {
    const { snapshot, end } = this.shape;
    return snapshot?.read(sql) ?? end.read(context, sql);
  }

  /** The quoted name of a column. */
  name(at: number): string {
    return this.syntax.quote((this.shape.declared[at] as Column).name);
  }

  /** Whether `=` with a literal is sure to find a value of this column. */
  canSearch(at: number): boolean {
    const { type } = this.shape.declared[at] as Column;
    const hasOwnSpelling = 'format' in type && type.format !== undefined && type.format.name !== 'enum';
    return EXACT_KINDS.includes(type.kind) && !hasOwnSpelling && (this.syntax.isSortable?.(type) ?? true);
  }

  /** A condition for the rows that have one of these lists of cells in the columns at `places`. */
  anyOf(places: readonly number[], lists: readonly Row[]): string {
    if (lists.length === 0) return '1 = 0';
    const typeAt = (at: number): ColumnType => (this.shape.declared[at] as Column).type;
    const [only, second] = places;
    if (only !== undefined && second === undefined && lists.every(([cell]) => cell !== null)) {
      const literals = lists.map(([cell]) => this.syntax.literal(cell, typeAt(only)));
      return `${this.name(only)} IN (${literals.join(', ')})`;
    }
    const matches = (cells: Row): string[] =>
      places.map((at, index) => {
        const cell = cells[index];
        return `${this.name(at)} ${cell === null ? 'IS NULL' : `= ${this.syntax.literal(cell, typeAt(at))}`}`;
      });
    return lists.map((cells) => `(${matches(cells).join(' AND ')})`).join(' OR ');
  }
}

function selectFrom(syntax: Syntax, { declared, from }: TableShape): string {
  return `SELECT ${declared.map(({ name }) => syntax.quote(name)).join(', ')} FROM ${from}`;
}
