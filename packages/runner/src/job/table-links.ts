import { messageOf, type Sink, type TableLinks } from '@rowline/core';
import { contextOf, type Settings } from '../settings';
import type { RouteRun } from './route-run';

/** What the foreign keys of a job's targets say of its routes. The sinks are asked at the first need. */
export class RouteLinks {
  readonly #runs: readonly RouteRun[];
  readonly #settings: Settings;
  #loading: Promise<void> | undefined;
  #tables: ReadonlyMap<Sink, TableLinks | undefined> | undefined;
  readonly #parents = new Map<RouteRun, RouteRun[]>();

  constructor(runs: readonly RouteRun[], settings: Settings) {
    this.#runs = runs;
    this.#settings = settings;
  }

  /** What the sinks have said, once `load` has ended. */
  get tables(): TableLinks[] {
    return [...(this.#tables?.values() ?? [])].filter((links) => links !== undefined);
  }

  /** Never throws: a sink that cannot answer will fail its own branch. */
  load(): Promise<void> {
    this.#loading ??= this.#load();
    return this.#loading;
  }

  /** The routes whose targets this one's refers to. None until `load` has ended. */
  parentsOf(run: RouteRun): readonly RouteRun[] {
    return this.#parents.get(run) ?? [];
  }

  mayHaveParents(run: RouteRun): boolean {
    if (this.#tables) return this.#parents.has(run);
    const { sink } = run.route;
    return (
      sink.node.links !== undefined &&
      this.#runs.some(({ route }) => route.sink.id !== sink.id && route.sink.node.links)
    );
  }

  async #load(): Promise<void> {
    const ask = async ({ route: { sink } }: RouteRun): Promise<[Sink, TableLinks | undefined]> => {
      // A signal of its own, as Node warns of one with many listeners.
      const context = contextOf(this.#settings, { sink: sink.id }, AbortSignal.any([this.#settings.signal]));
      const links = await sink.node.links?.(context).catch((error: unknown) => {
        context.log.debug({}, `could not read the foreign keys: ${messageOf(error)}`);
        return undefined;
      });
      return [sink.node, links];
    };
    const tables = new Map(await Promise.all(this.#runs.map(ask)));
    const nameOf = ({ server, database }: TableLinks, table: string): string =>
      JSON.stringify([server, database, table]);
    const writersOfParents = new Map<string, RouteRun[]>();
    for (const run of this.#runs) {
      const links = tables.get(run.route.sink.node);
      for (const child of new Set(links?.children.filter((name) => name !== links.table))) {
        const name = nameOf(links as TableLinks, child);
        writersOfParents.set(name, [...(writersOfParents.get(name) ?? []), run]);
      }
    }
    for (const run of this.#runs) {
      const links = tables.get(run.route.sink.node);
      const parents =
        links?.table === undefined ? undefined : writersOfParents.get(nameOf(links, links.table));
      if (parents) this.#parents.set(run, parents);
    }
    this.#tables = tables;
  }
}
