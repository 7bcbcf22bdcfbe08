import {
  type DatabaseSchema,
  displayName,
  type ListedTable,
  type TablePair,
  type TableSchema,
} from '@rowline/sql';
import type { SyncSettings } from '../options';
import type { Side } from '../side';
import type { TableState, TableStates } from '../table-states';
import type { Placement } from './plan-types';

export interface Survey {
  readonly settings: SyncSettings;
  readonly from: Side;
  readonly to: Side;
  readonly source: DatabaseSchema;
  readonly target: DatabaseSchema;
  readonly states: TableStates;
  refuse(problem: string): void;
}

export function byName<Table extends { readonly schema: string; readonly name: string }>(
  tables: readonly Table[],
): Map<string, Table> {
  return new Map(tables.map((table) => [displayName(table), table]));
}

/** Decides what becomes of each table, from what the target holds and what earlier runs have noted. */
export async function placeTables(survey: Survey, pairs: readonly TablePair[]): Promise<Placement[]> {
  const definitions = byName(survey.source.tables);
  const present = byName(survey.target.tables);
  const placements = pairs.map(async ({ source, target, existing: listed }): Promise<Placement[]> => {
    const definition = definitions.get(displayName(source));
    const existing = present.get(displayName(target));
    const unreadable = definition ? definition.unreadable : 'it was dropped a moment ago';
    if (unreadable) survey.refuse(`${displayName(source)} cannot be read: ${unreadable}`);
    if (existing?.unreadable)
      survey.refuse(`the target's ${displayName(target)} cannot be read: ${existing.unreadable}`);
    if (!definition || unreadable || existing?.unreadable) return [];
    const state = stateOf(survey, source, survey.states.get(target), existing);
    const action = await actionFor(survey, state, listed);
    return [{ source, target, definition, existing, state, action }];
  });
  return (await Promise.all(placements)).flat();
}

/** What was noted counts only for the same table, filled from the same source. */
function stateOf(
  { from, source }: Survey,
  table: ListedTable,
  noted: TableState | undefined,
  existing: TableSchema | undefined,
): TableState {
  const origin = {
    address: from.database.endpoint.address,
    lineage: source.identity.lineage,
    table: displayName(table),
  };
  const tableId = existing?.id;
  if (!existing || !noted || (noted.tableId ?? tableId) !== tableId) {
    return { stage: 'claimed', source: origin, isOwn: !existing, tableId, setAside: undefined };
  }
  const { address, lineage } = noted.source;
  const isSameDatabase = address === origin.address || (lineage !== undefined && lineage === origin.lineage);
  const stage = isSameDatabase && noted.source.table === origin.table ? noted.stage : 'claimed';
  return { ...noted, stage, source: origin, tableId };
}

async function actionFor(
  { settings, to, refuse }: Survey,
  { stage }: TableState,
  existing: ListedTable | undefined,
): Promise<Placement['action']> {
  if (stage === 'loading') return 'replace';
  if (stage !== 'claimed') return settings.overwrite || settings.reload ? 'replace' : 'keep';
  if (!existing) return 'load';
  const anyRow = to.database.dialect.syntax.limit(`SELECT 1 AS found FROM ${existing.from} ORDER BY 1`, 1);
  if ((await to.use((session) => session.query(anyRow))).rows.length === 0) return 'load';
  if (!settings.overwrite) {
    refuse(
      `${displayName(existing)} has rows that sync did not load from this source; --overwrite replaces them`,
    );
  }
  return 'replace';
}

/** However the two URLs are spelled, no table may be loaded from itself, or from its own standby. */
export function isOwnSource({ source, target }: Survey, pairs: readonly TablePair[]): boolean {
  const from = source.identity;
  const to = target.identity;
  const isStandby = from.isStandby && from.lineage !== undefined && from.lineage === to.lineage;
  if (from.id !== to.id && !isStandby) return false;
  const read = byName(pairs.map((pair) => pair.source));
  return pairs.some((pair) => read.has(displayName(pair.target)));
}
