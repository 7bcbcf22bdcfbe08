import { RowlineError } from '@rowline/core';
import type { LogChunk, LogEvent, LogPlace, QualifiedName, RowImage } from '../../../dialect';
import { asUnreadable, unreadableLog } from '../../../log/errors';
import type { PostgresType, TypeReference } from '../schema/types';
import { Input } from '../values/codec';
import type { History } from './continuity';
import { readLsn, readTime } from './lsn';
import { type Cursor, Relation, type RelationColumn } from './relation';

const code = (letter: string): number => letter.charCodeAt(0);
const [KEEPALIVE, WAL_DATA] = [code('k'), code('w')];
const [BEGIN, COMMIT, RELATION, TYPE, ORIGIN] = [code('B'), code('C'), code('R'), code('Y'), code('O')];
const [INSERT, UPDATE, DELETE, TRUNCATE] = [code('I'), code('U'), code('D'), code('T')];
const [NEW_ROW, OLD_KEY, OLD_ROW] = [code('N'), code('K'), code('O')];
/** The tag, two positions and a time. */
const WAL_HEADER_BYTES = 25;
/** What the objects for a message add to its bytes. */
const EVENT_BYTES = 100;

/** Whole messages with nothing between them, and where each one ends. */
export interface Messages {
  readonly data: Buffer;
  readonly ends: readonly number[];
}

export interface DecoderOptions {
  /** The tables that are followed, by their ids, since they may have had other names. */
  readonly tables: ReadonlyMap<number, QualifiedName>;
  readonly isBinary: boolean;
  resolveType(reference: TypeReference): Promise<PostgresType>;
}

/** For a table that has since been dropped, or is no longer followed. */
const NO_NAME: QualifiedName = { schema: '', name: '' };

/** Decodes version 1 of the protocol of PostgreSQL's `pgoutput`, in which transactions come whole. */
export class PgOutputDecoder {
  /** The end of the last transaction, or of the stretch of the log that had none for this reader. */
  received: number;
  readonly #history: History;
  readonly #options: DecoderOptions;
  readonly #relations = new Map<number, { readonly relation: Relation; readonly message: Buffer }>();
  /** Where the commit of the transaction in hand is. */
  #commitAt: number | undefined;

  constructor(start: LogPlace & History, options: DecoderOptions) {
    this.received = start.offset;
    this.#history = start;
    this.#options = options;
  }

  async decode(pieces: readonly Messages[]): Promise<LogChunk> {
    const events: LogEvent[] = [];
    let bytes = 0;
    for (const { data, ends } of pieces) {
      const cursor: Cursor = { input: new Input(data), at: 0, end: 0 };
      for (const end of ends) {
        cursor.at = cursor.end;
        cursor.end = end;
        let described: RelationMessage | undefined;
        try {
          described = this.#decodeMessage(cursor, events);
        } catch (error) {
          throw asUnreadable(error);
        }
        if (described)
          events.push({ op: 'define', offset: this.#offset(), table: await this.#define(described) });
      }
      bytes += data.length;
    }
    return { events, bytes: bytes + events.length * EVENT_BYTES };
  }

  /** Gives a Relation message back, since its types have to be looked up. */
  #decodeMessage(cursor: Cursor, events: LogEvent[]): RelationMessage | undefined {
    const { bytes } = cursor.input;
    const start = take(cursor, 1);
    if (bytes[start] === KEEPALIVE) {
      const sent = readLsn(bytes, take(cursor, 17));
      if (this.#commitAt !== undefined) return undefined;
      this.received = Math.max(this.received, sent);
      events.push(this.#reached(readTime(bytes, start + 9)));
      return undefined;
    }
    if (bytes[start] !== WAL_DATA) throw unreadableLog(`the server sent a message of type ${bytes[start]}`);
    take(cursor, WAL_HEADER_BYTES - 1);
    const tag = bytes[take(cursor, 1)];
    if (tag === TYPE || tag === ORIGIN) return undefined;
    if (tag === RELATION) return readRelation(cursor);
    if (tag === BEGIN) this.#begin(cursor);
    else if (tag === COMMIT) events.push(this.#commit(cursor));
    else if (tag === INSERT || tag === UPDATE || tag === DELETE) events.push(this.#change(tag, cursor));
    else if (tag === TRUNCATE) this.#truncate(cursor, events);
    else throw unreadableLog(`it has a message of the unknown type ${tag}`);
    if (cursor.at !== cursor.end) throw unreadableLog('a message is longer than its contents');
    return undefined;
  }

  #begin(cursor: Cursor): void {
    if (this.#commitAt !== undefined) throw unreadableLog('a transaction begins inside another');
    this.#commitAt = readLsn(cursor.input.bytes, take(cursor, 20));
  }

  #commit(cursor: Cursor): LogEvent {
    const { bytes } = cursor.input;
    const at = take(cursor, 25);
    const end = readLsn(bytes, at + 9);
    const commitAt = this.#offset();
    if (readLsn(bytes, at + 1) !== commitAt || end <= commitAt || end <= this.received) {
      throw unreadableLog('a commit is out of place');
    }
    this.#commitAt = undefined;
    this.received = end;
    return this.#reached(readTime(bytes, at + 17));
  }

  #reached(time: number): LogEvent {
    const { system, timeline } = this.#history;
    const place: LogPlace & History = { offset: this.received, system, timeline };
    return { op: 'commit', place, time };
  }

  #change(tag: number, cursor: Cursor): LogEvent {
    const { bytes } = cursor.input;
    const offset = this.#offset();
    const table = this.#relation(cursor);
    let kind = bytes[take(cursor, 1)];
    let before: RowImage | undefined;
    if (tag !== INSERT && (kind === OLD_KEY || kind === OLD_ROW)) {
      before = table.readTuple(cursor);
      if (tag === DELETE) return { op: 'delete', offset, table, row: before, before: undefined };
      kind = bytes[take(cursor, 1)];
    }
    if (kind !== NEW_ROW || tag === DELETE) throw unreadableLog('a change lacks its row');
    return { op: tag === INSERT ? 'insert' : 'update', offset, table, row: table.readTuple(cursor), before };
  }

  #truncate(cursor: Cursor, events: LogEvent[]): void {
    const count = cursor.input.view.getInt32(take(cursor, 5));
    for (let index = 0; index < count; index++) {
      events.push({ op: 'truncate', offset: this.#offset(), table: this.#relation(cursor) });
    }
  }

  #relation(cursor: Cursor): Relation {
    const known = this.#relations.get(cursor.input.view.getUint32(take(cursor, 4)));
    if (!known) throw unreadableLog('a change is for a table that it has not described');
    return known.relation;
  }

  #offset(): number {
    if (this.#commitAt === undefined) throw unreadableLog('a change is outside any transaction');
    return this.#commitAt;
  }

  async #define({ id, fields, message }: RelationMessage): Promise<Relation> {
    const { tables, isBinary, resolveType } = this.#options;
    const known = this.#relations.get(id);
    if (known?.message.equals(message)) return known.relation;
    const columns: RelationColumn[] = [];
    for (const field of fields) columns.push({ name: field.name, ...(await resolveType(field)) });
    if (isBinary && columns.some(({ codec }) => !codec)) {
      throw new RowlineError('transient', 'NEEDS_TEXT', 'a column has a type that must be read as text');
    }
    const relation = new Relation(tables.get(id) ?? NO_NAME, columns, isBinary);
    this.#relations.set(id, { relation, message });
    return relation;
  }
}

interface RelationMessage {
  readonly id: number;
  readonly fields: readonly (TypeReference & { readonly name: string })[];
  readonly message: Buffer;
}

function readRelation(cursor: Cursor): RelationMessage {
  const { bytes, view } = cursor.input;
  const message = Buffer.from(bytes.subarray(cursor.at, cursor.end));
  const id = view.getUint32(take(cursor, 4));
  // Its schema and its name.
  takeName(cursor);
  takeName(cursor);
  // The replica identity comes first, and each column starts with a flag. The catalogue says more than both.
  const count = view.getUint16(take(cursor, 3) + 1);
  const fields = Array.from({ length: count }, () => {
    take(cursor, 1);
    const column = takeName(cursor);
    const at = take(cursor, 8);
    return { name: column, oid: view.getUint32(at), modifier: view.getInt32(at + 4) };
  });
  if (cursor.at !== cursor.end) throw unreadableLog('a message is longer than its contents');
  return { id, fields, message };
}

/** Steps over some bytes of the message, and gives where they start. */
function take(cursor: Cursor, count: number): number {
  if (count < 0 || cursor.at + count > cursor.end) throw unreadableLog('a message is cut short');
  cursor.at += count;
  return cursor.at - count;
}

function takeName(cursor: Cursor): string {
  const { bytes } = cursor.input;
  const end = bytes.indexOf(0, cursor.at);
  return bytes.toString('utf8', take(cursor, end < 0 ? -1 : end - cursor.at + 1), end);
}
