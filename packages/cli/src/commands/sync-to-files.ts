import { join } from 'node:path';
import { RowlineError, rowChanges } from '@rowline/core';
import { fileSink } from '@rowline/files';
import { snapshotSource } from '@rowline/sync';
import { EXIT, type ExitCode } from '../exit-code';
import { printLines } from '../output/text';
import { pathOf } from './copy-flags';
import { namingFlags } from './copy-messages';
import { type Invocation, runDag } from './job';
import type { SyncFlags } from './sync-flags';

const FOR_DATABASES = {
  follow: '--follow',
  toSchema: '--to-schema',
  type: '--type',
  columnType: '--column-type',
  timeZone: '--time-zone',
  zeroDates: '--zero-dates',
};

/** `sync` to a folder: a file for each table, all of one moment. */
export async function syncToFiles(flags: SyncFlags, invocation: Invocation): Promise<ExitCode> {
  const { from, tables, exclude, overwrite } = flags;
  const stray = Object.entries(FOR_DATABASES).find(([name]) => flags[name as keyof SyncFlags] !== undefined);
  if (stray)
    throw new RowlineError('config', 'BAD_OPTIONS', `${stray[1]} goes with a database, not a folder`);
  const path = templateOf(flags);
  const source = snapshotSource({ from, tables, exclude });
  const sink = fileSink({ path, overwrite });
  if (!flags.dryRun) {
    const config = { line: 0, value: new Map() };
    const nodes = [
      { id: 'source', outputs: ['sink'], command: 'sync', config, node: source },
      { id: 'sink', outputs: [], command: 'filesink', config, node: sink },
    ];
    return runDag(
      { nodes, context: {} },
      {},
      { ...invocation, output: namingFlags(invocation.output, { from, to: path }) },
    );
  }
  const context = { log: invocation.output.log, signal: invocation.signal };
  for (const part of (await source.plan(context)).parts) {
    // The first batch names every table, and has no rows.
    for await (const batch of part.read(context, { batchRows: 1 })) {
      const names = rowChanges(batch).map(({ table }) =>
        [table?.schema, table?.name].filter(Boolean).join('.'),
      );
      await printLines(names.map((name) => path.replace('{table}', () => name)));
      break;
    }
  }
  return EXIT.ok;
}

function templateOf({ to, toFormat }: SyncFlags): string {
  if (!to.includes('{table}')) return join(pathOf(to), `{table}.${toFormat?.toLowerCase() ?? 'parquet'}`);
  if (toFormat === undefined) return pathOf(to);
  throw new RowlineError(
    'config',
    'BAD_OPTIONS',
    '--to-format goes with a folder; this path has its own ending',
  );
}
