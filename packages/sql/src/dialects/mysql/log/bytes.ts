import { unreadableLog } from '../../../log/errors';

/** Reads a stretch of an event from start to end, and throws at any read past the end. */
export class Bytes {
  readonly data: Buffer;
  at: number;
  readonly end: number;

  constructor(data: Buffer, at = 0, end: number = data.length) {
    this.data = data;
    this.at = at;
    this.end = end;
  }

  get isAtEnd(): boolean {
    return this.at >= this.end;
  }

  /** Steps over `count` bytes, and gives where they start. */
  take(count: number): number {
    const start = this.at;
    if (count < 0 || start + count > this.end) throw unreadableLog('an event is cut short');
    this.at = start + count;
    return start;
  }

  byte(): number {
    return this.data[this.take(1)] as number;
  }

  /** Little-endian, of up to six bytes. */
  uint(size: number): number {
    return this.data.readUIntLE(this.take(size), size);
  }

  /** Big-endian, of up to six bytes. */
  uintBE(size: number): number {
    return size === 0 ? 0 : this.data.readUIntBE(this.take(size), size);
  }

  /** The protocol's integer of one, three, four or nine bytes. */
  packed(): number {
    const first = this.byte();
    if (first < 0xfc) return first;
    return first === 0xfe ? this.data.readUIntLE(this.take(8), 6) : this.uint(first - 0xfa);
  }

  slice(count: number): Buffer {
    return this.data.subarray(this.take(count), this.at);
  }

  rest(): Buffer {
    return this.slice(this.end - this.at);
  }

  text(count: number): string {
    return this.data.toString('utf8', this.take(count), this.at);
  }
}
