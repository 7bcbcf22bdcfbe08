import {
  type Batch,
  type Change,
  type Column,
  isRowlineError,
  type Position,
  RowlineError,
  type RowSet,
  rowSet,
  type Sink,
  type SinkSession,
  type SinkTransaction,
  type TableRef,
} from '@rowline/core';
import type { Encoder } from '../format';
import { withChangeColumns } from './change-columns';

/** One stream or file, with its encoder. */
export interface Output {
  readonly encoder: Encoder;
  write(bytes: Buffer): Promise<void>;
}

/** Where a transport puts encoded rows. */
export interface Destination {
  /** Each table has an output of its own, so rows need not say which is theirs. */
  readonly separatesTables?: boolean;
  /** Each transaction has outputs of its own, so rows cannot be encoded ahead of it. */
  readonly separatesTransactions?: boolean;
  /** Does no I/O. */
  outputFor(table: TableRef | undefined, columns: readonly Column[]): Output;
  /** All of a transaction has been written. */
  commit?(): Promise<void>;
  /** A transaction failed, perhaps after some of it was written. Never throws. */
  rollback?(hasWritten: boolean): Promise<void>;
  /** Ends every output. */
  finish(): Promise<void>;
  close(): Promise<void>;
}

interface Encoded {
  readonly output: Output;
  readonly piece: unknown;
  readonly rows: number;
}

/** Encoders that keep rows back, beyond which the one that has waited longest must give them up. */
const MOST_WAITING_OUTPUTS = 4;

/** The session of a sink that encodes changes as bytes. */
export class EncodingSession implements SinkSession {
  readonly #destination: Destination;
  readonly #changeColumns: boolean | undefined;
  readonly #prepared = new WeakMap<Change, Encoded>();
  /** The outputs whose encoders may be keeping rows, the latest last. */
  readonly #waiting = new Set<Output>();

  constructor(destination: Destination, changeColumns: boolean | undefined) {
    this.#destination = destination;
    this.#changeColumns = changeColumns;
  }

  prepare({ changes, position }: Batch): number {
    if (this.#destination.separatesTransactions) return 0;
    let bytes = 0;
    try {
      for (const change of changes) {
        const encoded = this.#encode(change, position);
        if (encoded) this.#prepared.set(change, encoded);
        if (encoded?.piece instanceof Uint8Array) bytes += encoded.piece.length;
      }
    } catch {
      // `apply` meets the same fault, and reports it.
    }
    return bytes;
  }

  /** Bytes cannot be taken back, so they wait for the commit, unless the transaction is too large to hold. */
  async begin(): Promise<SinkTransaction> {
    const pending: Encoded[] = [];
    let hasWritten = false;
    const flush = async (): Promise<void> => {
      hasWritten ||= pending.length > 0;
      for (const encoded of pending.splice(0)) await this.#write(encoded);
    };
    return {
      apply: async (batches) => {
        await flush();
        let written = 0;
        for (const { changes, position } of batches) {
          for (const change of changes) {
            const encoded = this.#prepared.get(change) ?? this.#encodeAfter(written, change, position);
            if (encoded) pending.push(encoded);
            written += encoded?.rows ?? 0;
          }
        }
        return { written, skipped: 0, rejects: [] };
      },
      commit: async () => {
        await flush();
        await this.#destination.commit?.();
        if (this.#destination.separatesTransactions) this.#waiting.clear();
      },
      rollback: async () => {
        await this.#destination.rollback?.(hasWritten);
        if (this.#destination.separatesTransactions) this.#waiting.clear();
      },
    };
  }

  finish(): Promise<void> {
    return this.#destination.finish();
  }

  close(): Promise<void> {
    return this.#destination.close();
  }

  #encodeAfter(rowsBefore: number, change: Change, position: Position | undefined): Encoded | undefined {
    try {
      return this.#encode(change, position);
    } catch (error) {
      if (!isRowlineError(error, 'row')) throw error;
      const row = rowsBefore + (error.details.row ?? 0);
      throw new RowlineError('row', error.code, error.message, { ...error.details, row });
    }
  }

  #encode(change: Change, position: Position | undefined): Encoded | undefined {
    const data = this.#rowsOf(change, position);
    // A poll that found nothing is no reason for a file.
    if (!data || (data.length === 0 && this.#destination.separatesTransactions)) return undefined;
    const output = this.#destination.outputFor(change.table, data.columns);
    return { output, piece: output.encoder.encode(data), rows: 'rows' in change ? data.length : 0 };
  }

  #rowsOf(change: Change, position: Position | undefined): RowSet | undefined {
    const { separatesTables, separatesTransactions } = this.#destination;
    // A file for each table of an export needs no labels, but the files of a stream may come to hold deletes.
    const isExport = separatesTables && !separatesTransactions;
    const isLabelled = this.#changeColumns ?? (change.table !== undefined && !isExport);
    if (change.op === 'define') {
      // A table with no rows still gets its file, with its columns.
      return isExport && !isLabelled ? rowSet(change.table.columns, []) : undefined;
    }
    return change.op === 'insert' && !isLabelled ? change.rows : withChangeColumns(change, position);
  }

  async #write({ output, piece }: Encoded): Promise<void> {
    await output.write(output.encoder.place(piece));
    if (!output.encoder.flush) return;
    this.#waiting.delete(output);
    this.#waiting.add(output);
    if (this.#waiting.size <= MOST_WAITING_OUTPUTS) return;
    const oldest = this.#waiting.values().next().value as Output;
    this.#waiting.delete(oldest);
    await oldest.write(oldest.encoder.flush?.() as Buffer);
  }
}

/** With `changeColumns: false`, nothing in the output could tell a delete from a row. */
export function acceptedOperations(changeColumns: boolean | undefined): Sink['accepts'] {
  return changeColumns === false ? ['insert'] : ['insert', 'upsert', 'update', 'delete', 'deleteWhere'];
}
