import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { sourceFile, sourceTable, verifyTable } from '../fixtures';
import { type Entrant, isFile, type Job } from '../job';
import type { Kind, Lab, Link } from '../lab';
import { measure, type Process, rowlineCommand } from '../measure';
import { inCheckout } from '../paths';
import { createTable, intoTarget } from '../target';

const FINISHED_WITH_DEAD_LETTERS = 3;

/** `rowline run` on a DAG file that sets only what the job names. */
export function rowline(job: Job, label = 'Rowline'): Entrant {
  return {
    label,
    run: (lab, rows) =>
      intoTarget(lab, job, rows, async (targets) => {
        const state = lab.newPath('state');
        const sample = await measure(lab, await command(lab, job, rows, targets, state));
        if (job.bad) await verifyDeadLetters(lab, job, rows, state);
        return sample;
      }),
  };
}

/** A streaming job that has caught up is started again: it connects, polls, finds nothing and exits. */
export function idlePoll(job: Job & { to: Kind }, label = 'Rowline'): Entrant {
  return {
    label,
    async run(lab, rows) {
      const { table, poll } = await lab.once(`idle ${job.data.name} ${rows}`, async () => {
        const table = await createTable(lab, job.to, job, rows);
        const state = lab.newPath('state');
        const poll = await command(lab, job, rows, [table], state);
        await measure(lab, { ...poll, args: poll.args.filter((arg) => !arg.startsWith('--cpu-prof')) });
        return { table, poll };
      });
      const sample = await measure(lab, poll);
      await verifyTable(lab, job.to, table, { data: job.data, rows });
      return sample;
    },
  };
}

async function command(lab: Lab, job: Job, rows: number, targets: string[], state: string): Promise<Process> {
  const { data, from, to, watermark } = job;
  const otherProperties: Record<string, object> = {};
  const connection = async (kind: Kind, link?: Link): Promise<object> => {
    otherProperties[kind] = (await lab.database(kind)).credentials;
    return { jdbcUrl: await lab.url(kind, link), credentialId: kind };
  };

  async function source(): Promise<object> {
    if (isFile(from)) return { commandName: 'stdin', config: from === 'csv' ? { encodingType: 'CSV' } : {} };
    const all = `SELECT * FROM ${await sourceTable(lab, from, data, rows)}`;
    const query = watermark ? `${all} WHERE ${watermark} > :watermark ORDER BY ${watermark}` : all;
    const config = { ...(await connection(from, job.sourceLink)), query, watermarkColumn: watermark };
    return { commandName: 'jdbcsource', config: { ...config, ...job.source } };
  }

  async function sink(
    tableName: string,
    index: number,
  ): Promise<{ id: string; commandName: string; config?: object }> {
    const id = `write${index}`;
    if (to === 'json') return { id, commandName: 'stdout' };
    const config = {
      ...(await connection(to, job.sinkLink)),
      tableName,
      ...(to === 'timescale' && { timeColumn: 'ts' }),
      ...(job.upsert && { writeMode: 'UPSERT', upsertKeyColumns: data.key }),
      ...(job.bad && { onRowError: 'REJECT_ROW' }),
      ...job.sink,
    };
    return { id, commandName: to === 'timescale' ? 'timescaledbsink' : 'jdbcsink', config };
  }

  const sinks = await Promise.all(targets.map(sink));
  const dag = [{ id: 'read', ...(await source()), outputs: sinks.map(({ id }) => id) }, ...sinks];
  const dagFile = lab.newPath('dag');
  await writeFile(dagFile, JSON.stringify({ jobContext: { otherProperties }, dag }));
  const args = ['run', dagFile, '--state-dir', state, ...(watermark ? ['--once'] : [])];
  return {
    ...rowlineCommand(lab, [inCheckout('packages/cli/bin/rowline.js'), ...args]),
    stdin: isFile(from) ? await sourceFile(lab, from, data, rows) : undefined,
    stdout: to === 'json' ? targets[0] : undefined,
    exitCode: job.bad ? FINISHED_WITH_DEAD_LETTERS : 0,
  };
}

async function verifyDeadLetters(lab: Lab, { data, bad }: Job, rows: number, state: string): Promise<void> {
  const table = await sourceTable(lab, 'postgres', data, rows);
  const database = await lab.database('postgres');
  const [expected] = await database.query(`SELECT count(*) FROM ${table} WHERE ${bad?.where}`);
  const found = (await readFile(join(state, 'dead-letters.jsonl'), 'utf8')).trim().split('\n').length;
  if (found !== Number(expected?.count))
    throw new Error(`${found} dead letters for ${expected?.count} bad rows`);
}
