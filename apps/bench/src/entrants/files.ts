import { createReadStream, createWriteStream } from 'node:fs';
import { rm } from 'node:fs/promises';
import { pipeline } from 'node:stream/promises';
import { createGzip } from 'node:zlib';
import type { Dataset } from '../datasets';
import { sourceFile, sourceTable } from '../fixtures';
import type { Entrant, Job } from '../job';
import type { Lab } from '../lab';
import { measure, type Process, rowlineCommand } from '../measure';
import { inCheckout } from '../paths';
import { intoTarget } from '../target';
import { client, withPasswords } from './loader';

export type Ending = 'csv' | 'csv.gz' | 'parquet';

const loadOf = (data: Dataset): Job => ({ data, from: 'csv', to: 'postgres' });

/** `rowline copy` with the database at one end. Its password goes in the environment. */
async function copyCommand(lab: Lab, database: '--from' | '--to', args: string[]): Promise<Process> {
  const { username, password } = (await lab.database('postgres')).credentials;
  const url = `${await lab.url('postgres')}&user=${encodeURIComponent(username)}`;
  const command = [inCheckout('packages/cli/bin/rowline.js'), 'copy', database, url, ...args];
  return rowlineCommand(lab, command, { PGPASSWORD: password });
}

function fileOf(lab: Lab, data: Dataset, rows: number, ending: Ending): Promise<string> {
  if (ending === 'csv') return sourceFile(lab, 'csv', data, rows);
  return lab.once(`${ending} ${data.name} ${rows}`, async () => {
    const path = `${lab.newPath('input')}.${ending}`;
    if (ending === 'csv.gz') {
      await pipeline(
        createReadStream(await fileOf(lab, data, rows, 'csv')),
        createGzip(),
        createWriteStream(path),
      );
    } else {
      const table = await sourceTable(lab, 'postgres', data, rows);
      await measure(lab, unprofiled(await copyCommand(lab, '--from', ['--table', table, '--to', path])));
    }
    return path;
  });
}

function unprofiled(command: Process): Process {
  return { ...command, args: command.args.filter((arg) => !arg.startsWith('--cpu-prof')) };
}

function loadCommand(lab: Lab, path: string, ending: Ending, table: string): Promise<Process> {
  const format = ending === 'parquet' ? ending : 'csv';
  return copyCommand(lab, '--to', ['--table', table, '--from', path, '--from-format', format]);
}

/** Rowline loads a file by its path, with a checkpoint. */
export function fileLoad(data: Dataset, ending: Ending, label = 'Rowline'): Entrant {
  return {
    label,
    run: (lab, rows) =>
      intoTarget(lab, loadOf(data), rows, async ([table]) =>
        measure(lab, await loadCommand(lab, await fileOf(lab, data, rows, ending), ending, table)),
      ),
  };
}

/** Rowline exports a table. The file is checked by loading it again. */
export function fileExport(data: Dataset, ending: Ending, label = 'Rowline'): Entrant {
  return {
    label,
    async run(lab, rows) {
      const source = await sourceTable(lab, 'postgres', data, rows);
      const path = `${lab.newPath('output')}.${ending}`;
      const sample = await measure(lab, await copyCommand(lab, '--from', ['--table', source, '--to', path]));
      await intoTarget(lab, loadOf(data), rows, async ([table]) =>
        measure(lab, unprofiled(await loadCommand(lab, path, ending, table))),
      );
      await rm(path);
      return sample;
    },
  };
}

/** `psql` loads a file of CSV, through `gzip` if it is packed. */
export function psqlLoad(data: Dataset, ending: Exclude<Ending, 'parquet'>): Entrant {
  return {
    label: 'loader',
    isPeer: true,
    needs: 'clients',
    run: (lab, rows) =>
      intoTarget(lab, loadOf(data), rows, async ([table]) => {
        const copy = await client(lab, 'postgres', `COPY ${table} FROM STDIN (FORMAT csv, HEADER)`);
        const command = await withPasswords(lab, ending === 'csv' ? copy : `gzip -dc | ${copy}`);
        return measure(lab, { ...command, stdin: await fileOf(lab, data, rows, ending) });
      }),
  };
}

export function psqlExport(data: Dataset): Entrant {
  return {
    label: 'loader',
    isPeer: true,
    needs: 'clients',
    async run(lab, rows) {
      const source = await sourceTable(lab, 'postgres', data, rows);
      const copy = await client(lab, 'postgres', `COPY ${source} TO STDOUT (FORMAT csv, HEADER)`);
      const stdout = lab.newPath('output');
      const sample = await measure(lab, { ...(await withPasswords(lab, copy)), stdout });
      await rm(stdout);
      return sample;
    },
  };
}
