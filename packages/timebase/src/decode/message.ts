import { quoted } from '@rowline/core';
import type { Frame } from '../client/frames';
import { corrupt } from '../errors';
import { type FieldType, isWide, type RecordClass, type Scalar, type Schema } from '../schema/types';
import { bodyReader, type Decoded, type DecodedObject } from './body';
import { Reader } from './reader';

/** A field that can be beyond 32 bits (`INT48`, `INT64`, `PUINT61`, `dateTime`) is always a bigint here. */
export type FieldValue = Scalar | TimebaseObject | readonly FieldValue[];

export interface TimebaseObject {
  /** The full name of its class. */
  readonly type: string;
  /** Static fields included. */
  readonly fields: Readonly<Record<string, FieldValue>>;
}

export interface Message extends TimebaseObject {
  /** Nanoseconds since 1970. */
  readonly timestampNs: bigint;
  readonly symbol: string;
}

const reader = new Reader();

export function classOf(schema: Schema, { guid }: Frame): RecordClass {
  const record = schema.messageClasses.get(guid);
  if (!record) throw corrupt(`a message has the class ${quoted(guid)}, which is not in the stream's schema`);
  return record;
}

export function decodeMessage(schema: Schema, frame: Frame): Message {
  const record = classOf(schema, frame);
  const values = bodyReader(record)(reader.open(frame.view, frame.start, frame.end));
  return {
    timestampNs: BigInt(frame.millis) * 1_000_000n + BigInt(frame.nanos),
    symbol: frame.symbol,
    ...presentObject({ class: record, values }),
  };
}

function presentObject({ class: { name, fields }, values }: DecodedObject): TimebaseObject {
  const entries = fields.map((field, index) => [field.name, present(field.type, values[index] ?? null)]);
  return { type: name, fields: Object.fromEntries(entries) };
}

function present(type: FieldType, value: Decoded): FieldValue {
  if (value === null) return null;
  if (type.kind === 'object') return presentObject(value as DecodedObject);
  if (type.kind === 'array') return (value as Decoded[]).map((element) => present(type.element, element));
  return isWide(type) ? BigInt(value as number | bigint) : (value as Scalar);
}
