import {
  type Batch,
  type Condition,
  type DataRecord,
  type Position,
  type ReadRequest,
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

  /** The batches of a plan that keeps them in order, until it has caught up. Each is acknowledged once it is taken. */
  async *batches(
    source: Source,
    request: Partial<ReadRequest> = {},
    signal?: AbortSignal,
  ): AsyncGenerator<Batch> {
    const plan = await source.plan(contextOf(), { ordered: true });
    try {
      for (const part of plan.parts) {
        const reading = part.read(contextOf(signal), { batchRows: BATCH_ROWS, once: true, ...request });
        for await (const batch of reading) {
          yield batch;
          if (endsAtPosition(batch)) await part.acknowledge?.(batch.position);
        }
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

  /** What a target with no key would hold after these batches: sorted, with any repeats left in. */
  idsOf(batches: readonly Batch[]): number[] {
    const idOf = (record: DataRecord): number => this.profile.idOf?.(record) ?? Number(record.id);
    let held: DataRecord[] = [];
    for (const change of batches.flatMap(({ changes }) => changes)) {
      if (change.op === 'define') continue;
      if (change.op === 'deleteWhere') {
        held = held.filter((record) => !change.where.every((condition) => meets(record, condition)));
        continue;
      }
      const records = toRecords(change.rows);
      const replaced = change.op === 'insert' ? [] : records.map(idOf);
      held = held.filter((record) => !replaced.includes(idOf(record)));
      if (change.op !== 'delete') held.push(...records);
    }
    return sorted(held.map(idOf));
  }
}

export function endsAtPosition(batch: Batch): batch is Batch & { readonly position: Position } {
  return batch.position !== undefined && !batch.continues;
}

function meets(record: DataRecord, { column, operator, value }: Condition): boolean {
  const cell = record[column.name] as number;
  if (cell < (value as number)) return operator.includes('<');
  return operator.includes(cell > (value as number) ? '>' : '=');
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
