import { crc32, inflateSync } from 'node:zlib';
import { unreadableLog } from '../../../log/errors';
import { Bytes } from './bytes';

export const EVENT = {
  query: 2,
  rotate: 4,
  format: 15,
  xid: 16,
  loadQuery: 18,
  tableMap: 19,
  incident: 26,
  heartbeat: 27,
  xaPrepare: 38,
  partialUpdate: 39,
  compressedTransaction: 40,
  heartbeat2: 41,
  mariadbGtid: 162,
  compressedQuery: 165,
} as const;

/** Events that bear on no row: the id of a transaction, and notes and values for a statement that follows. */
export const BYSTANDERS: ReadonlySet<number> = new Set([
  5, 9, 11, 13, 14, 17, 28, 29, 33, 34, 36, 37, 42, 160,
]);

/** Events between transactions: a shutdown, lists of earlier transactions, and MariaDB's checkpoints and keys. */
export const INTERLUDES: ReadonlySet<number> = new Set([3, 35, 161, 163, 164]);

export interface RowsFormat {
  readonly op: 'insert' | 'update' | 'delete';
  readonly hasExtraHeader: boolean;
  readonly isCompressed: boolean;
}

const rowEvents = (first: number, hasExtraHeader: boolean, isCompressed: boolean) =>
  (['insert', 'update', 'delete'] as const).map(
    (op, index) => [first + index, { op, hasExtraHeader, isCompressed }] as const,
  );

/** Each form has three events in a row. The last two forms are MariaDB's. */
export const ROW_EVENTS: ReadonlyMap<number, RowsFormat> = new Map([
  ...rowEvents(23, false, false),
  ...rowEvents(30, true, false),
  ...rowEvents(166, false, true),
  ...rowEvents(169, true, true),
]);

const HEADER_BYTES = 19;
const CHECKSUM_BYTES = 4;
/** No server takes a larger packet. */
const LARGEST_EVENT = 2 ** 30;

/** One event, whose `Bytes` are those between its header and its checksum. */
export class BinlogEvent extends Bytes {
  readonly #start: number;

  /** A format event says for itself whether it, and those after it, have checksums. */
  constructor(data: Buffer, start: number, end: number, hasChecksum: boolean) {
    const isFormat = data[start + 4] === EVENT.format;
    const bodyEnd = hasChecksum || isFormat ? end - CHECKSUM_BYTES : end;
    super(data, start + HEADER_BYTES, bodyEnd);
    this.#start = start;
    if (bodyEnd < this.at || this.size !== end - start) throw unreadableLog('an event has the wrong length');
    const isChecked = isFormat ? this.announcesChecksums : hasChecksum;
    if (isChecked && crc32(data.subarray(start, bodyEnd)) !== data.readUInt32LE(bodyEnd)) {
      throw unreadableLog('an event does not match its checksum');
    }
  }

  get seconds(): number {
    return this.data.readUInt32LE(this.#start);
  }

  get type(): number {
    return this.data[this.#start + 4] as number;
  }

  get serverId(): number {
    return this.data.readUInt32LE(this.#start + 5);
  }

  get size(): number {
    return this.data.readUInt32LE(this.#start + 9);
  }

  /** Where it ends in its file. It is 0 for an event that is in no file, and for most of a MariaDB transaction. */
  get position(): number {
    return this.data.readUInt32LE(this.#start + 13);
  }

  get flags(): number {
    return this.data.readUInt16LE(this.#start + 17);
  }

  /** Of a format event. */
  get announcesChecksums(): boolean {
    return this.data[this.end - 1] !== 0;
  }

  /** Of a format event. */
  get origin(): string {
    return `${this.serverId}@${this.seconds}`;
  }

  /** The rest, which MariaDB has compressed: the size of its length, its length, and then zlib's bytes. */
  inflate(): Buffer {
    const length = this.uintBE(this.byte() & 7);
    const data = inflateSync(this.rest(), { maxOutputLength: Math.min(Math.max(length, 1), LARGEST_EVENT) });
    if (data.length !== length) throw unreadableLog('a compressed event has the wrong length');
    return data;
  }
}
