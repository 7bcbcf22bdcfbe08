import { type ColumnSchema, type Counter, displayName, findByName, type NamedSequence } from '@rowline/sql';
import { isNamed, readSchema, type Step } from '@rowline/sql/design';
import { byName } from '../plan/placement';
import { distinct } from '../plan/set-aside';
import { inGroups, type RunState, type TableRun } from './run-state';

/** Gives each of the target's sequences and identity columns the source's next value, as it is now. */
export async function setSequences(run: RunState): Promise<void> {
  const { from, to, work } = run.parts;
  const numbered = run.tables.filter(
    ({ isLoaded, definition, existing }) =>
      isLoaded && [...definition.columns, ...(existing?.columns ?? [])].some(({ counter }) => counter),
  );
  // With no table to name, a database that is its own schema would not know where to look.
  const tables =
    numbered.length > 0 || work.source.sequences.length === 0 ? numbered : run.tables.slice(0, 1);
  if (tables.length === 0) return;
  const [source, target] = await Promise.all([
    from.use((session) =>
      readSchema(
        session,
        tables.map((table) => table.source),
      ),
    ),
    to.use((session) =>
      readSchema(
        session,
        tables.map((table) => table.target),
      ),
    ),
  ]);
  const sources = byName(source.tables);
  const targets = byName(target.tables);
  const sequences = byName(target.sequences);

  const steps = source.sequences
    .filter(({ isOwned }) => !isOwned)
    .flatMap((sequence) =>
      restartSequence(run, sequences.get(displayName(work.place(sequence))), sequence, false),
    );
  const unmatched = new Set<TableRun>();
  for (const table of numbered) {
    const columns = sources.get(displayName(table.source))?.columns ?? [];
    for (const column of targets.get(displayName(table.target))?.columns ?? []) {
      const paired = table.columns.find((pair) => pair.target === column.name);
      if (!column.counter || !paired) continue;
      const counter = findByName(columns, paired.source, false)?.counter;
      if (counter?.next === undefined) unmatched.add(table);
      else steps.push(...restartColumn(run, table, column, counter));
    }
  }
  for (const group of inGroups(distinct(steps, ({ label }) => label))) await run.attempt(group);
  for (const table of unmatched) await movePastRows(run, table);
}

/** A counter goes back only if all the rows that it numbers have just been loaded. */
function nextFor(own: Counter, { next }: Counter, mayGoBack: boolean): bigint | undefined {
  if (next === undefined || next === own.next) return undefined;
  return mayGoBack || own.next === undefined || (next - own.next) * own.increment > 0n ? next : undefined;
}

function restartSequence(
  run: RunState,
  own: NamedSequence | undefined,
  source: Counter,
  mayGoBack: boolean,
): Step[] {
  const next = own && nextFor(own, source, mayGoBack);
  const statement = own && next !== undefined && run.parts.work.ddl.sequences?.restart(own, next);
  return statement ? [{ label: `sequence ${displayName(own)}`, statements: [statement] }] : [];
}

function restartColumn(
  run: RunState,
  { target, action }: TableRun,
  column: ColumnSchema,
  source: Counter,
): Step[] {
  const own = column.counter as Counter | NamedSequence;
  const isFresh = action !== 'keep';
  if (isNamed(own)) return restartSequence(run, own, source, isFresh && own.isOwned === true);
  const next = nextFor(own, source, isFresh);
  if (next === undefined) return [];
  const statement = run.parts.work.ddl.restartCounter(target, column.name, { ...own, next });
  return [
    { label: `numbering of ${displayName(target)}.${JSON.stringify(column.name)}`, statements: [statement] },
  ];
}

/** For a column that the source does not number, or whose sequence the role may not read. */
async function movePastRows(run: RunState, { target }: TableRun): Promise<void> {
  try {
    await run.parts.to.use(async (session) => {
      const table = await session.table(target);
      if (table) await session.run(async (own) => session.dialect.catalogue.advanceIdentity?.(own, table));
    });
  } catch (error) {
    run.fail(`numbering of ${displayName(target)}`, error);
  }
}
