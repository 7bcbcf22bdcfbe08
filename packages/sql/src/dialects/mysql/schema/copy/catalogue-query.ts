import type { MysqlConnection } from '../../connection/connection';

/** Gives each row as an object with the names of `fields`. A null in it is given as an absent field. */
export async function selectEntries<Entry>(
  connection: MysqlConnection,
  fields: Readonly<Record<keyof Entry & string, string>>,
  from: string,
  parameters: readonly string[] = [],
): Promise<Entry[]> {
  const names = Object.keys(fields);
  const { rows } = await connection.query(
    `SELECT ${Object.values(fields).join(', ')} FROM ${from}`,
    parameters,
  );
  return rows.map(
    (row) => Object.fromEntries(names.map((name, at) => [name, row[at] ?? undefined])) as Entry,
  );
}

export function byTable<Entry extends { readonly table: string }>(
  entries: readonly Entry[],
): Map<string, Entry[]> {
  const groups = new Map<string, Entry[]>();
  for (const entry of entries) {
    const group = groups.get(entry.table);
    if (group) group.push(entry);
    else groups.set(entry.table, [entry]);
  }
  return groups;
}
