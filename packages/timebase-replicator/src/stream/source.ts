import type {
  Batch,
  Logger,
  NodeContext,
  Position,
  ReadRequest,
  Source,
  SourcePart,
  SourcePlan,
} from '@rowline/core';
import {
  type Change,
  DEFAULT_LOOKBACK_MS,
  Follower,
  type Mapping,
  positionAt,
  rowsOf,
  type StreamAccess,
  type StreamInfo,
  type TimebaseClient,
  type UnfoldedSchema,
} from '@rowline/timebase';
import { throwRetryable } from '../retries';
import type { DeadLetters } from '../table/dead-letters';
import type { Replica, Tally } from '../table/replica';
import { checkpointOf, positionOf } from './checkpoint';
import { rowsBefore } from './removals';
import { resume, type Start } from './resume';

/** A stream that exists, and the table that has been made ready for it. */
export interface Prepared {
  readonly info: StreamInfo;
  readonly replica: Replica;
  readonly deadLetters: DeadLetters;
}

export interface ReplicaSourceOptions {
  readonly client: TimebaseClient;
  readonly prepare: (context: NodeContext) => Promise<Prepared>;
  readonly mirrorDeletes: boolean;
  readonly pollIntervalMs: number;
  readonly log: Logger;
}

/** A stream as the source of its table: it resumes by what the table holds, and says what to delete. */
export class ReplicaSource implements Source {
  readonly role = 'source';
  readonly resumable = true;
  readonly bounded = false;
  readonly emits = ['insert', 'deleteWhere'] as const;
  readonly repeatable = true;
  readonly #options: ReplicaSourceOptions;
  /** The last position handed to the runner, whose rows may not have reached the table yet. */
  #handed: Position | undefined;
  /** The time from which the table is known to differ from the stream. */
  #suspect = Number.POSITIVE_INFINITY;

  constructor(options: ReplicaSourceOptions) {
    this.#options = options;
  }

  /** The read ended early, so that another can compare the table once all before it is committed. */
  get mustRestart(): boolean {
    return this.#suspect !== Number.POSITIVE_INFINITY;
  }

  async plan(): Promise<SourcePlan> {
    this.#handed = undefined;
    const part: SourcePart = { id: '', read: (context, request) => this.#attempt(context, request) };
    return { identity: {}, parts: [part], refillsTarget: true };
  }

  async *#attempt({ signal }: NodeContext, request: ReadRequest): AsyncGenerator<Batch> {
    const { log } = this.#options;
    try {
      for await (const batch of this.#read({ signal, log }, request)) {
        this.#handed = batch.position;
        yield batch;
      }
    } catch (error) {
      throwRetryable(error);
    }
  }

  async *#read(context: NodeContext, request: ReadRequest): AsyncGenerator<Batch> {
    const { client, prepare, mirrorDeletes, pollIntervalMs } = this.#options;
    const prepared = await prepare(context);
    const { info, replica } = prepared;
    const access = { client, stream: info.key, signal: context.signal };
    const mapping = (schema: UnfoldedSchema): Promise<Mapping> => replica.fit(context, schema);
    const start = await this.#start(context, access, prepared, request.position);
    let { last } = start;
    const positionAfter = (source: Position): Position =>
      positionOf({ source, last, storage: replica.storageId });

    // What makes the table match the position is one transaction, however large.
    if (start.removals) yield { changes: start.removals, continues: true };
    if (start.missing) {
      for await (const { data, rejects, millis } of rowsOf(
        access,
        start.missing,
        mapping,
        request.batchRows,
      )) {
        last = lastAfter(last, millis);
        yield { changes: [{ op: 'insert', rows: data }], rejects, continues: true };
      }
    }
    if (start.removals || start.missing || start.isNew) {
      yield { changes: [], position: positionAfter(start.source) };
    }

    const options = { stream: info.key, lookbackMs: DEFAULT_LOOKBACK_MS, pollIntervalMs, mapping };
    const follower = new Follower(client, options, context, { ...request, position: start.source });
    for await (const { data, rejects, position, millis, changes } of follower.batches()) {
      const mirrored = mirrorDeletes ? changes : [];
      this.#suspect = Math.min(...mirrored.map(suspectSince));
      if (this.mustRestart) return;
      last = lastAfter(last, millis);
      const purges = mirrored.flatMap((change) =>
        change.kind === 'purged' ? rowsBefore(change.millis) : [],
      );
      yield {
        changes: [...purges, { op: 'insert', rows: data }],
        rejects,
        position: positionAfter(position),
      };
    }
  }

  async #start(
    context: NodeContext,
    access: StreamAccess,
    { info, replica, deadLetters }: Prepared,
    position: Position | undefined,
  ): Promise<Start> {
    const saved = position && checkpointOf(position);
    if (saved && position === this.#handed) return saved;
    // A transient stream has nothing to read again, so its rows must never be deleted.
    if (!info.durable) return { source: positionAt(undefined) };
    const mirror = this.#options.mirrorDeletes ? { suspect: this.#suspect } : undefined;
    const start = await resume({ context, access, replica, deadLetters }, saved, mirror);
    this.#suspect = Number.POSITIVE_INFINITY;
    return start;
  }
}

function suspectSince(change: Change): number {
  if (change.kind === 'cleared') return Number.NEGATIVE_INFINITY;
  if (change.kind === 'truncated') return change.millis + 1;
  return change.kind === 'erased' ? change.millis : Number.POSITIVE_INFINITY;
}

function lastAfter(last: Tally | undefined, added: readonly number[]): Tally | undefined {
  let [newest, rows] = last ?? [Number.NEGATIVE_INFINITY, 0];
  for (const millis of added) {
    if (millis > newest) rows = 0;
    if (millis >= newest) rows++;
    newest = Math.max(newest, millis);
  }
  return rows === 0 ? undefined : [newest, rows];
}
