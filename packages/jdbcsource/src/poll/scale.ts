import {
  type ColumnType,
  cellText,
  converter,
  isRowlineError,
  plainDecimal,
  type Value,
} from '@rowline/core';
import {
  formatTimestamp,
  isNonFiniteText,
  isTemporal,
  parseTimestamp,
  SECONDS_PER_DAY,
  stableText,
} from '@rowline/core/internal';

/** Numbers and times are measured in billionths of their unit: of 1, or of a second. */
export const TICKS_PER_UNIT = 1_000_000_000n;
const TICKS_PER_DAY = BigInt(SECONDS_PER_DAY) * TICKS_PER_UNIT;

export function isMeasurable(type: ColumnType): boolean {
  return ['integer', 'decimal', 'float'].includes(type.kind) || (isTemporal(type) && type.kind !== 'time');
}

/** Where a cell lies on a line, or `undefined` if it is not a finite number or a real date. */
export function ticksOf(cell: Value, type: ColumnType): bigint | undefined {
  const text = cellText(cell, type);
  if (!isMeasurable(type) || isNonFiniteText(text)) return undefined;
  if (isTemporal(type)) {
    const time = /-00/.test(text.slice(4, 10)) ? undefined : parseTimestamp(text);
    return time && BigInt(time.seconds) * TICKS_PER_UNIT + BigInt(time.nanos);
  }
  const [whole = '', fraction = ''] = plainDecimal(text).split('.');
  return BigInt(whole + fraction.slice(0, 9).padEnd(9, '0'));
}

/** The cell at or just below a place on the line, or `undefined` if the type has none there. */
export function cellAt(ticks: bigint, type: ColumnType): Value {
  const down = (step: bigint): bigint => ticks - (((ticks % step) + step) % step);
  let text: string;
  if (isTemporal(type)) {
    const at = down(
      type.kind === 'date' ? TICKS_PER_DAY : 10n ** BigInt(9 - Math.min(type.precision ?? 6, 9)),
    );
    const nanos = ((at % TICKS_PER_UNIT) + TICKS_PER_UNIT) % TICKS_PER_UNIT;
    text = formatTimestamp(Number((at - nanos) / TICKS_PER_UNIT), Number(nanos));
  } else {
    const scale =
      type.kind === 'integer' ? 0 : Math.min(Math.max((type.kind === 'decimal' ? type.scale : 9) ?? 9, 0), 9);
    const step = 10n ** BigInt(9 - scale);
    text = `${down(step) / step}e-${scale}`;
  }
  try {
    return cellFromText(text, type);
  } catch (error) {
    if (isRowlineError(error, 'row')) return undefined;
    throw error;
  }
}

/** A watermark as checkpoints hold it. A float is the one that the database stores, and compares by. */
export function watermarkText(cell: Value, type: ColumnType): string {
  return type.kind === 'float' ? stableText(cell, type) : cellText(cell, type);
}

/** The type of what `watermarkText` names. */
export function storedType(type: ColumnType): ColumnType {
  return type.kind === 'float' && type.fixedPoint
    ? { kind: 'float', bits: type.fixedPoint.storedBits }
    : type;
}

/** Reads back what `cellText` wrote. */
export function cellFromText(text: string, type: ColumnType): Value {
  return converter({ kind: 'dynamic' }, type)?.(text) ?? text;
}

/** A value below those that a column of this type is likely to hold. */
export function lowestOf(type: ColumnType): { readonly value: Value; readonly type: ColumnType } {
  if (isTemporal(type)) {
    return { value: cellFromText(type.range === 'wide' ? '-infinity' : '0001-01-01', type), type };
  }
  if (type.kind === 'integer') {
    return {
      value: type.bits > 32 ? -(2n ** 63n) : -(2 ** 31),
      type: { kind: 'integer', bits: type.bits > 32 ? 64 : 32 },
    };
  }
  if (isMeasurable(type)) return { value: `-${'9'.repeat(38)}`, type: { kind: 'decimal' } };
  if (type.kind === 'uuid') return { value: cellFromText('0'.repeat(32), type), type };
  return { value: type.kind === 'binary' ? Buffer.alloc(1) : '', type };
}
