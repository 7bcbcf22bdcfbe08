import {
  isRowlineError,
  messageOf,
  type Position,
  quoted,
  RowlineError,
  type Shard,
  type SinkSession,
  type SourcePlan,
  type StateStore,
} from '@rowline/core';
import type { CheckpointReport, Graph, StateOptions } from '../api';
import { withSession } from '../delivery/sink-sessions';
import { allRoutes, type Route } from '../graph/routes';
import { planFor, refuseUnshardable } from '../job/plan';
import { type Settings, settingsOf } from '../settings';
import { checkpointChange, stateOf } from './format';
import { checkpointKey } from './loads';
import { withPagesInline } from './pages';
import { type FoundCheckpoint, findCheckpoints, openStateStorage } from './storage';
import { type RouteKey, save } from './store';

type Outcome = FoundCheckpoint & Pick<CheckpointReport, 'lag' | 'removed'>;

/** One route with positions, with its sink open. */
interface Visit {
  readonly route: Route;
  readonly key: RouteKey;
  readonly settings: Settings;
  readonly session: SinkSession;
  readonly target: StateStore | undefined;
  /** In the target and in the state folder, over all shards. */
  readonly found: readonly FoundCheckpoint[];
}

/**
 * The checkpoints of a graph.
 *
 * @example
 * ```ts
 * import { type Graph, showState } from '@rowline/runner';
 *
 * declare const graph: Graph;
 *
 * for (const { sink, position } of await showState(graph)) console.log(sink, position);
 * ```
 */
export function showState(graph: Graph, options: StateOptions = {}): Promise<CheckpointReport[]> {
  return visitRoutes(graph, options, async ({ route, settings, found }) => {
    const withLag = async (each: FoundCheckpoint): Promise<Outcome> => {
      const position = readablePosition(each);
      const lag = await (position && route.source.node.lag?.(settings, position))?.catch((error: unknown) => {
        settings.log.warn({}, `could not ask the source how far behind the job is: ${messageOf(error)}`);
        return undefined;
      });
      return lag ? { ...each, lag } : each;
    };
    return Promise.all(found.map(withLag));
  });
}

/**
 * Deletes the checkpoints, so that the next run reads from the start. The target's rows stay.
 *
 * @example
 * ```ts
 * import { type Graph, resetState } from '@rowline/runner';
 *
 * declare const graph: Graph;
 *
 * await resetState(graph, { jobId: 'orders' });
 * ```
 */
export function resetState(graph: Graph, options: StateOptions = {}): Promise<CheckpointReport[]> {
  return visitRoutes(graph, options, async ({ route, settings, found }) => {
    const outcomes: Outcome[] = [];
    for (const each of found) {
      const position = readablePosition(each);
      // First, because only the checkpoint knows what the job has made in the source.
      const removed = await (position && route.source.node.release?.(settings, position));
      await each.store.delete(each.checkpoint.key);
      outcomes.push(removed ? { ...each, removed } : each);
    }
    return outcomes;
  });
}

/**
 * Keeps each position, and accepts the source and the target as they are now.
 *
 * @example
 * ```ts
 * import { type Graph, keepState } from '@rowline/runner';
 *
 * declare const graph: Graph;
 *
 * await keepState(graph, { jobId: 'orders' });
 * ```
 */
export function keepState(graph: Graph, options: StateOptions = {}): Promise<CheckpointReport[]> {
  return visitRoutes(graph, options, async (visit) => {
    const { route, settings, target, found } = visit;
    const plan = await planOf(visit, settings.shard);
    const table = await target?.inspectTarget();
    const now = {
      identity: plan.identity,
      target: route.sink.node.target,
      database: table?.database,
      generation: table?.generation,
    };
    const kept: FoundCheckpoint[] = [];
    for (const { store, checkpoint } of found) {
      const { position: saved, hadRows } = stateOf(checkpoint);
      const position = saved && { ...saved, value: route.source.node.detachPosition?.(saved) ?? saved.value };
      const state = { ...now, position, hadRows: hadRows && !table?.empty };
      const change = checkpointChange(checkpoint.key, checkpoint.revision, state);
      await save(store, change);
      kept.push({ store, checkpoint: change });
    }
    return kept;
  });
}

/**
 * Makes the next run read what comes after `value`, in every part of all `shard.count` shards.
 *
 * @example
 * ```ts
 * import { type Graph, setState } from '@rowline/runner';
 *
 * declare const graph: Graph;
 *
 * await setState(graph, '2026-07-23T00:00:00Z', { jobId: 'orders' });
 * ```
 */
export async function setState(
  graph: Graph,
  value: string,
  options: StateOptions = {},
): Promise<CheckpointReport[]> {
  const routes = chosenRoutes(graph, options);
  if (new Set(routes.map(({ source }) => source.id)).size > 1) {
    const message = 'the DAG has several streaming sources: say which one the value is for';
    throw new RowlineError('config', 'WHICH_SOURCE', message, { option: 'source' });
  }
  if (options.shard) refuseUnshardable(routes);
  return visitRoutes(graph, options, async (visit) => {
    const { route, key, settings, session, found } = visit;
    const { source, sink } = route;
    const { log, signal } = settings;
    const position = await source.node.positionAfter?.({ log, signal }, value);
    if (!position) {
      throw new RowlineError(
        'config',
        'CANNOT_SET',
        `the position of ${quoted(source.id)} cannot be set by hand`,
      );
    }
    const { store, target } = await openStateStorage(sink.node, session, settings, log);
    const { database, generation } = (await target?.inspectTarget()) ?? {};
    const stored = await store.list(key);
    const saved: FoundCheckpoint[] = [];
    const count = settings.shard?.count;
    for (let index = 0; index < (count ?? 1); index++) {
      const plan = await planOf(visit, count === undefined ? undefined : { index, count });
      const state = {
        position: withPagesInline(position),
        identity: plan.identity,
        target: sink.node.target,
        database,
        generation,
        hadRows: false,
      };
      for (const { id: part } of plan.parts) {
        const replaces = stored.find((checkpoint) => checkpoint.key.part === part)?.revision;
        const checkpoint = checkpointChange({ ...key, part }, replaces, state);
        await save(store, checkpoint);
        saved.push({ store, checkpoint });
      }
    }
    for (const { store: home, checkpoint } of found) {
      const replaced = saved.some((other) => other.checkpoint.key.part === checkpoint.key.part);
      if (!replaced) await home.delete(checkpoint.key);
    }
    return saved;
  });
}

async function planOf({ route, settings, session }: Visit, shard: Shard | undefined): Promise<SourcePlan> {
  const plan = await planFor([route], settings, {
    signal: settings.signal,
    shard,
    sessionOf: async () => session,
  });
  await plan.close();
  return plan;
}

function chosenRoutes(graph: Graph, options: StateOptions): Route[] {
  const routes = allRoutes(graph).filter(
    ({ source, sink }) =>
      source.node.resumable &&
      source.id === (options.source ?? source.id) &&
      sink.id === (options.sink ?? sink.id),
  );
  if (routes.length > 0) return routes;
  const named = options.source !== undefined || options.sink !== undefined;
  const message = named
    ? 'no streaming source reaches a sink under those node ids'
    : 'the DAG has no streaming source, so it keeps no checkpoints';
  throw new RowlineError('config', 'NO_STREAMING_SOURCE', message);
}

async function visitRoutes(
  graph: Graph,
  options: StateOptions,
  task: (visit: Visit) => Promise<readonly Outcome[]>,
): Promise<CheckpointReport[]> {
  const settings = settingsOf(options);
  const reports: CheckpointReport[] = [];
  for (const route of chosenRoutes(graph, options)) {
    const key = checkpointKey(route, settings);
    const results = await withSession(route.sink, settings, async (session) => {
      const { target, found } = await findCheckpoints(session, key, settings);
      return task({ route, key, settings, session, target, found });
    });
    reports.push(
      ...results.map(reportOf).sort((a, b) => a.part.localeCompare(b.part, 'en', { numeric: true })),
    );
  }
  return reports;
}

function readablePosition({ checkpoint }: FoundCheckpoint): Omit<Position, 'pages'> | undefined {
  try {
    return stateOf(checkpoint).position;
  } catch (error) {
    if (!isRowlineError(error)) throw error;
    return undefined;
  }
}

function reportOf({ store, checkpoint, ...findings }: Outcome): CheckpointReport {
  const { job, source, part, sink } = checkpoint.key;
  const names = { job, source, part, sink, storedIn: store.placeOf(checkpoint.key) };
  try {
    const { target, position, identity, savedAt } = stateOf(checkpoint);
    return { ...names, target, position: position?.label ?? 'the start', identity, savedAt, ...findings };
  } catch (error) {
    if (!isRowlineError(error)) throw error;
    return { ...names, target: '', position: 'unreadable', identity: {}, savedAt: '' };
  }
}
