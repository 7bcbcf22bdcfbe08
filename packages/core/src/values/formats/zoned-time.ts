import type { ZonedTimeFormat } from '../../column';
import { badValue, quoted } from '../../errors';
import type { Value } from '../../value';
import type { FormatRules } from '../convert/types';
import { SECONDS_PER_DAY } from '../time/calendar';
import { formatTime } from '../time/format';
import { parseTimestamp } from '../time/parse';
import { TimeZone } from '../time/zone';

const WITH_OFFSET = /^\d\d:\d\d[\d:.]* ?(?:[Zz]|[+-][\d:]+)$/;
const HALF_A_YEAR = 182 * SECONDS_PER_DAY;

/** A time of day has no date, so it has an offset only in a zone whose clocks do not change with the seasons. */
function steadyOffset(timeZone = 'UTC'): () => number {
  if (timeZone === 'UTC') return () => 0;
  const zone = new TimeZone(timeZone);
  const now = Math.floor(Date.now() / 1000);
  const offset = zone.offsetAt(now);
  const isSteady = [0.5, 1, 1.5].every((halves) => zone.offsetAt(now + halves * HALF_A_YEAR) === offset);
  return () => {
    if (isSteady) return offset;
    throw badValue(`a time of day with no date has no one offset in ${timeZone}`);
  };
}

export const zonedTimeRules: FormatRules<ZonedTimeFormat> = {
  into(from, _to, _format, conversion) {
    const asTime = conversion.between(from, { kind: 'time', range: 'wide' });
    const zoneOffset = steadyOffset(conversion.options.timeZone);
    // Given no offset, the server would add that of the session.
    return (cell) => {
      if (typeof cell === 'string' && WITH_OFFSET.test(cell.trim())) return cell;
      const time = asTime(cell);
      const offset = zoneOffset();
      const clock = formatTime(Math.abs(offset), 0).replace(/(?::00)+$/, '');
      return `${time}${offset < 0 ? '-' : '+'}${clock}`;
    };
  },

  outOf(_from, to, _format, conversion) {
    if (to.kind !== 'time') return undefined;
    const zoneOffset = steadyOffset(conversion.options.timeZone);
    const read = (cell: Value): Value => {
      const parsed = parseTimestamp(`1970-01-01T${cell}`);
      if (!parsed) throw badValue(`${quoted(`${cell}`)} is not a time of day`);
      const seconds = parsed.seconds - (parsed.offset ?? 0) + zoneOffset();
      return formatTime((seconds + 2 * SECONDS_PER_DAY) % SECONDS_PER_DAY, parsed.nanos);
    };
    return { type: { kind: 'time' }, read };
  },
};
