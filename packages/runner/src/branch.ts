import type { Sink, SourcePlan } from '@rowline/core';
import type { Flow } from './flow';
import type { Named, Route } from './graph';
import { Lane } from './lane';
import { Outlet } from './outlet';
import { planFor } from './plan';
import type { Budget } from './queue';
import { BatchRead } from './read-batch';
import { StreamRead } from './read-stream';
import type { Settings } from './settings';

/** A planned read, and the flows that it feeds. */
interface Feed {
  readonly flows: readonly Flow[];
  readonly plan: Required<SourcePlan>;
}

/** Runs the flows of one branch to their end. Nothing is written unless all of them can start. */
export async function runBranch(flows: readonly Flow[], settings: Settings, budget: Budget): Promise<void> {
  for (const flow of flows) flow.start();
  const outlets = new Map<Route, Outlet>();
  const sinks = groupsOf(flows, (flow) => flow.route.sink.id).map((feeders) => {
    const outlet = new Outlet(feeders[0]?.route.sink as Named<Sink>, settings);
    for (const flow of feeders) outlets.set(flow.route, outlet);
    whenAllStop(feeders, () => outlet.hurry());
    return { outlet, feeders };
  });
  const failToStart = (culprits: readonly Flow[], error: unknown): undefined => {
    for (const flow of culprits) flow.fail(error);
    for (const flow of flows) flow.interrupt();
  };

  // Each sink of a streaming source has its own position, and so its own read.
  const readers = groupsOf(flows, (flow) => (flow.route.source.node.streaming ? flow : flow.route.source.id));
  const planned = await Promise.all(
    readers.map((fed) => planFeed(fed, outlets, settings).catch((error: unknown) => failToStart(fed, error))),
  );
  const feeds = planned.filter((feed) => feed !== undefined);

  if (feeds.length === planned.length) {
    const openings: Promise<void>[] = [];
    const reads = feeds.flatMap(({ flows: fed, plan }) =>
      plan.parts.map((part) => {
        const lanes = fed.map((flow) => {
          const lane = new Lane(flow, part.id, settings, budget);
          const opening = lane.open(outlets.get(flow.route) as Outlet, plan);
          openings.push(opening.catch((error: unknown) => failToStart([flow], error)));
          return lane;
        });
        const [first] = lanes;
        return first?.flow.route.source.node.streaming
          ? new StreamRead(part, first, settings)
          : new BatchRead(part, lanes, settings);
      }),
    );
    const opened = Promise.all(openings).then(() => {});
    await Promise.all(reads.map((read) => read.run(opened)));
  }

  await Promise.all([
    ...feeds.map(({ plan }) => plan.close()),
    ...sinks.map(async ({ outlet, feeders }) => {
      if (feeders.every((flow) => flow.succeeded)) {
        await outlet.finish().catch((error: unknown) => {
          for (const flow of feeders) flow.fail(error);
        });
      }
      await outlet.close();
    }),
  ]);
}

async function planFeed(
  flows: readonly Flow[],
  outlets: ReadonlyMap<Route, Outlet>,
  settings: Settings,
): Promise<Feed> {
  const unwanted = new AbortController();
  whenAllStop(flows, () => unwanted.abort());
  const routes = flows.map(({ route }) => route);
  const plan = await planFor(routes, settings, {
    signal: unwanted.signal,
    shard: settings.shard,
    writerOf: async (route) => outlets.get(route)?.peek(),
  });
  return { flows, plan };
}

function whenAllStop(flows: readonly Flow[], listener: () => void): void {
  for (const { signal } of flows) {
    signal.addEventListener('abort', () => {
      if (flows.every((flow) => flow.signal.aborted)) listener();
    });
  }
}

function groupsOf(flows: readonly Flow[], keyOf: (flow: Flow) => unknown): Flow[][] {
  return [...new Set(flows.map(keyOf))].map((key) => flows.filter((flow) => keyOf(flow) === key));
}
