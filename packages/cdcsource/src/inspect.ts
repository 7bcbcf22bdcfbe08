import type { Lag, NodeContext, Position, Problem, SourceCheck } from '@rowline/core';
import type { Settings } from './options';
import { markOf, newMark } from './position';
import { withSourceLog } from './source-log';
import { refusalsOf } from './tables/refusals';

export function checkSource(settings: Settings, context: NodeContext): Promise<SourceCheck> {
  return withSourceLog(settings, context, newMark().name, async (source) => {
    const missing = await source.ask((log) => log.problems());
    const refusals = refusalsOf((await source.catalogue()).tables, settings, true);
    const problems: Problem[] = [
      ...missing.map((message) => ({ severity: 'error' as const, message, option: 'jdbcUrl' })),
      ...[...refusals.values()].map((message) => ({ severity: 'error' as const, message, option: 'tables' })),
    ];
    return { problems };
  });
}

export async function lagOf(
  settings: Settings,
  context: NodeContext,
  position: Omit<Position, 'pages'>,
): Promise<Lag | undefined> {
  const { name, place, time = Date.now() } = markOf(position);
  if (!place) return undefined;
  const backlog = await withSourceLog(settings, context, name, (source) =>
    source.ask((log) => log.backlog(place)),
  );
  return { ...backlog, seconds: backlog.bytes > 0 ? Math.max(Date.now() - time, 0) / 1000 : 0 };
}

/** Removes what a job has made on the source, and describes each thing. */
export function release(settings: Settings, context: NodeContext, name: string): Promise<string[]> {
  return withSourceLog(settings, context, name, (source) => source.ask((log) => log.remove()));
}
