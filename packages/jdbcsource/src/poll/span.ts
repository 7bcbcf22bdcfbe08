import { type Column, quoted } from '@rowline/core';
import { isTemporal } from '@rowline/core/internal';
import { DURATION, type SourceSettings } from '../options';
import { badOption } from '../query/result-columns';
import { isMeasurable, ticksOf } from './scale';

/** How late a row may come and still be told from those that were delivered. */
export interface Span {
  /** With `lookback: 0`, nothing below the highest watermark is looked at again. */
  readonly isOff: boolean;
  readonly ms: number;
  /** A distance in the watermark's own unit, where `lookback` gives one. */
  readonly ticks?: bigint;
  /** Set if the watermark is a time, or a number that counts time since 1970. */
  readonly ticksPerMs?: bigint;
}

const DEFAULT_MS = 10 * 60_000;
const MS_PER_UNIT: Readonly<Record<string, number>> = {
  ms: 1,
  s: 1000,
  m: 60_000,
  h: 3_600_000,
  d: 86_400_000,
};
const TIME_TICKS_PER_MS = 10n ** 6n;
/** For numbers that count seconds, milliseconds, microseconds and nanoseconds. */
const EPOCH_TICKS_PER_MS = [10n ** 6n, 10n ** 9n, 10n ** 12n, 10n ** 15n];
const NEAR_TODAY_MS = 30 * 86_400_000;

/** A number is taken for a time if one of the `samples` would be about now. */
export function spanOf(
  lookback: SourceSettings['lookback'],
  { name, type }: Column,
  samples: readonly string[] = [],
): Span {
  const ticksPerMs = isTemporal(type)
    ? TIME_TICKS_PER_MS
    : epochUnit(samples.map((text) => ticksOf(text, type)));
  const inTime = (ms: number): Span => ({ isOff: ms === 0, ms: Math.ceil(ms), ticksPerMs });
  if (lookback === undefined) return inTime(DEFAULT_MS);
  const [, amount, unit = ''] = DURATION.exec(`${lookback}`) ?? [];
  if (amount) return inTime(Number(amount) * (MS_PER_UNIT[unit] ?? 1));
  if (isTemporal(type) || lookback === 0) return inTime(Number(lookback));
  if (isMeasurable(type))
    return { ...inTime(DEFAULT_MS), ticks: ticksOf(lookback, { kind: 'float', bits: 64 }) };
  const message = `lookback must be a duration such as 30m, since the watermark ${quoted(name)} is not a number`;
  throw badOption('lookback', 'BAD_LOOKBACK', message);
}

function epochUnit(samples: readonly (bigint | undefined)[]): bigint | undefined {
  return EPOCH_TICKS_PER_MS.find((unit) =>
    samples.some(
      (ticks) => ticks !== undefined && Math.abs(Number(ticks / unit) - Date.now()) < NEAR_TODAY_MS,
    ),
  );
}
