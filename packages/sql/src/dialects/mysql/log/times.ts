import { formatTime, formatTimestamp } from '@rowline/core/internal';
import type { Bytes } from './bytes';

// A value is whole seconds, and then a byte for each two digits of its fraction.

type TimeReader = (bytes: Bytes) => string;

const two = (value: number): string => (value < 10 ? `0${value}` : `${value}`);
const fractionBytes = (precision: number): number => (precision + 1) >> 1;
const nanosOf = (fraction: number, size: number): number => fraction * 10 ** (9 - 2 * size);

function dateText(year: number, month: number, day: number): string {
  return `${`${year}`.padStart(4, '0')}-${two(month)}-${two(day)}`;
}

/** From the date part of a packed DATETIME, which counts 13 months to the year. */
export function packedDate(packed: number): string {
  const months = packed >> 5;
  return dateText(Math.floor(months / 13), months % 13, packed & 31);
}

/** From hours, minutes and seconds that are packed with six bits for each of the last two. */
export function packedSeconds(packed: number): number {
  return (packed >> 12) * 3600 + ((packed >> 6) & 63) * 60 + (packed & 63);
}

export function readDate(bytes: Bytes): string {
  const packed = bytes.uint(3);
  return dateText(packed >> 9, (packed >> 5) & 15, packed & 31);
}

export function dateTimeReader(precision: number): TimeReader {
  const size = fractionBytes(precision);
  return (bytes) => {
    const packed = bytes.uintBE(5) - 2 ** 39;
    const time = formatTime(packedSeconds(packed % 2 ** 17), nanosOf(bytes.uintBE(size), size));
    return `${packedDate(Math.floor(packed / 2 ** 17))}T${time}`;
  };
}

export function timestampReader(precision: number): TimeReader {
  const size = fractionBytes(precision);
  return (bytes) => {
    const seconds = bytes.uintBE(4);
    const nanos = nanosOf(bytes.uintBE(size), size);
    return seconds === 0 && nanos === 0 ? '0000-00-00T00:00:00Z' : formatTimestamp(seconds, nanos, true);
  };
}

/** The seconds and the fraction together are one signed number, with its sign bit turned over. */
export function timeReader(precision: number): TimeReader {
  const size = fractionBytes(precision);
  const unit = 256 ** size;
  return (bytes) => {
    const signed = bytes.uintBE(3 + size) - 2 ** 23 * unit;
    const packed = Math.abs(signed);
    const time = formatTime(packedSeconds(Math.floor(packed / unit)), nanosOf(packed % unit, size));
    return signed < 0 ? `-${time}` : time;
  };
}
