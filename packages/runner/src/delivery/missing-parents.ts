import { type Applied, isRowlineError, RowlineError } from '@rowline/core';
import { wantsMore } from '@rowline/core/internal';
import type { RouteRun } from '../job/route-run';

/** A read that is held up for this long by a wait gives its connection back. */
const MAKE_WAY_MS = 2000;
const MOST_REREADS = 3;
const REREAD_WINDOW_MS = 60_000;

/** What a writer does when rows are refused that may only have come before those that they refer to. */
export class MissingParents {
  /** Frees what the part's read holds, and the parents' reads may need. */
  makeWay: (() => void) | undefined;
  isWaiting = false;
  readonly #run: RouteRun;
  #rereadsAt: number[] = [];

  constructor(run: RouteRun) {
    this.#run = run;
  }

  /** If a row is refused, or would become a dead letter, it lets the parents' routes catch up, and tries again. */
  async commit<Result>(attempt: (check?: (applied: Applied) => void) => Promise<Result>): Promise<Result> {
    const { parents } = this.#run;
    if (!parents?.mayHaveParents(this.#run)) return attempt();
    try {
      return await attempt(({ rejects }) => {
        if (rejects.length > 0) throw new RowlineError('row', 'BAD_ROW', 'a row was refused');
      });
    } catch (error) {
      if (!isRowlineError(error, 'row') || wantsMore(error)) throw error;
    }
    const timer = setInterval(() => this.makeWay?.(), MAKE_WAY_MS);
    this.#setWaiting(true);
    await parents.waitFor(this.#run).finally(() => {
      clearInterval(timer);
      this.#setWaiting(false);
    });
    return attempt();
  }

  /**
   * A row may have been deleted with its parent since it was read, so a poll is made again a few times before its
   * row is blamed. Gives the error to throw.
   */
  afterRefusal(error: unknown): unknown {
    const { route, parents, demand } = this.#run;
    const { polls, namesTables } = route.source.node;
    if (!isRowlineError(error, 'row') || !polls || !(namesTables || parents?.mayHaveParents(this.#run)))
      return error;
    const now = performance.now();
    this.#rereadsAt = [...this.#rereadsAt.filter((time) => now - time < REREAD_WINDOW_MS), now];
    if (this.#rereadsAt.length > MOST_REREADS) return error;
    demand.ask();
    return new RowlineError('transient', error.code, error.message);
  }

  #setWaiting(isWaiting: boolean): void {
    this.isWaiting = isWaiting;
    this.#run.refresh();
  }
}
