import type { ColumnType, Value } from '@rowline/core';
import {
  formatDate,
  formatTime,
  formatTimestamp,
  isNonFiniteText,
  jsonString,
  stringifyJson,
} from '@rowline/core/internal';
import type { Decoded, DecodedObject } from '../decode/body';
import { type FieldType, isWide, type Scalar } from '../schema/types';

const MILLIS_PER_DAY = 86_400_000n;
/** The Java replicator's key for the class of an object in JSON. */
const CLASS_KEY = 'objectClassName';

/** The type of a column that holds one field. Without `zoned`, instants are zone-less and in UTC. */
export function columnType(type: FieldType, zoned: boolean): ColumnType {
  switch (type.kind) {
    case 'integer':
      return { kind: 'integer', bits: isWide(type) ? 64 : 32 };
    case 'float':
      return { kind: 'float', bits: type.encoding === 'IEEE32' ? 32 : 64 };
    case 'decimal64':
      return { kind: 'decimal' };
    case 'boolean':
    case 'binary':
      return { kind: type.kind };
    case 'dateTime':
      return { kind: zoned ? 'timestamptz' : 'timestamp', range: 'wide', precision: 3 };
    case 'timeOfDay':
      return { kind: 'time', range: 'lenient', precision: 3 };
    case 'object':
    case 'array':
      return { kind: 'json' };
    default:
      return { kind: 'text' };
  }
}

/** From a decoded value that is not null to its cell, where the two differ. */
export function cellMaker(type: FieldType, zoned: boolean): ((value: Decoded) => Value) | undefined {
  switch (type.kind) {
    case 'dateTime':
      return (value) => timestampText(value as number | bigint, 0) + (zoned ? 'Z' : '');
    case 'timeOfDay':
      return (value) => {
        const millis = Math.abs(value as number);
        return (millis === value ? '' : '-') + formatTime(Math.floor(millis / 1000), (millis % 1000) * 1e6);
      };
    case 'object':
    case 'array':
      return (value) => jsonText(type, value);
    default:
      return undefined;
  }
}

/** The canonical zone-less timestamp of milliseconds since 1970 and nanoseconds past them. */
export function timestampText(millis: number | bigint, nanos: number): string {
  if (typeof millis === 'number') {
    const seconds = Math.floor(millis / 1000);
    return formatTimestamp(seconds, (millis - seconds * 1000) * 1e6 + nanos);
  }
  const inDay = ((millis % MILLIS_PER_DAY) + MILLIS_PER_DAY) % MILLIS_PER_DAY;
  const time = formatTime(Number(inDay / 1000n), Number(inDay % 1000n) * 1e6 + nanos);
  return `${formatDate(Number((millis - inDay) / MILLIS_PER_DAY))}T${time}`;
}

function jsonText(type: FieldType, value: Decoded): string {
  if (value === null) return 'null';
  if (type.kind === 'array') {
    return `[${(value as Decoded[]).map((element) => jsonText(type.element, element)).join()}]`;
  }
  if (type.kind === 'object') {
    const { class: record, values } = value as DecodedObject;
    const members = record.fields.map(({ name, type }, index) => {
      return `,${jsonString(name === CLASS_KEY ? `${name}_2` : name)}:${jsonText(type, values[index] ?? null)}`;
    });
    return `{"${CLASS_KEY}":{"name":${jsonString(record.name)}}${members.join('')}}`;
  }
  if (type.kind === 'decimal64' && !isNonFiniteText(value as string)) return value as string;
  return stringifyJson(value as Scalar);
}
