import { quoted } from '@rowline/core';
import type { SupportObject } from '../dialect';
import type { DesignRequest, LeftOut, Step } from './types';

type Standing = 'present' | 'creatable' | 'lacking';

/** The types, extensions and functions that definitions name, and which of them the target must be given. */
export class Requirements {
  readonly steps: Step[] = [];
  readonly leftOut: LeftOut[] = [];
  /** The ids of objects and sequences that were asked for. */
  readonly wanted: Set<string> = new Set();
  readonly #objects: ReadonlyMap<string, SupportObject>;
  readonly #standings: ReadonlyMap<string, Standing>;
  #areOptional = false;

  private constructor(objects: readonly SupportObject[], standings: ReadonlyMap<string, Standing>) {
    this.#objects = new Map(objects.map((object) => [object.id, object]));
    this.#standings = standings;
  }

  /** Asks the target about the objects. With `wanted`, only about those that these ids lead to. */
  static async inspect(
    objects: readonly SupportObject[],
    probe: DesignRequest['probe'],
    wanted: readonly string[] = objects.map(({ id }) => id),
  ): Promise<Requirements> {
    const byId = new Map(objects.map((object) => [object.id, object]));
    const standings = new Map<string, Standing>();
    const ids = new Set(wanted);
    for (const id of ids) {
      const object = byId.get(id);
      if (!object) continue;
      const { probe: exists, needs, create, canCreate } = object;
      for (const need of [...needs, ...create.flatMap((statement) => statement.needs ?? [])]) ids.add(need);
      if (await probe(exists)) standings.set(id, 'present');
      else if (create.length === 0 || (canCreate && !(await probe(canCreate)))) standings.set(id, 'lacking');
      else standings.set(id, 'creatable');
    }
    return new Requirements(objects, standings);
  }

  provide(needs: readonly string[] = []): boolean {
    if (this.#obstacles(needs).length > 0) return false;
    for (const id of needs.filter((need) => !this.wanted.has(need))) {
      this.wanted.add(id);
      if (this.#standings.get(id) === 'creatable') this.#create(this.#objects.get(id) as SupportObject);
    }
    return true;
  }

  /** Adds what stands alone and no table has asked for. The tables are right without it, so it may fail. */
  provideTheRest(): void {
    this.#areOptional = true;
    for (const { id, kind, name, standsAlone } of this.#objects.values()) {
      if (standsAlone && !this.provide([id]))
        this.leftOut.push({ kind, name, reason: 'the target cannot make it' });
    }
  }

  lacking(needs: readonly string[] = []): string {
    const names = this.#obstacles(needs).map(({ kind, name }) => `the ${kind} ${quoted(name)}`);
    return `it needs ${[...new Set(names)].join(' and ')}, which the target lacks`;
  }

  #create({ kind, name, needs, create }: SupportObject): void {
    this.provide(needs);
    const statements: string[] = [];
    for (const { sql, needs: own } of create) {
      if (this.provide(own)) statements.push(sql);
      else this.leftOut.push({ kind: `part of a ${kind}`, name: sql, reason: this.lacking(own) });
    }
    const ifRefused = this.#areOptional ? { kind, name } : undefined;
    this.steps.push({ label: `${kind} ${quoted(name)}`, statements, ifRefused });
  }

  #obstacles(needs: readonly string[]): SupportObject[] {
    return needs.flatMap((id) => {
      const object = this.#objects.get(id);
      const standing = this.#standings.get(id);
      if (!object || standing === 'present') return [];
      return standing === 'lacking' ? [object] : this.#obstacles(object.needs);
    });
  }
}
