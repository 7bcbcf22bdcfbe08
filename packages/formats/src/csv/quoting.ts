import type { ReadSettings } from '../options';
import { isFilled } from './cells';
import { DUMP_NULL, mayNeverQuote } from './dialect';
import { type Head, type Sample, type SampleRecord, takeSample } from './sample';

const QUOTED_CELL = /^ *"[^"]*(?:""[^"]*)*" *$/;
/** What PostgreSQL or MySQL may write after a backslash. */
const DUMP_ESCAPE = /\\[\\bfnrtvN0\t\r\n]/g;

export interface QuotedSample extends Sample {
  /** Some cells look quoted, and others as if quotes were plain text. */
  readonly isInDoubt?: boolean;
}

/** Reads the head with the options' quoting or, where they leave it open, with the one that the head shows. */
export function sampleWithQuoting(head: Head, delimiter: string, settings: ReadSettings): QuotedSample {
  const read = (quote: string, escapeMark: string): Sample =>
    takeSample(head, { delimiter, quote, escapeMark });
  const { quote = '"' } = settings;
  if (settings.escape !== undefined) return read(quote, settings.escape === quote ? '' : settings.escape);

  const isTabbed = delimiter === '\t' && !settings.quote;
  const dump = isTabbed && head.bytes.includes(DUMP_NULL) ? read('', '\\') : undefined;
  const standard = read(quote, '');
  const isQuoted = settings.quote === undefined && quotesAllText(standard);
  if (dump && !isQuoted && looksLikeDump(dump)) return dump;
  if (quote === '' || !head.bytes.includes(quote)) return standard;

  const escaped = head.bytes.includes(`\\${quote}`) ? read(quote, '\\') : undefined;
  if (escaped && !escaped.isBroken && (standard.isBroken || misfits(escaped) < misfits(standard)))
    return escaped;
  if (settings.quote !== undefined || !mayNeverQuote(delimiter)) return standard;

  const unquoted = read('', '');
  // A cell that spans lines is for the parser to question, wherever in the file it comes.
  const spansLines = standard.records.some(({ line, nextLine }) => nextLine > line + 1);
  if (misfits(unquoted) > 0 || (spansLines && !standard.isBroken)) return standard;
  const withQuotes = cellsWithQuotes(unquoted);
  const wellQuoted = withQuotes.filter((cell) => QUOTED_CELL.test(cell));
  if (wellQuoted.length === withQuotes.length) return standard;
  return { ...unquoted, isInDoubt: wellQuoted.length > 0 };
}

/** The records whose count of cells differs from that of the middle one, which is below any title. */
function misfits({ records }: Sample): number {
  const middle = records[records.length >> 1];
  const table = records.slice(records.findIndex(({ used }) => used > 1 || middle?.cells.length === 1));
  return table.filter(({ cells }) => cells.length !== middle?.cells.length).length;
}

function cellsWithQuotes({ records }: Sample): string[] {
  return records.flatMap(({ cells }) => cells.filter(isFilled)).filter((cell) => cell.includes('"'));
}

/** Some cell starts with a quote, and the records can be read so. */
function quotesAllText({ records, isBroken }: Sample): boolean {
  return !isBroken && records.some(({ bytes }) => /(?:^|\t)"/.test(`${bytes}`));
}

function looksLikeDump(sample: Sample): boolean {
  const hasStrayBackslash = ({ bytes }: SampleRecord): boolean =>
    `${bytes}`.replace(DUMP_ESCAPE, '').includes('\\');
  // `stdout` writes a row of NULLs as \N and then empty cells, which is no sign of a dump.
  const hasNull = ({ cells, used }: SampleRecord): boolean => used > 1 && cells.includes(DUMP_NULL);
  return sample.records.some(hasNull) && !sample.records.some(hasStrayBackslash);
}
