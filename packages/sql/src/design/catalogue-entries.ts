import type { Connection, Parameter } from '../dialect';

/** A row of a catalogue by the names of its fields. NULL is `undefined`. */
export type Entry<Field extends string> = Readonly<Record<Field, string | undefined>>;

/** Selects the SQL of each field, followed by `rest`, which starts with FROM. */
export async function selectEntries<Field extends string>(
  connection: Connection,
  fields: Readonly<Record<Field, string>>,
  rest: string,
  parameters: readonly Parameter[] = [],
): Promise<Entry<Field>[]> {
  const names = Object.keys(fields);
  const { rows } = await connection.query(`SELECT ${Object.values(fields).join(', ')}\n${rest}`, parameters);
  return rows.map(
    (row) => Object.fromEntries(names.map((name, index) => [name, row[index] ?? undefined])) as Entry<Field>,
  );
}

/** Gathers the entries that agree in one field, in the order that they come. */
export function groupEntries<Item>(
  entries: readonly Item[],
  field: keyof Item,
): Map<Item[keyof Item], [Item, ...Item[]]> {
  const groups = new Map<Item[keyof Item], [Item, ...Item[]]>();
  for (const entry of entries) {
    const group = groups.get(entry[field]);
    if (group) group.push(entry);
    else groups.set(entry[field], [entry]);
  }
  return groups;
}
