import { displayName, type TableSchema } from '@rowline/sql';
import { readSchema, type Step } from '@rowline/sql/design';
import { byName } from '../plan/placement';
import type { StateChange } from '../table-states';
import { addForeignKeys, foreignKeysOf } from './foreign-keys';
import { allOf, inGroups, type RunState, type TableRun } from './run-state';

/** Statistics make no difference to the plans for a smaller table. */
const FEWEST_ANALYZED_ROWS = 1000;

/** Begins to make a loaded table's keys, indexes and checks, while other tables are still loading. */
export function startBuilding(run: RunState, table: TableRun): void {
  if (table.building || !table.isLoaded) return;
  table.status = 'building';
  table.building = buildTable(run, table);
  // It is awaited later, and until then must not count as unhandled.
  table.building.catch(() => {});
}

async function buildTable(run: RunState, table: TableRun): Promise<void> {
  const { design, target, action, state, rows } = table;
  const needsStatistics = action === 'keep' ? state.stage !== 'built' : rows >= FEWEST_ANALYZED_ROWS;
  const analyze = needsStatistics ? run.parts.work.ddl.analyze(target) : undefined;
  const failed = await run.attempt(design?.afterLoad ?? []);
  // Only a table's owner may be allowed to, and the rows are right without it.
  if (analyze) await run.errorOf([analyze]);
  table.status = failed.length > 0 ? 'failed' : 'done';
}

/** Finishes the keys and indexes, adds the foreign keys, and puts back what was set aside. */
export async function buildTables(run: RunState, withForeignKeys: boolean): Promise<void> {
  const { work } = run.parts;
  for (const table of run.tables) startBuilding(run, table);
  await allOf(run.tables.map(({ building }) => building));
  if (run.tables.every(({ isLoaded }) => isLoaded)) {
    for (const group of inGroups(work.design.links)) await run.attempt(group);
  }

  const keys = foreignKeysOf({ ...work, tables: run.tables });
  const present = await readTarget(run, keys);
  const unsettled = new Set(await restoreGuards(run, present));
  if (!withForeignKeys) return;
  for (const name of await addForeignKeys(run, keys, present)) unsettled.add(name);
  const changes = run.tables.flatMap((table): StateChange[] => {
    const isBuilt = table.status === 'done' && !unsettled.has(displayName(table.target));
    if (!isBuilt || (table.action === 'keep' && table.state.stage === 'built' && !table.state.setAside))
      return [];
    return [
      [
        table.target,
        { stage: 'built', setAside: undefined, tableId: present.get(displayName(table.target))?.id },
      ],
    ];
  });
  await run.saveStates(changes);
}

/** For a run that ends early: the target gets its triggers and foreign keys back, and the next run checks the keys. */
export async function putBack(run: RunState): Promise<void> {
  const keys = run.tables.flatMap(({ state }) => state.setAside?.foreignKeys ?? []);
  const present = await readTarget(run, keys);
  await addForeignKeys(
    run,
    keys.map((key) => ({ ...key, validate: undefined })),
    present,
  );
  await restoreGuards(run, present);
}

async function readTarget(
  run: RunState,
  keys: ReturnType<typeof foreignKeysOf>,
): Promise<Map<string, TableSchema>> {
  const names = byName([
    ...run.tables.map(({ target }) => target),
    ...keys.flatMap(({ tables }) => tables.slice(0, 1)),
  ]);
  const { tables } = await run.parts.to.use((session) => readSchema(session, [...names.values()]));
  return byName(tables);
}

/** Gives the names of the tables that still lack one. */
async function restoreGuards(run: RunState, present: ReadonlyMap<string, TableSchema>): Promise<string[]> {
  const lacking: string[] = [];
  for (const { target, state } of run.tables) {
    const inForce = present.get(displayName(target))?.guards.filter(({ events }) => events.length > 0) ?? [];
    const steps = (state.setAside?.guards ?? [])
      .filter(({ kind, name }) => !inForce.some((guard) => guard.kind === kind && guard.name === name))
      .map(
        ({ kind, name, restore }): Step => ({
          label: `putting back the ${kind} ${name}`,
          statements: restore,
        }),
      );
    if ((await run.attempt(steps)).length > 0) lacking.push(displayName(target));
  }
  return lacking;
}
