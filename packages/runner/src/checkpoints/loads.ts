import { messageOf, type SinkSession } from '@rowline/core';
import { withSession } from '../delivery/sink-sessions';
import type { Route } from '../graph/routes';
import type { RouteRun } from '../job/route-run';
import { jobName, type Settings } from '../settings';
import { stateOf } from './format';
import { findCheckpoints } from './storage';
import type { RouteKey } from './store';

/** A load with no name keeps its checkpoint only until it has succeeded, so running it again loads it again. */
export function isUnnamedLoad({ source }: Route, { jobId }: Settings): boolean {
  return jobId === undefined && source.node.loadName !== undefined;
}

/** Loads of different files into one table must not take up each other's checkpoints. */
export function checkpointKey(route: Route, settings: Settings): RouteKey {
  const { source, sink } = route;
  const job = jobName(settings, sink.node);
  return {
    job: isUnnamedLoad(route, settings) ? `${job} from ${source.node.loadName}` : job,
    source: source.id,
    sink: sink.id,
  };
}

/** Whether the route's positions are worth saving. */
export function keepsPositions(route: Route, session: SinkSession, settings: Settings): boolean {
  const { publishesAtEnd, replacesRows } = route.sink.node;
  if (!route.source.node.resumable || publishesAtEnd || replacesRows) return false;
  // Whoever prints a file twice expects all of it both times.
  return !isUnnamedLoad(route, settings) || session.state !== undefined;
}

/** Whoever empties the table after a load has failed wants that load to start again. */
export async function forgetIfEmptied(
  session: SinkSession,
  key: RouteKey,
  settings: Settings,
): Promise<void> {
  const { target, found } = await findCheckpoints(session, key, settings);
  const withRows = found.filter(({ checkpoint }) => stateOf(checkpoint).hadRows);
  if (withRows.length === 0 || !(await target?.inspectTarget())?.empty) return;
  for (const { store, checkpoint } of withRows) await store.delete(checkpoint.key);
}

/** For a job of which every route has succeeded. Until then, a second run must leave out the loads that are done. */
export async function forgetLoads(runs: readonly RouteRun[], settings: Settings): Promise<void> {
  for (const { route, log, position } of runs) {
    if (position === undefined || !isUnnamedLoad(route, settings)) continue;
    await withSession(route.sink, settings, async (session) => {
      const { found } = await findCheckpoints(session, checkpointKey(route, settings), settings);
      for (const { store, checkpoint } of found) await store.delete(checkpoint.key);
    }).catch((error: unknown) => {
      log.warn(
        {},
        `the checkpoint could not be deleted, so a second run would load nothing: ${messageOf(error)}`,
      );
    });
  }
}
