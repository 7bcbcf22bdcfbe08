import type { Sink } from '@rowline/core';
import type { MemoryBudget } from '@rowline/core/internal';
import { PartitionReader } from '../delivery/partition-reader';
import { PartitionWriter } from '../delivery/partition-writer';
import { SinkSessions } from '../delivery/sink-sessions';
import type { Named, Route } from '../graph/routes';
import type { Settings } from '../settings';
import { type OpenPlan, planFor } from './plan';
import type { RouteRun } from './route-run';

/** A planned read, and the routes that it feeds. */
interface Feed {
  readonly runs: readonly RouteRun[];
  readonly plan: OpenPlan;
}

/** Runs the routes of one branch to their end. Nothing is written unless all of them can start. */
export async function runBranch(
  runs: readonly RouteRun[],
  settings: Settings,
  budget: MemoryBudget,
): Promise<void> {
  for (const run of runs) run.start();
  const sessionsOf = new Map<Route, SinkSessions>();
  const sinks = groupsOf(runs, (run) => run.route.sink.id).map((feeders) => {
    const sessions = new SinkSessions(feeders[0]?.route.sink as Named<Sink>, settings, (retrying) => {
      for (const run of feeders) if (retrying) run.retries++;
    });
    for (const run of feeders) sessionsOf.set(run.route, sessions);
    whenAllStop(feeders, () => sessions.hurry());
    return { sessions, feeders };
  });
  const failToStart = (culprits: readonly RouteRun[], error: unknown): undefined => {
    for (const run of culprits) run.fail(error);
    for (const run of runs) run.interrupt();
  };

  // Each sink of a resumable source has its own position, and so its own read.
  const readers = groupsOf(runs, (run) => (run.route.source.node.resumable ? run : run.route.source.id));
  const planned = await Promise.all(
    readers.map((fed) =>
      planFeed(fed, sessionsOf, settings).catch((error: unknown) => failToStart(fed, error)),
    ),
  );
  const feeds = planned.filter((feed) => feed !== undefined);

  if (feeds.length === planned.length) {
    const openings: Promise<void>[] = [];
    const reads = feeds.flatMap(({ runs: fed, plan }) =>
      plan.parts.map((part) => {
        const writers = fed.map((run) => {
          const writer = new PartitionWriter(run, plan, part, settings);
          const session = (sessionsOf.get(run.route) as SinkSessions).take();
          openings.push(
            session.then((taken) => writer.open(taken)).catch((error) => failToStart([run], error)),
          );
          return writer;
        });
        return new PartitionReader(part, writers, settings, budget);
      }),
    );
    const opened = Promise.all(openings).then(() => {});
    await Promise.all(reads.map((read) => read.run(opened)));
  }

  await Promise.all([
    ...feeds.map(({ plan }) => plan.close()),
    ...sinks.map(async ({ sessions, feeders }) => {
      if (feeders.every((run) => run.succeeded)) {
        await sessions.finish().catch((error: unknown) => {
          for (const run of feeders) run.fail(error);
        });
      }
      await sessions.close();
    }),
  ]);
}

async function planFeed(
  runs: readonly RouteRun[],
  sessionsOf: ReadonlyMap<Route, SinkSessions>,
  settings: Settings,
): Promise<Feed> {
  const unwanted = new AbortController();
  whenAllStop(runs, () => unwanted.abort());
  const routes = runs.map(({ route }) => route);
  const plan = await planFor(routes, settings, {
    signal: unwanted.signal,
    shard: settings.shard,
    moment: runs.find(({ moment }) => moment)?.moment,
    sessionOf: async (route) => sessionsOf.get(route)?.peek(),
  });
  return { runs, plan };
}

function whenAllStop(runs: readonly RouteRun[], listener: () => void): void {
  for (const { signal } of runs) {
    signal.addEventListener('abort', () => {
      if (runs.every((run) => run.signal.aborted)) listener();
    });
  }
}

function groupsOf(runs: readonly RouteRun[], keyOf: (run: RouteRun) => unknown): RouteRun[][] {
  return [...new Set(runs.map(keyOf))].map((key) => runs.filter((run) => keyOf(run) === key));
}
