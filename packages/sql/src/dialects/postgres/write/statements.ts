import type { WriteTarget } from '../../../dialect';
import { qualifiedName, type TableColumn } from '../../../table';
import type { PostgresColumn, PostgresTable } from '../schema/catalogue';
import { syntax } from '../syntax';

export const columnList = (columns: readonly TableColumn[]): string =>
  columns.map((column) => syntax.quote(column.name)).join(', ');

/** Everything of an INSERT before its rows. */
export function insertInto({ table, keepIdentity }: WriteTarget, columns: readonly TableColumn[]): string {
  const list = columns.length > 0 ? ` (${columnList(columns)})` : '';
  return `INSERT INTO ${qualifiedName(syntax, table)}${list}${keepIdentity ? ' OVERRIDING SYSTEM VALUE' : ''}`;
}

/**
 * Writes rows that arrive as one array for each column. Unlike a staging table, this needs no TEMP right,
 * works through a pooler, and takes one round trip.
 */
export function writeFromArrays(
  target: WriteTarget,
  columns: readonly PostgresColumn[],
  rowCount: number,
): string {
  const { mode, key } = target;
  const isKey = (column: TableColumn): boolean => key.some(({ name }) => name === column.name);
  const fields = columns.map((column, index) => {
    const sentType = column.codec?.encode ? column.codec.name : 'text';
    // A key is rounded as its column will round it, or it would miss the stored row.
    const rounds = isKey(column) && 'precision' in column.type;
    return `unnest($${index + 1}::${sentType}[])::${rounds ? column.nativeType : column.baseType} AS c${index}`;
  });
  const insert = insertInto(target, columns);
  const rows =
    columns.length > 0 ? `SELECT ${fields.join(', ')}` : `SELECT FROM generate_series(1, ${rowCount})`;
  if (mode === 'INSERT') return `${insert} ${rows}`;

  const updated =
    mode === 'UPSERT' ? columns.filter((column) => !isKey(column) && column.identity !== 'always') : [];
  const assign = (source: (column: PostgresColumn) => string): string =>
    updated.map((column) => `${syntax.quote(column.name)} = ${source(column)}`).join(', ');
  const action =
    updated.length > 0 ? `UPDATE SET ${assign(({ name }) => `EXCLUDED.${syntax.quote(name)}`)}` : 'NOTHING';
  const onConflict = `ON CONFLICT ${key.length > 0 ? `(${columnList(key)}) ` : ''}DO ${action}`;
  const isPeriodKey = (target.table as PostgresTable).periodKeys.some(
    (names) => names.length === key.length && key.every(({ name }) => names.includes(name)),
  );
  if (key.length === 0 || !(isPeriodKey || needsLookupFirst(target.table as PostgresTable, columns))) {
    return `${insert} ${rows} ${onConflict}`;
  }

  const field = (column: PostgresColumn): string => `s.c${columns.indexOf(column)}`;
  const table = `${qualifiedName(syntax, target.table)} AS t`;
  const matches = columns
    .filter(isKey)
    .map((column) => `t.${syntax.quote(column.name)} = ${field(column)}`)
    .join(' AND ');
  const found =
    updated.length > 0
      ? `UPDATE ${table} SET ${assign(field)} FROM rowline_rows s WHERE ${matches} RETURNING s.n`
      : `SELECT s.n FROM rowline_rows s JOIN ${table} ON ${matches}`;
  // Of two rows for one stored key, the UPDATE takes one and the INSERT then fails on the other, as it must.
  // A period that overlaps a stored one without being equal to it is another key, so its INSERT fails too.
  return `WITH rowline_rows AS (${rows}, generate_series(1, ${rowCount}) AS n), rowline_found AS (${found})
    ${insert} SELECT ${columns.map(field).join(', ')} FROM rowline_rows s
    WHERE s.n NOT IN (SELECT n FROM rowline_found) ${isPeriodKey ? '' : onConflict}`;
}

/** ON CONFLICT first builds and checks a whole new row, which a record that only updates may not allow. */
function needsLookupFirst(table: PostgresTable, given: readonly TableColumn[]): boolean {
  const absent = table.columns.filter((column) => !column.generated && !given.includes(column));
  return absent.some(
    ({ nullable, hasDefault, identity }) =>
      table.hasChecks || table.hasSideEffects || identity !== undefined || (!nullable && !hasDefault),
  );
}
