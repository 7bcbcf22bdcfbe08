import type { Readable } from 'node:stream';
import type { Batch, Logger, RowSet } from '@rowline/core';
import type { ReadSettings, WriteSettings } from './options';

/** One way to keep rows as bytes. It knows nothing of where the bytes come from or go. */
export interface Format {
  read(origin: Origin, settings: ReadSettings, request: FormatRequest): AsyncIterable<Chunk>;
  encoder(settings: WriteSettings): Encoder;
}

/** The bytes that a transport offers. */
export interface Origin {
  /** Names it in the places of rows, as `orders.csv` in `orders.csv line 17`. */
  readonly name?: string;
  /** All the bytes in order. The format destroys the stream when its read ends. */
  stream(): Readable;
  /** Present if the bytes can also be read in any order, which Parquet needs. */
  readonly file?: RandomAccess;
}

export interface RandomAccess {
  readonly size: number;
  /** Gives fewer bytes only at the end of the file. */
  read(start: number, length: number): Promise<Buffer>;
}

export interface FormatRequest {
  readonly batchRows: number;
  readonly log: Logger;
  readonly signal: AbortSignal;
  /** Give each chunk its `progress`. */
  readonly tracksProgress?: boolean;
  /** Go on from here. Throws the code `INPUT_CHANGED`, before any row, if the input up to there is another. */
  readonly after?: Progress;
}

/** How far an input has been read. */
export interface Progress {
  readonly records: number;
  /** Changes if those records do. */
  readonly digest: string;
}

export interface Chunk {
  readonly batch: Batch;
  /** Absent where a read could not go on from the end of this batch. */
  readonly progress?: Progress;
}

/** Writes one output. Rows are encoded in order, but possibly long before they are placed, or never placed. */
export interface Encoder<Piece = unknown> {
  /** Its first rows settle the columns, as a header does. */
  readonly fixesColumns?: boolean;
  encode(data: RowSet): Piece;
  /** What to write for encoded rows, given what was placed before them. It may keep them for a later call. */
  place(piece: Piece): Buffer;
  /** What to write for the rows that it has kept, so as to free their memory. */
  flush?(): Buffer;
  /** What ends a complete output. */
  ending(): Buffer;
}
