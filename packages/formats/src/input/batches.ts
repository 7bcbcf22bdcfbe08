import { isUtf8 } from 'node:buffer';
import { type Batch, insertBatch, isRowlineError, type Reject, type Row, rowSet } from '@rowline/core';
import type { Chunk, FormatRequest } from '../format';
import { inputChanged } from './errors';
import type { Framer } from './framer';
import { type Input, PATIENCE_MS } from './input';
import { type RecordParser, type Records, RecordText } from './records';
import { locateCells, type Reading, TextRows } from './text-rows';

export async function* readBatches(
  input: Input,
  framer: Framer,
  firstParser: RecordParser,
  request: FormatRequest,
): AsyncGenerator<Chunk> {
  const reading: Reading = {
    lines: input.name === undefined ? 'line' : `${input.name} line`,
    wantsSpans: false,
  };
  let parser = firstParser;
  let isEmpty = true;
  if (request.tracksProgress || request.after) framer.trackProgress();
  for await (const records of frame(input, framer, request)) {
    for (let done = 0; done < records.length; ) {
      const { batch, count, successor } = parseBatch(records.slice(done, records.length), parser, reading);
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

function parseBatch(records: Records, parser: RecordParser, reading: Reading): Parsed {
  const allDecodable = isUtf8(records.bytes);
  const spans = reading.wantsSpans && allDecodable ? locateCells(records, parser) : undefined;
  if (spans) {
    const located = new TextRows(records, parser, parser.columns, reading, { spans });
    return { batch: { ...insertBatch(located), rejects: [] }, count: records.length, successor: undefined };
  }
  const text = new RecordText(records);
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
      rejects.push({ record, error: error.message, place: `${reading.lines} ${records.line(count)}` });
      dropped.add(count);
    }
  }
  const data = new TextRows(records.slice(0, count).without(dropped), parser, parser.columns, reading, {
    rows,
  });
  return { batch: { ...insertBatch(data), rejects }, count, successor };
}

/** Bytes that are not UTF-8 are spelled out, so that a dead letter loses none of them. */
function legible(bytes: Buffer): string {
  if (isUtf8(bytes)) return bytes.toString();
  return bytes
    .toString('latin1')
    .replace(/[\\\x80-\xff]/g, (byte) => `\\x${byte.charCodeAt(0).toString(16)}`);
}
