import {
  type Batch,
  type NodeContext,
  quoted,
  RowlineError,
  type RowSet,
  type Source,
  type TableRef,
  type Transform,
} from '@rowline/core';
import { DEFAULT_BATCH_ROWS } from '@rowline/core/internal';
import type { ListedTable } from '@rowline/sql';
import type { End } from '../ends/end';

/** One stream of rows that a job sends to a table. */
export interface Feed {
  readonly name: string;
  readonly transforms: readonly Transform[];
  /** Its rows replace earlier ones with the same key. */
  readonly upserts: boolean;
  /** Set if it is a whole table. `ref` is how its changes name it. */
  readonly origin?: { readonly end: End; readonly table: ListedTable; readonly ref: TableRef };
  /** All that a first run of the job would send. */
  batches(context: NodeContext): AsyncIterable<Batch>;
}

export function sourceFeed(name: string, source: Source, transforms: readonly Transform[]): Feed {
  return {
    name,
    transforms,
    upserts: source.emits.includes('upsert'),
    async *batches(context) {
      if (!source.repeatable) throw cannotVerify(name, 'it cannot be read again');
      const plan = await source.plan(context, { ordered: true });
      try {
        for (const part of plan.parts) {
          yield* part.read(context, { batchRows: DEFAULT_BATCH_ROWS, once: true });
        }
      } finally {
        await plan.close?.();
      }
    },
  };
}

export function tableFeed(
  name: string,
  origin: NonNullable<Feed['origin']>,
  transforms: readonly Transform[],
): Feed {
  return {
    name,
    transforms,
    upserts: false,
    origin,
    async *batches(context) {
      for await (const rows of origin.end.read(context, `SELECT * FROM ${origin.table.from}`)) {
        yield { changes: [{ op: 'insert', table: origin.ref, rows }] };
      }
    },
  };
}

/**
 * The rows that reach the sink. With `keepsTable`, the sink writes each change to the table that it names, so a
 * transform must leave that name alone.
 */
export async function* rowsOf(
  feed: Feed,
  keepsTable: boolean,
  context: NodeContext,
  onRejects?: (count: number) => void,
): AsyncGenerator<RowSet, void> {
  const ref = feed.origin?.ref;
  for await (let batch of feed.batches(context)) {
    for (const transform of feed.transforms) batch = await transform.apply(batch, context);
    onRejects?.(batch.rejects?.length ?? 0);
    for (const change of batch.changes) {
      if (change.op === 'define') continue;
      if (change.op !== 'insert' && change.op !== 'upsert') {
        throw cannotVerify(feed.name, `it sends the operation ${change.op}, and not only rows`);
      }
      if (keepsTable && (change.table?.name !== ref?.name || change.table?.schema !== ref?.schema)) {
        throw cannotVerify(feed.name, 'a transform sends its rows to another table');
      }
      yield change.rows;
    }
  }
}

export function cannotVerify(name: string, reason: string): RowlineError {
  return new RowlineError(
    'fatal',
    'NOT_SUPPORTED',
    `the rows of ${quoted(name)} cannot be verified: ${reason}`,
  );
}
