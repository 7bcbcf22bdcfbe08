import { isUtf8 } from 'node:buffer';
import { quoted } from '@rowline/core';
import type { Connection, LogChunk, LogEvent, QualifiedName, TableEvent } from '../../../dialect';
import { asUnreadable, logLost, unreadableLog } from '../../../log/errors';
import { errorNumber } from '../errors';
import { Bytes } from './bytes';
import { BinlogEvent, BYSTANDERS, EVENT, INTERLUDES, ROW_EVENTS, type RowsFormat } from './event';
import type { FollowedTables } from './followed-tables';
import { HeldEvents } from './held-events';
import { MappedTable, type Obstacle } from './mapped-table';
import { type BinlogPlace, FILE_SPAN, offsetOf, positionOf } from './place';
import { readStatement, type Statement } from './statements';
import { readColumns, readTableName } from './table-map';
import { TextDecoding } from './text';

const USES_TEMPORARY_TABLE = 0x04;
const IGNORABLE = 0x80;
const NO_FOREIGN_KEY_CHECKS = 0x02;
const GTID = { standalone: 0x01, preparedXa: 0x40 } as const;
/** The fields that the event of a LOAD DATA statement has beyond those of any other. */
const LOAD_HEADER_BYTES = 13;
/** Decoded cells take several times their bytes, and each event some more. */
const HEAP_FACTOR = 3;
const EVENT_BYTES = 100;
/** A table has a new id each time that the server opens it. */
const MOST_TABLE_IDS = 10_000;

/** The bytes of one event. */
export interface Span {
  readonly buffer: Buffer;
  readonly start: number;
  readonly end: number;
}

interface Mapping {
  readonly description: Buffer;
  readonly name: QualifiedName;
  /** Absent for a table that is not followed. */
  readonly table: MappedTable | Obstacle | undefined;
  /** The offset of the last transaction that had rows for it. */
  seenAt: number;
}

export interface DecoderOptions {
  /** For what only the server can say, such as the meaning of text in its character sets. */
  readonly catalogue: Pick<Connection, 'query'>;
  readonly followed: FollowedTables;
  readonly isMariadb: boolean;
  /** Whether the events before the first format event have checksums. */
  readonly hasChecksums: boolean;
}

/** Decodes the binary log of MySQL or MariaDB, from a place between two transactions. */
export class BinlogDecoder {
  readonly #followed: FollowedTables;
  readonly #isMariadb: boolean;
  readonly #text: TextDecoding;
  readonly #held: HeldEvents;
  readonly #mappings = new Map<number, Mapping>();
  #events: LogEvent[] = [];
  #bytes = 0;
  #hasChecksums: boolean;
  /** After the last whole transaction. */
  #place: BinlogPlace;
  #file: string;
  #fileOffset: number;
  #origin: string | undefined;
  /** Within the file. Unlike the log's own, it goes on past 32 bits. */
  #position: number;
  #isInside = false;
  #xaId = '';

  constructor(start: BinlogPlace, { catalogue, followed, isMariadb, hasChecksums }: DecoderOptions) {
    this.#followed = followed;
    this.#isMariadb = isMariadb;
    this.#hasChecksums = hasChecksums;
    this.#text = new TextDecoding(catalogue);
    this.#held = new HeldEvents(start.prepared ?? {}, (event) => this.#events.push(event));
    this.#place = start;
    this.#file = start.file;
    this.#fileOffset = offsetOf(start.file, 0);
    this.#position = positionOf(start);
  }

  async decode(spans: readonly Span[]): Promise<LogChunk> {
    try {
      for (const { buffer, start, end } of spans) {
        // Few events need the server's help, and to wait after each would cost more than to decode it.
        const asking = this.#decodeEvent(new BinlogEvent(buffer, start, end, this.#hasChecksums));
        if (asking) await asking;
        this.#bytes += end - start;
      }
    } catch (error) {
      const isServers =
        errorNumber(error) !== undefined || (error as { connectionEnded?: true }).connectionEnded;
      throw isServers ? error : asUnreadable(error);
    }
    await this.#text.settle();
    const chunk = { events: this.#events, bytes: this.#bytes + this.#events.length * EVENT_BYTES };
    this.#events = [];
    this.#bytes = 0;
    return chunk;
  }

  #decodeEvent(event: BinlogEvent): Promise<void> | undefined {
    const { type } = event;
    if (type === EVENT.heartbeat || type === EVENT.heartbeat2) this.#reach(Date.now());
    else if (type === EVENT.rotate) this.#rotate(event);
    else if (type === EVENT.format) this.#beginFile(event);
    else {
      if (this.#origin === undefined) throw unreadableLog('it does not begin by describing its format');
      this.#advance(event);
      return this.#decodeLogged(event, type);
    }
    return undefined;
  }

  #decodeLogged(event: BinlogEvent, type: number): Promise<void> | undefined {
    const rows = ROW_EVENTS.get(type);
    if (rows) this.#readRows(event, rows);
    else if (type === EVENT.tableMap) return this.#mapTable(event);
    else if (type === EVENT.xid) this.#commit(event);
    else if (type === EVENT.mariadbGtid) this.#beginGroup(event);
    else if (type === EVENT.query || type === EVENT.compressedQuery || type === EVENT.loadQuery) {
      return this.#readQuery(event);
    } else if (type === EVENT.xaPrepare) {
      const isOnePhase = event.byte() !== 0;
      if (!isOnePhase) this.#held.prepare(this.#xaId);
      this.#commit(event);
    } else if (type === EVENT.partialUpdate) {
      const reason = 'a session logged part of a JSON value, with binlog_row_value_options = PARTIAL_JSON';
      this.#tell('unreadable', [this.#mappingOf(event).name], reason);
    } else if (type === EVENT.compressedTransaction) {
      const reason = 'a session compressed its transaction, with binlog_transaction_compression = ON';
      this.#tell('unreadable', this.#followed.all, reason);
      this.#commit(event);
    } else if (type === EVENT.incident) {
      this.#tell('rewrite', this.#followed.all, 'the server has noted that its log lacks some changes');
      this.#commit(event);
    } else if (INTERLUDES.has(type)) this.#reach(event.seconds * 1000 || Date.now());
    else if (!BYSTANDERS.has(type) && !(event.flags & IGNORABLE)) {
      throw unreadableLog(`it has an event of the unknown type ${type}`);
    }
    return undefined;
  }

  #advance({ position, size }: BinlogEvent): void {
    // The sizes tell how often the position has gone round.
    const least = this.#position + size;
    if (position === 0) this.#position = this.#isInside ? least : this.#position;
    else this.#position = position + Math.max(Math.round((least - position) / FILE_SPAN), 0) * FILE_SPAN;
  }

  #rotate(event: BinlogEvent): void {
    const position = event.data.readUInt32LE(event.take(8));
    const file = event.rest().toString();
    // It comes as the last event of a file, and again ahead of the next.
    if (file === this.#file) return;
    // A server that crashed may have left a transaction unfinished at the end of the file.
    if (this.#isInside) this.#undo('the server stopped in the middle of logging a transaction');
    const fileOffset = offsetOf(file, 0);
    if (fileOffset <= this.#fileOffset)
      throw logLost(`the binary log has gone back from ${this.#file} to ${file}`);
    this.#file = file;
    this.#fileOffset = fileOffset;
    this.#position = position;
    this.#origin = undefined;
  }

  #beginFile(event: BinlogEvent): void {
    const { file, origin } = this.#place;
    if (this.#file === file && event.origin !== origin) {
      throw logLost(
        `the file ${file} is not the one that the checkpoint is for: this is another server, or its binary log was reset`,
      );
    }
    this.#hasChecksums = event.announcesChecksums;
    this.#origin = event.origin;
    this.#mappings.clear();
    if (event.position > this.#position) this.#position = event.position;
    this.#reach(this.#file === file ? Date.now() : event.seconds * 1000);
  }

  #beginGroup(event: BinlogEvent): void {
    const flags = event.data[event.take(13) + 12] as number;
    if (this.#isInside) throw unreadableLog('a transaction begins inside another');
    this.#isInside = (flags & GTID.standalone) === 0;
    if (flags & GTID.preparedXa) this.#held.beginXa();
  }

  #commit({ seconds }: BinlogEvent): void {
    this.#held.commit(this.#place.offset);
    this.#isInside = false;
    if (this.#mappings.size > MOST_TABLE_IDS) this.#mappings.clear();
    this.#reach(seconds * 1000);
  }

  /** Gives a `commit`, if a read could start from here. Past 32 bits it could not, until the next file. */
  #reach(time: number): void {
    const origin = this.#origin;
    if (this.#isInside || origin === undefined || this.#position >= FILE_SPAN) return;
    this.#place = {
      offset: this.#fileOffset + this.#position,
      file: this.#file,
      origin,
      prepared: this.#held.prepared,
    };
    this.#events.push({ op: 'commit', place: this.#place, time });
  }

  #undo(reason: string): void {
    const written = [...this.#mappings.values()].filter(({ seenAt }) => seenAt === this.#place.offset);
    this.#held.discard();
    this.#isInside = false;
    this.#tell(
      'rewrite',
      written.map(({ name }) => name),
      reason,
    );
  }

  #tell(op: TableEvent['op'], tables: Iterable<QualifiedName>, reason?: string): void {
    for (const table of tables)
      this.#held.add({ op, offset: this.#place.offset, table, reason }, EVENT_BYTES);
  }

  #mapTable(event: BinlogEvent): Promise<void> | undefined {
    const id = event.uint(6);
    event.take(2);
    const known = this.#mappings.get(id);
    if (known?.description.compare(event.data, event.at, event.end) === 0) return undefined;
    return this.#describe(id, Buffer.from(event.rest()));
  }

  async #describe(id: number, description: Buffer): Promise<void> {
    const same = [...this.#mappings.values()].find((mapping) => mapping.description.equals(description));
    const bytes = new Bytes(description);
    const name = readTableName(bytes);
    const followed = this.#followed.find(name);
    const table =
      same?.table ??
      (followed &&
        (await MappedTable.of(followed, readColumns(bytes, this.#isMariadb), followed.declared, this.#text)));
    this.#mappings.set(id, { description, name: followed ?? name, table, seenAt: -1 });
  }

  #mappingOf(event: BinlogEvent): Mapping {
    const mapping = this.#mappings.get(event.uint(6));
    if (!mapping || !this.#isInside) throw unreadableLog('it has rows of no known table or transaction');
    mapping.seenAt = this.#place.offset;
    this.#held.touch(mapping.name);
    return mapping;
  }

  #readRows(event: BinlogEvent, { op, hasExtraHeader, isCompressed }: RowsFormat): void {
    const { name, table } = this.#mappingOf(event);
    if (!(table instanceof MappedTable)) {
      if (table) this.#tell(table.op, [name], table.reason);
      return;
    }
    const skipsCascades = (event.uint(2) & NO_FOREIGN_KEY_CHECKS) !== 0;
    if (hasExtraHeader) event.take(event.uint(2) - 2);
    const width = event.packed();
    const present = table.readPresent(event, width);
    const presentAfter = op === 'update' ? table.readPresent(event, width) : undefined;
    const bytes = isCompressed ? new Bytes(event.inflate()) : event;
    const { offset } = this.#place;
    // A row that has none of its columns takes no bytes.
    if (present.length === 0) this.#tell('rewrite', [name], 'the log has left columns out of a new row');
    while (present.length > 0 && !bytes.isAtEnd) {
      const start = bytes.at;
      const first = table.readRow(bytes, present);
      const row = presentAfter ? table.readRow(bytes, presentAfter) : first;
      const size = (bytes.at - start) * HEAP_FACTOR;
      this.#bytes += size;
      this.#held.add(
        { op, offset, table, row, before: presentAfter && first, skipsCascades },
        size + EVENT_BYTES,
      );
    }
  }

  #readQuery(event: BinlogEvent): Promise<void> | undefined {
    // The session's id and the time that it took come first.
    event.take(8);
    const databaseLength = event.byte();
    event.take(2);
    event.take(event.uint(2) + (event.type === EVENT.loadQuery ? LOAD_HEADER_BYTES : 0));
    const database = event.text(databaseLength + 1).slice(0, -1);
    const text = event.type === EVENT.compressedQuery ? event.inflate() : event.rest();
    // It is in the character set of the session that ran it.
    const sql = text.toString(isUtf8(text) ? 'utf8' : 'latin1');
    const statement = readStatement(sql, database);
    if (statement.kind === 'write') return this.#readWrite(event, statement, sql);
    this.#obey(event, statement, sql);
    return undefined;
  }

  #obey(event: BinlogEvent, statement: Exclude<Statement, { kind: 'write' }>, sql: string): void {
    const { offset } = this.#place;
    const followed = this.#followed;
    const reason = (): string => `of the statement ${quoted(sql.replace(/'[^']*'/g, "'…'"))}`;
    switch (statement.kind) {
      case 'begin':
        this.#isInside = true;
        if (sql !== 'BEGIN') this.#held.beginXa();
        return;
      case 'savepoint':
        this.#held.savepoint(statement.name);
        return;
      case 'rollback-to':
        if (!this.#held.rollBackTo(statement.name, offset))
          this.#tell('rewrite', followed.all, 'a transaction was partly rolled back');
        return;
      case 'xa-end':
        this.#xaId = statement.name;
        return;
      case 'rollback':
        this.#undo('the log has rows of a transaction that was rolled back');
        break;
      case 'xa-commit':
      case 'xa-rollback':
        this.#held.settle(statement.name, statement.kind === 'xa-commit', offset, followed.all);
        break;
      case 'commit':
        break;
      default:
        followed.forgetIndirections();
        for (const [op, table] of followed.effectsOf(statement, (event.flags & USES_TEMPORARY_TABLE) !== 0)) {
          this.#tell(op, [table], reason());
        }
        if (this.#isInside) return;
    }
    this.#commit(event);
  }

  async #readWrite(event: BinlogEvent, statement: Statement & { kind: 'write' }, sql: string): Promise<void> {
    const verb = quoted(/\w+/.exec(sql)?.[0] ?? '');
    const reason = `a session logged a statement (${verb}) in place of its rows, as its binlog_format was not ROW`;
    this.#tell('unreadable', await this.#followed.reachedBy(statement), reason);
    if (!this.#isInside) this.#commit(event);
  }
}
