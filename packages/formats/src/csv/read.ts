import { ByteWriter } from '@rowline/core/internal';
import type { Chunk, FormatRequest } from '../format';
import { readBatches } from '../input/batches';
import { badInput, inputChanged } from '../input/errors';
import { type Input, PATIENCE_MS } from '../input/input';
import type { ReadSettings } from '../options';
import { QUOTING_HINT } from './cells';
import { CsvFramer } from './framer';
import { readHeader } from './header';
import { findLayout, type Layout } from './layout';
import { CsvParser } from './parser';

const SAMPLE_BYTES = 64 * 1024;
/** Past this, a header is trusted without the record below it, which would be split once for each dialect. */
const LONGEST_SAMPLE_BYTES = 1024 * 1024;
/** With this many records below it, a header is trusted even if they do not look like a table. */
const ENOUGH_RECORDS = 20;

export async function* readCsv(
  input: Input,
  settings: ReadSettings,
  request: FormatRequest,
): AsyncGenerator<Chunk> {
  const { log, after } = request;
  const layout = await readLayout(input, settings);
  if (!layout && after?.records) throw inputChanged();
  if (!layout) return;
  const { dialect, title, header } = layout;
  if (title.length > 0) {
    log.warn(
      { line: header.line },
      'took the lines above the CSV header for a title; skipLines overrides this',
    );
  }
  const names = readHeader(layout, settings);
  if (names.hasRowNumbers) {
    log.warn(
      { line: header.line },
      'left out the first CSV column, which has no name and counts the rows; columns can name it',
    );
  }
  const parser = new CsvParser(names, layout, settings);
  const hasHeader = settings.header !== false;
  const framer = new CsvFramer(settings.maxRecordBytes, dialect, hasHeader ? header.nextLine : header.line);
  yield* readBatches(input, framer, parser, request);
}

/** Looks at the start of the input, and puts it back. Gives `undefined` if the input is blank. */
async function readLayout(input: Input, settings: ReadSettings): Promise<Layout | undefined> {
  const held = new ByteWriter();
  let wanted = SAMPLE_BYTES;
  let deadline: number | undefined;
  for (;;) {
    const piece = await input.next(deadline);
    if (typeof piece !== 'string') {
      held.copy(piece);
      deadline ??= performance.now() + PATIENCE_MS;
      if (held.length < wanted) continue;
    }
    const head = held.bytes.subarray(0, held.length);
    const layout = findLayout(head, piece === 'end', settings);
    const isLast = piece === 'end' || held.length > settings.maxRecordBytes + SAMPLE_BYTES;
    if (layout && (isLast || held.length >= LONGEST_SAMPLE_BYTES || isSettled(layout))) {
      input.unread(head);
      return layout;
    }
    if (isLast) {
      // Blank lines are harmless, but a header with an open quote or a sea of them is not an empty file.
      if (piece === 'end' && !head.includes('"')) return undefined;
      throw badInput(`the input has no complete CSV header; ${QUOTING_HINT}`);
    }
    wanted = Math.max(wanted, 2 * held.length);
    deadline = undefined;
  }
}

/** A title may have arrived alone, so the last record must show the header to be one. */
function isSettled({ header, body }: Layout): boolean {
  const last = body.at(-1);
  if (!last) return false;
  return body.length >= ENOUGH_RECORDS || (last.used <= header.used && last.cells.length >= header.used);
}
