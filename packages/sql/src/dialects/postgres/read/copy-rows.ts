import { BATCH_BYTES, RowlineError, type RowSet } from '@rowline/core';
import { RowSetQueue } from '../../../row-set-queue';
import type { PostgresConnection } from '../connection/connection';
import { type BinaryLayout, BinaryRows } from '../values/binary-rows';

/** The signature, flags and extension length, which share a message with the first row. */
const HEADER_BYTES = 19;
const TRAILER_BYTES = 2;

/** Cuts the payload of a binary COPY into row sets. Places are counted from the start of the payload. */
class RowSetBuilder {
  readonly #layout: BinaryLayout;
  readonly #batchRows: number;
  #pieces: Buffer[] = [];
  #isAtStart = true;
  #batchStart = HEADER_BYTES;
  #offsets = [0];
  #complete: Uint32Array[] = [];

  constructor(layout: BinaryLayout, batchRows: number) {
    this.#layout = layout;
    this.#batchRows = batchRows;
  }

  endRow(place: number): void {
    const offsets = this.#offsets;
    const end = place - this.#batchStart;
    const isTrailer = end - (offsets[offsets.length - 1] as number) === TRAILER_BYTES;
    if (!isTrailer) offsets.push(end);
    const rows = offsets.length - 1;
    const endsBatch = isTrailer || rows >= this.#batchRows || end >= BATCH_BYTES;
    if (rows === 0 || !endsBatch) return;
    this.#complete.push(new Uint32Array(offsets));
    this.#batchStart = place;
    this.#offsets = [0];
  }

  /** Gives the row sets that this piece completes. */
  add(piece: Buffer): RowSet[] {
    this.#pieces.push(piece);
    return this.#complete.splice(0).map((offsets) => {
      const skipped = this.#isAtStart ? HEADER_BYTES : 0;
      const length = skipped + (offsets.at(-1) as number);
      const data = Buffer.concat(this.#pieces, length);
      const last = this.#pieces.at(-1) as Buffer;
      const left = this.#pieces.reduce((total, { length }) => total + length, 0) - length;
      this.#pieces = [last.subarray(last.length - left)];
      this.#isAtStart = false;
      return new BinaryRows(this.#layout, data.subarray(skipped), offsets);
    });
  }
}

/** Runs a binary COPY, and holds the server back while row sets wait to be taken. */
export async function* copyRows(
  connection: PostgresConnection,
  sql: string,
  layout: BinaryLayout,
  batchRows: number,
): AsyncGenerator<RowSet> {
  const builder = new RowSetBuilder(layout, batchRows);
  const queue = new RowSetQueue(connection);
  let rows = 0;
  const copying = connection.copyOut(sql, {
    onRowEnd: (place) => builder.endRow(place),
    onPayload: (piece) => {
      for (const data of builder.add(piece)) {
        rows += data.length;
        queue.push(data);
      }
    },
  });
  const sent = yield* queue.until(copying);
  if (sent !== rows)
    throw new RowlineError('fatal', 'ROW_COUNT', `the server sent ${sent} rows, and ${rows} were read`);
}
