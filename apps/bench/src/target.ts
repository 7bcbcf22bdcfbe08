import { createHash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { rm } from 'node:fs/promises';
import { pipeline } from 'node:stream/promises';
import { inPieces, sourceTable, verifyTable } from './fixtures';
import type { Job } from './job';
import { familyOf, type Kind, type Lab } from './lab';
import { definitions, generate, namesOf } from './sql';

/** Gives `write` the names of new tables, or the path of a file, and checks their content afterwards. */
export async function intoTarget<T>(
  lab: Lab,
  job: Job,
  rows: number,
  write: (targets: [string, ...string[]]) => Promise<T>,
): Promise<T> {
  const { data, to, copies = 1, bad } = job;
  // The reference is made first, so that no process is timed while the disk still takes it in.
  await sourceTable(lab, to === 'json' ? 'postgres' : familyOf(to), data, rows);
  if (to === 'json') {
    const path = lab.newPath('output');
    const result = await write([path]);
    await verifyJsonLines(lab, job, rows, path);
    await rm(path);
    return result;
  }
  const tables: [string, ...string[]] = [await createTable(lab, to, job, rows)];
  while (tables.length < copies) tables.push(await createTable(lab, to, job, rows));
  try {
    const result = await write(tables);
    const where = bad && `NOT (${bad.where})`;
    for (const table of tables) await verifyTable(lab, to, table, { data, rows, where });
    return result;
  } finally {
    for (const table of tables) await (await lab.database(to)).query(`DROP TABLE ${table}`);
  }
}

export async function createTable(lab: Lab, kind: Kind, job: Job, rows: number): Promise<string> {
  const { data, bad, upsert } = job;
  const database = await lab.database(kind);
  const family = familyOf(kind);
  const table = lab.newName('target');
  const parts = definitions(data, family);
  if (data.key) parts.push(`PRIMARY KEY (${data.key})`);
  if (bad?.constraint) parts.push(`CHECK (NOT (${bad.where}))`);
  await database.query(`CREATE TABLE ${table} (${parts.join(', ')})`);
  if (kind === 'timescale') await database.query(`SELECT create_hypertable('${table}', 'ts')`);
  if (upsert) {
    // The last column is left empty, so that an update which is skipped shows in the checksum.
    const stale = namesOf(data).map((name, at, all) => (at < all.length - 1 ? name : 'NULL'));
    const half = `${generate(data, family, 1, rows)} WHERE i % 2 = 0`;
    await database.query(`INSERT INTO ${table} SELECT ${stale.join(', ')} FROM (${half}) AS half`);
    await database.query(family === 'postgres' ? `VACUUM ANALYZE ${table}` : `ANALYZE TABLE ${table}`);
  }
  return table;
}

/** Has PostgreSQL read the file back. Bytes that have passed once are not read again. */
async function verifyJsonLines(lab: Lab, job: Job, rows: number, path: string): Promise<void> {
  const hash = createHash('sha256');
  await pipeline(createReadStream(path), hash);
  await lab.once(`${job.data.name} ${rows} ${hash.digest('hex')}`, async () => {
    const database = await lab.database('postgres');
    const table = lab.newName('read_back');
    await database.query(`CREATE UNLOGGED TABLE ${table} (${definitions(job.data, 'postgres').join(', ')})`);
    await inPieces(path, (lines) =>
      database.query(
        `INSERT INTO ${table} SELECT * FROM json_populate_recordset(NULL::${table}, $j$[${lines.join()}]$j$)`,
      ),
    );
    await verifyTable(lab, 'postgres', table, { data: job.data, rows });
    await database.query(`DROP TABLE ${table}`);
  });
}
