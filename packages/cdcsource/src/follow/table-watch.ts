import { type Logger, type ReadRequest, RowlineError } from '@rowline/core';
import { displayName, type SourceTable, selectTables } from '@rowline/sql';
import type { Placement, Settings } from '../options';
import type { Catalogue, SourceLog } from '../source-log';
import { refusalsOf } from '../tables/refusals';
import { type Review, review } from '../tables/review';
import type { Progress } from './progress';

const POLL_MS = 2000;
/** A large catalogue is polled less often, so that polling takes at most this share of the time. */
const POLL_SHARE = 0.01;
const LONGEST_POLL_MS = 30_000;
/** A migration often makes a table in one statement, and its key in another. */
const GRACE_MS = 60_000;

/** What outlasts one read of a job: the tables to copy again, until a checkpoint says so. */
export interface Pending {
  readonly reloads: Map<string, { readonly reason: string; readonly isAsked?: boolean }>;
  /** The `reload` option has not been acted on yet. */
  isReloadAsked: boolean;
  /** When each new table that cannot be followed was first seen. Absent until the job has started. */
  refusedSince?: Map<string, number>;
}

interface WatchOptions {
  readonly source: SourceLog;
  readonly progress: Progress;
  readonly settings: Settings;
  readonly request: ReadRequest;
  readonly pending: Pending;
  readonly log: Logger;
}

/** Keeps the job's idea of its tables in step with the source's catalogue. */
export class TableWatch {
  /** The tables that are followed. */
  tables: readonly SourceTable[] = [];
  defaultSchema = '';
  /** The catalogue has been seen as it was after every transaction before this offset. */
  seenUntil = 0;
  readonly #options: WatchOptions;
  #nextPollAt = 0;

  constructor(options: WatchOptions) {
    this.#options = options;
  }

  get isDue(): boolean {
    return performance.now() >= this.#nextPollAt;
  }

  /** Throws if a table cannot be followed. Changes nothing, except to stop publishing such a table. */
  async look(): Promise<void> {
    const { tables, defaultSchema } = await this.#catalogue();
    this.tables = tables;
    this.defaultSchema = defaultSchema;
  }

  /** Notes the tables that the `reload` option names, and says whether those are all. */
  takeAskedReloads(): boolean {
    const { settings, pending } = this.#options;
    if (!pending.isReloadAsked || settings.reload === undefined || this.tables.length === 0) return false;
    const asked = selectTables(this.tables, { tables: settings.reload });
    for (const table of asked)
      pending.reloads.set(displayName(table), { reason: 'reload names it', isAsked: true });
    return asked.length === this.tables.length;
  }

  /** Makes the target's tables, has the source log them, and says what they need. */
  async adopt(): Promise<Review & { readonly placements?: readonly Placement[] }> {
    const { source, progress, pending, settings, log } = this.#options;
    for (;;) {
      const { tables } = this;
      // What stops the job stops it before the source is changed.
      const result = review(progress.states, tables, pending.reloads);
      const placements = await settings.target?.prepare(tables, result.fresh);
      const hasPublished = await source.ask((session) => session.publish(tables));
      // A table that changed meanwhile may have been made in the target as it is now.
      if (hasPublished || (placements && result.notes.length > 0)) await this.look();
      if (outline(this.tables, 'shape') !== outline(tables, 'shape')) continue;
      this.tables = tables;
      for (const note of result.notes) log.warn({}, note);
      pending.refusedSince ??= new Map();
      return { ...result, placements };
    }
  }

  /** Whether the tables have changed so that the stream must start again. */
  async hasChanged(): Promise<boolean> {
    const { progress, pending } = this.#options;
    const { tables } = await this.#catalogue();
    const { states, fresh, notes } = review(progress.states, tables, pending.reloads);
    const differs = (part: keyof SourceTable): boolean =>
      outline(tables, part) !== outline(this.tables, part);
    if (fresh.length + notes.length > 0 || differs('foreignKeys') || differs('columns')) return true;
    progress.states = states;
    return false;
  }

  /** Notes a table to copy again. Gives false, for "the stream cannot go on". */
  reload(table: string, reason: string): false {
    this.#options.pending.reloads.set(table, { reason });
    return false;
  }

  async #catalogue(): Promise<Catalogue> {
    const { source, settings, request } = this.#options;
    const end = await source.ask((session) => session.end(false));
    const startedAt = performance.now();
    const catalogue = await source.catalogue();
    const pause = Math.min(Math.max((performance.now() - startedAt) / POLL_SHARE, POLL_MS), LONGEST_POLL_MS);
    const refusals = refusalsOf(catalogue.tables, settings, request.takes?.cascades ?? false);
    const tables = catalogue.tables.filter((table) => !refusals.has(table));
    this.seenUntil = end;
    this.#nextPollAt = performance.now() + (source.log.logsDefinitions ? LONGEST_POLL_MS : pause);
    await this.#refuse(refusals, tables);
    return { ...catalogue, tables };
  }

  async #refuse(refusals: ReadonlyMap<SourceTable, string>, others: readonly SourceTable[]): Promise<void> {
    const { source, progress, pending, request, log } = this.#options;
    const isKnown = (table: SourceTable): boolean => progress.states.has(displayName(table));
    const mayWait = (table: SourceTable, refusal: string): boolean => {
      const { refusedSince } = pending;
      const name = displayName(table);
      if (!refusedSince || request.once || isKnown(table)) return false;
      if (!refusedSince.has(name)) log.warn({}, `${refusal}. The job will stop in a minute`);
      refusedSince.set(name, refusedSince.get(name) ?? Date.now());
      return Date.now() - (refusedSince.get(name) as number) < GRACE_MS;
    };
    if (refusals.size === 0) pending.refusedSince?.clear();
    if ([...refusals].every(([table, refusal]) => mayWait(table, refusal))) return;
    // A published table that has lost its key would refuse the application's updates.
    if ([...refusals.keys()].some(isKnown)) await source.ask((session) => session.publish(others));
    throw new RowlineError('config', 'CANNOT_FOLLOW', [...refusals.values()].join('. '), {
      option: 'tables',
    });
  }
}

function outline(tables: readonly SourceTable[], part: keyof SourceTable): string {
  return JSON.stringify(tables.map((table) => table[part]));
}
