import { RowlineError, type SinkSession } from '@rowline/core';
import { MemoryBudget, Semaphore } from '@rowline/core/internal';
import { displayName } from '@rowline/sql';
import type { SourceSnapshot } from '@rowline/sql/design';
import { startBuilding } from './build';
import { deleteAll, loadTable } from './load-table';
import { allOf, isOutage, type RunState, type TableRun } from './run-state';

const subjectOf = ({ target }: TableRun): string => `table ${displayName(target)}`;

/** Copies the tables side by side, the largest first. A table that fails does not stop the others. */
export async function loadTables(run: RunState, snapshot: SourceSnapshot): Promise<void> {
  const { sink, context } = run.parts;
  const { log, signal } = context;
  const tables = run.tables.filter(({ action, status }) => action !== 'keep' && status === 'waiting');
  await emptyLinkedTables(run, tables);
  const readers = new Semaphore(snapshot.readers);
  const budget = new MemoryBudget();
  // A session is kept for the next table, because it has looked up the table that holds the states.
  const idle: SinkSession[] = [];
  const loads = new Map<TableRun, Promise<void>>();

  const load = async (table: TableRun, parents: readonly (Promise<void> | undefined)[]): Promise<void> => {
    await allOf(parents);
    if (table.status === 'failed') return;
    const release = await readers.acquire(signal);
    // One table may be at fault, but after two, each of the rest would only wait out its own retries.
    const [, outage] = run.failures.filter(({ error }) => isOutage(error));
    if (outage) {
      release();
      throw outage.error;
    }
    let session = idle.pop();
    try {
      table.status = 'loading';
      await run.retrying(async () => {
        session ??= await sink.open({ ...context, log: run.sinkLog });
        await loadTable(run, table, { snapshot, session, budget });
      });
      table.isLoaded = true;
      log.debug({ rows: table.rows }, `loaded ${displayName(table.target)}`);
      startBuilding(run, table);
    } catch (error) {
      run.fail(subjectOf(table), error, table);
    } finally {
      if (session) idle.push(session);
      release();
    }
  };
  for (const table of parentsFirst(run, tables)) {
    const parents = parentsOf(run, table).map((parent) => loads.get(parent));
    loads.set(table, load(table, parents));
  }
  await allOf([...loads.values()]).finally(() => Promise.all(idle.map((session) => session.close())));
}

/** Those that a foreign key, which is still in force, needs loaded before this one. */
function parentsOf(run: RunState, table: TableRun): TableRun[] {
  return run.keptLinks.flatMap(
    ({ child, parent }) => (run.tableAt(child) === table && run.tableAt(parent)) || [],
  );
}

function parentsFirst(run: RunState, tables: readonly TableRun[]): TableRun[] {
  const unvisited = new Set(tables);
  const visit = (table: TableRun): TableRun[] =>
    unvisited.delete(table) ? [...parentsOf(run, table).flatMap(visit), table] : [];
  return tables.flatMap(visit);
}

/**
 * Under a foreign key that is still in force, a parent's rows can go only after its children's, and a delete
 * might cascade. So such tables are emptied beforehand, and never if a child is not to be loaded again.
 */
async function emptyLinkedTables(run: RunState, tables: readonly TableRun[]): Promise<void> {
  const linked = new Set<TableRun>();
  let isBlocked = false;
  for (const { child, parent } of run.keptLinks) {
    const lower = run.tableAt(child);
    const upper = run.tableAt(parent);
    if (upper?.action !== 'replace' || lower === upper) continue;
    linked.add(upper);
    if (lower && tables.includes(lower)) linked.add(lower);
    else {
      const message = `${displayName(child)} refers to its rows, by a foreign key that the role cannot drop`;
      run.fail(subjectOf(upper), new RowlineError('fatal', 'FOREIGN_KEY_IN_FORCE', message), upper);
      isBlocked = true;
    }
  }
  const childrenFirst = parentsFirst(run, [...linked]).reverse();
  if (isBlocked) {
    for (const table of childrenFirst) table.status = 'failed';
    return;
  }
  const changes = childrenFirst.map(({ target }) => [target, { stage: 'loading' }] as const);
  await run.retrying(() =>
    run.parts.states.save(changes, { units: [[{ changes: childrenFirst.map(deleteAll) }]] }),
  );
}
