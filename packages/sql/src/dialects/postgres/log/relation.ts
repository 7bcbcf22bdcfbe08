import { type Column, type ColumnType, converter, type Row, type RowSet, type Value } from '@rowline/core';
import { ByteWriter, postgresReader, postgresText } from '@rowline/core/internal';
import type { EncodedRow, LoggedTable, QualifiedName, RowImage } from '../../../dialect';
import { asUnreadable, unreadableLog } from '../../../log/errors';
import type { PostgresType } from '../schema/types';
import { type BinaryLayout, BinaryRows } from '../values/binary-rows';
import type { Codec, Input } from '../values/codec';

// A tuple is its count of fields (16 bits), and then for each a tag. A length and bytes follow `t` and `b`.
const NULL = 0x6e;
const UNCHANGED = 0x75;
const TEXT = 0x74;
const BINARY = 0x62;
/** Up to here, a loop is faster than a call into Node to copy. */
const SHORT_FIELD = 64;

const FIXED_SIZES: Readonly<Record<string, number>> = {
  bool: 1,
  int2: 2,
  int4: 4,
  oid: 4,
  float4: 4,
  date: 4,
  int8: 8,
  float8: 8,
  time: 8,
  timestamp: 8,
  timestamptz: 8,
  uuid: 16,
};

export interface RelationColumn extends PostgresType {
  readonly name: string;
}

/** The bytes of the stream, and how far they have been read. */
export interface Cursor {
  readonly input: Input;
  at: number;
  /** Of the message in hand. */
  end: number;
}

const out = new ByteWriter();
const same = (cell: Value): Value => cell;
const conversion: Parameters<typeof postgresReader>[1] = {
  options: {},
  between: (from, to) => converter(from, to) ?? same,
};

function textReader(type: ColumnType): (text: string) => Value {
  const read = postgresReader(type, conversion);
  if (type.kind !== 'array') return read;
  return (text) => {
    // An array whose subscripts do not start at 1 stays text, which must be spelled as a first load spells it.
    const items = text.indexOf('{');
    return items === 0 ? read(text) : text.slice(0, items) + postgresText(read(text.slice(items)), type);
  };
}

/** A table as a Relation message describes it. Its values come all as text, or all in binary. */
export class Relation implements LoggedTable {
  readonly schema: string;
  readonly name: string;
  readonly columns: readonly Column[];
  readonly codecs: readonly Codec[];
  readonly #layout: BinaryLayout;
  /** Of each column whose values all have one size. */
  readonly sizes: readonly (number | undefined)[];
  readonly #textReaders: readonly ((text: string) => Value)[] | undefined;

  constructor({ schema, name }: QualifiedName, columns: readonly RelationColumn[], isBinary: boolean) {
    this.schema = schema;
    this.name = name;
    this.columns = columns.map((column) => ({ name: column.name, type: column.type }));
    this.codecs = isBinary ? columns.map(({ codec }) => codec as Codec) : [];
    this.#layout = {
      columns: this.columns,
      codecs: this.codecs,
      types: this.codecs.map((codec) => codec.name),
    };
    this.sizes = this.codecs.map((codec) => FIXED_SIZES[codec.name]);
    this.#textReaders = isBinary ? undefined : columns.map(({ type }) => textReader(type));
  }

  /** Checks the tuple at the cursor, and steps over it. */
  readTuple(cursor: Cursor): RowImage {
    const { input, end } = cursor;
    const { view, bytes } = input;
    const width = this.columns.length;
    const readers = this.#textReaders;
    const cells: Value[] | undefined = readers && new Array(width);
    const start = cursor.at + 2;
    if (view.getInt16(cursor.at) !== width) throw unreadableLog('a row has the wrong number of columns');
    let at = start;
    let isPartial = false;
    for (let column = 0; column < width; column++) {
      const tag = bytes[at++];
      if (tag === UNCHANGED) isPartial = true;
      if (tag === UNCHANGED || tag === NULL) {
        if (cells) cells[column] = tag === NULL ? null : undefined;
        continue;
      }
      const size = view.getInt32(at);
      at += 4 + size;
      const fits = size >= 0 && at <= end && size === (this.sizes[column] ?? size);
      if (tag !== (cells ? TEXT : BINARY) || !fits) throw unreadableLog('a value is damaged');
      if (cells) cells[column] = readers?.[column]?.(input.text(at - size, at));
    }
    if (at > end) throw unreadableLog('a row is cut short');
    cursor.at = at;
    return cells ?? new Tuple(this, input, start, at, isPartial);
  }

  /** Binary COPY has the same fields, without their tags. */
  join(rows: readonly EncodedRow[]): RowSet {
    const width = this.columns.length;
    const offsets = new Uint32Array(rows.length + 1);
    out.length = 0;
    for (let index = 0; index < rows.length; index++) {
      const { input, start, end } = rows[index] as Tuple;
      const { bytes, view } = input;
      let to = out.claim(2 + end - start + 3 * width);
      const { bytes: target, view: targetView } = out;
      targetView.setInt16(to, width);
      to += 2;
      for (let at = start; at < end; ) {
        if (bytes[at++] === NULL) {
          targetView.setInt32(to, -1);
          to += 4;
          continue;
        }
        const fieldEnd = at + 4 + view.getInt32(at);
        if (fieldEnd - at > SHORT_FIELD) {
          to += bytes.copy(target, to, at, fieldEnd);
          at = fieldEnd;
        }
        for (; at + 4 <= fieldEnd; at += 4, to += 4) targetView.setInt32(to, view.getInt32(at, true), true);
        while (at < fieldEnd) target[to++] = bytes[at++] as number;
      }
      out.length = to;
      offsets[index + 1] = to;
    }
    return new BinaryRows(this.#layout, out.take(), offsets);
  }
}

/** A row in binary, within the bytes of the stream. */
class Tuple implements EncodedRow {
  readonly relation: Relation;
  readonly input: Input;
  readonly start: number;
  readonly end: number;
  readonly isPartial: boolean;

  constructor(relation: Relation, input: Input, start: number, end: number, isPartial: boolean) {
    this.relation = relation;
    this.input = input;
    this.start = start;
    this.end = end;
    this.isPartial = isPartial;
  }

  decode(): Row {
    const { input } = this;
    let at = this.start;
    try {
      return this.relation.codecs.map((codec) => {
        const tag = input.bytes[at++];
        if (tag !== BINARY) return tag === NULL ? null : undefined;
        const start = at + 4;
        at = start + input.view.getInt32(at);
        return codec.decode(input, start, at);
      });
    } catch (error) {
      throw asUnreadable(error);
    }
  }

  keyAt(places: readonly number[]): string | number {
    const { bytes, view } = this.input;
    let key = '';
    for (const place of places) {
      let at = this.start;
      for (let column = 0; column < place; column++)
        at += bytes[at] === BINARY ? 5 + view.getInt32(at + 1) : 1;
      const size = bytes[at] === BINARY ? view.getInt32(at + 1) : -4;
      // Small numbers are the commonest keys, and the quickest in a Map.
      const isSmall = size === 4 || (size === 8 && view.getInt32(at + 5) === 0);
      if (isSmall && places.length === 1 && this.relation.sizes[place]) return view.getInt32(at + 1 + size);
      key += bytes.toString('latin1', at, at + 5 + size);
    }
    return key;
  }
}
