import { RowlineError } from '@rowline/core';
import { displayName, type TableSchema } from '@rowline/sql';
import { type ForeignKeyDesign, withPartitions } from '@rowline/sql/design';
import { byName } from '../plan/placement';
import type { Work } from '../plan/plan-types';
import { distinct } from '../plan/set-aside';
import { allOf, inGroups, type RunState } from './run-state';

/** Those of the source, and those that were taken off the target for a load. */
export function foreignKeysOf({ design, tables }: Work): ForeignKeyDesign[] {
  const setAside = tables.flatMap(({ state }) => state.setAside?.foreignKeys ?? []);
  const designed = new Map(design.foreignKeys.map((key) => [key.label, key]));
  // A key that failed its check is noted as unchecked, but the source's is not.
  const owed = setAside.map((key) => ({
    ...key,
    validate: key.validate ?? designed.get(key.label)?.validate,
  }));
  return distinct([...design.foreignKeys, ...owed], ({ label }) => label);
}

/** Adds the keys that are missing, and then checks the rows. Gives the names of the tables of those left undone. */
export async function addForeignKeys(
  run: RunState,
  keys: readonly ForeignKeyDesign[],
  present: ReadonlyMap<string, TableSchema>,
): Promise<string[]> {
  const pieces = byName([...present.values()].flatMap(withPartitions));
  const owed = new Set(
    run.tables.flatMap(({ state }) => state.setAside?.foreignKeys ?? []).map(({ label }) => label),
  );
  const exists = ({ table, name }: ForeignKeyDesign): boolean =>
    pieces.get(displayName(table))?.foreignKeys.some((key) => key.name === name) ?? false;
  const isReady = ({ tables }: ForeignKeyDesign): boolean =>
    tables.every((name) => run.tableAt(name)?.isLoaded ?? true);
  const wasChecked = ({ tables, label }: ForeignKeyDesign): boolean =>
    !owed.has(label) && tables.every((name) => (run.tableAt(name)?.state.stage ?? 'built') === 'built');

  const undone = new Set(keys.filter((key) => !isReady(key)));
  const missing = keys.filter((key) => key.add && !exists(key) && (isReady(key) || owed.has(key.label)));
  // One after another, because each locks both of its tables.
  for (const group of inGroups(
    missing.map((key) => ({ key, label: key.label, statements: [key.add as string] })),
  )) {
    for (const { key } of await run.attempt(group)) undone.add(key);
  }

  const added = new Set(missing);
  const unchecked = keys.filter(
    (key) => key.validate && !undone.has(key) && (added.has(key) || !wasChecked(key)),
  );
  await allOf(
    unchecked.map(async (key) => {
      try {
        if ((await run.execute([key.validate as string])).rows.length > 0) throw orphans();
      } catch (error) {
        run.fail(key.label, error);
        undone.add(key);
      }
    }),
  );
  return [...undone].flatMap(({ tables }) => tables.map(displayName));
}

function orphans(): RowlineError {
  return new RowlineError('row', 'ROW_REFUSED', 'some rows of the table have no parent');
}
