import { messageOf, quoted, RowlineError, type Shard, type SourcePlan } from '@rowline/core';
import type { Route } from './graph';
import { Patience } from './patience';
import { type Settings, scoped } from './settings';

/** Why the rows of one key might land in different parts, if they might. */
function keyOrderRisk({ source, sink }: Route): string | undefined {
  const column = source.node.partitionColumn;
  const keys = sink.node.keyColumns ?? [];
  if (column === undefined || keys.length === 0) return undefined;
  if (keys.some((key) => key.toLowerCase() === column.toLowerCase())) return undefined;
  return `the key of ${quoted(sink.id)} does not include the partitionColumn ${quoted(column)} of ${quoted(source.id)}, so the rows of one key could pass each other`;
}

export function refuseUnshardable(routes: readonly Route[]): void {
  for (const route of routes) {
    const { id, node } = route.source;
    const fault =
      node.partitionColumn === undefined ? `${quoted(id)} has no partitionColumn` : keyOrderRisk(route);
    if (fault)
      throw new RowlineError('config', 'CANNOT_SHARD', `cannot run a shard: ${fault}`, { option: 'shard' });
  }
}

/** Plans one read that serves all these routes, which share their source. `close` never throws. */
export async function planFor(
  routes: readonly Route[],
  settings: Settings,
  signal: AbortSignal,
  shard: Shard | undefined = settings.shard,
): Promise<Required<SourcePlan>> {
  const { source } = routes[0] as Route;
  const log = scoped(settings.log, { source: source.id });
  const risk = routes.map(keyOrderRisk).find((reason) => reason !== undefined);
  if (risk) log.warn({}, `reading as one part: ${risk}`);
  const plan = await new Patience({ settings, log, signal }).run(() =>
    source.node.plan({ log, signal }, { shard, ordered: risk !== undefined }),
  );
  const close = async (): Promise<void> =>
    plan.close?.().catch((error: unknown) => log.debug({}, `could not close: ${messageOf(error)}`));
  return { identity: plan.identity, parts: plan.parts, close };
}
