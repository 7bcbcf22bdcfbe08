import type { Row } from '@rowline/core';
import { postgresText } from '@rowline/core/internal';
import type { WriteTarget } from '../../../dialect';
import { qualifiedName, type TableColumn } from '../../../table';
import type { PostgresColumn, PostgresTable } from '../schema/catalogue';
import { quoteText, syntax } from '../syntax';
import { transpose } from '../values/binary-rows';
import { text } from '../values/codecs-basic';

export const columnList = (columns: readonly TableColumn[]): string =>
  columns.map((column) => syntax.quote(column.name)).join(', ');

/** Everything of an INSERT before its rows. */
export function insertInto({ table, keepIdentity }: WriteTarget, columns: readonly TableColumn[]): string {
  const list = columns.length > 0 ? ` (${columnList(columns)})` : '';
  return `INSERT INTO ${qualifiedName(syntax, table)}${list}${keepIdentity ? ' OVERRIDING SYSTEM VALUE' : ''}`;
}

/** Each row as it stands after VALUES. */
export function valuesList(columns: readonly PostgresColumn[], rows: readonly Row[]): string[] {
  return rows.map((row) => {
    const values = columns.map(({ type }, index) => {
      const cell = row[index];
      if (cell === undefined) return 'DEFAULT';
      return cell === null ? 'NULL' : quoteText(postgresText(cell, type));
    });
    return `(${values.join()})`;
  });
}

/** Rows in the binary form, as one parameter for each column. */
export function arraysOf(
  columns: readonly PostgresColumn[],
  data: readonly Buffer[],
  rows: number,
): Buffer[] {
  return transpose(
    data,
    rows,
    columns.map(({ codec }) => (codec?.encode ? codec.oid : text.oid)),
  );
}

/** The values of one of those parameters, counted from 0. */
export function unnested({ codec, baseType }: PostgresColumn, index: number, type = baseType): string {
  return `unnest($${index + 1}::${codec?.encode ? codec.name : 'text'}[])::${type}`;
}

const isKeyOf = ({ key }: WriteTarget, column: TableColumn): boolean =>
  key.some(({ name }) => name === column.name);

/** Selects the arrays as the columns `c0`, `c1` and so on. */
function selectArrays(target: WriteTarget, columns: readonly PostgresColumn[]): string {
  const fields = columns.map((column, index) => {
    // A key is rounded as its column will round it, or it would miss the stored row.
    const rounds = isKeyOf(target, column) && 'precision' in column.type;
    return `${unnested(column, index, rounds ? column.nativeType : undefined)} AS c${index}`;
  });
  return `SELECT ${fields.join(', ')}`;
}

function updatedOf(target: WriteTarget, columns: readonly PostgresColumn[]): PostgresColumn[] {
  if (target.mode !== 'UPSERT') return [];
  return columns.filter((column) => !isKeyOf(target, column) && column.identity !== 'always');
}

function assignments(updated: readonly PostgresColumn[], source: (column: PostgresColumn) => string): string {
  return updated.map((column) => `${syntax.quote(column.name)} = ${source(column)}`).join(', ');
}

function onConflict({ key }: WriteTarget, updated: readonly PostgresColumn[]): string {
  const set = assignments(updated, ({ name }) => `EXCLUDED.${syntax.quote(name)}`);
  return `ON CONFLICT ${key.length > 0 ? `(${columnList(key)}) ` : ''}DO ${set ? `UPDATE SET ${set}` : 'NOTHING'}`;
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
  const insert = insertInto(target, columns);
  const rows =
    columns.length > 0 ? selectArrays(target, columns) : `SELECT FROM generate_series(1, ${rowCount})`;
  if (target.mode === 'INSERT') return `${insert} ${rows}`;
  const updated = updatedOf(target, columns);
  if (!needsLookupFirst(target, columns)) return `${insert} ${rows} ${onConflict(target, updated)}`;

  const field = (column: PostgresColumn): string => `s.c${columns.indexOf(column)}`;
  const table = `${qualifiedName(syntax, target.table)} AS t`;
  const matches = columns
    .filter((column) => isKeyOf(target, column))
    .map((column) => `t.${syntax.quote(column.name)} = ${field(column)}`)
    .join(' AND ');
  const found =
    updated.length > 0
      ? `UPDATE ${table} SET ${assignments(updated, field)} FROM rowline_rows s WHERE ${matches} RETURNING s.n`
      : `SELECT s.n FROM rowline_rows s JOIN ${table} ON ${matches}`;
  // Of two rows for one stored key, the UPDATE takes one and the INSERT then fails on the other, as it must.
  // A period that overlaps a stored one without being equal to it is another key, so its INSERT fails too.
  return `WITH rowline_rows AS (${rows}, generate_series(1, ${rowCount}) AS n), rowline_found AS (${found})
    ${insert} SELECT ${columns.map(field).join(', ')} FROM rowline_rows s
    WHERE s.n NOT IN (SELECT n FROM rowline_found) ${isPeriodKey(target) ? '' : onConflict(target, updated)}`;
}

/**
 * Upserts rows whose keys repeat. Updating a row again and again in one transaction takes quadratic time, so only
 * its last version updates it. The others are offered as new rows, which puts each through the table's checks.
 * Foreign keys and other unique keys see only rows that are stored, so versions must agree in the `guarded` columns.
 * Where they do not, the key comes twice in the second statement, and it fails.
 */
export function upsertVersions(
  target: WriteTarget,
  columns: readonly PostgresColumn[],
  rowCount: number,
  guarded: readonly string[],
): string[] {
  const fields = columns.map((_, index) => `c${index}`);
  const alike = columns.flatMap((column, index) =>
    isKeyOf(target, column) || guarded.includes(column.name) ? `c${index}` : [],
  );
  const versions = `${insertInto(target, columns)} SELECT ${fields.join()} FROM (
    SELECT *, lead(n) OVER (PARTITION BY ${alike.join()} ORDER BY n) AS later
    FROM (${selectArrays(target, columns)}, generate_series(1, ${rowCount}) AS n) r) s`;
  return [
    `${versions} WHERE later IS NOT NULL ORDER BY n ${onConflict(target, [])}`,
    `${versions} WHERE later IS NULL ORDER BY n ${onConflict(target, updatedOf(target, columns))}`,
  ];
}

function isPeriodKey({ table, key }: WriteTarget): boolean {
  return (table as PostgresTable).periodKeys.some(
    (names) => names.length === key.length && key.every(({ name }) => names.includes(name)),
  );
}

/** ON CONFLICT first builds and checks a whole new row, which a record that only updates may not allow. */
export function needsLookupFirst(target: WriteTarget, given: readonly TableColumn[]): boolean {
  const table = target.table as PostgresTable;
  const absent = table.columns.filter((column) => !column.generated && !given.includes(column));
  const mayFail = absent.some(
    ({ nullable, hasDefault, identity }) =>
      table.hasChecks || table.hasSideEffects || identity !== undefined || (!nullable && !hasDefault),
  );
  return target.key.length > 0 && (mayFail || isPeriodKey(target));
}
