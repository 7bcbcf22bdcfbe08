import type { WriteTarget } from '../../../dialect';
import { qualifiedName } from '../../../table';
import type { OracleTable } from '../schema/catalogue';
import type { OracleColumn } from '../schema/columns';
import { quote, syntax } from '../syntax';

/** A column with the SQL of its new value. */
export interface Assignment {
  readonly column: OracleColumn;
  readonly value: string;
}

export function insertStatement(table: OracleTable, assignments: readonly Assignment[]): string {
  // Oracle has no DEFAULT VALUES, but one column's DEFAULT does the same.
  const given = assignments.length > 0 ? assignments : defaultAssignment(table);
  const names = given.map(({ column }) => quote(column.name));
  const values = given.map(({ value }) => value);
  return `INSERT INTO ${qualifiedName(syntax, table)} (${names.join(', ')}) VALUES (${values.join(', ')})`;
}

function defaultAssignment({ columns }: OracleTable): Assignment[] {
  const column = columns.find(({ generated }) => !generated) as OracleColumn;
  return [{ column, value: 'DEFAULT' }];
}

/** A key's value as its column would store it: rounded to the scale, or padded with spaces. */
function asStored({ native, countsBytes }: OracleColumn, value: string): string {
  if (native.name === 'NUMBER' && native.scale) return `ROUND(${value}, ${native.scale})`;
  if (native.name !== 'CHAR' && native.name !== 'NCHAR') return value;
  return `${value} || RPAD(' ', ${native.length} - ${countsBytes ? 'LENGTHB' : 'LENGTH'}(${value}))`;
}

/** Takes one row at each execution, so an array of rows is applied in order. */
export function mergeStatement(
  { table, key, mode }: WriteTarget,
  assignments: readonly Assignment[],
): string {
  const fields = assignments.map(({ column, value }, index) => ({
    column,
    name: quote(column.name),
    selected: `${value} AS c${index}`,
    source: `s.c${index}`,
    isKey: key.some(({ name }) => name === column.name),
  }));
  const matches = fields
    .filter(({ isKey }) => isKey)
    .map((field) => `t.${field.name} = ${asStored(field.column, field.source)}`);
  // A column in the ON clause cannot be updated (ORA-38104).
  const updates = fields.filter(({ isKey }) => !isKey).map(({ name, source }) => `t.${name} = ${source}`);
  const list = (part: 'name' | 'selected' | 'source'): string =>
    fields.map((field) => field[part]).join(', ');
  return [
    `MERGE INTO ${qualifiedName(syntax, table)} t`,
    `USING (SELECT ${list('selected')} FROM DUAL) s`,
    `ON (${matches.join(' AND ')})`,
    ...(mode === 'UPSERT' && updates.length > 0
      ? [`WHEN MATCHED THEN UPDATE SET ${updates.join(', ')}`]
      : []),
    `WHEN NOT MATCHED THEN INSERT (${list('name')}) VALUES (${list('source')})`,
  ].join('\n');
}
