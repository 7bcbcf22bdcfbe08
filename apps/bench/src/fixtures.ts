import { createReadStream } from 'node:fs';
import { appendFile, writeFile } from 'node:fs/promises';
import { createInterface } from 'node:readline';
import type { Dataset } from './datasets';
import { familyOf, type Kind, type Lab } from './lab';
import { checksum, definitions, generate, lines, namesOf } from './sql';

const CELLS_PER_QUERY = 200_000;
const LINES_PER_PIECE = 10_000;

/** A table that holds the dataset. It is what sources read, and what targets are compared with. */
export function sourceTable(lab: Lab, kind: Kind, data: Dataset, rows: number): Promise<string> {
  const table = `${data.name}_${rows}`;
  return lab.once(`${kind} ${table}`, async () => {
    const database = await lab.database(kind);
    const family = familyOf(kind);
    const columns = definitions(data, family).join(', ');
    const fill = `INSERT INTO ${table} ${generate(data, family, 1, rows)}`;
    if (family === 'mariadb') {
      await database.query(`CREATE TABLE ${table} (${columns}, PRIMARY KEY (${data.key})); ${fill}`);
      return table;
    }
    // An unlogged table is read like any other, and is quicker to fill.
    await database.query(`CREATE UNLOGGED TABLE ${table} (${columns}); ${fill}`);
    if (data.key) await database.query(`ALTER TABLE ${table} ADD PRIMARY KEY (${data.key})`);
    // Otherwise the first reader would pay for setting the hint bits.
    await database.query(`VACUUM (FREEZE, ANALYZE) ${table}`);
    return table;
  });
}

/** A file that holds the dataset. CSV has a header. */
export function sourceFile(lab: Lab, format: 'json' | 'csv', data: Dataset, rows: number): Promise<string> {
  return lab.once(`${format} ${data.name} ${rows}`, async () => {
    const database = await lab.database('postgres');
    const path = lab.newPath(format);
    await writeFile(path, format === 'csv' ? `${namesOf(data).join()}\n` : '');
    const step = Math.ceil(CELLS_PER_QUERY / namesOf(data).length);
    for (let first = 1; first <= rows; first += step) {
      const piece = lines(data, format, generate(data, 'postgres', first, Math.min(rows, first + step - 1)));
      const [row] = await database.query(`SELECT string_agg(line, E'\\n') AS text FROM (${piece}) AS l`);
      await appendFile(path, `${row?.text}\n`);
    }
    return path;
  });
}

/** Hands over the lines of a file, many at a time. */
export async function inPieces(path: string, take: (lines: string[]) => Promise<unknown>): Promise<void> {
  const held: string[] = [];
  for await (const line of createInterface({ input: createReadStream(path) })) {
    if (held.push(line) === LINES_PER_PIECE) await take(held.splice(0));
  }
  if (held.length > 0) await take(held);
}

export function expectSame(found: unknown, expected: unknown): void {
  if (`${found}` === `${expected}`) return;
  throw new Error(`Wrong content: count and checksum are ${found}, and should be ${expected}`);
}

/** Throws unless `table` holds exactly the rows of the dataset that meet `where`. */
export async function verifyTable(
  lab: Lab,
  kind: Kind,
  table: string,
  { data, rows, where }: { data: Dataset; rows: number; where?: string },
): Promise<void> {
  const family = familyOf(kind);
  const ofSource = checksum(data, family, await sourceTable(lab, family, data, rows), where);
  const expected = await lab.once(ofSource, async () => (await lab.database(family)).rows(ofSource));
  expectSame(await (await lab.database(kind)).rows(checksum(data, family, table)), expected);
}
