import { canonicalTemporal, parseTimestamp, withOffset, withoutOffset } from '@rowline/core/internal';

/** Times travel as text, because the driver cuts them to milliseconds and applies the process's zone. */
const DATE_FORMAT = `'SYYYY-MM-DD HH24:MI:SS'`;
const TIMESTAMP_FORMAT = `'SYYYY-MM-DD HH24:MI:SS.FF9'`;
const OFFSET_LENGTH = '+02:00'.length;

export function dateToText(expression: string): string {
  return `TO_CHAR(${expression}, ${DATE_FORMAT})`;
}

export function timestampToText(expression: string): string {
  return `TO_CHAR(${expression}, ${TIMESTAMP_FORMAT})`;
}

export function textToTimestamp(expression: string): string {
  return `TO_TIMESTAMP(${expression}, ${TIMESTAMP_FORMAT})`;
}

export function textToZonedTimestamp(expression: string): string {
  return `TO_TIMESTAMP_TZ(${expression}, 'SYYYY-MM-DD HH24:MI:SS.FF9 TZH:TZM')`;
}

export function inUtc(timestamp: string): string {
  return `FROM_TZ(${timestamp}, '+00:00')`;
}

/** Oracle's text starts with a space or a minus sign, and has no year 0: its -1 is the ISO year 0. */
export function timeCell(text: string, kind: 'timestamp' | 'timestamptz'): string {
  const cell = canonicalTemporal(text.slice(1), kind);
  if (text[0] !== '-') return cell;
  const years = Number(cell.slice(0, 4)) - 1;
  return `${years === 0 ? '0000' : `-${`${years}`.padStart(6, '0')}`}${cell.slice(4)}`;
}

/** The cell for the text of a timestamp in UTC that is followed by the value's own offset, such as `+02:00`. */
export function zonedCell(text: string): string {
  const offset = text.slice(-OFFSET_LENGTH);
  const instant = timeCell(text.slice(0, -OFFSET_LENGTH), 'timestamptz');
  if (text[0] === '-') return instant;
  const parsed = parseTimestamp(instant.slice(0, -1) + offset);
  return withOffset(instant, parsed && { ...parsed, seconds: parsed.seconds + (parsed.offset ?? 0) });
}

/** The text that `textToTimestamp` reads, for a canonical date or timestamp. */
export function timeText(given: string): string {
  const cell = withoutOffset(given);
  const yearEnd = cell.indexOf('-', 1);
  const year = Number(cell.slice(0, yearEnd));
  const yearText = year > 0 ? cell.slice(0, yearEnd) : `-${`${1 - year}`.padStart(4, '0')}`;
  const time = cell.slice(yearEnd + 7, cell.endsWith('Z') ? -1 : undefined) || '00:00:00';
  return `${yearText}${cell.slice(yearEnd, yearEnd + 6)} ${time.includes('.') ? time : `${time}.0`}`;
}
