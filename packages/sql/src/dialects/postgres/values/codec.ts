import { badValue, quoted, type Value } from '@rowline/core';
import type { ByteWriter } from '@rowline/core/internal';

/** Bytes from the server, with the views that make reading them quick. */
export class Input {
  readonly bytes: Buffer;
  readonly view: DataView;
  #latin1: string | undefined;

  constructor(bytes: Buffer) {
    this.bytes = bytes;
    this.view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  }

  text(start: number, end: number): string {
    const { bytes } = this;
    if (end - start > 64) return bytes.toString('utf8', start, end);
    for (let at = start; at < end; at++) {
      if ((bytes[at] as number) > 0x7f) return bytes.toString('utf8', start, end);
    }
    // Slicing one string of the whole batch saves a call into the decoder for each short ASCII cell.
    this.#latin1 ??= bytes.toString('latin1');
    return this.#latin1.slice(start, end);
  }
}

/** One type's binary format, as COPY and parameters carry it. */
export interface Codec {
  /** Equal names mean equal bytes. For a codec that encodes, it is also the type's name in SQL. */
  readonly name: string;
  /** The type of that name. */
  readonly oid: number;
  decode(input: Input, start: number, end: number): Value;
  /** Writes the JSON form of an ordinary value without making a string. For any other, gives false. */
  printJson?(input: Input, start: number, end: number, out: ByteWriter): boolean;
  /** Writes the value without its length. */
  encode?(cell: Value, out: ByteWriter): void;
}

export const QUOTE = 0x22;

export function outOfRange(cell: Value, typeName: string): never {
  throw badValue(`${quoted(`${cell}`)} is outside the range of ${typeName}`);
}

const TWO_TO_32 = 2 ** 32;

/** Takes a safe integer or a bigint. */
export function writeInt64(value: number | bigint, out: ByteWriter): void {
  const at = out.claim(8);
  if (typeof value === 'bigint') out.view.setBigInt64(at, value);
  else {
    out.view.setInt32(at, Math.floor(value / TWO_TO_32));
    out.view.setUint32(at + 4, value >>> 0);
  }
}

/** A number if it is a safe integer, else a bigint. */
export function readInt64({ view }: Input, at: number): number | bigint {
  const value = view.getInt32(at) * TWO_TO_32 + view.getUint32(at + 4);
  return Number.isSafeInteger(value) ? value : view.getBigInt64(at);
}
