import { type Column, type ColumnType, isRowlineError, type RowSet, type Value } from '@rowline/core';
import { isExactNumber } from '@rowline/core/internal';
import {
  findByName,
  qualifiedName,
  type Session,
  type Syntax,
  type Table,
  type TableName,
} from '@rowline/sql';

const newName = (syntax: Syntax, name: string): string => syntax.newName?.(name) ?? name;

export function newTableName(syntax: Syntax, { schema, name }: TableName): string {
  return qualifiedName(syntax, { schema: schema && newName(syntax, schema), name: newName(syntax, name) });
}

export function createTableSql(
  syntax: Syntax,
  name: TableName,
  columns: readonly Column[],
  key: readonly string[],
): string {
  const quote = (column: string): string => syntax.quote(newName(syntax, column));
  const parts = columns.map(({ name, type }) => {
    const isKey = key.includes(name);
    return `${quote(name)} ${syntax.typeName(type, isKey)}${isKey ? ' NOT NULL' : ''}`;
  });
  if (key.length > 0) parts.push(`PRIMARY KEY (${key.map(quote).join(', ')})`);
  return `CREATE TABLE ${newTableName(syntax, name)} (${parts.join(', ')})`;
}

/** Runs DDL that another writer may be running too. It has succeeded if `result` finds what it makes. */
export async function ensure<Result>(
  session: Session,
  sql: string,
  result: () => Promise<Result | undefined>,
): Promise<Result | undefined> {
  try {
    await session.query(sql);
  } catch (error) {
    if (isRowlineError(error, 'transient') || (await result()) === undefined) throw error;
  }
  return result();
}

export async function addColumn(session: Session, table: Table, { name, type }: Column): Promise<void> {
  const { syntax } = session.dialect;
  const column = `${syntax.quote(newName(syntax, name))} ${syntax.typeName(type, false)}`;
  await ensure(session, `ALTER TABLE ${qualifiedName(syntax, table)} ADD ${column}`, async () =>
    findByName((await session.table(table))?.columns ?? [], name, table.foldsCase),
  );
}

export interface NewColumn extends Column {
  /** No value has shown its type, which is then text. */
  readonly isGuess: boolean;
}

/** The columns that the rows need, with types from the source or, where it has none, from the values. */
export function columnsFor(sets: readonly RowSet[], isWanted: (column: Column) => boolean): NewColumn[] {
  const types = new Map<string, ColumnType | undefined>();
  for (const data of sets) {
    const wanted = [...data.columns.entries()].filter(([, column]) => isWanted(column));
    const rows = wanted.some(([, { type }]) => type.kind === 'dynamic') ? data.rows() : [];
    for (const [index, { name, type }] of wanted) {
      const found =
        type.kind === 'dynamic'
          ? rows.map((row) => typeOfValue(row[index]))
          : [type.kind === 'spelled' ? TEXT : type];
      types.set(name, found.reduce(widest, types.get(name)));
    }
  }
  return [...types].map(([name, type]) => ({ name, type: type ?? TEXT, isGuess: !type }));
}

const TEXT: ColumnType = { kind: 'text' };

function typeOfValue(value: Value): ColumnType | undefined {
  if (value === null || value === undefined) return undefined;
  if (typeof value === 'string') return TEXT;
  if (typeof value === 'boolean') return { kind: 'boolean' };
  // Decimal even for whole numbers, since the next record may have a fraction.
  if (typeof value !== 'object' || isExactNumber(value)) return { kind: 'decimal' };
  if (value instanceof Date) return { kind: 'timestamptz' };
  return value instanceof Uint8Array ? { kind: 'binary' } : { kind: 'json' };
}

function widest(first: ColumnType | undefined, second: ColumnType | undefined): ColumnType | undefined {
  if (!first || !second || first.kind === second.kind) return first ?? second;
  return first.kind === 'json' || second.kind === 'json' ? { kind: 'json' } : TEXT;
}
