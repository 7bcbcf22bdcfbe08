import { BATCH_BYTES, ByteWriter, type Reject, type RowSet, recordJson } from '@rowline/core';
import type { Frame } from '../client/frames';
import { bodyReader } from '../decode/body';
import { classOf } from '../decode/message';
import { Reader } from '../decode/reader';
import type { RecordClass, Schema } from '../schema/types';
import { timestampText } from './cells';
import type { Layout } from './layout';

/** Decoded rows have a slot for every column, however few bytes the message had. */
const BYTES_PER_CELL = 8;
const BYTES_PER_HEADER = 40;

/** The headers of messages, an array for each part, and where each body ends among all the bodies. */
interface Headers {
  readonly millis: number[];
  readonly nanos: number[];
  readonly symbols: string[];
  readonly classes: RecordClass[];
  readonly ends: number[];
}

export interface BuiltRows {
  readonly data: RowSet;
  readonly rejects: readonly Reject[];
  /** The millisecond of each row's event time. */
  readonly millis: readonly number[];
  /** The same for each reject. */
  readonly rejectedMillis: readonly number[];
}

const reader = new Reader();
const noHeaders = (): Headers => ({ millis: [], nanos: [], symbols: [], classes: [], ends: [] });

/**
 * Gathers messages into a row set. Each is decoded once to prove it sound, but is kept as bytes: rows that
 * wait for a sink would take ten times the memory, and outlive the young generation of the heap.
 */
export class RowBuilder {
  readonly #schema: Schema;
  readonly #layout: Layout;
  readonly #bodies = new ByteWriter();
  #headers = noHeaders();
  #rejects: Reject[] = [];
  #rejectedMillis: number[] = [];
  #rejectedBytes = 0;

  constructor(schema: Schema, layout: Layout) {
    this.#schema = schema;
    this.#layout = layout;
  }

  get length(): number {
    return this.#headers.ends.length + this.#rejects.length;
  }

  get isLarge(): boolean {
    const cellBytes = this.length * this.#layout.columns.length * BYTES_PER_CELL;
    return this.#bodies.length + this.#rejectedBytes + cellBytes >= BATCH_BYTES;
  }

  /** Throws, and adds nothing, if the body does not fit the schema. */
  add(frame: Frame): void {
    const { millis, nanos, symbol, view, start, end } = frame;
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
      this.#rejectedMillis.push(millis);
      this.#rejectedBytes += json.length;
      return;
    }
    let to = this.#bodies.claim(end - start);
    const { bytes } = this.#bodies;
    for (let from = start; from < end; from++) bytes[to++] = view.getUint8(from);
    const headers = this.#headers;
    headers.millis.push(millis);
    headers.nanos.push(nanos);
    headers.symbols.push(symbol);
    headers.classes.push(record);
    headers.ends.push(to);
  }

  /** What was added. The builder is then empty. */
  take(): BuiltRows {
    const headers = this.#headers;
    const { buffer, byteOffset, length } = this.#bodies.take();
    const bodies = new DataView(buffer, byteOffset, length);
    const data = messageRows(this.#layout, headers, bodies, 0, headers.ends.length);
    const built = {
      data,
      rejects: this.#rejects,
      millis: headers.millis,
      rejectedMillis: this.#rejectedMillis,
    };
    this.#headers = noHeaders();
    this.#rejects = [];
    this.#rejectedMillis = [];
    this.#rejectedBytes = 0;
    return built;
  }
}

function placeOf(millis: number, nanos: number): string {
  return `message at ${timestampText(millis, nanos)}Z`;
}

function messageRows(layout: Layout, headers: Headers, bodies: DataView, first: number, end: number): RowSet {
  const { millis, nanos, symbols, classes, ends } = headers;
  const length = end - first;
  return {
    columns: layout.columns,
    length,
    bytes: (ends[end - 1] ?? 0) - (ends[first - 1] ?? 0) + length * BYTES_PER_HEADER,
    rows: () => {
      const rows = [];
      for (let index = first; index < end; index++) {
        const record = classes[index] as RecordClass;
        reader.open(bodies, index === 0 ? 0 : (ends[index - 1] as number), ends[index] as number);
        const eventTime = layout.eventTime(millis[index] as number, nanos[index] as number);
        rows.push(layout.row(eventTime, symbols[index] as string, record, bodyReader(record)(reader)));
      }
      return rows;
    },
    slice: (from, to) => messageRows(layout, headers, bodies, first + from, Math.min(end, first + to)),
    locate: (row) => placeOf(millis[first + row] as number, nanos[first + row] as number),
  };
}
