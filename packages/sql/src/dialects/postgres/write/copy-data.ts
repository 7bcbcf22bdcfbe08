const COPY_DATA = 0x64;
/** A tag, and a length that counts itself. */
const HEADER_BYTES = 5;

export interface CopyDataHandlers {
  /** A CopyData message has ended, `length` bytes into the payloads of all of them. */
  onRowEnd(length: number): void;
  /** The next payload bytes, with no headers between them. Comes after the `onRowEnd`s that fall within it. */
  onPayload(bytes: Buffer): void;
  /** Part of a message of any other kind, for the driver. */
  onOther(bytes: Buffer): void;
}

/**
 * Takes the CopyData messages out of the server's stream, cut anywhere. The driver's parser would make three
 * objects for each row, which costs more than all else that passing rows through does.
 */
export class CopyDataSplitter {
  readonly #handlers: CopyDataHandlers;
  #partialHeader: Buffer | undefined;
  #remaining = 0;
  #isCopyData = false;
  #total = 0;

  constructor(handlers: CopyDataHandlers) {
    this.#handlers = handlers;
  }

  /** Moves the payloads together inside `chunk`. */
  push(chunk: Buffer): void {
    const bytes = this.#partialHeader ? Buffer.concat([this.#partialHeader, chunk]) : chunk;
    const others: Buffer[] = [];
    let remaining = this.#remaining;
    let kept = 0;
    let at = 0;
    while (at < bytes.length) {
      let start = at;
      if (remaining === 0) {
        if (bytes.length - at < HEADER_BYTES) break;
        this.#isCopyData = bytes[at] === COPY_DATA;
        remaining = bytes.readInt32BE(at + 1) - 4;
        at += HEADER_BYTES;
        if (this.#isCopyData) start = at;
      }
      const end = Math.min(at + remaining, bytes.length);
      remaining -= end - at;
      at = end;
      if (!this.#isCopyData) others.push(Buffer.from(bytes.subarray(start, end)));
      else {
        bytes.copyWithin(kept, start, end);
        kept += end - start;
        if (remaining === 0) this.#handlers.onRowEnd(this.#total + kept);
      }
    }
    this.#remaining = remaining;
    this.#partialHeader = at < bytes.length ? Buffer.from(bytes.subarray(at)) : undefined;
    this.#total += kept;
    if (kept > 0) this.#handlers.onPayload(bytes.subarray(0, kept));
    for (const other of others) this.#handlers.onOther(other);
  }

  /** The start of a message that has not been passed on yet. */
  get unread(): Buffer | undefined {
    return this.#partialHeader;
  }
}
