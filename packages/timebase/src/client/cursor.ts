import type { IncomingMessage } from 'node:http';
import { finished } from 'node:stream/promises';
import { connectionLost, corrupt } from '../errors';
import { Wakeup } from '../wakeup';
import { type Frame, FrameParser } from './frames';
import type { Transport } from './transport';

const CLOSE_TIMEOUT_MS = 2000;

export interface CursorOptions {
  /** The first millisecond to read, counted from 1970. */
  readonly from?: number;
  /** The last millisecond to read. A historical cursor ends there. */
  readonly to?: number;
  /** After the stored messages, wait for new ones. */
  readonly live?: boolean;
  /** Read the stored messages from the last to the first. */
  readonly reverse?: boolean;
  /** Read this space alone. The default space is `''`. */
  readonly space?: string;
  /** Read these symbols alone. */
  readonly symbols?: readonly string[];
  readonly signal?: AbortSignal;
}

/** An open `select`. It takes bytes from the server no faster than it is read, and must be closed. */
export class Cursor {
  readonly #transport: Transport;
  readonly #response: IncomingMessage;
  readonly #options: CursorOptions;
  readonly #parser: FrameParser;
  readonly #wakeup = new Wakeup();
  #isPastEnd = false;
  #failure: unknown;
  #silentMs = 0;

  static async open(transport: Transport, stream: string, options: CursorOptions): Promise<Cursor> {
    const { from, to, live = false, reverse, space, symbols, signal } = options;
    // Given the far bound, the server would still scan to the end of the stream, so the cursor stops there itself.
    const select = {
      streams: [stream],
      spaces: space === undefined ? undefined : [space],
      symbols,
      ...(reverse ? { reverse, to } : { from }),
      live,
      isBigEndian: true,
      typeTransmission: 'GUID',
    };
    return new Cursor(transport, await transport.open('select', select, signal), options);
  }

  private constructor(transport: Transport, response: IncomingMessage, options: CursorOptions) {
    this.#transport = transport;
    this.#response = response;
    this.#options = options;
    this.#parser = new FrameParser(options.space);
    for (const event of ['readable', 'error', 'close']) response.on(event, this.#wakeup.wake);
  }

  /** The messages that have arrived, none if `waitMs` passes first, or `undefined` after the last. */
  async read(waitMs: number = Number.POSITIVE_INFINITY): Promise<Frame[] | undefined> {
    const { address, timeoutMs } = this.#transport;
    const deadline = performance.now() + waitMs;
    for (;;) {
      this.#options.signal?.throwIfAborted();
      if (this.#isPastEnd) return undefined;
      if (this.#failure) throw this.#failure;
      if (this.#parser.ended) {
        if (this.#options.live) throw corrupt('a live cursor reported its end');
        return undefined;
      }
      const chunk: Buffer | null = this.#response.read();
      if (chunk) {
        const frames = this.#parse(chunk);
        if (frames.length > 0) return frames;
        continue;
      }
      if (this.#response.destroyed) throw connectionLost(address, 'the cursor was cut off');
      if (this.#silentMs >= timeoutMs) {
        throw connectionLost(address, `the cursor stalled for ${timeoutMs} ms`);
      }
      const start = performance.now();
      if (start >= deadline) return [];
      await this.#wakeup.wait(Math.min(deadline - start, timeoutMs - this.#silentMs), this.#options.signal);
      this.#silentMs += performance.now() - start;
    }
  }

  /** Never throws. Dropping the socket alone would leave the cursor in the server's memory for good. */
  async close(): Promise<void> {
    const id = this.#parser.cursorId;
    if (id !== undefined) {
      // The server cannot close a cursor while it is blocked on a full socket, so the socket is drained.
      this.#response.removeAllListeners('readable').resume();
      const signal = AbortSignal.timeout(CLOSE_TIMEOUT_MS);
      // A reply that is read to its end leaves its connection for the next request.
      await this.#transport
        .text('closeRequest', { id }, signal)
        .then(() => finished(this.#response, { signal }))
        .catch(() => {});
    }
    this.#response.destroy();
  }

  #parse(chunk: Buffer): Frame[] {
    const { from = Number.NEGATIVE_INFINITY, to = Number.POSITIVE_INFINITY, live, reverse } = this.#options;
    const parser = this.#parser;
    const { blocks, pings } = parser;
    const frames: Frame[] = [];
    try {
      parser.push(chunk, frames);
    } catch (error) {
      this.#failure = error;
    }
    // Only whole blocks are signs of life, or a corrupt length would swallow pings for ever.
    if (parser.blocks > blocks || (live && parser.pings > pings)) this.#silentMs = 0;
    if (!live && frames.some(({ millis }) => (reverse ? millis < from : millis > to))) this.#isPastEnd = true;
    return frames.filter(({ millis }) => millis >= from && millis <= to);
  }
}
