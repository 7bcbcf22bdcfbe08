import { readFile } from 'node:fs/promises';
import { type Dataset, type Family, readings } from '../datasets';
import { sourceTable } from '../fixtures';
import type { Entrant } from '../job';
import type { Lab, Link } from '../lab';
import { measure, type Process, rowlineCommand, type Sample } from '../measure';
import { inCheckout } from '../paths';
import { definitions, generate } from '../sql';
import { clientScript } from '../tools';

const FOUND_DIFFERENCES = 4;
const FEW = 10;

/** A table beside its damaged copy, which is in PostgreSQL. */
export interface Comparison {
  readonly from: Family;
  readonly data?: Dataset;
  /** Every row differs, and not just ten. */
  readonly allDiffer?: boolean;
  /** Changes the copy's definition, or the order of its rows. */
  readonly alter?: string;
  readonly orderBy?: string;
  readonly link?: Link;
}

interface Tables {
  readonly table: string;
  /** The copy has the same name, in this schema. */
  readonly schema: string;
  readonly damaged: number;
}

async function tablesOf(lab: Lab, comparison: Comparison, rows: number): Promise<Tables> {
  const { from, data = readings, allDiffer, alter, orderBy } = comparison;
  const table = await sourceTable(lab, from, data, rows);
  return lab.once(JSON.stringify(['copy', table, allDiffer, alter, orderBy]), async () => {
    const database = await lab.database('postgres');
    const schema = lab.newName('copy');
    const copy = `${schema}.${table}`;
    const step = allDiffer ? 1 : Math.ceil(rows / FEW);
    const [type, note] = data.postgres.note ?? [];
    const changed = [type ?? 'text', `CASE WHEN i % ${step} = 0 THEN 'changed' ELSE ${note} END`] as const;
    const damaged = { ...data, postgres: { ...data.postgres, note: changed } };
    await database.query(`CREATE SCHEMA ${schema};
      CREATE UNLOGGED TABLE ${copy} (${definitions(data, 'postgres').join(', ')});
      ${alter ? `ALTER TABLE ${copy} ${alter};` : ''}
      INSERT INTO ${copy} ${generate(damaged, 'postgres', 1, rows)} ${orderBy ? `ORDER BY ${orderBy}` : ''}`);
    if (data.key) await database.query(`ALTER TABLE ${copy} ADD PRIMARY KEY (${data.key})`);
    await database.query(`VACUUM (FREEZE, ANALYZE) ${copy}`);
    return { table, schema, damaged: Math.floor(rows / step) };
  });
}

/** Times a process, and checks how many differences its output reports. */
async function reporting(
  lab: Lab,
  command: Process,
  count: (output: string) => number,
  expected: number,
): Promise<Sample> {
  const stdout = lab.newPath('report');
  const sample = await measure(lab, { ...command, stdout });
  const found = count(await readFile(stdout, 'utf8'));
  if (found !== expected) throw new Error(`${found} differences were reported, and ${expected} rows differ`);
  return sample;
}

export function verify(comparison: Comparison, label = 'Rowline', flags: readonly string[] = []): Entrant {
  return {
    label,
    async run(lab, rows) {
      const { from, link } = comparison;
      const { table, schema, damaged } = await tablesOf(lab, comparison, rows);
      const urlOf = async (kind: Family): Promise<string> => {
        const { username: user, password } = (await lab.database(kind)).credentials;
        return `${await lab.url(kind, link)}&${new URLSearchParams({ user, password })}`;
      };
      const env = { ROWLINE_FROM: await urlOf(from), ROWLINE_TO: await urlOf('postgres') };
      const pattern = from === 'postgres' ? `public.${table}` : table;
      const args = [
        'verify',
        '--tables',
        pattern,
        '--to-schema',
        schema,
        '--json',
        '--settle',
        '0',
        ...flags,
      ];
      const command = rowlineCommand(lab, [inCheckout('packages/cli/bin/rowline.js'), ...args], env);
      // With no key, a changed row is a missing one and an extra one.
      const count = (output: string): number => {
        const [{ changed, missing }] = JSON.parse(output).tables;
        return changed + missing;
      };
      return reporting(lab, { ...command, exitCode: FOUND_DIFFERENCES }, count, damaged);
    },
  };
}

/** With its defaults, which use the checksum functions of its own extension. */
export function pgComparator(comparison: Comparison): Entrant {
  return {
    label: 'pg_comparator',
    isPeer: true,
    needs: 'comparator',
    async run(lab, rows) {
      const { table, schema, damaged } = await tablesOf(lab, comparison, rows);
      const database = await lab.database('postgres');
      await database.query('CREATE EXTENSION IF NOT EXISTS pgcmp');
      const { host, port, credentials } = database;
      const server = `pgsql://${credentials.username}@${host}:${port}/${database.database}`;
      const script = `pg_comparator --env-pass=PGPASSWORD ${server}/public.${table} ${server}/${schema}.${table}`;
      const command = clientScript(script, { PGPASSWORD: credentials.password, PGSSLMODE: 'disable' });
      return reporting(lab, command, (output) => output.match(/^UPDATE /gm)?.length ?? 0, damaged);
    },
  };
}
