import type { Writable } from 'node:stream';
import {
  type Batch,
  isRowlineError,
  messageOf,
  RowlineError,
  type RowSet,
  rowChanges,
  type SinkSession,
  type SinkTransaction,
} from '@rowline/core';
import type { Encoder } from './encoder';

const CLOSED_CODES = ['EPIPE', 'ECONNRESET', 'EOF', 'ERR_STREAM_DESTROYED', 'ERR_STREAM_WRITE_AFTER_END'];

/** Writes to a stream that it does not own, one piece at a time, so the stream's pace is the job's. */
export class StreamWriter implements SinkSession {
  readonly #stream: Writable;
  readonly #encoder: Encoder;
  readonly #signal: AbortSignal;
  readonly #prepared = new WeakMap<RowSet, Buffer>();
  /** Set while a write is under way, and after one that failed. */
  #fail: ((error: unknown) => void) | undefined;
  readonly #onError = (error: unknown): void => this.#fail?.(writeFailure(error));
  readonly #onClose = (): void => this.#fail?.(pipeClosed());
  readonly #onAbort = (): void => this.#fail?.(this.#signal.reason);

  constructor(stream: Writable, encoder: Encoder, signal: AbortSignal) {
    this.#stream = stream.on('error', this.#onError).on('close', this.#onClose);
    this.#encoder = encoder;
    this.#signal = signal;
    signal.addEventListener('abort', this.#onAbort);
  }

  prepare(batch: Batch): number {
    let bytes = 0;
    try {
      for (const { rows } of rowChanges(batch)) {
        const encoded = this.#encoder.encode(rows);
        this.#prepared.set(rows, encoded);
        bytes += encoded.length;
      }
    } catch {
      // `apply` meets the same fault, and reports it.
    }
    return bytes;
  }

  /** A stream cannot take bytes back, so they wait for the commit, unless the transaction is too large to hold. */
  async begin(): Promise<SinkTransaction> {
    const pieces: Buffer[] = [];
    const flush = async (): Promise<void> => {
      for (const piece of pieces.splice(0)) await this.#send(this.#encoder.place(piece));
    };
    return {
      apply: async (batches) => {
        await flush();
        let written = 0;
        for (const { rows } of batches.flatMap(rowChanges)) {
          pieces.push(this.#encoded(rows, written));
          written += rows.length;
        }
        return { written, skipped: 0, rejects: [] };
      },
      commit: flush,
      rollback: async () => {},
    };
  }

  async finish(): Promise<void> {
    await this.#send(Buffer.from(this.#encoder.ending()));
  }

  async close(): Promise<void> {
    this.#signal.removeEventListener('abort', this.#onAbort);
    this.#stream.off('close', this.#onClose);
    // A write that failed or was abandoned may still raise an error, which must not go unhandled.
    if (!this.#fail) this.#stream.off('error', this.#onError);
  }

  #encoded(data: RowSet, rowsBefore: number): Buffer {
    try {
      return this.#prepared.get(data) ?? this.#encoder.encode(data);
    } catch (error) {
      if (!isRowlineError(error, 'row')) throw error;
      const row = rowsBefore + (error.details.row ?? 0);
      throw new RowlineError('row', error.code, error.message, { ...error.details, row });
    }
  }

  async #send(bytes: Buffer): Promise<void> {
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
