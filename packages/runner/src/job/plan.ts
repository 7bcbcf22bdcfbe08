import {
  type Moment,
  messageOf,
  quoted,
  RowlineError,
  type Shard,
  type SinkSession,
  type SourcePlan,
} from '@rowline/core';
import { withQueryHidden } from '../checkpoints/format';
import type { Route } from '../graph/routes';
import { contextOf, retryPolicy, type Settings } from '../settings';

export type OpenPlan = SourcePlan & { close(): Promise<void> };

export interface PlanOptions {
  readonly signal: AbortSignal;
  readonly shard: Shard | undefined;
  readonly moment?: Moment;
  /** Awaited only for a sink whose key the target has to say. `undefined` if it could not be opened. */
  sessionOf(route: Route): Promise<SinkSession | undefined>;
}

/** Why the rows of one key might land in different parts, if they might. */
function keyOrderRisk({ source, sink }: Route, keys: readonly string[] = []): string | undefined {
  const column = source.node.partitionColumn;
  if (column === undefined || keys.length === 0) return undefined;
  if (keys.some((key) => key.toLowerCase() === column.toLowerCase())) return undefined;
  return `the key of ${quoted(sink.id)} does not include the partitionColumn ${quoted(column)} of ${quoted(source.id)}, so the rows of one key could pass each other`;
}

function cannotShard(fault: string): RowlineError {
  return new RowlineError('config', 'CANNOT_SHARD', `cannot run a shard: ${fault}`, { option: 'shard' });
}

/** As far as can be told without connecting. */
export function refuseUnshardable(routes: readonly Route[]): void {
  for (const route of routes) {
    const { id, node } = route.source;
    if (node.partitionColumn === undefined) throw cannotShard(`${quoted(id)} has no partitionColumn`);
    if (route.sink.node.replacesRows)
      throw cannotShard('with OVERWRITE, each would delete the rows of the others');
    const risk = keyOrderRisk(route, route.sink.node.keyColumns);
    if (risk) throw cannotShard(risk);
  }
}

/** Plans one read that serves all these routes, which share their source. `close` never throws. */
export async function planFor(
  routes: readonly Route[],
  settings: Settings,
  { signal, shard, moment, sessionOf }: PlanOptions,
): Promise<OpenPlan> {
  const { source } = routes[0] as Route;
  const context = contextOf(settings, { source: source.id }, signal);
  const { log } = context;
  let risk: string | undefined;
  for (const route of source.node.partitionColumn === undefined ? [] : routes) {
    const { keyColumns, onRepeat } = route.sink.node;
    const keys = keyColumns ?? (onRepeat === 'updates' ? (await sessionOf(route))?.keyColumns : undefined);
    risk ??= keyOrderRisk(route, keys);
  }
  if (risk && shard) throw cannotShard(risk);
  if (risk) log.warn({}, `reading as one part: ${risk}`);
  const replaces = routes.some(({ sink }) => sink.node.replacesRows);
  if (replaces && source.node.partitionColumn !== undefined)
    log.info({}, 'reading as one part, since OVERWRITE is one transaction');
  const plan = await retryPolicy(settings, context).run(() =>
    source.node.plan(context, { shard, moment, ordered: replaces || risk !== undefined }),
  );
  const close = async (): Promise<void> =>
    plan.close?.().catch((error: unknown) => log.debug({}, `could not close: ${messageOf(error)}`));
  if (replaces && plan.parts.length !== 1) {
    await close();
    const message = `OVERWRITE is one transaction, and ${quoted(source.id)} cannot be read as one part`;
    throw new RowlineError('config', 'BAD_OPTIONS', message, { option: 'writeMode' });
  }
  return {
    identity: withQueryHidden(plan.identity),
    parts: plan.parts,
    refillsTarget: plan.refillsTarget,
    close,
  };
}
