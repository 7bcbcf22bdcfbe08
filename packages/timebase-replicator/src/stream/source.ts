import type {
  Batch,
  Condition,
  DeleteWhere,
  Logger,
  NodeContext,
  Position,
  ReadRequest,
  Source,
  SourcePart,
  SourcePlan,
} from '@rowline/core';
import { DEFAULT_BATCH_ROWS, rowCount } from '@rowline/core/internal';
import {
  type Change,
  confirmedRange,
  DEFAULT_LOOKBACK_MS,
  Follower,
  positionAt,
  type StreamBatch,
  type StreamInfo,
  type TimebaseClient,
} from '@rowline/timebase';
import { throwRetryable } from '../retries';
import type { Replica, Tally } from '../table/replica';
import {
  positionOf,
  resumeKeeping,
  resumeMirroring,
  rowsAt,
  type Start,
  standingOf,
  WINDOW_ROWS,
} from './resume';

/** A stream that exists, and the table that has been made ready for it. */
export interface Prepared {
  readonly info: StreamInfo;
  readonly replica: Replica;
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
    const prepared = await this.#options.prepare(context);
    const start = await this.#start(context, prepared, request.position);
    const batches = this.#withStandings(
      this.#follow(context, prepared, { ...request, position: start.source }),
      start,
    );
    const { removals = [], rewrites = 0, ...standing } = start;
    try {
      const first =
        rewrites > 0 ? await merged(batches, rewrites) : { changes: [], position: positionOf(standing) };
      if (!first) return;
      if (removals.length > 0) {
        context.log.info(
          { from: start.source.label },
          'deleting the rows that are to be read again, or that the stream has lost',
        );
        yield { ...first, changes: [...removals.map(deleteWhere), ...first.changes] };
      }
      yield* batches;
    } finally {
      await batches.return(undefined);
    }
  }

  async #start(context: NodeContext, prepared: Prepared, position: Position | undefined): Promise<Start> {
    const { client, mirrorDeletes } = this.#options;
    const { info, replica } = prepared;
    const saved = position && standingOf(position);
    if (saved && position === this.#handed) return saved;
    // A transient stream has nothing to read again, so its rows must never be deleted.
    if (!info.durable) return { source: positionAt(undefined) };
    const tail = await replica.tail(context, WINDOW_ROWS);
    const range = await confirmedRange(client, info.key, tail.at(-1)?.[0], context.signal);
    const read = (from: number, to: number): AsyncIterable<StreamBatch> =>
      this.#follow(context, prepared, { batchRows: DEFAULT_BATCH_ROWS, once: true }, { from, to });
    const input = { context, replica, saved, tail, range, read };
    const start = await (mirrorDeletes ? resumeMirroring(input, this.#suspect) : resumeKeeping(input));
    this.#suspect = Number.POSITIVE_INFINITY;
    return start;
  }

  #follow(
    context: NodeContext,
    { info, replica }: Prepared,
    request: ReadRequest,
    bounds?: { from: number; to: number },
  ): AsyncGenerator<StreamBatch> {
    const { client, pollIntervalMs } = this.#options;
    const options = { stream: info.key, ...bounds, lookbackMs: DEFAULT_LOOKBACK_MS, pollIntervalMs };
    const mapping = replica.fit.bind(replica, context);
    return new Follower(client, { ...options, mapping }, context, request).batches();
  }

  async *#withStandings(batches: AsyncIterable<StreamBatch>, start: Start): AsyncGenerator<Batch, void> {
    let { last } = start;
    for await (const { data, rejects, position, millis, changes } of batches) {
      const mirrored = this.#options.mirrorDeletes ? changes : [];
      this.#suspect = Math.min(...mirrored.map(suspectSince));
      if (this.mustRestart) return;
      last = lastAfter(last, millis);
      const removals = mirrored.flatMap((change) =>
        change.kind === 'purged' ? [rowsAt('<', change.millis)] : [],
      );
      yield {
        changes: [...removals.map(deleteWhere), { op: 'insert', rows: data }],
        rejects,
        position: positionOf({ source: position, last }),
      };
    }
  }
}

function deleteWhere(where: readonly Condition[]): DeleteWhere {
  return { op: 'deleteWhere', where };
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

/** The next batches as one, until they hold `count` messages; nothing if the read ends first. */
async function merged(batches: AsyncIterator<Batch, void>, count: number): Promise<Batch | undefined> {
  const held: Batch[] = [];
  for (let left = count; left > 0; ) {
    const { value } = await batches.next();
    if (!value) return undefined;
    held.push(value);
    left -= rowCount(value) + (value.rejects?.length ?? 0);
  }
  return {
    changes: held.flatMap((batch) => batch.changes),
    rejects: held.flatMap((batch) => batch.rejects ?? []),
    position: held.at(-1)?.position,
  };
}
