import { type Batch, type DeleteWhere, destinationOf, type RowChange } from '../contracts/batch';
import { BATCH_BYTES } from '../contracts/rows';
import type { Applied, RowReject, SinkTransaction } from '../contracts/sink';
import type { DataRecord } from '../value';
import { recordJson } from '../values/json';
import { toRecords } from '../values/records';

/** A target that has no transactions. */
export interface RecordTarget {
  /** The records have the operation and table of `change`. Gives the reason for each one that it refused. */
  write(
    change: RowChange,
    records: readonly DataRecord[],
    before?: readonly DataRecord[],
  ): Promise<ReadonlyMap<DataRecord, string>>;
  deleteWhere(change: DeleteWhere): Promise<void>;
}

/** How far the writing of one change has got. */
interface Progress {
  readonly change: RowChange | DeleteWhere;
  /** Rows that were stored or refused. A `deleteWhere` counts as one. */
  done: number;
  readonly refused: { readonly row: number; readonly error: string }[];
}

/** The rows that one change gives to a call of `write`. */
interface Piece {
  readonly progress: Progress;
  readonly change: RowChange;
  readonly records: readonly DataRecord[];
  readonly before: readonly DataRecord[] | undefined;
}

/**
 * Gives such a target the shape of transactions. A rollback cannot take records back, so it remembers how far each
 * change got, and the next try goes on from there instead of repeating them.
 */
export class RecordWriter {
  readonly #target: RecordTarget;
  readonly #batchSize: number;
  /** A list for each change, because one that reaches the sink by two paths is written twice. */
  readonly #rolledBack = new WeakMap<object, Progress[]>();

  constructor(target: RecordTarget, batchSize: number) {
    this.#target = target;
    this.#batchSize = batchSize;
  }

  begin(): SinkTransaction {
    // Only the last call matters: a transaction of several is read again, and not tried again from memory.
    let latest: Progress[] = [];
    return {
      apply: async (batches) => {
        const places = placesOf(batches);
        latest = places.map(
          ({ own }) => this.#rolledBack.get(own)?.pop() ?? { change: own, done: 0, refused: [] },
        );
        await this.#writeAll(latest);
        return appliedOf(latest, places);
      },
      commit: async () => {},
      rollback: async () => {
        for (const progress of latest.splice(0).reverse()) {
          this.#rolledBack.set(progress.change, [...(this.#rolledBack.get(progress.change) ?? []), progress]);
        }
      },
    };
  }

  /** Joins small changes and cuts large ones, in order. */
  async #writeAll(changes: readonly Progress[]): Promise<void> {
    let pieces: Piece[] = [];
    let rows = 0;
    let bytes = 0;
    const flush = async (): Promise<void> => {
      await this.#write(pieces);
      pieces = [];
      rows = 0;
      bytes = 0;
    };
    for (const progress of changes) {
      const { change } = progress;
      if (pieces[0] && !belongTogether(pieces[0].change, change)) await flush();
      if (change.op === 'deleteWhere') {
        if (progress.done === 0) await this.#target.deleteWhere(change);
        progress.done = 1;
        continue;
      }
      const records = progress.done < change.rows.length ? toRecords(change.rows) : [];
      const olds = change.before && toRecords(change.before);
      for (let start = progress.done; start < records.length; ) {
        const taken = records.slice(start, start + this.#batchSize - rows);
        pieces.push({ progress, change, records: taken, before: olds?.slice(start, start + taken.length) });
        start += taken.length;
        rows += taken.length;
        bytes += (change.rows.bytes * taken.length) / records.length;
        if (rows === this.#batchSize || bytes >= BATCH_BYTES) await flush();
      }
    }
    await flush();
  }

  async #write(pieces: readonly Piece[]): Promise<void> {
    if (!pieces[0]) return;
    const refused = await this.#target.write(
      pieces[0].change,
      pieces.flatMap(({ records }) => records),
      pieces[0].before && pieces.flatMap(({ before = [] }) => before),
    );
    for (const { progress, records } of pieces) {
      for (const [index, record] of refused.size > 0 ? records.entries() : []) {
        const error = refused.get(record);
        if (error !== undefined) progress.refused.push({ row: progress.done + index, error });
      }
      progress.done += records.length;
    }
  }
}

interface Place extends Pick<RowReject, 'batch' | 'change'> {
  readonly own: Progress['change'];
}

function placesOf(batches: readonly Batch[]): Place[] {
  return batches.flatMap(({ changes }, batch) =>
    changes.flatMap((own, change) => (own.op === 'define' ? [] : [{ own, batch, change }])),
  );
}

function belongTogether(first: RowChange, next: Progress['change']): boolean {
  return (
    first.op === next.op &&
    !first.before === !next.before &&
    first.table?.name === next.table?.name &&
    first.table?.schema === next.table?.schema
  );
}

function appliedOf(changes: readonly Progress[], places: readonly Place[]): Applied {
  const rejects: RowReject[] = [];
  let written = 0;
  for (const [index, { change: own, refused }] of changes.entries()) {
    if (own.op === 'deleteWhere') continue;
    const { batch, change } = places[index] as Place;
    const rows = refused.length > 0 ? own.rows.rows() : [];
    const type = own.rows.columns[0]?.type;
    const spelled = type?.kind === 'spelled' ? type : undefined;
    for (const { row, error } of refused) {
      const record = recordJson(own.rows.columns, rows[row] ?? []);
      rejects.push({ ...destinationOf(own), record, spelled, error, batch, change, row });
    }
    written += own.rows.length - refused.length;
  }
  return { written, skipped: 0, rejects };
}
