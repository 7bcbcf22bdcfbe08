import {
  type Batch,
  type NodeContext,
  type Position,
  type ReadRequest,
  RowlineError,
  type SourcePart,
} from '@rowline/core';
import { displayName, type SourceTable } from '@rowline/sql';
import { type Destination, destinationsOf } from '../changes/destination';
import { Router } from '../changes/router';
import type { Settings } from '../options';
import { type Mark, markOf, newMark, tablesOf } from '../position';
import { SourceLog } from '../source-log';
import { loadFresh, reload } from './load';
import { Progress } from './progress';
import { type Pending, TableWatch } from './table-watch';
import { Tail } from './tail';

/** One read of the source. */
interface Read {
  readonly source: SourceLog;
  readonly progress: Progress;
  readonly watch: TableWatch;
  readonly request: ReadRequest;
  readonly context: NodeContext;
}

/** The one part of a plan: it loads the tables that need it, and follows the log for them all. */
export class Follower implements SourcePart {
  readonly id = '';
  /** For a read with no position. */
  readonly firstMark: Mark = newMark();
  readonly #settings: Settings;
  readonly #pending: Pending = { reloads: new Map(), isReloadAsked: true };
  #progress: Progress | undefined;

  constructor(settings: Settings) {
    this.#settings = settings;
  }

  async *read(context: NodeContext, request: ReadRequest): AsyncGenerator<Batch> {
    const { position } = request;
    const settings = this.#settings;
    const mark = position ? markOf(position) : this.firstMark;
    const source = await SourceLog.open(settings, context, mark.name);
    try {
      const problems = await source.ask((log) => log.problems());
      if (problems.length > 0) {
        throw new RowlineError(
          'config',
          'SOURCE_NOT_READY',
          `the source's log cannot be followed: ${problems.join('. ')}`,
        );
      }
      const progress = new Progress(
        mark,
        position ? tablesOf(position) : new Map(),
        source.log,
        context.signal,
      );
      const watch = new TableWatch({
        source,
        progress,
        settings,
        request,
        pending: this.#pending,
        log: context.log,
      });
      this.#progress = progress;
      const end = request.once ? await source.ask((log) => log.end(true)) : Number.POSITIVE_INFINITY;
      while (yield* this.#pass({ source, progress, watch, request, context }, end));
      request.onStatus?.('caught-up');
    } finally {
      await source.close();
    }
  }

  async acknowledge(position: Position): Promise<void> {
    this.#progress?.acknowledge(position);
  }

  /** Goes on for as long as the tables stay as they are. Says whether another pass is needed. */
  async *#pass(read: Read, end: number): AsyncGenerator<Batch, boolean> {
    const { source, progress, watch, request, context } = read;
    const { target } = this.#settings;
    request.onStatus?.('reading');
    const { fresh, stale, placements } = yield* this.#prepare(read);
    // Made anew, and first used below once the target has its keys.
    const destinations = destinationsOf(watch.tables, watch.defaultSchema, placements);
    const among = (tables: readonly SourceTable[]): Destination[] => {
      const wanted = new Set(tables);
      return [...destinations.values()].filter((destination) => wanted.has(destination.source));
    };
    const loading = { source, progress, log: context.log, batchRows: request.batchRows };
    if (fresh.length > 0 || (!progress.mark.place && stale.length === 0)) {
      yield* loadFresh(loading, among(fresh));
      await progress.untilCommitted();
      return true;
    }
    await target?.loaded();
    if (stale.length > 0) yield* reload(loading, among(stale));
    const loadedUntil = watch.tables.reduce(
      (latest, table) => Math.max(latest, progress.states.get(displayName(table))?.loadedAt ?? 0),
      0,
    );
    const isBehind = (): boolean => (progress.mark.place?.offset ?? 0) < loadedUntil;
    const holdUntil = stale.length > 0 && isBehind() ? loadedUntil : undefined;
    if (stale.length > 0 && !holdUntil) yield* progress.commit();

    const router = new Router(destinations, progress.states, request.takes?.cascades ?? false);
    const tail = { source, progress, watch, router, request };
    if (isBehind()) {
      if ((yield* new Tail({ ...tail, holdUntil, until: loadedUntil }).read()) === 'changed') return true;
    }
    await target?.consistent();
    return (yield* new Tail({ ...tail, holdUntil: undefined, until: end }).read()) === 'changed';
  }

  /** Brings the checkpoint, the source's side and the target's tables in line with the catalogue. */
  async *#prepare({ source, progress, watch }: Read) {
    const pending = this.#pending;
    await watch.look();
    // Before the source is touched, this saves the name of what will be made there, and stops a second copy of the job.
    yield* progress.commit();
    const startsAfresh = watch.takeAskedReloads();
    if (startsAfresh) {
      await source.ask((log) => log.remove());
      progress.moveTo(undefined, Date.now());
    }
    const { states, fresh, stale, reshaped, placements } = await watch.adopt();
    const destinations = destinationsOf(watch.tables, watch.defaultSchema, placements);
    const definitions = reshaped.map((table) =>
      (destinations.get(displayName(table)) as Destination).define(false),
    );
    if (states !== progress.states || startsAfresh) {
      progress.states = states;
      yield* progress.commit(definitions);
    }
    pending.reloads.clear();
    pending.isReloadAsked = false;
    return { fresh, stale, placements };
  }
}
