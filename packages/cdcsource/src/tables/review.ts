import { quoted, RowlineError } from '@rowline/core';
import { displayName, type SourceTable } from '@rowline/sql';
import type { TableState, TableStates } from '../position';
import { compareTable } from './compare';
import { descendantsOf, isUnloggedCascade } from './references';

/** What the catalogue, as it is now, means for a job. */
export interface Review {
  readonly states: TableStates;
  /** The tables that have no state yet, and so need a first load. */
  readonly fresh: readonly SourceTable[];
  readonly stale: readonly SourceTable[];
  /** The tables that have gained or lost columns, and go on without a reload. */
  readonly reshaped: readonly SourceTable[];
  /** Sentences for the log. With none and no table to load, a stream can go on as it is. */
  readonly notes: readonly string[];
}

/** Tables that must be copied again, by name, with the reason. The user's own wish overrides any objection. */
export type Reloads = ReadonlyMap<string, { readonly reason: string; readonly isAsked?: boolean }>;

export function stoppedBy(table: string, reason: string, firstStep = ''): RowlineError {
  const remedy = `${firstStep}run once with reload (--reload) set to ${quoted(table.replace(/"([a-z_][a-z0-9_]*)"/g, '$1'), 200)}`;
  return new RowlineError(
    'fatal',
    'CANNOT_FOLLOW',
    `${table} cannot be followed: ${reason}. To go on, ${remedy}`,
  );
}

export function stateOf({ shape, key }: SourceTable, loadedAt: number): TableState {
  return { loadedAt, shape, key };
}

export function review(saved: TableStates, tables: readonly SourceTable[], reloads: Reloads): Review {
  const states = new Map(saved);
  const notes: string[] = [];
  const reshaped: SourceTable[] = [];
  const markStale = (table: SourceTable, reason: string): void => {
    const name = displayName(table);
    if (states.get(name)?.status !== 'stale') notes.push(`${name} will be copied again, because ${reason}`);
    states.set(name, { ...stateOf(table, 0), status: 'stale' });
  };

  for (const table of tables) {
    const name = displayName(table);
    const state = saved.get(name);
    const reload = reloads.get(name);
    if (reload?.isAsked) markStale(table, reload.reason);
    if (!state || reload?.isAsked) continue;
    const { added, dropped, stopReason, reloadReason = reload?.reason } = compareTable(state, table);
    if (stopReason) throw stoppedBy(name, stopReason, "make the same change to the target's table, and ");
    if (reloadReason) markStale(table, reloadReason);
    else {
      const allDropped = [...(state.dropped ?? []), ...dropped];
      states.set(name, {
        ...state,
        shape: table.shape,
        dropped: allDropped.length > 0 ? allDropped : undefined,
      });
      if (added.length + dropped.length > 0) reshaped.push(table);
    }
    for (const column of added) notes.push(`${name} has the new column ${quoted(column)}`);
    for (const column of dropped)
      notes.push(`${name} has lost its column ${quoted(column)}, which the target keeps`);
  }

  const present = new Set(tables.map(displayName));
  for (const [name, state] of saved) {
    if (present.has(name) || state.status === 'gone') continue;
    states.set(name, { ...state, status: 'gone' });
    notes.push(`${name} is no longer among the source's tables that are followed; the target keeps its rows`);
  }

  const fresh = tables.filter((table) => !states.has(displayName(table)));
  const staleNow = (): SourceTable[] =>
    tables.filter((table) => states.get(displayName(table))?.status === 'stale');
  const markDescendants = (names: Set<string>): void => {
    for (const table of tables) {
      const name = displayName(table);
      if (names.has(name) && states.has(name)) markStale(table, 'a table that it refers to is being copied');
    }
  };
  // A parent's changes before its snapshot are passed over, and their cascades with them.
  markDescendants(descendantsOf(fresh.map(displayName), tables, isUnloggedCascade));
  // Emptying a parent may also set off the target's own foreign keys.
  markDescendants(
    descendantsOf(
      staleNow().map(displayName),
      tables,
      (key) => key.onDelete !== undefined || isUnloggedCascade(key),
    ),
  );
  const isSame = JSON.stringify([...states]) === JSON.stringify([...saved]);
  return { states: isSame ? saved : states, fresh, stale: staleNow(), reshaped, notes };
}
