import { corrupt } from '../errors';

const MOST_DEPTH = 100;
/** The elements that an array leaves unsent take no bytes, so the size of a message does not bound them. */
const MOST_ELEMENTS = 4 * 1024 * 1024;

/** A place in a message's body. One serves many messages in turn. */
export class Reader {
  view: DataView = new DataView(new ArrayBuffer(0));
  at = 0;
  /** The end of the innermost object or array. */
  end = 0;
  #depth = 0;
  #elements = 0;

  open(view: DataView, start: number, end: number): this {
    this.view = view;
    this.at = start;
    this.end = end;
    this.#depth = 0;
    this.#elements = 0;
    return this;
  }

  /** Steps over `count` bytes, and gives where they start. */
  take(count: number): number {
    const start = this.at;
    if (start + count > this.end) throw corrupt('a message ends in the middle of a value');
    this.at = start + count;
    return start;
  }

  byte(): number {
    return this.view.getUint8(this.take(1));
  }

  /** An unsigned number of `count` bytes, the lowest first. Exact up to 6 bytes, and rounded once at 7. */
  littleEndian(count: number): number {
    const start = this.take(count);
    let value = 0;
    for (let at = start + count - 1; at >= start; at--) value = value * 256 + this.view.getUint8(at);
    return value;
  }

  packed30(): number {
    const first = this.byte();
    return (first & 0x3f) + this.littleEndian(first >> 6) * 64;
  }

  size(): number {
    const first = this.byte();
    return first < 0x80 ? first : (first & 0x3f) + this.littleEndian(first < 0xc0 ? 1 : 2) * 64;
  }

  elementCount(): number {
    const count = this.size();
    this.#elements += count;
    if (this.#elements > MOST_ELEMENTS) throw corrupt(`a message has over ${MOST_ELEMENTS} array elements`);
    return count;
  }

  /** Narrows to the next `size` bytes, and gives the end to pass to `leave`. */
  enter(size: number): number {
    if (++this.#depth > MOST_DEPTH) throw corrupt(`a message is nested more than ${MOST_DEPTH} deep`);
    const outerEnd = this.end;
    this.at = this.take(size);
    this.end = this.at + size;
    return outerEnd;
  }

  leave(outerEnd: number): void {
    this.expectEnd();
    this.#depth--;
    this.end = outerEnd;
  }

  expectEnd(): void {
    if (this.at < this.end) throw corrupt('a message has more bytes than its schema accounts for');
  }
}
