import type { TemporalType } from '@rowline/core';
import {
  formatTime,
  formatTimestamp,
  type ParsedTime,
  parseTime,
  parseTimestamp,
  withoutOffset,
} from '@rowline/core/internal';
import type { TimeRounding } from '@rowline/sql';

const NANOS_IN_SECOND = 1e9;

/** The time that a column of this type stores for a cell. */
export function timeForm(type: TemporalType, given: TimeRounding | undefined): (cell: string) => string {
  const { kind, precision = 9 } = type;
  if (kind === 'date') return (cell) => cell;
  const unit = 10 ** (9 - precision);
  const round: TimeRounding = given ?? (({ nanos }) => Math.round(nanos / unit) * unit);
  const rounded = (time: ParsedTime): [seconds: number, nanos: number] => {
    const nanos = round(time);
    const carried = Math.floor(nanos / NANOS_IN_SECOND);
    return [time.seconds + carried, nanos - carried * NANOS_IN_SECOND];
  };
  if (kind === 'time') {
    return (cell) => {
      const sign = cell[0] === '-' ? '-' : '';
      const time = parseTime(cell.slice(sign.length));
      if (!time) return cell;
      const [seconds, nanos] = rounded(time);
      return (seconds > 0 || nanos > 0 ? sign : '') + formatTime(seconds, nanos);
    };
  }
  return (cell) => {
    const instant = withoutOffset(cell);
    const time = parseTimestamp(instant);
    // The infinities and zero dates have nothing to round.
    if (!time) return cell;
    return formatTimestamp(...rounded(time), kind === 'timestamptz') + cell.slice(instant.length);
  };
}
