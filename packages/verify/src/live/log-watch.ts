import { isRowlineError, type NodeContext } from '@rowline/core';
import type { End } from '../ends/end';
import { type Follower, followersOf, type Watched } from './jobs';

/** How far a job has read its source's log, if that is what it follows. */
function offsetOf({ position }: Follower): number | undefined {
  const offset = (position?.value as { place?: { offset?: unknown } } | undefined)?.place?.offset;
  return typeof offset === 'number' ? offset : undefined;
}

/** Tells whether the jobs that follow a source's log have delivered all that was in it at one moment. */
export class LogWatch {
  /** At the last look, some job had not. */
  isBehind = false;
  readonly #watched: Watched;
  /** Where each log ended at that moment, by the name of its database. */
  readonly #marks = new Map<string, number>();
  #offsets = '';

  constructor(watched: Watched) {
    this.#watched = watched;
  }

  /** Makes now the moment. */
  async mark(followers: readonly Follower[], context: NodeContext): Promise<void> {
    this.#marks.clear();
    if (!followers.some((follower) => offsetOf(follower) !== undefined)) return;
    for (const source of this.#watched.sources) {
      const end = await endOfLog(source, context);
      if (end !== undefined) this.#marks.set(source.database.endpoint.database, end);
    }
    await this.isCatchingUp(context);
  }

  /** Whether a job is still behind the moment, and has moved since the last call. */
  async isCatchingUp(context: NodeContext): Promise<boolean> {
    if (this.#marks.size === 0) return false;
    const offsets = (await followersOf(this.#watched, context)).flatMap((follower) => {
      const offset = offsetOf(follower) ?? Number.POSITIVE_INFINITY;
      const isBehind = Object.values(follower.identity ?? {}).some(
        (name) => offset < (this.#marks.get(name) ?? 0),
      );
      return isBehind ? offset : [];
    });
    const earlier = this.#offsets;
    this.#offsets = offsets.sort().join();
    this.isBehind = offsets.length > 0;
    return this.#offsets !== earlier;
  }
}

/** `undefined` if the role may not ask. */
async function endOfLog(source: End, context: NodeContext): Promise<number | undefined> {
  const changeLog = await source.database.dialect.log?.();
  const request = { ...context, name: 'rowline_verify' };
  try {
    return await source.use(context, (session) =>
      session.run(async (connection) => (await changeLog?.open(connection, request))?.end(true)),
    );
  } catch (error) {
    context.signal.throwIfAborted();
    if (isRowlineError(error)) return undefined;
    throw error;
  }
}
