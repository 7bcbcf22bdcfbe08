import {
  type Batch,
  type DataRecord,
  type ReadRequest,
  rowChanges,
  type Sink,
  type Source,
  toRecords,
} from '@rowline/core';
import { rowCount } from '@rowline/core/internal';
import { onTestFinished } from 'vitest';
import { contextOf, sorted } from './support';

export interface SourceProfile {
  readonly name: string;
  /** With `false`, every case is reported as skipped. */
  readonly available?: boolean;
  /** Makes something new to read, such as a table or a file, with one record for each of these ids. */
  create(ids: readonly number[]): Promise<SourceFixture> | SourceFixture;
  /** `false` if there is no such thing with no records. */
  readonly allowsEmpty?: boolean;
  /** The id that a record was made for; its field `id` unless given. */
  idOf?(record: DataRecord): number;
}

export interface SourceFixture {
  /** A new source over it, as a job would make after a restart. */
  source(): Source;
  /** Adds a record for each of these ids, which are higher than all before. Without it, those cases are skipped. */
  add?(ids: readonly number[]): Promise<unknown> | unknown;
  drop?(): Promise<unknown> | unknown;
}

export const BATCH_ROWS = 7;

/** Reads the sources of a profile as the runner would. */
export class SourceBench {
  readonly profile: SourceProfile;

  constructor(profile: SourceProfile) {
    this.profile = profile;
  }

  async create(ids: readonly number[]): Promise<SourceFixture> {
    const fixture = await this.profile.create(ids);
    onTestFinished(async () => void (await fixture.drop?.()));
    return fixture;
  }

  /** The batches of a plan that keeps them in order, until it has caught up. */
  async *batches(
    source: Source,
    request: Partial<ReadRequest> = {},
    signal?: AbortSignal,
  ): AsyncGenerator<Batch> {
    const plan = await source.plan(contextOf(), { ordered: true });
    try {
      for (const part of plan.parts) {
        yield* part.read(contextOf(signal), { batchRows: BATCH_ROWS, once: true, ...request });
      }
    } finally {
      await plan.close?.();
    }
  }

  async read(
    source: Source,
    request?: Partial<ReadRequest>,
    signal?: AbortSignal,
    into: Batch[] = [],
  ): Promise<Batch[]> {
    for await (const batch of this.batches(source, request, signal)) into.push(batch);
    return into;
  }

  /** Sorted, with any repeats left in. */
  idsOf(batches: readonly Batch[]): number[] {
    const records = batches.flatMap(rowChanges).flatMap(({ rows }) => toRecords(rows));
    return sorted(records.map((record) => this.profile.idOf?.(record) ?? Number(record.id)));
  }
}

/** A sink with transactions, whose commit throws `failure` once, after `commits` that succeed. */
export function collectingSink(committed: Batch[], failure: Error | undefined, commits: number): Sink {
  let tries = 0;
  const begin = async () => {
    const pending: Batch[] = [];
    return {
      async apply(batches: readonly Batch[]) {
        pending.push(...batches);
        return {
          written: batches.reduce((rows, batch) => rows + rowCount(batch), 0),
          skipped: 0,
          rejects: [],
        };
      },
      async commit() {
        if (tries++ === commits && failure) throw failure;
        committed.push(...pending);
      },
      async rollback() {},
    };
  };
  return {
    role: 'sink',
    target: 'conformance',
    accepts: ['insert', 'upsert', 'update', 'delete', 'deleteWhere'],
    batchSize: BATCH_ROWS,
    onRepeat: 'duplicates',
    atLeastOnce: false,
    open: async () => ({ begin, close: async () => {} }),
  };
}
