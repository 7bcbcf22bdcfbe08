import { isUtf8 } from 'node:buffer';
import {
  type Batch,
  type Column,
  insertBatch,
  isRowlineError,
  type Reject,
  type Row,
  type RowSet,
  rowSet,
} from '@rowline/core';
import type { Chunk, FormatRequest } from '../format';
import { inputChanged } from './errors';
import type { Framer } from './framer';
import { type Input, PATIENCE_MS } from './input';
import { type RecordParser, type Records, RecordText } from './records';

export async function* readBatches(
  input: Input,
  framer: Framer,
  firstParser: RecordParser,
  request: FormatRequest,
): AsyncGenerator<Chunk> {
  const lines = input.name === undefined ? 'line' : `${input.name} line`;
  let parser = firstParser;
  let isEmpty = true;
  if (request.tracksProgress || request.after) framer.trackProgress();
  for await (const records of frame(input, framer, request)) {
    for (let done = 0; done < records.length; ) {
      const { batch, count, successor } = parseBatch(records.slice(done, records.length), parser, lines);
      done += count;
      parser = successor ?? parser;
      isEmpty = false;
      yield { batch, progress: done === records.length ? framer.progress : undefined };
    }
  }
  // A header with no rows still names the columns.
  if (isEmpty && parser.columns.length > 0) {
    yield { batch: insertBatch(rowSet(parser.columns, [])), progress: framer.progress };
  }
}

/** The records of the input, a batch at a time, but for those that the request says were read before. */
async function* frame(
  input: Input,
  framer: Framer,
  { batchRows, after }: FormatRequest,
): AsyncGenerator<Records> {
  let toSkip = after?.records ?? 0;
  let deadline: number | undefined;
  function* take(): Generator<Records> {
    const records = framer.take();
    deadline = undefined;
    if (toSkip === 0) return yield records;
    toSkip -= records.length;
    if (toSkip === 0 && framer.progress?.digest !== after?.digest) throw inputChanged();
  }
  for (let piece = await input.next(); piece !== 'end'; piece = await input.next(deadline)) {
    if (piece !== 'idle') framer.push(piece);
    while (piece === 'idle' ? framer.count > 0 : framer.fill(toSkip || batchRows)) yield* take();
    if (framer.count > 0) deadline ??= performance.now() + PATIENCE_MS;
  }
  framer.finish();
  yield* take();
  if (toSkip > 0) throw inputChanged();
}

interface Parsed {
  readonly batch: Batch;
  /** How many of the records it used. */
  readonly count: number;
  readonly successor: RecordParser | undefined;
}

/** `lines` is what comes before a line's number in a place. */
function parseBatch(records: Records, parser: RecordParser, lines: string): Parsed {
  const text = new RecordText(records);
  const allDecodable = isUtf8(records.bytes);
  const rows: Row[] = [];
  const rejects: Reject[] = [];
  const dropped = new Set<number>();
  let successor: RecordParser | undefined;
  let count = 0;
  for (; count < records.length && !successor; count++) {
    try {
      if (!allDecodable && !isUtf8(records.bytesOf(count))) throw parser.undecodable(records.line(count));
      const row = parser.parse(text, records.start(count), records.end(count), records.line(count));
      if (row) rows.push(row);
      else dropped.add(count);
      successor = parser.successor?.();
    } catch (error) {
      if (!isRowlineError(error, 'row')) throw error;
      const record = JSON.stringify(legible(records.bytesOf(count)));
      rejects.push({ record, error: error.message, place: `${lines} ${records.line(count)}` });
      dropped.add(count);
    }
  }
  const data = new TextRows(records.slice(0, count).without(dropped), parser, parser.columns, lines, rows);
  return { batch: { ...insertBatch(data), rejects }, count, successor };
}

/** Bytes that are not UTF-8 are spelled out, so that a dead letter loses none of them. */
function legible(bytes: Buffer): string {
  if (isUtf8(bytes)) return bytes.toString();
  return bytes
    .toString('latin1')
    .replace(/[\\\x80-\xff]/g, (byte) => `\\x${byte.charCodeAt(0).toString(16)}`);
}

/** Gives its parsed rows to the first caller and keeps only their text, so a long queue stays small. */
class TextRows implements RowSet {
  readonly columns: readonly Column[];
  readonly length: number;
  readonly bytes: number;
  readonly #records: Records;
  readonly #parser: RecordParser;
  readonly #lines: string;
  #parsed: readonly Row[] | undefined;

  constructor(
    records: Records,
    parser: RecordParser,
    columns: readonly Column[],
    lines: string,
    parsed?: readonly Row[],
  ) {
    this.columns = columns;
    this.length = records.length;
    this.bytes = records.size;
    this.#records = records;
    this.#parser = parser;
    this.#lines = lines;
    this.#parsed = parsed;
  }

  rows(): readonly Row[] {
    const rows = this.#parsed ?? this.#parse();
    this.#parsed = undefined;
    // The parser makes a row as wide as the columns that it knows at the time.
    const width = this.columns.length;
    for (const row of rows) if (row.length !== width) (row as unknown[]).length = width;
    return rows;
  }

  slice(start: number, end: number): RowSet {
    return new TextRows(this.#records.slice(start, end), this.#parser, this.columns, this.#lines);
  }

  locate(row: number): string {
    return `${this.#lines} ${this.#records.line(row)}`;
  }

  #parse(): Row[] {
    const records = this.#records;
    const text = new RecordText(records);
    const rows: Row[] = [];
    for (let row = 0; row < records.length; row++) {
      rows.push(this.#parser.parse(text, records.start(row), records.end(row), records.line(row)) as Row);
    }
    return rows;
  }
}
