import type { Writable } from 'node:stream';
import { messageOf, RowlineError } from '@rowline/core';
import type { Destination, Encoder, Output } from '@rowline/formats';

const CLOSED_CODES = ['EPIPE', 'ECONNRESET', 'EOF', 'ERR_STREAM_DESTROYED', 'ERR_STREAM_WRITE_AFTER_END'];

/** Writes to a stream that it does not own, one piece at a time, so the stream's pace is the job's. */
export class StreamDestination implements Destination, Output {
  readonly encoder: Encoder;
  readonly #stream: Writable;
  readonly #signal: AbortSignal;
  /** Set while a write is under way, and after one that failed. */
  #fail: ((error: unknown) => void) | undefined;
  readonly #onError = (error: unknown): void => this.#fail?.(writeFailure(error));
  readonly #onClose = (): void => this.#fail?.(pipeClosed());
  readonly #onAbort = (): void => this.#fail?.(this.#signal.reason);

  constructor(stream: Writable, encoder: Encoder, signal: AbortSignal) {
    this.#stream = stream.on('error', this.#onError).on('close', this.#onClose);
    this.encoder = encoder;
    this.#signal = signal;
    signal.addEventListener('abort', this.#onAbort);
  }

  outputFor(): Output {
    return this;
  }

  finish(): Promise<void> {
    return this.write(this.encoder.ending());
  }

  async close(): Promise<void> {
    this.#signal.removeEventListener('abort', this.#onAbort);
    this.#stream.off('close', this.#onClose);
    // A write that failed or was abandoned may still raise an error, which must not go unhandled.
    if (!this.#fail) this.#stream.off('error', this.#onError);
  }

  async write(bytes: Buffer): Promise<void> {
    if (bytes.length === 0) return;
    this.#signal.throwIfAborted();
    await new Promise<void>((resolve, reject) => {
      this.#fail = reject;
      this.#stream.write(bytes, (error) =>
        error ? this.#onError(this.#stream.errored ?? error) : resolve(),
      );
    });
    this.#fail = undefined;
  }
}

function writeFailure(cause: unknown): RowlineError {
  if (CLOSED_CODES.includes((cause as NodeJS.ErrnoException).code ?? '')) return pipeClosed();
  return new RowlineError('fatal', 'WRITE_FAILED', `cannot write the output: ${messageOf(cause)}`, { cause });
}

function pipeClosed(): RowlineError {
  return new RowlineError('fatal', 'PIPE_CLOSED', 'the output was closed by its reader');
}
