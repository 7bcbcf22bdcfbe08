import { execFileSync } from 'node:child_process';
import { readFile, writeFile } from 'node:fs/promises';
import { availableParallelism, cpus, machine, totalmem, type } from 'node:os';
import { join } from 'node:path';
import type { Kind, Lab } from '../lab';
import type { Result } from '../race';
import { chart } from './chart';
import { table } from './table';

const CHART = 'performance.svg';

/** Replaces what stands between `<!-- name -->` and `<!-- /name -->`. */
function replaceSection(page: string, name: string, content: string): string {
  const opening = `<!-- ${name} -->`;
  const start = page.indexOf(opening);
  const end = page.indexOf(`<!-- /${name} -->`, start);
  if (start < 0 || end < 0) throw new Error(`The page has no markers for ${name}`);
  return `${page.slice(0, start)}${opening}\n\n${content}\n\n${page.slice(end)}`;
}

/** Rewrites the hardware and one group's figures in `performance.md`, and the chart along with the headline. */
export async function writePage(
  folder: string,
  group: string,
  results: readonly Result[],
  hardware: string,
): Promise<void> {
  const path = join(folder, 'performance.md');
  let figures = table(results).replace(/ {2,}/g, ' ').replace(/-{4,}/g, '---');
  if (group === 'headline') {
    await writeFile(join(folder, CHART), chart(results));
    figures = `![The times of the table below, as bars](${CHART})\n\n${figures}`;
  }
  const page = replaceSection(await readFile(path, 'utf8'), 'hardware', hardware);
  await writeFile(path, replaceSection(page, group, figures));
}

export async function describeHardware(lab: Lab): Promise<string> {
  const ask = async (kind: Kind, sql: string): Promise<string> =>
    `${await (await lab.database(kind)).rows(sql)}`;
  const postgres = await ask(
    'postgres',
    `SELECT split_part(version(), ' ', 2) || ', with ' || string_agg(name || ' = ' || current_setting(name), ', ')
     FROM pg_settings WHERE name IN ('fsync', 'synchronous_commit', 'shared_buffers', 'max_wal_size')`,
  );
  const mariadb = await ask(
    'mariadb',
    `SELECT CONCAT(SUBSTRING_INDEX(VERSION(), '-', 1), ', with innodb_flush_log_at_trx_commit = ',
       @@innodb_flush_log_at_trx_commit, ', innodb_buffer_pool_size = ', @@innodb_buffer_pool_size DIV 1048576, 'MB')`,
  );
  const model = cpus()[0]?.model.replace('unknown', '');
  const facts = {
    Machine: `${availableParallelism()} ${machine()} cores${model ? ` (${model})` : ''}, ${Math.round(totalmem() / 2 ** 30)} GiB of memory, ${type()}`,
    Node: process.versions.node,
    Java: execFileSync('java', ['--version'], { encoding: 'utf8' }).split('\n')[0],
    PostgreSQL: postgres,
    TimescaleDB: await ask('timescale', `SELECT extversion FROM pg_extension WHERE extname = 'timescaledb'`),
    MariaDB: mariadb,
  };
  return [
    '| Part | Measured with |',
    '|---|---|',
    ...Object.entries(facts).map((fact) => `| ${fact.join(' | ')} |`),
  ].join('\n');
}
