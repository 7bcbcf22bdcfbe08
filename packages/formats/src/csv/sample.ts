import { isUtf8 } from 'node:buffer';
import { isRowlineError } from '@rowline/core';
import { CR, LF } from '../ascii';
import { undecodable } from '../input/errors';
import { RecordText } from '../input/records';
import { type Cell, CellSplitter, isFilled } from './cells';
import type { Dialect } from './dialect';
import { CsvFramer } from './framer';

const SAMPLE_RECORDS = 200;

/** The first bytes of an input. */
export interface Head {
  readonly bytes: Buffer;
  /** Nothing follows them. */
  readonly isWhole: boolean;
  /** The first line that may hold a record. */
  readonly firstLine: number;
  readonly maxRecordBytes: number;
}

export interface SampleRecord {
  readonly line: number;
  /** The line after its last. */
  readonly nextLine: number;
  readonly bytes: Buffer;
  readonly cells: readonly Cell[];
  /** The cells up to the last that is filled. */
  readonly used: number;
  /** A space or a quote follows each delimiter, as in `a, b,"c"`. */
  readonly isSpaced?: boolean;
  /** Why it could not be split into cells. */
  readonly fault?: string;
}

/** The first records that are not blank, as one dialect reads them. */
export interface Sample {
  readonly dialect: Dialect;
  readonly records: readonly SampleRecord[];
  /** Some record cannot be split, or the input ends inside quotes. */
  readonly isBroken: boolean;
}

export function takeSample(head: Head, dialect: Dialect): Sample {
  const framer = new CsvFramer(head.maxRecordBytes, dialect, head.firstLine);
  framer.push(head.bytes);
  // A line break ends the last record, and leaves it unfinished if a quote is open.
  if (head.isWhole) framer.push(Buffer.of(LF));
  framer.fill(SAMPLE_RECORDS);
  const framed = framer.take();
  const text = new RecordText(framed);
  const splitter = new CellSplitter(dialect);
  const records = Array.from({ length: framed.length }, (_, index): SampleRecord => {
    const line = framed.line(index);
    const bytes = framed.bytesOf(index);
    if (!isUtf8(bytes)) throw undecodable(`line ${line}`, 'utf-8');
    const place = { line, nextLine: line + lineCount(bytes), bytes };
    try {
      const cells = splitter.split(text, framed.start(index), framed.end(index));
      const isSpaced = spacedDelimiters(bytes, dialect) >= cells.length - 1;
      return { ...place, cells, used: cells.findLastIndex(isFilled) + 1, isSpaced };
    } catch (error) {
      if (!isRowlineError(error, 'row')) throw error;
      return { ...place, cells: [], used: 0, fault: error.message };
    }
  }).filter(({ used, fault }) => used > 0 || fault);
  const isBroken = (head.isWhole && framer.inQuotes) || records.some(({ fault }) => fault);
  return { dialect, records, isBroken };
}

function lineCount(bytes: Buffer): number {
  let lines = 1;
  for (let at = 0; at < bytes.length; at++) {
    if (bytes[at] === CR || (bytes[at] === LF && bytes[at - 1] !== CR)) lines++;
  }
  return lines;
}

/** How many delimiters have a space, a quote or nothing after them. */
function spacedDelimiters(bytes: Buffer, { delimiter, quote }: Dialect): number {
  let count = 0;
  for (let at = bytes.indexOf(delimiter); at >= 0; at = bytes.indexOf(delimiter, at + 1)) {
    const next = bytes.toString('latin1', at + 1, at + 2);
    if (next === ' ' || next === quote || next === '') count++;
  }
  return count;
}
