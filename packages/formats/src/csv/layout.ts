import { quoted } from '@rowline/core';
import { badInput } from '../input/errors';
import type { ReadSettings } from '../options';
import { isFilled } from './cells';
import { type Dialect, USUAL_DELIMITERS } from './dialect';
import { type QuotedSample, sampleWithQuoting } from './quoting';
import type { SampleRecord } from './sample';

const MOST_TITLE_RECORDS = 20;
/** Excel's way to name the delimiter, on a line of its own. */
const SEP_LINE = /^"?sep=([^\w\s"]|\t)"?[\r\n]/i;
export const NUMBER_OR_DATE = /^\s*[+-]?\d[\d\s.,:/TZ+-]*$/;

/** One way to read the start of a file. */
export interface Layout {
  readonly dialect: Dialect;
  /** Every record is spaced, so the spaces are no part of the values. */
  readonly isSpaced?: boolean;
  readonly isQuotingInDoubt?: boolean;
  readonly title: readonly SampleRecord[];
  /** The first record of the table, which with `header: false` is a row. */
  readonly header: SampleRecord;
  readonly body: readonly SampleRecord[];
  /** The records that have the header's shape, less those that do not. Zero if no table was recognised. */
  readonly score: number;
}

/** Chooses the dialect and the header under which the first records look most like a table. */
export function findLayout(bytes: Buffer, isWhole: boolean, settings: ReadSettings): Layout | undefined {
  const { skipLines, maxRecordBytes } = settings;
  const declared = SEP_LINE.exec(bytes.toString('latin1', 0, 10))?.[1];
  const given = settings.delimiter ?? declared;
  const head = { bytes, isWhole, maxRecordBytes, firstLine: (skipLines ?? (declared ? 1 : 0)) + 1 };
  const [best, second] = (given ? [given] : USUAL_DELIMITERS)
    .map((delimiter) => sampleWithQuoting(head, delimiter, settings))
    // A file of one column is read as if by commas, whose quoting is never in doubt.
    .filter(({ dialect, records }) => given || dialect.delimiter === ',' || records.some(isSplit))
    .flatMap((sample) => layoutOf(sample, settings) ?? [])
    .sort(byLikelihood);
  if (best && second && best.header.used > 1 && byLikelihood(best, second) === 0) {
    const choice = `${quoted(best.dialect.delimiter)} or by ${quoted(second.dialect.delimiter)}`;
    throw badInput(
      `the cells from line ${best.header.line} could be separated by ${choice}; set delimiter`,
      'delimiter',
    );
  }
  if (best?.isQuotingInDoubt) {
    const fix = `set quote to "" if quotes are plain text in this file, or else to '"'`;
    throw badInput(`some cells are in quotes, and others have quotes that are not doubled; ${fix}`, 'quote');
  }
  return best;
}

function isSplit({ cells }: SampleRecord): boolean {
  return cells.length > 1;
}

function byLikelihood(a: Layout, b: Layout): number {
  return b.score - a.score || a.header.line - b.header.line || b.header.used - a.header.used;
}

/** The header is the first record that most later ones fit. Only narrower records can be a title above it. */
function layoutOf({ dialect, records, isInDoubt }: QuotedSample, settings: ReadSettings): Layout | undefined {
  const hasHeader = settings.header !== false;
  const mostTitles = hasHeader && settings.skipLines === undefined ? MOST_TITLE_RECORDS : 0;
  const reading = { dialect, isQuotingInDoubt: isInDoubt };
  let widestTitle = 1;
  for (const [index, first] of records.slice(0, mostTitles + 1).entries()) {
    // The empty cells at the end of a row are values, where those of a header are not names.
    const header = hasHeader ? first : { ...first, used: first.cells.length };
    const body = records.slice(index + 1);
    const names = hasHeader ? header.cells.filter(isFilled) : header.cells;
    const fitting = body.filter(
      ({ cells, used }) => used <= header.used && cells.length >= header.used,
    ).length;
    const mayBeHeader =
      index === 0 || (body.length > 0 && !names.some((name) => NUMBER_OR_DATE.test(name ?? '')));
    if (names.length > widestTitle && mayBeHeader && 2 * fitting >= body.length) {
      return {
        ...reading,
        isSpaced: [header, ...body].every((record) => record.isSpaced) && (hasHeader || body.length > 0),
        title: records.slice(0, index),
        header,
        body,
        score: 1 + 2 * fitting - body.length,
      };
    }
    widestTitle = Math.max(widestTitle, names.length);
  }
  const [header, ...body] = records;
  return header && { ...reading, title: [], header, body, score: 0 };
}
