import type { ColumnType, VariantFormat } from '../../column';
import type { Value } from '../../value';
import type { Converter, FormatRules } from '../convert/types';
import { cellText } from '../json';
import { isExactNumber } from '../number';

/** What a variant holds for each kind of value. It holds any other as text. */
const HELD_AS = new Map<string, ColumnType>(
  (
    [
      { kind: 'boolean' },
      { kind: 'integer', bits: 64 },
      { kind: 'decimal', finiteOnly: true },
      { kind: 'float', bits: 64, finiteOnly: true },
      { kind: 'binary', length: 8000 },
      { kind: 'date' },
      { kind: 'time' },
      { kind: 'timestamp' },
      { kind: 'timestamptz' },
      { kind: 'uuid' },
    ] as const
  ).map((type) => [type.kind, type]),
);
const TEXT: ColumnType = { kind: 'text', length: 4000, lengthUnit: 'utf16' };

function kindOf(value: Value): ColumnType['kind'] {
  if (typeof value === 'boolean') return 'boolean';
  if (typeof value === 'bigint') return BigInt.asIntN(64, value) === value ? 'integer' : 'decimal';
  if (typeof value === 'number') return Number.isSafeInteger(value) ? 'integer' : 'float';
  if (value instanceof Date) return 'timestamptz';
  if (value instanceof Uint8Array) return 'binary';
  return isExactNumber(value) ? 'decimal' : 'text';
}

export const variantRules: FormatRules<VariantFormat> = {
  into(from, _to, _format, conversion) {
    const converters = new Map<ColumnType, Converter>();
    return (cell) => {
      const type = HELD_AS.get(from.kind === 'dynamic' ? kindOf(cell) : from.kind) ?? TEXT;
      const convert = converters.get(type) ?? conversion.between(from, type);
      converters.set(type, convert);
      const value = convert(cell);
      if (value === null) return null;
      return `${type.kind}:${Buffer.isBuffer(value) ? value.toString('hex') : cellText(value, type)}`;
    };
  },
};
