import type { Comparison, TimeRounding } from '../../../dialect';

const NANOS_IN_SECOND = 1e9;
const TICKS_IN_SECOND = 300;

/** `datetime` counts 300ths of a second, and is read as the nearest millisecond. */
const toTick: TimeRounding = ({ nanos }) => {
  const ticks = Math.round((nanos * TICKS_IN_SECOND) / NANOS_IN_SECOND);
  return Math.round((ticks * 1000) / TICKS_IN_SECOND) * 1e6;
};

/** `smalldatetime` goes by way of `datetime`, so 29.999 seconds round up. */
const toMinute: TimeRounding = (time) => {
  const seconds = ((time.seconds % 60) + 60) % 60;
  const goesUp = seconds + toTick(time) / NANOS_IN_SECOND >= 30;
  return ((goesUp ? 60 : 0) - seconds) * NANOS_IN_SECOND;
};

const ROUNDINGS = new Map([
  ['datetime', toTick],
  ['smalldatetime', toMinute],
]);

export const comparison: Comparison = {
  storage: ({ nativeType }) => ({ roundTime: ROUNDINGS.get(nativeType) }),
};
