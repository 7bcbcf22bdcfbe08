import { badValue } from '../../../errors';

/** Reads numbers from a geometry's bytes in turn, and refuses bytes that end too soon. */
export class ByteReader {
  littleEndian = true;
  readonly #view: DataView;
  #at = 0;

  constructor(bytes: Uint8Array) {
    this.#view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  }

  get remaining(): number {
    return this.#view.byteLength - this.#at;
  }

  byte(): number {
    return this.#view.getUint8(this.#take(1));
  }

  int32(): number {
    return this.#view.getInt32(this.#take(4), this.littleEndian);
  }

  double(): number {
    return this.#view.getFloat64(this.#take(8), this.littleEndian);
  }

  /** Reads a count, unless it is given, and then that many items. */
  list<Item>(readItem: () => Item, count = this.int32()): Item[] {
    if (count < 0 || count > this.remaining) throw badValue('its bytes are not a geometry');
    return Array.from({ length: count }, readItem);
  }

  #take(size: number): number {
    if (size > this.remaining) throw badValue('its bytes are not a geometry');
    this.#at += size;
    return this.#at - size;
  }
}
