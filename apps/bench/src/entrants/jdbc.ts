import { execFile } from 'node:child_process';
import { writeFile } from 'node:fs/promises';
import { delimiter } from 'node:path';
import { promisify } from 'node:util';
import { sourceFile, sourceTable } from '../fixtures';
import { type Entrant, isFile, type Job } from '../job';
import type { Kind, Lab } from '../lab';
import { measure } from '../measure';
import { inCheckout } from '../paths';
import { intoTarget } from '../target';
import { JARS } from '../tools';

export function jdbc(job: Job): Entrant {
  return {
    label: 'tuned JDBC',
    isPeer: true,
    needs: 'jdbc',
    run: (lab, rows) =>
      intoTarget(lab, job, rows, async ([target]) => {
        const { data, from, to } = job;
        const args = ['-Duser.timezone=UTC', '-cp', await classPath(lab), 'JdbcBaseline'];
        args.push(...(await jobArguments(lab, job, rows, target)));
        // The URLs hold passwords, which a file keeps out of the list of processes.
        const argumentFile = lab.newPath('java');
        await writeFile(argumentFile, args.map((arg) => JSON.stringify(arg)).join('\n'));
        return measure(lab, {
          file: 'java',
          args: [`@${argumentFile}`],
          stdin: isFile(from) ? await sourceFile(lab, from, data, rows) : undefined,
          stdout: to === 'json' ? target : undefined,
        });
      }),
  };
}

async function jobArguments(lab: Lab, job: Job, rows: number, target: string): Promise<string[]> {
  const { data, from, to } = job;
  const sink = to === 'json' ? [] : [await tunedUrl(lab, to), target];
  if (isFile(from)) return ['load', ...sink, 'ts'];
  const source = [await tunedUrl(lab, from), `SELECT * FROM ${await sourceTable(lab, from, data, rows)}`];
  if (to === 'json') return ['dump', ...source];
  return ['copy', ...source, ...sink, ...(job.upsert && data.key ? [data.key] : [])];
}

async function tunedUrl(lab: Lab, kind: Kind): Promise<string> {
  const { username, password } = (await lab.database(kind)).credentials;
  const tuning = kind === 'mariadb' ? 'useBulkStmts=true' : 'reWriteBatchedInserts=true';
  return `${await lab.url(kind)}&${tuning}&${new URLSearchParams({ user: username, password })}`;
}

function classPath(lab: Lab): Promise<string> {
  return lab.once('classes', async () => {
    const classes = lab.newPath('classes');
    const source = inCheckout('apps/bench/JdbcBaseline.java');
    await promisify(execFile)('javac', ['-cp', JARS.join(delimiter), '-d', classes, source]);
    return [classes, ...JARS].join(delimiter);
  });
}
