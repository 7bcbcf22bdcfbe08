/** Below this many characters, a loop is faster than a call into Node's encoder. */
const SHORT_TEXT = 48;
const SHORT_BYTES = 128;

/** Builds bytes in one growing buffer that is reused, so encoding a batch allocates once. */
export class ByteWriter {
  bytes: Buffer = Buffer.allocUnsafeSlow(64 * 1024);
  view: DataView = new DataView(this.bytes.buffer);
  length = 0;

  /** Makes room for `count` more bytes, and gives where they start. `bytes` and `view` may be replaced. */
  claim(count: number): number {
    const start = this.length;
    if (start + count > this.bytes.length) this.#grow(start + count);
    this.length = start + count;
    return start;
  }

  byte(value: number): void {
    const at = this.claim(1);
    this.bytes[at] = value;
  }

  int16(value: number): void {
    const at = this.claim(2);
    this.view.setInt16(at, value);
  }

  int32(value: number): void {
    const at = this.claim(4);
    this.view.setInt32(at, value);
  }

  copy(source: Uint8Array): void {
    const at = this.claim(source.length);
    this.bytes.set(source, at);
  }

  /** For short values too, where making a subarray would cost more than the copy. */
  copyRange(source: DataView, start: number, end: number): void {
    if (end - start > SHORT_BYTES) {
      this.copy(new Uint8Array(source.buffer, source.byteOffset + start, end - start));
      return;
    }
    let to = this.claim(end - start);
    let at = start;
    const { view } = this;
    for (; at + 4 <= end; at += 4, to += 4) view.setInt32(to, source.getInt32(at, true), true);
    while (at < end) view.setUint8(to++, source.getUint8(at++));
  }

  utf8(text: string): void {
    const count = text.length;
    if (count < SHORT_TEXT) {
      const start = this.claim(count);
      const bytes = this.bytes;
      let seen = 0;
      for (let index = 0; index < count; index++) {
        const code = text.charCodeAt(index);
        seen |= code;
        bytes[start + index] = code;
      }
      if (seen < 0x80) return;
      this.length = start;
    }
    const start = this.claim(count < 4096 ? count * 3 : Buffer.byteLength(text));
    this.length = start + this.bytes.write(text, start);
  }

  /** A copy of what was written. The writer is then empty. */
  take(): Buffer {
    const taken = Buffer.from(this.bytes.subarray(0, this.length));
    this.length = 0;
    return taken;
  }

  #grow(needed: number): void {
    const larger = Buffer.allocUnsafeSlow(Math.max(needed, this.bytes.length * 2));
    this.bytes.copy(larger, 0, 0, this.length);
    this.bytes = larger;
    this.view = new DataView(larger.buffer);
  }
}
