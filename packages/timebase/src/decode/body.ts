import { quoted } from '@rowline/core';
import { shortestFloat32 } from '@rowline/core/internal';
import { corrupt, unsupportedSchema } from '../errors';
import type { Field, FieldType, RecordClass, Scalar } from '../schema/types';
import { readDecimal64, readFloat32, readFloat64, readScaled } from './floats';
import { enumeration, INTEGER_READERS, int32, withNull } from './integers';
import type { Reader } from './reader';
import { alphanumeric, readChar, readUtf8 } from './text';

const NULL_CLASS = 255;
const FLOAT_READERS = { IEEE32: readFloat32, IEEE64: readFloat64, DECIMAL: readScaled } as const;

export type Decoded = Scalar | DecodedObject | readonly Decoded[];

export interface DecodedObject {
  readonly class: RecordClass;
  /** One for each field of the class, in the order of its fields. */
  readonly values: readonly Decoded[];
}

/** `values` holds the fields read so far, for one that is relative to another. */
type ReadValue = (reader: Reader, values: readonly Decoded[]) => Decoded;

/** Reads all that is left of the reader as the fields of a class. */
export type ReadBody = (reader: Reader) => Decoded[];

const bodyReaders = new WeakMap<RecordClass, ReadBody>();

export function bodyReader(record: RecordClass): ReadBody {
  const known = bodyReaders.get(record);
  if (known) return known;
  const blank: Decoded[] = record.fields.map((field) => field.staticValue ?? null);
  const order = storedOrder(record);
  const reads = order.map((index) => {
    const field = record.fields[index] as Field;
    return valueReader(field.type, baseOf(record, field));
  });
  const read: ReadBody = (reader) => {
    const values = blank.slice();
    // Writers leave out trailing nulls.
    for (let step = 0; step < reads.length && reader.at < reader.end; step++) {
      values[order[step] as number] = (reads[step] as ReadValue)(reader, values);
    }
    reader.expectEnd();
    return values;
  };
  bodyReaders.set(record, read);
  return read;
}

/** The indexes of the fields that take bytes, each base before the fields that are relative to it. */
function storedOrder(record: RecordClass): number[] {
  const order = new Set<number>();
  const place = (index: number, depth: number): void => {
    const field = record.fields[index] as Field;
    if (field.staticValue !== undefined || order.has(index)) return;
    if (depth > record.fields.length) throw unsupportedSchema(`${quoted(field.name)} is relative to itself`);
    const base = baseOf(record, field);
    if (base !== undefined) place(base, depth + 1);
    order.add(index);
  };
  for (const index of record.fields.keys()) place(index, 0);
  return [...order];
}

function baseOf(record: RecordClass, { name, relativeTo }: Field): number | undefined {
  if (relativeTo === undefined) return undefined;
  const base = record.fields.findIndex((field) => field.name.toLowerCase() === relativeTo.toLowerCase());
  if (base < 0) throw unsupportedSchema(`${quoted(name)} is relative to the unknown ${quoted(relativeTo)}`);
  return base;
}

function valueReader(type: FieldType, base?: number): ReadValue {
  switch (type.kind) {
    case 'integer':
      return INTEGER_READERS[type.encoding];
    case 'float':
      return floatReader(type.encoding, base);
    // Even a relative one holds its absolute value.
    case 'decimal64':
      return readDecimal64;
    case 'utf8':
      return readUtf8;
    case 'alphanumeric':
      return alphanumeric(type.length);
    case 'char':
      return readChar;
    case 'boolean':
      return readBoolean;
    case 'dateTime':
      return INTEGER_READERS.INT64;
    case 'timeOfDay':
      return withNull(int32, -1);
    case 'binary':
      return readBinary;
    case 'enum':
      return enumeration(type);
    case 'object':
      return objectReader(type.classes);
    case 'array':
      return arrayReader(valueReader(type.element));
  }
}

function floatReader(encoding: keyof typeof FLOAT_READERS, base: number | undefined): ReadValue {
  const read = FLOAT_READERS[encoding];
  if (base === undefined && encoding !== 'IEEE32') return read;
  return (reader, values) => {
    const stored = read(reader);
    if (stored === null) return null;
    const from = base === undefined ? null : (values[base] ?? null);
    if (encoding !== 'IEEE32') return from === null ? stored : stored + Number(from);
    return shortestFloat32(from === null ? stored : stored + Math.fround(Number(from)));
  };
}

function readBoolean(reader: Reader): boolean | null {
  const byte = reader.byte();
  if (byte === 0xff) return null;
  if (byte > 1) throw corrupt(`a boolean is the byte ${byte}`);
  return byte === 1;
}

function readBinary(reader: Reader): Buffer | null {
  const mark = reader.byte();
  if (mark === 1) return null;
  if (mark !== 0) throw corrupt(`a BINARY starts with the byte ${mark}`);
  const length = reader.packed30();
  const { buffer, byteOffset } = reader.view;
  return Buffer.from(new Uint8Array(buffer, byteOffset + reader.take(length), length));
}

function objectReader(classes: readonly RecordClass[]): ReadValue {
  return (reader) => {
    const size = reader.size();
    if (size === 0) return null;
    const outerEnd = reader.enter(size);
    const position = reader.byte();
    const record = classes[position];
    if (!record && position !== NULL_CLASS)
      throw corrupt('an object has a class that its field does not allow');
    const object = record ? { class: record, values: bodyReader(record)(reader) } : null;
    reader.leave(outerEnd);
    return object;
  };
}

function arrayReader(readElement: ReadValue): ReadValue {
  return (reader, values) => {
    const size = reader.size();
    if (size === 0) return null;
    const outerEnd = reader.enter(size);
    const elements: Decoded[] = [];
    for (let left = reader.elementCount(); left > 0; left--) {
      elements.push(reader.at < reader.end ? readElement(reader, values) : null);
    }
    reader.leave(outerEnd);
    return elements;
  };
}
