import { readFile } from 'node:fs/promises';
import { readings } from '../datasets';
import { expectSame, sourceTable } from '../fixtures';
import type { Entrant } from '../job';
import type { Lab } from '../lab';
import { measure, type Process, rowlineCommand } from '../measure';
import { program } from '../paths';
import { type Settings, SUMMARY_SQL } from '../readings-in-code';
import { intoTarget } from '../target';

type Script = Pick<Entrant, 'label' | 'isPeer'> & { readonly program: string };

/** A program that reads a table of readings and prints a summary of them. */
export function libraryRead(script: Script): Entrant {
  return {
    ...script,
    async run(lab, rows) {
      const table = await sourceTable(lab, 'postgres', readings, rows);
      const stdout = lab.newPath('summary');
      const sample = await measure(lab, { ...(await command(lab, script, table, rows)), stdout });
      const expected = await (await lab.database('postgres')).rows(`SELECT ${SUMMARY_SQL} FROM ${table}`);
      expectSame((await readFile(stdout, 'utf8')).trim(), expected);
      return sample;
    },
  };
}

/** A program that makes readings and writes them to a table. */
export function libraryWrite(script: Script): Entrant {
  return {
    ...script,
    run: (lab, rows) =>
      intoTarget(lab, { data: readings, from: 'postgres', to: 'postgres' }, rows, async ([table]) =>
        measure(lab, await command(lab, script, table, rows)),
      ),
  };
}

async function command(lab: Lab, script: Script, table: string, rows: number): Promise<Process> {
  const { host, port, database, credentials } = await lab.database('postgres');
  const settings: Settings = {
    rowline: { jdbcUrl: await lab.url('postgres'), credentials },
    pg: { host, port, database, user: credentials.username, password: credentials.password, ssl: false },
    table,
    rows,
  };
  return rowlineCommand(lab, [program(script.program)], { BENCH_SETTINGS: JSON.stringify(settings) });
}
