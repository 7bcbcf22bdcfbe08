import { RowlineError } from '@rowline/core';
import { displayName, type Guard } from '@rowline/sql';
import type { SourceSnapshot } from '@rowline/sql/design';
import type { TableReport } from '@rowline/verify';
import type { SyncSettings } from '../options';
import { distinct } from '../plan/set-aside';
import { type RunState, stepFailed, type TableRun } from './run-state';

/** Compares the tables that an earlier run loaded with the snapshot, and writes only what differs. */
export async function refreshKeptTables(
  run: RunState,
  snapshot: SourceSnapshot,
  settings: SyncSettings,
): Promise<void> {
  // A table with no column to copy has nothing to compare.
  const tables = run.tables.filter(
    ({ action, status, columns }) => action === 'keep' && status === 'waiting' && columns.length > 0,
  );
  if (tables.length === 0) return;
  const { refreshTables } = await import('@rowline/verify');
  const { from, to, timeZone, zeroDates } = settings;
  const toSchema = settings.toSchema && tables[0]?.target.schema;
  const suspended = new Set<TableRun>();
  const beforeWriting = async (differing: readonly TableRun[]): Promise<void> => {
    await requireUnspoiled(snapshot, differing);
    for (const table of differing.filter((each) => !suspended.has(each))) {
      suspended.add(table);
      await suspendGuards(run, table, settings);
    }
  };
  const conversion = { timeZone, zeroDates, makesColumns: true };
  const reports = await refreshTables(
    { from, to, toSchema, tables, conversion, snapshot, beforeWriting },
    run.parts.context,
  );
  for (const [at, table] of tables.entries()) {
    const report = reports[at] as TableReport;
    const { inserted = 0, updated = 0, deleted = 0 } = report.repair ?? {};
    table.rows = inserted + updated + deleted;
    table.changes = { inserted, updated, deleted };
    const error = failureOf(report);
    if (!error) continue;
    table.isLoaded = false;
    run.fail(`table ${displayName(table.target)}`, error, table);
  }
}

/** A table that was truncated after the snapshot looks empty in it, and its copy would be emptied too. */
async function requireUnspoiled(snapshot: SourceSnapshot, tables: readonly TableRun[]): Promise<void> {
  const [name] = await snapshot.spoiled(tables.map(({ source }) => source));
  if (name === undefined) return;
  const message = `the source's table ${name} was truncated or rewritten while it was read`;
  throw new RowlineError('fatal', 'SNAPSHOT_SPOILED', message);
}

/** Triggers would change the rows, or write others. Those of a table that needs no write are left alone. */
async function suspendGuards(run: RunState, table: TableRun, { fireTriggers }: SyncSettings): Promise<void> {
  const isInTheWay = ({ events, isStructure }: Guard): boolean =>
    events.length > 0 && (!fireTriggers || isStructure === true);
  const guards = table.existing?.guards.filter(isInTheWay) ?? [];
  if (guards.length === 0) return;
  const fixed = guards.find(({ suspend }) => !suspend);
  if (fixed) {
    const remedy = fixed.isStructure ? "run as the table's owner" : 'give --fire-triggers to let it';
    const message = `the ${fixed.kind} ${fixed.name} would act on the changes, and the role cannot suspend it; ${remedy}`;
    throw new RowlineError('fatal', 'NO_RIGHT', message);
  }
  const earlier = table.state.setAside;
  const owed = [
    ...guards.map(({ kind, name, restore }) => ({ kind, name, restore })),
    ...(earlier?.guards ?? []),
  ];
  const setAside = {
    guards: distinct(owed, ({ kind, name }) => `${kind} ${name}`),
    foreignKeys: earlier?.foreignKeys ?? [],
  };
  // Noted first, so that the next run puts them back if this one is killed.
  await run.saveStates([[table.target, { setAside }]]);
  table.state = { ...table.state, setAside };
  for (const { kind, name, suspend = [] } of guards) {
    const error = await run.errorOf(suspend);
    if (error) throw stepFailed(`cannot suspend the ${kind} ${name}`, error);
  }
}

function failureOf({
  error,
  missing,
  extra,
  changed,
  refusal,
  differences,
}: TableReport): RowlineError | undefined {
  if (error) return new RowlineError('fatal', error.code, error.message);
  const count = missing + extra + changed;
  if (count === 0) return undefined;
  const rows = count === 1 ? '1 row still differs' : `${count} rows still differ`;
  const reason = refusal === undefined ? '' : `: ${refusal}`;
  return new RowlineError(
    'fatal',
    'STILL_DIFFERENT',
    `${rows}, such as ${JSON.stringify(differences[0]?.key)}${reason}`,
  );
}
