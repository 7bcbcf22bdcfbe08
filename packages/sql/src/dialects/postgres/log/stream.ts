import { setTimeout as sleep } from 'node:timers/promises';
import { isRowlineError, RowlineError } from '@rowline/core';
import type { LogChunk, LogStream, QualifiedName } from '../../../dialect';
import { logLost } from '../../../log/errors';
import { Inbox } from '../../../log/inbox';
import type { PostgresConnection } from '../connection/connection';
import { classify } from '../errors';
import { resolveType } from '../schema/types';
import type { History } from './continuity';
import { lsnText, statusMessage } from './lsn';
import { type Messages, PgOutputDecoder } from './pgoutput';

const STATUS_EVERY_MS = 1000;
const GOODBYE_MS = 500;
const COPY_DONE = Buffer.from([0x63, 0, 0, 0, 4]);
const SLOT_IN_USE = '55006';
const UNDEFINED_OBJECT = '42704';

export interface StreamOptions {
  /** For looking up types. The stream ends when it does. */
  readonly catalogue: PostgresConnection;
  readonly slot: string;
  readonly publication: string;
  readonly start: number;
  readonly history: History;
  readonly tables: ReadonlyMap<number, QualifiedName>;
  readonly isBinary: boolean;
  confirmed(): number;
  /** A type has turned up that has no binary codec. */
  onNeedsText(): void;
}

/** Streams a slot over a replication connection, which it closes in the end. */
export class SlotStream implements LogStream {
  readonly #connection: PostgresConnection;
  readonly #options: StreamOptions;
  readonly #inbox: Inbox<Messages>;
  readonly #decoder: PgOutputDecoder;
  readonly #ended: Promise<void>;
  readonly #timer: NodeJS.Timeout;
  #isStarted = false;
  #isClosing = false;
  /** The start of a message whose end has not come. */
  #partial: Buffer[] = [];
  #ends: number[] = [];
  #taken = 0;

  constructor(connection: PostgresConnection, options: StreamOptions) {
    const { catalogue, slot, publication, start, history, tables, isBinary } = options;
    this.#connection = connection;
    this.#options = options;
    this.#inbox = new Inbox(connection);
    this.#decoder = new PgOutputDecoder(
      { ...history, offset: start },
      { tables, isBinary, resolveType: (type) => resolveType(catalogue, type) },
    );
    const settings = `proto_version '1', publication_names '${publication}'${isBinary ? ", binary 'true'" : ''}`;
    this.#ended = connection
      .copyBoth(`START_REPLICATION SLOT ${slot} LOGICAL ${lsnText(start)} (${settings})`, {
        onStart: () => {
          this.#isStarted = true;
          this.#sendStatus();
        },
        onRowEnd: (end) => this.#ends.push(end - this.#taken),
        onPayload: (bytes) => this.#receive(bytes),
      })
      .then(
        () => this.#inbox.fail(streamEnded()),
        (error: unknown) => this.#inbox.fail(explained(error)),
      );
    // On a timer, because a paused socket hides the server's requests for it.
    this.#timer = setInterval(() => this.#sendStatus(), STATUS_EVERY_MS);
  }

  async next(): Promise<LogChunk> {
    try {
      return await this.#decoder.decode(await this.#inbox.take());
    } catch (error) {
      if (isRowlineError(error) && error.code === 'NEEDS_TEXT') this.#options.onNeedsText();
      throw error;
    }
  }

  async close(): Promise<void> {
    clearInterval(this.#timer);
    this.#isClosing = true;
    if (this.#isStarted && this.#connection.isOpen) {
      // Once the server has answered, the slot is free for the next reader.
      this.#sendStatus();
      this.#connection.send(COPY_DONE);
      this.#connection.resume();
      await Promise.race([this.#ended, sleep(GOODBYE_MS, undefined, { ref: false })]);
    }
    this.#connection.destroy();
  }

  #receive(bytes: Buffer): void {
    if (this.#isClosing) return;
    const ends = this.#ends;
    const length = ends.at(-1);
    this.#partial.push(bytes);
    if (length === undefined) return;
    const all = this.#partial.length === 1 ? bytes : Buffer.concat(this.#partial);
    this.#partial = length < all.length ? [all.subarray(length)] : [];
    this.#ends = [];
    this.#taken += length;
    this.#inbox.add({ data: all.subarray(0, length), ends }, length);
  }

  #sendStatus(): void {
    // A server that shuts down ends its other sessions, and then waits for as long as this one keeps answering.
    if (!this.#options.catalogue.isOpen && !this.#isClosing) {
      this.#inbox.fail(streamEnded());
      this.#connection.destroy();
    }
    if (!this.#isStarted || !this.#connection.isOpen) return;
    // With no position stored, the server would take the one that was received for it.
    const stored = this.#options.confirmed();
    this.#connection.send(statusMessage(stored > 0 ? this.#decoder.received : 0, stored));
  }
}

function streamEnded(): RowlineError {
  return new RowlineError('transient', 'DATABASE_UNAVAILABLE', 'the source has ended the stream of its log');
}

export function explained(error: unknown): unknown {
  const { code, message } = classify(error);
  if (code === SLOT_IN_USE) return new RowlineError('transient', 'SLOT_IN_USE', message);
  if (code !== UNDEFINED_OBJECT || !message.includes('publication')) return error;
  return logLost(`the log holds changes from a time when the job's publication did not exist (${message})`);
}
