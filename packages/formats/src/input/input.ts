import { addAbortSignal, type Readable } from 'node:stream';
import { isRowlineError, messageOf, RowlineError } from '@rowline/core';
import type { Chunk, FormatRequest, Origin } from '../format';
import type { ReadSettings } from '../options';
import { badInput, undecodable } from './errors';

/** How long what has arrived waits for more. CSV may wait twice, and still stays within a second. */
export const PATIENCE_MS = 250;

const PIECE_BYTES = 64 * 1024;
const BYTE_ORDER_MARKS = [
  { encoding: 'utf-8', mark: Buffer.of(0xef, 0xbb, 0xbf) },
  { encoding: 'utf-16le', mark: Buffer.of(0xff, 0xfe) },
  { encoding: 'utf-16be', mark: Buffer.of(0xfe, 0xff) },
];

/** What is sometimes taken for text, by its first bytes. */
const NOT_TEXT = [
  { start: '\x1f\x8b', fault: "is gzip data; unpack it, or end the file's name in .gz" },
  { start: 'PAR1\x15', fault: 'is Parquet; read it from a file, and set encodingType to PARQUET' },
  { start: 'PK\x03\x04', fault: 'is a zip archive or a workbook; unpack it, or save it as CSV' },
];

/** Runs the reader of a text format on an origin's stream, and then destroys the stream. */
export async function* readText(
  origin: Origin,
  { encoding }: ReadSettings,
  { signal }: FormatRequest,
  read: (input: Input) => AsyncIterable<Chunk>,
): AsyncGenerator<Chunk> {
  const stream = addAbortSignal(signal, origin.stream());
  try {
    yield* read(new Input(stream, origin.name, encoding, signal));
  } finally {
    stream.destroy();
  }
}

/** A stream as pieces of UTF-8, which a reader can stop waiting for without losing one. */
export class Input {
  readonly name: string | undefined;
  readonly #signal: AbortSignal;
  readonly #pieces: AsyncIterator<Buffer>;
  #unread: Buffer | undefined;
  #pending: Promise<IteratorResult<Buffer>> | undefined;

  constructor(stream: Readable, name: string | undefined, encoding: string, signal: AbortSignal) {
    this.name = name;
    this.#signal = signal;
    this.#pieces = asUtf8(piecesOf(stream), encoding);
  }

  /** Gives `idle` if nothing comes by the deadline, a time on the clock of `performance.now`. */
  async next(deadline?: number): Promise<Buffer | 'idle' | 'end'> {
    const unread = this.#unread;
    this.#unread = undefined;
    if (unread) return unread;
    this.#pending ??= this.#pieces.next();
    let timer: NodeJS.Timeout | undefined;
    const idle = new Promise<'idle'>((resolve) => {
      if (deadline !== undefined)
        timer = setTimeout(resolve, Math.max(0, deadline - performance.now()), 'idle');
    });
    try {
      const result = await Promise.race([this.#pending, idle]);
      if (result === 'idle') return result;
      this.#pending = undefined;
      return result.done ? 'end' : result.value;
    } catch (cause) {
      this.#signal.throwIfAborted();
      if (isRowlineError(cause)) throw cause;
      throw new RowlineError('fatal', 'READ_FAILED', `cannot read the input: ${messageOf(cause)}`, { cause });
    } finally {
      clearTimeout(timer);
    }
  }

  /** Makes these bytes the next piece. */
  unread(bytes: Buffer): void {
    this.#unread = bytes;
  }
}

/** Small pieces, of which the first is long enough to hold a byte-order mark. */
async function* piecesOf(stream: AsyncIterable<Uint8Array | string>): AsyncGenerator<Buffer> {
  let head: Buffer | undefined = Buffer.alloc(0);
  for await (const chunk of stream) {
    let bytes: Buffer =
      typeof chunk === 'string'
        ? Buffer.from(chunk)
        : Buffer.from(chunk.buffer, chunk.byteOffset, chunk.length);
    if (head) {
      bytes = Buffer.concat([head, bytes]);
      head = bytes.length < 3 ? bytes : undefined;
      if (head) continue;
    }
    for (let at = 0; at < bytes.length; at += PIECE_BYTES) yield bytes.subarray(at, at + PIECE_BYTES);
  }
  if (head) yield head;
}

/** UTF-8 passes unchecked, so that a parser can blame a single record. */
async function* asUtf8(pieces: AsyncGenerator<Buffer>, label: string): AsyncGenerator<Buffer> {
  const first = await pieces.next();
  if (first.done) return;
  const other = NOT_TEXT.find(({ start }) => first.value.toString('latin1', 0, start.length) === start);
  if (other) throw badInput(`the input ${other.fault}`);
  const marked = BYTE_ORDER_MARKS.find(({ mark }) => mark.equals(first.value.subarray(0, mark.length)));
  const head = first.value.subarray(marked?.mark.length);
  const decoder = new TextDecoder(marked?.encoding ?? label, { fatal: true });
  const transcode = (piece?: Buffer): Buffer => {
    try {
      return Buffer.from(decoder.decode(piece, { stream: piece !== undefined }));
    } catch {
      throw undecodable('the input', decoder.encoding);
    }
  };
  const isUtf8 = decoder.encoding === 'utf-8';
  const start = isUtf8 ? head : transcode(head);
  // No JSON or CSV starts with a NUL, but UTF-16 and UTF-32 that are taken for something else do.
  if (start.subarray(0, 2).includes(0)) throw undecodable('the input', decoder.encoding);
  yield start;
  for await (const piece of pieces) yield isUtf8 ? piece : transcode(piece);
  if (!isUtf8) yield transcode();
}
