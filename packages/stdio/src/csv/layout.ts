import { isUtf8 } from 'node:buffer';
import { isRowlineError, quoted } from '@rowline/core';
import { badInput, undecodable } from '../input/errors';
import { RecordText } from '../input/records';
import type { StdinSettings } from '../options';
import { type Cell, isFilled, splitCells } from './cells';
import { CsvFramer } from './framer';

export const USUAL_DELIMITERS: readonly string[] = [',', ';', '\t', '|'];
const SAMPLE_RECORDS = 200;

const MOST_TITLE_RECORDS = 20;
/** Excel's way to name the delimiter, on a line of its own. */
const SEP_LINE = /^"?sep=([^\w\s"]|\t)"?[\r\n]/i;
const NUMBER_OR_DATE = /^\s*[+-]?\d[\d\s.,:/TZ+-]*$/;

interface SampleRecord {
  readonly line: number;
  /** The line after its last. */
  readonly nextLine: number;
  readonly cells: readonly Cell[];
  /** The cells up to the last that is filled. */
  readonly used: number;
  /** A space or a quote follows each delimiter, as in `a, b,"c"`. */
  readonly isSpaced?: boolean;
  /** Why it could not be split into cells. */
  readonly fault?: string;
}

/** One way to read the start of a file. */
export interface Layout {
  readonly delimiter: string;
  /** Every record is spaced, so the spaces are no part of the values. */
  readonly isSpaced?: boolean;
  readonly title: readonly SampleRecord[];
  readonly header: SampleRecord;
  readonly body: readonly SampleRecord[];
  /** The records that have the header's shape, less those that do not. Zero if no table was recognised. */
  readonly score: number;
}

/** Chooses the delimiter and the header under which the first records look most like a table. */
export function findLayout(head: Buffer, isWhole: boolean, settings: StdinSettings): Layout | undefined {
  const declared = SEP_LINE.exec(head.toString('latin1', 0, 10))?.[1];
  const given = settings.delimiter ?? declared;
  const firstLine = (settings.skipLines ?? (declared ? 1 : 0)) + 1;
  const [best, second] = (given ? [given] : USUAL_DELIMITERS)
    .flatMap((delimiter) => {
      const framer = new CsvFramer(settings.maxRecordBytes, delimiter, firstLine);
      const records = sample(head, isWhole, framer, delimiter);
      return layoutOf(records, delimiter, settings.skipLines === undefined ? MOST_TITLE_RECORDS : 0) ?? [];
    })
    .sort(byLikelihood);
  if (best && second && best.header.used > 1 && byLikelihood(best, second) === 0) {
    const choice = `${quoted(best.delimiter)} or by ${quoted(second.delimiter)}`;
    throw badInput(
      `the cells from line ${best.header.line} could be separated by ${choice}; set delimiter`,
      'delimiter',
    );
  }
  return best;
}

function byLikelihood(a: Layout, b: Layout): number {
  return b.score - a.score || a.header.line - b.header.line || b.header.used - a.header.used;
}

function sample(head: Buffer, isWhole: boolean, framer: CsvFramer, delimiter: string): SampleRecord[] {
  framer.push(head);
  // A line break ends the last record, and leaves it unfinished if a quote is open.
  if (isWhole) framer.push(Buffer.from('\n'));
  framer.fill(SAMPLE_RECORDS);
  const records = framer.take();
  const text = new RecordText(records);
  return Array.from({ length: records.length }, (_, index): SampleRecord => {
    const [line, bytes] = [records.line(index), records.bytesOf(index)];
    if (!isUtf8(bytes)) throw undecodable(`line ${line}`, 'utf-8');
    const nextLine = line + bytes.toString('latin1').split(/\r\n?|\n/).length;
    try {
      const cells = splitCells(text, records.start(index), records.end(index), {
        delimiter: delimiter.charCodeAt(0),
      });
      const isSpaced = `${bytes} `.replaceAll('"', ' ').split(`${delimiter} `).length >= cells.length;
      return { line, nextLine, cells, used: cells.findLastIndex(isFilled) + 1, isSpaced };
    } catch (error) {
      if (!isRowlineError(error, 'row')) throw error;
      return { line, nextLine, cells: [], used: 0, fault: error.message };
    }
  }).filter(({ used, fault }) => used > 0 || fault);
}

/** The header is the first record that most later ones fit. Only narrower records can be a title above it. */
function layoutOf(
  records: readonly SampleRecord[],
  delimiter: string,
  mostTitles: number,
): Layout | undefined {
  let widestTitle = 1;
  for (const [index, header] of records.slice(0, mostTitles + 1).entries()) {
    const body = records.slice(index + 1);
    const names = header.cells.filter(isFilled);
    const fitting = body.filter(
      ({ cells, used }) => used <= header.used && cells.length >= header.used,
    ).length;
    const mayBeHeader = index === 0 || (body.length > 0 && !names.some((name) => NUMBER_OR_DATE.test(name)));
    if (names.length > widestTitle && mayBeHeader && 2 * fitting >= body.length) {
      return {
        delimiter,
        isSpaced: [header, ...body].every((record) => record.isSpaced),
        title: records.slice(0, index),
        header,
        body,
        score: 1 + 2 * fitting - body.length,
      };
    }
    widestTitle = Math.max(widestTitle, names.length);
  }
  const [header, ...body] = records;
  return header && { delimiter, title: [], header, body, score: 0 };
}
