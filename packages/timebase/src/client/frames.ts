import { quoted, RowlineError } from '@rowline/core';
import { modifiedUtf8 } from '../decode/text';
import { corrupt } from '../errors';

const TAG = { type: 1, symbol: 2, messages: 3, error: 4, end: 5, ping: 6, cursor: 7, stream: 9 } as const;
const LARGEST_RECORD = 4 * 1024 * 1024;
/** A timestamp, a short symbol index, a type index and a stream index. */
const RECORD_HEADER = 12;
const KEYLESS_STREAM = 255;

/** A message whose body is still the bytes from `start` to `end`. */
export interface Frame {
  /** Whole milliseconds since 1970, rounded down. */
  readonly millis: number;
  /** Nanoseconds past `millis`. */
  readonly nanos: number;
  readonly symbol: string;
  /** The space that its cursor was opened on, since a message does not name its own. */
  readonly space: string;
  /** The GUID of its class. */
  readonly guid: string;
  readonly view: DataView;
  readonly start: number;
  readonly end: number;
}

/** Cuts a cursor's reply into messages, wherever its chunks happen to end. */
export class FrameParser {
  cursorId: bigint | undefined;
  /** A historical cursor has sent all that it has. */
  ended = false;
  /** Whole blocks and records so far, apart from pings. */
  blocks = 0;
  pings = 0;
  readonly #space: string;
  readonly #guids: string[] = [];
  readonly #symbols = new Map<number, string>();
  #inMessages = false;
  #bytes: Buffer = Buffer.alloc(0);
  #view: DataView = new DataView(this.#bytes.buffer);
  #at = 0;

  constructor(space = '') {
    this.#space = space;
  }

  /** Adds each message that `chunk` completes to `frames`, which keeps them if later bytes throw. */
  push(chunk: Buffer, frames: Frame[]): void {
    const rest = this.#bytes.subarray(this.#at);
    this.#bytes = rest.length === 0 ? chunk : Buffer.concat([rest, chunk]);
    this.#view = new DataView(this.#bytes.buffer, this.#bytes.byteOffset, this.#bytes.length);
    this.#at = 0;
    while (!this.ended && this.#at < this.#bytes.length) {
      const end = this.#inMessages ? this.#record(frames) : this.#block();
      if (end === undefined) return;
      this.#at = end;
    }
  }

  /** Gives where the record ends, or `undefined` until all of it has arrived. So does `#block`. */
  #record(frames: Frame[]): number | undefined {
    const view = this.#view;
    const at = this.#at + 4;
    if (at > view.byteLength) return undefined;
    const size = view.getInt32(at - 4);
    if (size === -1) {
      this.#inMessages = false;
      return at;
    }
    if (size < RECORD_HEADER || size > LARGEST_RECORD) throw corrupt(`a message claims ${size} bytes`);
    const end = at + size;
    if (end > view.byteLength) return undefined;
    const start = at + RECORD_HEADER + this.#indexWidth(at + 8) - 2;
    if (start > end) throw corrupt('a message ends inside its header');
    const symbol = this.#symbols.get(this.#symbolIndex(at + 8));
    const guid = this.#guids[view.getUint8(start - 2)];
    if (symbol === undefined || guid === undefined) {
      throw corrupt('a message has a symbol or a type that was never announced');
    }
    // Divides 64 bits of nanoseconds by a million without a BigInt: 2^32 is 4294 millions and 967296.
    const high = view.getInt32(at);
    const low = high * 967_296 + view.getUint32(at + 4);
    const carry = Math.floor(low / 1e6);
    frames.push({
      millis: high * 4294 + carry,
      nanos: (low - carry * 1e6) | 0,
      symbol,
      space: this.#space,
      guid,
      view,
      start,
      end,
    });
    this.blocks++;
    return end;
  }

  #block(): number | undefined {
    const tag = this.#view.getUint8(this.#at);
    const at = this.#at + 1;
    if ((tag === TAG.cursor) !== (this.cursorId === undefined) && tag !== TAG.error) {
      throw corrupt('a cursor must give its id once, at its start');
    }
    switch (tag) {
      case TAG.cursor:
        if (at + 8 > this.#bytes.length) return undefined;
        this.cursorId = this.#view.getBigInt64(at);
        return at + 8;
      case TAG.type:
        return this.#string(at + 2, (guid) => {
          this.#guids[this.#view.getUint16(at)] = guid;
        });
      case TAG.symbol:
        return this.#string(at + this.#indexWidth(at), (symbol) => {
          const index = this.#symbolIndex(at);
          if (this.#symbols.has(index)) throw corrupt(`the symbol index ${index} is announced twice`);
          this.#symbols.set(index, symbol);
        });
      case TAG.stream:
        return this.#bytes[at] === KEYLESS_STREAM ? at + 1 : this.#string(at + 1, () => {});
      case TAG.messages:
        this.#inMessages = true;
        return at;
      case TAG.end:
        this.ended = true;
        return at;
      case TAG.ping:
        this.pings++;
        return at;
      case TAG.error:
        return this.#string(at + 1, (text) => {
          const reason = quoted(text.split('\n', 1)[0] ?? '', 200);
          throw new RowlineError('transient', 'CURSOR_FAILED', `TimeBase ended the cursor: ${reason}`);
        });
      default:
        throw corrupt(`a block has the unknown tag ${tag}`);
    }
  }

  #string(at: number, take: (text: string) => void): number | undefined {
    if (at + 2 > this.#bytes.length) return undefined;
    const end = at + 2 + this.#view.getUint16(at);
    if (end > this.#bytes.length) return undefined;
    take(modifiedUtf8(this.#view, at + 2, end));
    this.blocks++;
    return end;
  }

  #indexWidth(at: number): number {
    return (this.#bytes[at] ?? 0) < 0x80 ? 2 : 4;
  }

  #symbolIndex(at: number): number {
    const first = this.#view.getUint16(at);
    return first < 0x8000 ? first : this.#view.getUint32(at) - 0x8000_0000;
  }
}
