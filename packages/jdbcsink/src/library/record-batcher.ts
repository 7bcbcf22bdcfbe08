import {
  BATCH_BYTES,
  type Column,
  type DataRecord,
  fromRecords,
  type Row,
  type RowSet,
  rowSet,
  sizeOf,
  toRecords,
} from '@rowline/core';
import { checkRecord, DEFAULT_BATCH_ROWS, retype } from '@rowline/core/internal';

/** The row of a Rowline source that a record was made from. */
interface Origin {
  readonly data: RowSet;
  readonly row: number;
}

/** Gathers the records of a pipeline into row sets, in which values from a Rowline source have their types back. */
export class RecordBatcher {
  readonly #handedOut = new WeakMap<object, Origin>();
  /** A generator that makes a new record has most likely made it of the one that it took last. */
  #latest: Origin | undefined;
  #records: object[] = [];
  #origins: (Origin | undefined)[] = [];
  #columns: readonly Column[] = [];
  #count = 0;
  #bytes = 0;

  get isEmpty(): boolean {
    return this.#records.length === 0;
  }

  handedOut(record: object, data: RowSet, row: number): void {
    this.#latest = { data, row };
    this.#handedOut.set(record, this.#latest);
  }

  /** Says whether the row set is full. */
  add(record: object): boolean {
    checkRecord(record, ++this.#count);
    this.#bytes += sizeOf(record as DataRecord);
    if (this.#latest) this.#origins[this.#records.length] = this.#handedOut.get(record) ?? this.#latest;
    return this.#records.push(record) === DEFAULT_BATCH_ROWS || this.#bytes >= BATCH_BYTES;
  }

  take(): RowSet {
    const records = this.#records;
    const origins = this.#origins;
    this.#records = [];
    this.#origins = [];
    this.#bytes = 0;
    const source = origins.at(-1)?.data.columns;
    if (!source) return fromRecords(records);
    // Decoded afresh, since the generator may have changed the records that it was given.
    const rows = rowsOf(origins, source);
    const input = { columns: source, rows, records: toRecords(rowSet(source, rows, 0)) };
    const output = retype(
      input,
      records.map((record, origin) => ({ record: record as DataRecord, origin })),
    );
    if (JSON.stringify(output.columns) !== JSON.stringify(this.#columns)) this.#columns = output.columns;
    return rowSet(this.#columns, output.rows);
  }
}

/** A record that came from no row with these columns gets an empty one, which none of its values matches. */
function rowsOf(origins: readonly (Origin | undefined)[], columns: readonly Column[]): Row[] {
  const decoded = new Map<RowSet, readonly Row[] | undefined>();
  return Array.from(origins, (origin) => {
    if (!origin) return [];
    const { data, row } = origin;
    if (!decoded.has(data)) {
      decoded.set(data, JSON.stringify(data.columns) === JSON.stringify(columns) ? data.rows() : undefined);
    }
    return decoded.get(data)?.[row] ?? [];
  });
}
