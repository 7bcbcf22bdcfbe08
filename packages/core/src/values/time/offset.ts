import { isInYears1To9999 } from './calendar';
import { formatTime, formatTimestamp } from './format';
import { type ParsedTimestamp, parseTimestamp } from './parse';

// Some columns keep the offset that an instant was written with. Their cells note it after the instant, in the
// notation of RFC 9557: `2026-07-23T14:02:11Z[+02:00]`.

const LOWEST_OFFSET = -12 * 3600;
const HIGHEST_OFFSET = 14 * 3600;

/** The instant alone. */
export function withoutOffset(cell: string): string {
  return cell.endsWith(']') ? cell.slice(0, cell.lastIndexOf('[')) : cell;
}

/** Notes the offset of `written` on its instant, if every such column can hold that offset. */
export function withOffset(instant: string, written: ParsedTimestamp | undefined): string {
  const offset = written?.offset;
  if (!offset || offset % 60 !== 0 || offset < LOWEST_OFFSET || offset > HIGHEST_OFFSET) return instant;
  if (!isInYears1To9999(written.seconds)) return instant;
  return `${instant}[${offset < 0 ? '-' : '+'}${formatTime(Math.abs(offset), 0).slice(0, 5)}]`;
}

/** The clock reading at the cell's offset, and that offset: `2026-07-23T16:02:11` and `+02:00`. */
export function localReading(cell: string): [timestamp: string, offset: string] {
  const instant = withoutOffset(cell);
  if (instant === cell) return [cell.slice(0, -1), '+00:00'];
  const offset = cell.slice(instant.length + 1, -1);
  const parsed = parseTimestamp(instant.slice(0, -1) + offset) as ParsedTimestamp;
  return [formatTimestamp(parsed.seconds + (parsed.offset ?? 0), parsed.nanos), offset];
}
