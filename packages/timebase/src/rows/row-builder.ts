import { BATCH_BYTES, type Reject, type Row, type RowSet, recordJson } from '@rowline/core';
import { ByteWriter } from '@rowline/core/internal';
import type { Frame } from '../client/frames';
import { bodyReader } from '../decode/body';
import { classOf } from '../decode/message';
import { Reader } from '../decode/reader';
import type { RecordClass, Schema } from '../schema/types';
import { timestampText } from './cells';
import type { Layout } from './layout';

/** TimeBase's own bookkeeping messages have this symbol. */
export const SYSTEM_SYMBOL = '@SYSTEM';
/** Decoded rows have a slot for every column, however few bytes the message had. */
const BYTES_PER_CELL = 8;
/** Where the parts of a packed message start. `class` is an index, and `size` includes this header. */
const AT = { millis: 0, nanos: 8, size: 12, class: 16, body: 18 } as const;

/** Messages packed one after another, outside the heap. */
interface Packed {
  readonly layout: Layout;
  readonly classes: readonly RecordClass[];
  readonly view: DataView;
  readonly symbols: readonly string[];
}

export interface BuiltRows {
  readonly data: RowSet;
  readonly rejects: readonly Reject[];
  /** The millisecond of each row's event time. */
  readonly millis: readonly number[];
}

const reader = new Reader();

/**
 * Gathers messages into a row set. Each is decoded once to prove it sound, but is kept as bytes: rows that
 * wait for a sink would take ten times the memory, and outlive the young generation of the heap.
 */
export class RowBuilder {
  readonly #schema: Schema;
  readonly #layout: Layout;
  readonly #classes: readonly RecordClass[];
  readonly #out = new ByteWriter();
  readonly #symbols: string[] = [];
  readonly #millis: number[] = [];
  readonly #rejects: Reject[] = [];
  #rejectedBytes = 0;

  constructor(schema: Schema, layout: Layout) {
    this.#schema = schema;
    this.#layout = layout;
    this.#classes = [...schema.messageClasses.values()];
  }

  get length(): number {
    return this.#symbols.length + this.#rejects.length;
  }

  get isLarge(): boolean {
    const cellBytes = this.length * this.#layout.columns.length * BYTES_PER_CELL;
    return this.#out.length + this.#rejectedBytes + cellBytes >= BATCH_BYTES;
  }

  /** Leaves out system messages. Throws, and adds nothing, if the body does not fit the schema. */
  add(frame: Frame): void {
    const { millis, nanos, symbol, view, start, end } = frame;
    if (symbol === SYSTEM_SYMBOL) return;
    const layout = this.#layout;
    const record = classOf(this.#schema, frame);
    const values = bodyReader(record)(reader.open(view, start, end));
    const fault = layout.fault(symbol, record, values);
    if (fault) {
      const json = recordJson(
        layout.columns,
        layout.row(layout.eventTime(millis, nanos), symbol, record, values),
      );
      this.#rejects.push({ record: json, ...fault, place: placeOf(millis, nanos) });
      this.#rejectedBytes += json.length;
      return;
    }
    const size = AT.body + end - start;
    const at = this.#out.claim(size);
    const { bytes, view: header } = this.#out;
    header.setFloat64(at + AT.millis, millis);
    header.setInt32(at + AT.nanos, nanos);
    header.setInt32(at + AT.size, size);
    header.setUint16(at + AT.class, this.#classes.indexOf(record));
    for (let from = start, to = at + AT.body; from < end; ) bytes[to++] = view.getUint8(from++);
    this.#symbols.push(symbol);
    this.#millis.push(millis);
  }

  /** What was added. The builder is then empty. */
  take(): BuiltRows {
    const { buffer, byteOffset, length } = this.#out.take();
    const view = new DataView(buffer, byteOffset, length);
    this.#rejectedBytes = 0;
    return {
      data: packedRows({
        layout: this.#layout,
        classes: this.#classes,
        view,
        symbols: this.#symbols.splice(0),
      }),
      rejects: this.#rejects.splice(0),
      millis: this.#millis.splice(0),
    };
  }
}

function placeOf(millis: number, nanos: number): string {
  return `message at ${timestampText(millis, nanos)}Z`;
}

function packedRows(packed: Packed): RowSet {
  const { layout, classes, view, symbols } = packed;
  const startOf = (row: number): number => {
    let at = 0;
    for (let left = Math.min(row, symbols.length); left > 0; left--) at += view.getInt32(at + AT.size);
    return at;
  };
  return {
    columns: layout.columns,
    length: symbols.length,
    bytes: view.byteLength + symbols.length * BYTES_PER_CELL,
    rows: () => {
      const rows: Row[] = [];
      let at = 0;
      for (const symbol of symbols) {
        const eventTime = layout.eventTime(view.getFloat64(at + AT.millis), view.getInt32(at + AT.nanos));
        const record = classes[view.getUint16(at + AT.class)] as RecordClass;
        const end = at + view.getInt32(at + AT.size);
        rows.push(
          layout.row(eventTime, symbol, record, bodyReader(record)(reader.open(view, at + AT.body, end))),
        );
        at = end;
      }
      return rows;
    },
    slice: (first, end) => {
      const start = startOf(first);
      const part = new DataView(view.buffer, view.byteOffset + start, startOf(end) - start);
      return packedRows({ ...packed, view: part, symbols: symbols.slice(first, end) });
    },
    locate: (row) => {
      const at = startOf(row);
      return placeOf(view.getFloat64(at + AT.millis), view.getInt32(at + AT.nanos));
    },
  };
}
