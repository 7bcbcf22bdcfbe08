import type { Column, Row, RowSet, Value, WireRows } from '@rowline/core';
import { ByteWriter, jsonEncoder } from '@rowline/core/internal';
import { type Codec, Input } from './codec';

// In binary COPY, a row is its count of fields (16 bits), then for each a length (32 bits, -1 for NULL) and
// that many bytes.
export const BINARY_FORMAT = 'postgres-binary-copy';

export interface BinaryLayout {
  readonly columns: readonly Column[];
  readonly codecs: readonly Codec[];
  readonly types: readonly string[];
}

/** Rows kept as the server sent them, and decoded only on demand. */
export class BinaryRows implements RowSet {
  readonly columns: readonly Column[];
  readonly length: number;
  readonly bytes: number;
  readonly wire: WireRows;
  readonly #layout: BinaryLayout;
  /** Where each row starts, and where the last one ends, from any one origin. */
  readonly #offsets: Uint32Array;

  constructor(layout: BinaryLayout, data: Buffer, offsets: Uint32Array) {
    this.columns = layout.columns;
    this.length = offsets.length - 1;
    this.bytes = data.length;
    this.wire = { format: BINARY_FORMAT, types: layout.types, data };
    this.#layout = layout;
    this.#offsets = offsets;
  }

  rows(): Row[] {
    const { codecs } = this.#layout;
    const input = new Input(this.wire.data);
    const rows = new Array<Row>(this.length);
    for (let index = 0, at = 0; index < rows.length; index++) {
      const row = new Array<Value>(codecs.length);
      at += 2;
      for (let column = 0; column < codecs.length; column++) {
        const size = input.view.getInt32(at);
        at += 4;
        if (size < 0) row[column] = null;
        else {
          row[column] = (codecs[column] as Codec).decode(input, at, at + size);
          at += size;
        }
      }
      rows[index] = row;
    }
    return rows;
  }

  cells(column: number): Value[] {
    const codec = this.#layout.codecs[column] as Codec;
    const input = new Input(this.wire.data);
    const origin = this.#offsets[0] as number;
    const cells = new Array<Value>(this.length);
    for (let index = 0; index < cells.length; index++) {
      let at = (this.#offsets[index] as number) - origin + 2;
      for (let skipped = 0; skipped < column; skipped++) at += 4 + Math.max(input.view.getInt32(at), 0);
      const size = input.view.getInt32(at);
      cells[index] = size < 0 ? null : codec.decode(input, at + 4, at + 4 + size);
    }
    return cells;
  }

  jsonCells(): (out: ByteWriter) => void {
    const { codecs, columns } = this.#layout;
    const encoders = columns.map((column) => jsonEncoder(column.type));
    const input = new Input(this.wire.data);
    let at = 2;
    let column = 0;
    return (out) => {
      const codec = codecs[column] as Codec;
      const size = input.view.getInt32(at);
      const start = at + 4;
      const mark = out.length;
      at = start + Math.max(size, 0);
      if (size < 0) out.utf8('null');
      else if (!codec.printJson?.(input, start, at, out)) {
        out.length = mark;
        out.utf8((encoders[column] as (cell: Value) => string)(codec.decode(input, start, at)));
      }
      if (++column < codecs.length) return;
      column = 0;
      at += 2;
    };
  }

  slice(start: number, end: number): RowSet {
    const offsets = this.#offsets.subarray(start, end + 1);
    const origin = this.#offsets[0] as number;
    const data = this.wire.data.subarray(
      (offsets[0] as number) - origin,
      (offsets.at(-1) as number) - origin,
    );
    return new BinaryRows(this.#layout, data, offsets);
  }
}

export type Encoder = (cell: Value, out: ByteWriter) => void;

const out = new ByteWriter();

export function encodeBinaryRows(encoders: readonly Encoder[], rows: readonly Row[]): Buffer {
  // A value that was refused may have left half a batch behind.
  out.length = 0;
  for (const row of rows) {
    out.int16(encoders.length);
    for (let column = 0; column < encoders.length; column++) {
      const cell = row[column];
      if (cell === null) out.int32(-1);
      else {
        const at = out.claim(4);
        (encoders[column] as Encoder)(cell, out);
        out.view.setInt32(at, out.length - at - 4);
      }
    }
  }
  return out.take();
}

const ARRAY_HEADER_BYTES = 20;

/** Turns rows into one binary array for each column. An element has the same form as a field. */
export function transpose(pieces: readonly Buffer[], rowCount: number, oids: readonly number[]): Buffer[] {
  const views = pieces.map((piece) => new DataView(piece.buffer, piece.byteOffset, piece.length));
  const sizes = new Int32Array(oids.length).fill(ARRAY_HEADER_BYTES);
  for (const view of views) {
    for (let at = 2, length = view.byteLength; at < length; at += 2) {
      for (let column = 0; column < sizes.length; column++) {
        const size = 4 + Math.max(view.getInt32(at), 0);
        sizes[column] = (sizes[column] as number) + size;
        at += size;
      }
    }
  }
  const all = Buffer.allocUnsafe(sizes.reduce((total, size) => total + size, 0));
  const target = new DataView(all.buffer, all.byteOffset, all.length);
  const cursors = new Int32Array(oids.length);
  let start = 0;
  const arrays = oids.map((oid, column) => {
    // One dimension, which may hold NULLs, counted from 1.
    for (const [index, field] of [1, 1, oid, rowCount, 1].entries())
      target.setInt32(start + index * 4, field);
    cursors[column] = start + ARRAY_HEADER_BYTES;
    const array = all.subarray(start, start + (sizes[column] as number));
    start += array.length;
    return array;
  });
  for (const view of views) scatter(view, target, cursors);
  return arrays;
}

function scatter(rows: DataView, target: DataView, cursors: Int32Array): void {
  for (let at = 2, length = rows.byteLength; at < length; at += 2) {
    for (let column = 0; column < cursors.length; column++) {
      const end = at + 4 + Math.max(rows.getInt32(at), 0);
      let to = cursors[column] as number;
      for (; at + 4 <= end; at += 4, to += 4) target.setInt32(to, rows.getInt32(at, true), true);
      while (at < end) target.setUint8(to++, rows.getUint8(at++));
      cursors[column] = to;
    }
  }
}
