import { resolve } from 'node:path';
import {
  type Batch,
  type DataRecord,
  insertBatch,
  isRowlineError,
  type Logger,
  messageOf,
  type NodeContext,
  type NodeDefinition,
  quoted,
  type ReadRequest,
  RowlineError,
  rowChanges,
  type Source,
  toRecords,
  warningsOnly,
} from '@rowline/core';
import { DEFAULT_BATCH_ROWS, parseOptions, RetryPolicy, readResuming } from '@rowline/core/internal';
import { TimebaseClient } from '../client/client';
import { positionAt } from '../position/format';
import { Layout } from '../rows/layout';
import { unfold } from '../rows/unfold';
import { Follower } from './follow';
import { epochMillis, type TimebaseSourceOptions, timebaseSourceOptions } from './options';
import type { StreamBatch } from './rounds';

const COMMAND = 'timebasesource';
/** How long iteration outside the runner rides out an outage. */
const OUTAGE_MS = 60_000;

export interface TimebaseSource extends Source, AsyncIterable<DataRecord> {
  /** What iterating the source gives, with a signal that ends it. It reconnects by itself, repeating nothing. */
  records(options?: { readonly signal?: AbortSignal; readonly log?: Logger }): AsyncGenerator<DataRecord>;
}

/**
 * The messages of a stream as flat rows: `eventtime`, `symbol`, `descriptor_name` and its fields.
 *
 * @example
 * ```ts
 * import { timebaseSource } from '@rowline/timebase';
 *
 * const trades = timebaseSource({ url: 'http://localhost:8011', stream: 'trades' });
 * for await (const record of trades) console.log(record);
 * ```
 */
export function timebaseSource(input: TimebaseSourceOptions): TimebaseSource {
  const options = parseOptions(COMMAND, timebaseSourceOptions, input);
  const { stream, live } = options;
  const [from, to] = [options.from, options.to].map((time) =>
    time === undefined ? time : epochMillis(time),
  );

  async function withClient<Result>(use: (client: TimebaseClient) => Promise<Result>): Promise<Result> {
    const client = new TimebaseClient(options);
    return use(client).finally(() => client.close());
  }

  async function* read(context: NodeContext, request: ReadRequest): AsyncGenerator<StreamBatch> {
    const client = new TimebaseClient(options);
    try {
      const once = request.once || !live;
      yield* new Follower(client, { ...options, from, to, snapshot: !live }, context, {
        ...request,
        once,
      }).batches();
    } finally {
      await client.close();
    }
  }

  async function* readBatches(context: NodeContext, request: ReadRequest): AsyncGenerator<Batch> {
    for await (const { data, rejects, position } of read(context, request)) {
      yield { ...insertBatch(data, position), rejects };
    }
  }

  async function* readWithoutPositions(context: NodeContext, request: ReadRequest): AsyncGenerator<Batch> {
    for await (const batch of readBatches(context, request)) yield { ...batch, position: undefined };
  }

  const records: TimebaseSource['records'] = async function* ({ signal, log = warningsOnly } = {}) {
    const context = { log, signal: signal ?? new AbortController().signal };
    const retry = new RetryPolicy(context, { outageMs: OUTAGE_MS });
    for await (const batch of readResuming(
      { read: readBatches },
      context,
      { batchRows: DEFAULT_BATCH_ROWS },
      retry,
    )) {
      for (const { rows } of rowChanges(batch)) yield* toRecords(rows);
    }
  };

  return {
    role: 'source',
    resumable: live,
    bounded: !live,
    emits: ['insert'],
    repeatable: true,
    records,
    [Symbol.asyncIterator]: () => records(),
    plan: async ({ signal }) => {
      await withClient((client) => client.schema(stream, signal));
      return { identity: { stream }, parts: [{ id: '', read: live ? readBatches : readWithoutPositions }] };
    },
    positionAfter: async (_context, text) => {
      const millis = epochMillis(/^-?\d{1,15}$/.test(text) ? Number(text) : text);
      if (millis !== undefined) return positionAt(millis + 1);
      const message = `${quoted(text)} is neither an ISO 8601 time nor milliseconds since 1970`;
      throw new RowlineError('config', 'BAD_POSITION', message);
    },
    check: async ({ signal }) => {
      try {
        const schema = await withClient((client) => client.schema(stream, signal));
        return { problems: [], columns: new Layout(unfold(schema)).columns };
      } catch (error) {
        const option = isRowlineError(error) ? error.details.option : undefined;
        return { problems: [{ severity: 'error', message: messageOf(error), option }] };
      }
    },
  };
}

export const timebaseSourceNode: NodeDefinition<typeof timebaseSourceOptions> = {
  command: COMMAND,
  role: 'source',
  description: 'Reads the messages of a TimeBase stream as rows, stored ones first and then live.',
  options: timebaseSourceOptions,
  create: (options, { baseDir }) =>
    timebaseSource({ ...options, caFile: options.caFile && resolve(baseDir, options.caFile) }),
};
