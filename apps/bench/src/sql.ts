import type { Columns, Dataset, Family } from './datasets';

function columnsOf(data: Dataset, family: Family = 'postgres'): Columns {
  const columns = data[family];
  if (!columns) throw new Error(`The dataset ${data.name} has no form for ${family}`);
  return columns;
}

export const namesOf = (data: Dataset): string[] => Object.keys(data.postgres);

export function definitions(data: Dataset, family: Family): string[] {
  return Object.entries(columnsOf(data, family)).map(([name, [type]]) => `${name} ${type}`);
}

/** The rows numbered `first` to `last`. */
export function generate(data: Dataset, family: Family, first: number, last: number): string {
  const values = Object.entries(columnsOf(data, family)).map(([name, [type, value]]) =>
    family === 'postgres' ? `(${value})::${type} AS ${name}` : `${value} AS ${name}`,
  );
  const numbers =
    family === 'postgres'
      ? `SELECT generate_series(${first}::bigint, ${last}) AS i`
      : `SELECT seq AS i FROM seq_${first}_to_${last}`;
  return `SELECT ${values.join(', ')} FROM (${numbers}) AS numbers`;
}

/** The count of rows and the sum of a hash of each, which no order of rows changes. */
export function checksum(data: Dataset, family: Family, table: string, where = 'true'): string {
  const names = namesOf(data).join(', ');
  const hash = family === 'postgres' ? `hash_record(ROW(${names}))` : `CRC32(CONCAT_WS('|', ${names}))`;
  return `SELECT count(*) AS n, sum(${hash}) AS digest FROM ${table} WHERE ${where}`;
}

/** One line of text for each row of `rows`. */
export function lines(data: Dataset, format: 'json' | 'csv', rows: string): string {
  const names = namesOf(data);
  if (format === 'csv') {
    // Of the datasets' cells, only those with a comma need quotes. An array has no limit of 100 arguments.
    const cells = Object.entries(data.postgres).map(([name, [type]]) =>
      type === 'text' || type === 'jsonb'
        ? `CASE WHEN ${name}::text LIKE '%,%' THEN '"' || replace(${name}::text, '"', '""') || '"' ELSE ${name}::text END`
        : `${name}::text`,
    );
    return `SELECT array_to_string(ARRAY[${cells.join(', ')}], ',', '') AS line FROM (${rows}) AS r`;
  }
  const fields = names.map((name) => `${data.json?.[name] ?? name} AS ${name}`).join(', ');
  return `SELECT json_strip_nulls(row_to_json(f))::text AS line FROM (SELECT ${fields} FROM (${rows}) AS r) AS f`;
}
