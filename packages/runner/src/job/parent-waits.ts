import { sleep } from '@rowline/core/internal';
import type { Parents, RouteRun } from './route-run';
import type { RouteLinks } from './table-links';

const LOOK_EVERY_MS = 20;

/** What the waits need of their job. */
export interface Scheduler {
  /** The routes that must end before this one starts. */
  before(run: RouteRun): readonly RouteRun[];
  /** Lets a route start without waiting for a free place. */
  hurry(run: RouteRun): void;
  /** Runs a route that has ended once more. */
  runAgain(run: RouteRun): Promise<void>;
}

/**
 * Lets a route whose rows were refused wait for the routes that write their parents. A parent is committed in the
 * source no later than its child, so a thorough poll that begins after the child was read delivers it.
 */
export class ParentWaits implements Parents {
  readonly #links: RouteLinks;
  readonly #scheduler: Scheduler;
  /** For each route, the parents of each wait that it is in. */
  readonly #waits = new Map<RouteRun, Set<readonly RouteRun[]>>();
  /** The latest extra run of each route. */
  readonly #reruns = new Map<RouteRun, { hasBegun: boolean; ended: Promise<void> }>();

  constructor(links: RouteLinks, scheduler: Scheduler) {
    this.#links = links;
    this.#scheduler = scheduler;
  }

  mayHaveParents(run: RouteRun): boolean {
    return this.#links.mayHaveParents(run);
  }

  async waitFor(run: RouteRun): Promise<void> {
    await this.#links.load();
    const parents = this.#links.parentsOf(run).filter((parent) => !this.#dependsOn(parent, run));
    const waits = this.#waits.get(run) ?? new Set();
    this.#waits.set(run, waits.add(parents));
    try {
      await Promise.all(parents.map((parent) => this.#catchUp(parent, run.signal)));
    } finally {
      waits.delete(parents);
    }
  }

  /** Whether `run` cannot go on while `other` waits. Routes of a source with no positions share one read. */
  #dependsOn(run: RouteRun, other: RouteRun, seen = new Set<RouteRun>()): boolean {
    const { source } = run.route;
    const sharesRead = ({ route }: RouteRun): boolean =>
      !source.node.resumable && route.source.id === source.id;
    if (run === other || sharesRead(other)) return true;
    if (seen.has(run)) return false;
    seen.add(run);
    const awaited = [...this.#waits].flatMap(([waiter, waits]) =>
      waiter === run || sharesRead(waiter) ? [...waits].flat() : [],
    );
    return [...this.#scheduler.before(run), ...awaited].some((next) => this.#dependsOn(next, other, seen));
  }

  async #catchUp(parent: RouteRun, signal: AbortSignal): Promise<void> {
    const until = async (isMet: () => boolean): Promise<void> => {
      while (!isMet() && !parent.signal.aborted) await sleep(LOOK_EVERY_MS, signal);
    };
    const { polls } = parent.route.source.node;
    const askedAt = parent.demand.ask();
    this.#scheduler.hurry(parent);
    if (parent.endless) return until(() => !polls || parent.demand.isMet(askedAt));
    if (!this.#reruns.has(parent)) await until(() => parent.isDone);
    if (polls && !parent.signal.aborted) await this.#runAgain(parent);
  }

  /** Those who ask before a run has begun share it. */
  #runAgain(parent: RouteRun): Promise<void> {
    const latest = this.#reruns.get(parent);
    if (latest && !latest.hasBegun) return latest.ended;
    const next = { hasBegun: false, ended: Promise.resolve() };
    next.ended = Promise.resolve(latest?.ended).then(() => {
      next.hasBegun = true;
      return this.#scheduler.runAgain(parent);
    });
    this.#reruns.set(parent, next);
    return next.ended;
  }
}
