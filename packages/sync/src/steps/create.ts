import type { RowlineError } from '@rowline/core';
import { displayName } from '@rowline/sql';
import type { StateChange } from '../table-states';
import { allOf, inGroups, type RunState, stepFailed } from './run-state';

/** Makes the schemas, types and bare tables, and takes off the target what would hinder the load. */
export async function createTables(run: RunState): Promise<void> {
  const { work, states } = run.parts;
  for (const group of inGroups(work.design.prerequisites)) {
    await run.attempt(group);
    const [failure] = run.failures;
    if (failure) throw stepFailed(`cannot make the ${failure.subject}`, failure.error as RowlineError);
  }
  await run.retrying(() => states.prepare());
  // Noted first: after a crash, a table with no note would pass for the user's, and get no keys.
  await run.saveStates(
    run.tables.filter(({ action }) => action !== 'keep').map(({ target, state }) => [target, state]),
  );

  const steps = run.tables.flatMap((table) => {
    const statements = table.design?.create ?? [];
    return statements.length > 0 ? [{ table, statements, label: `table ${displayName(table.target)}` }] : [];
  });
  await allOf(
    inGroups(steps).map(async (group) => {
      for (const { table } of await run.attempt(group))
        Object.assign(table, { status: 'failed', isLoaded: false });
    }),
  );
  await suspend(run);
}

async function suspend(run: RunState): Promise<void> {
  const { work, context } = run.parts;
  const kept = new Set<string>();
  for (const { label, statements, link } of work.suspensions) {
    const error = await run.errorOf(statements);
    if (!error) continue;
    if (!link) throw stepFailed(`cannot suspend the ${label}`, error);
    context.log.debug({}, `the ${label} stays in force, so its parent is loaded first: ${error.message}`);
    run.keptLinks.push(link);
    kept.add(label);
  }
  const changes = run.tables.flatMap((table): StateChange[] => {
    const { guards = [], foreignKeys = [] } = table.state.setAside ?? {};
    if (!foreignKeys.some(({ label }) => kept.has(label))) return [];
    const setAside = { guards, foreignKeys: foreignKeys.filter(({ label }) => !kept.has(label)) };
    table.state = { ...table.state, setAside };
    return [[table.target, { setAside }]];
  });
  await run.saveStates(changes);
}
