import type { Moment } from '@rowline/core';
import type { RouteRun } from './route-run';
import type { RouteLinks } from './table-links';

/** Batch routes whose targets foreign keys join. They read one moment of their source, parents first. */
export class Moments {
  readonly #links: RouteLinks;
  readonly #members = new Map<RouteRun, Shared>();
  readonly #parents = new Map<RouteRun, RouteRun[]>();

  constructor(links: RouteLinks) {
    this.#links = links;
  }

  /** `dependsOn` says whether the first route's branch is that of the second, or starts only after it. */
  async plan(
    runs: readonly RouteRun[],
    dependsOn: (run: RouteRun, other: RouteRun) => boolean,
  ): Promise<void> {
    const batches = new Set(
      runs.filter(({ route }) => route.source.node.readsMoment && route.sink.node.links),
    );
    if (new Set([...batches].map(({ route }) => route.source.id)).size < 2) return;
    await this.#links.load();
    for (const run of batches) {
      for (const parent of this.#links.parentsOf(run)) {
        if (!batches.has(parent) || dependsOn(parent, run)) continue;
        this.#parents.set(run, [...this.parentsOf(run), parent]);
        this.#join(run, parent);
      }
    }
  }

  parentsOf(run: RouteRun): readonly RouteRun[] {
    return this.#parents.get(run) ?? [];
  }

  /** The moment ends with its last route. */
  async leave(run: RouteRun): Promise<void> {
    const shared = this.#members.get(run);
    if (!shared?.runs.delete(run) || shared.runs.size > 0) return;
    await Promise.allSettled(shared.closers.map((close) => close()));
  }

  #join(first: RouteRun, second: RouteRun): void {
    const closers: Shared['closers'] = [];
    const runs = new Set([first, second].flatMap((run) => [...(this.#members.get(run)?.runs ?? [run])]));
    const moment: Moment = { written: this.#links.tables, atEnd: (close) => void closers.push(close) };
    for (const run of runs) {
      this.#members.set(run, { runs, closers });
      run.moment = moment;
    }
  }
}

interface Shared {
  readonly runs: Set<RouteRun>;
  readonly closers: (() => Promise<void>)[];
}
