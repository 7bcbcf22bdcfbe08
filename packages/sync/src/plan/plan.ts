import {
  type DatabaseSchema,
  displayName,
  fitName,
  listTables,
  pairTables,
  type QualifiedName,
  selectTables,
  targetName,
} from '@rowline/sql';
import { designTables, type LeftOut, openDdl, readSchema } from '@rowline/sql/design';
import { SyncRefusedError } from '../errors';
import type { SyncSettings } from '../options';
import type { Side } from '../side';
import type { TableStates } from '../table-states';
import { pairColumns } from './columns';
import { isOwnSource, placeTables, type Survey } from './placement';
import type { Placement, TableWork, Work } from './plan-types';
import { setAside } from './set-aside';
import { checkTarget } from './target-checks';
import { typeOverrides } from './type-overrides';
import { checkNarrowedColumns, checkOddValues } from './values';

const OWN_SOURCE = 'the target is the source; name another database, or another schema with --to-schema';

/** Works out all that the run will do. It writes nothing, and throws every problem at once. */
export async function planWork(
  settings: SyncSettings,
  from: Side,
  to: Side,
  readStates: () => Promise<TableStates>,
): Promise<{ readonly work: Work; readonly states: TableStates; readonly notes: string[] }> {
  const { toSchema } = settings;
  const { syntax } = to.database.dialect;
  const [sourceList, targetList] = await Promise.all([
    from.use((session) => listTables(session)),
    to.use((session) => listTables(session, toSchema && (syntax.newName?.(toSchema) ?? toSchema))),
  ]);
  const selected = selectTables(sourceList.tables, settings);
  if (selected.length === 0) {
    throw new SyncRefusedError([`there is no table to copy in ${from.database.endpoint.address}`]);
  }
  const naming = { source: sourceList, target: targetList, syntax, toSchema };
  const pairs = pairTables(selected, naming);
  const [source, target, ddl, states] = await Promise.all([
    from
      .use((session) => readSchema(session, selected))
      .then((schema) => (settings.deletedColumn ? forKeptRows(schema) : schema)),
    to.use((session) => readSchema(session, targetList.tables)),
    to.use((session) => openDdl(session, toSchema && fitName(toSchema, naming))),
    readStates(),
  ]);

  const problems: string[] = [];
  const refuse = (problem: string): void => void problems.push(problem);
  const survey: Survey = { settings, from, to, source, target, states, refuse };
  if (isOwnSource(survey, pairs)) throw new SyncRefusedError([OWN_SOURCE]);
  const { placements, suspensions } = setAside(survey, ddl, await placeTables(survey, pairs));
  const own = placements.filter(({ state }) => state.isOwn);
  const targets = new Map(pairs.map((pair) => [displayName(pair.source), pair.target]));
  const place = (name: QualifiedName): QualifiedName =>
    targets.get(displayName(name)) ?? targetName(name, naming);
  const fit = (name: string): string => fitName(name, naming);
  const overrides = typeOverrides(survey);
  const isWhole = settings.tables === undefined;
  const design = await designTables({
    source,
    target,
    tables: own.map(({ definition }) => definition),
    ddl,
    syntax,
    fit,
    place,
    probe: async (sql) =>
      (await to.use((session) => session.run((each) => ddl.run(each, [sql])))).rows.length > 0,
    typeOverride: (_table, column) => overrides.get(column),
    holds: await checkOddValues(survey, ddl, placements),
    nullsZeroDates: settings.zeroDates === 'NULL',
    isWhole: isWhole && own.length > 0,
  });

  const designs = new Map(design.tables.map((table) => [table.source, table]));
  const tables = placements
    .map((table): TableWork => {
      const designed = designs.get(table.definition);
      return { ...table, design: designed, columns: pairColumns(table, designed, fit, refuse) };
    })
    .sort(
      (a, b) =>
        b.source.estimatedBytes - a.source.estimatedBytes || b.source.estimatedRows - a.source.estimatedRows,
    );
  await checkTarget(survey, ddl, design, tables);
  const notes = [...design.notes, ...(await checkNarrowedColumns(survey, tables))];
  if (problems.length + design.problems.length > 0)
    throw new SyncRefusedError([...problems.sort(), ...design.problems]);
  const leftOut = [...design.leftOut, ...neverCopied(source, own, isWhole)];
  return { work: { source, ddl, design, tables, suspensions, leftOut, place }, states, notes };
}

/** A deleted row that is kept must not hold on to its unique values, nor to its parent. */
function forKeptRows(source: DatabaseSchema): DatabaseSchema {
  const tables = source.tables.map((table) => {
    const hasPrimaryKey = table.indexes.some(({ role }) => role === 'primary');
    const indexes = table.indexes.filter(({ role }) => role !== 'unique' || !hasPrimaryKey);
    return { ...table, indexes, foreignKeys: [] };
  });
  return { ...source, tables };
}

/** A schema that the user made is taken to have all that they want. */
function neverCopied(source: DatabaseSchema, own: readonly Placement[], isWhole: boolean): LeftOut[] {
  const triggers = own
    .flatMap(({ definition }) => definition.guards)
    .filter(({ isStructure }) => !isStructure);
  return [...triggers, ...(isWhole && own.length > 0 ? source.others : [])].map(({ kind, name }) => ({
    kind,
    name,
  }));
}
