import { plainDecimal, quoted } from '@rowline/core';
import {
  integerCell,
  isNonFiniteText,
  parseTime,
  parseTimestamp,
  shortestFloat32,
} from '@rowline/core/internal';
import { unsupportedSchema } from '../errors';
import { millisOf } from '../millis';
import type { FieldType, Scalar } from './types';

const NUMBER = /^[+-]?(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d{1,3})?$/i;

/** A static field's text as the value that a message would have held. */
export function staticValue(field: string, type: FieldType, text: string | undefined): Scalar {
  if (text === undefined) return null;
  if (type.kind === 'utf8' || type.kind === 'alphanumeric') return text;
  if (text === '') return null;
  const value = type.kind === 'char' ? text : parse(type, text.trim());
  if (value !== undefined) return value;
  throw unsupportedSchema(`the ${type.kind} field ${quoted(field)} has the static value ${quoted(text)}`);
}

function parse(type: FieldType, text: string): Scalar | undefined {
  switch (type.kind) {
    case 'integer':
      return /^[+-]?\d+$/.test(text) ? integerCell(BigInt(text)) : undefined;
    case 'float':
      if (text === 'NaN') return null;
      if (!NUMBER.test(text) && !isNonFiniteText(text)) return undefined;
      return type.encoding === 'IEEE32' ? shortestFloat32(Number(text)) : Number(text);
    case 'decimal64':
      if (isNonFiniteText(text)) return text;
      return NUMBER.test(text) ? plainDecimal(text) : undefined;
    case 'boolean':
      return /^(?:true|false)$/i.test(text) ? text.toLowerCase() === 'true' : undefined;
    case 'enum':
      return text;
    case 'dateTime':
    case 'timeOfDay': {
      const time = type.kind === 'dateTime' ? parseTimestamp(text) : parseTime(text);
      return time && millisOf(time);
    }
    default:
      return undefined;
  }
}
