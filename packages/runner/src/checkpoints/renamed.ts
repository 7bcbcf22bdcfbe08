import { isDeepStrictEqual } from 'node:util';
import { quoted, RowlineError, type StoredCheckpoint } from '@rowline/core';
import type { Route } from '../graph/routes';
import { type Subject, stateOf } from './format';

/** Throws if a named job has made this very copy under node ids that its graph no longer has. */
export function refuseRenamed(
  stored: readonly StoredCheckpoint[],
  subject: Subject,
  routes: readonly Route[],
): void {
  for (const checkpoint of stored) {
    const { job, source, sink } = checkpoint.key;
    if (routes.some((route) => route.source.id === source && route.sink.id === sink)) continue;
    const { identity, target, hadRows } = stateOf(checkpoint);
    if (!hadRows || !isDeepStrictEqual({ identity, target }, subject)) continue;
    const message =
      `job ${quoted(job)} has written these rows to ${quoted(target)} under the node ids ${quoted(source)} and ${quoted(sink)}. ` +
      'Use those ids to carry on, or name a second job with --job-id to write the rows again';
    throw new RowlineError('config', 'NODES_RENAMED', message);
  }
}
