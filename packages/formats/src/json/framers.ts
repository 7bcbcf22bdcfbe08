import {
  BACKSLASH,
  CLOSE_BRACE,
  CLOSE_BRACKET,
  COLON,
  COMMA,
  isSpace,
  LF,
  OPEN_BRACE,
  OPEN_BRACKET,
  QUOTE,
  SPACE,
} from '../ascii';
import { badInput } from '../input/errors';
import { Framer } from '../input/framer';

/** Each line is a record. */
export class LineFramer extends Framer {
  protected advance(): void {
    const end = this.bytes.indexOf(LF, this.cursor);
    if (end < 0) {
      this.cursor = this.bytes.length;
      return;
    }
    this.cursor = end + 1;
    this.line++;
    if (end > this.start) this.found(end);
    else this.skip();
  }

  finish(): void {
    if (this.cursor > this.start) this.found(this.cursor);
  }
}

/** Follows strings and brackets, and leaves the rest of the grammar to the parser. */
abstract class NestingFramer extends Framer {
  protected depth = 0;
  protected inString = false;
  #escaped = false;

  /** Moves through a string, and says whether a line break, which no string may hold, stopped it. */
  protected passString(): boolean {
    const { bytes } = this;
    let at = this.cursor;
    let escaped = this.#escaped;
    for (; at < bytes.length; at++) {
      const byte = bytes[at];
      if (byte === LF || (byte === QUOTE && !escaped)) break;
      escaped = byte === BACKSLASH && !escaped;
    }
    this.inString = at === bytes.length;
    this.#escaped = this.inString && escaped;
    const isClosed = !this.inString && bytes[at] === QUOTE;
    this.cursor = isClosed ? at + 1 : at;
    return !this.inString && !isClosed;
  }

  protected follow(byte: number): void {
    if (byte === QUOTE) this.inString = true;
    else if (byte === OPEN_BRACE || byte === OPEN_BRACKET) this.depth++;
    else if (byte === CLOSE_BRACE || byte === CLOSE_BRACKET) this.depth--;
    else if (byte === LF) this.line++;
  }

  /** Skips white space between records, and gives the byte after it if that has arrived. */
  protected peek(): number | undefined {
    const { bytes } = this;
    while (this.cursor < bytes.length && isSpace(bytes[this.cursor] as number)) {
      if (bytes[this.cursor++] === LF) this.line++;
    }
    this.skip();
    return this.cursor < bytes.length ? bytes[this.cursor] : undefined;
  }
}

/** Objects one after another, on any number of lines. A broken one ends where the next clearly starts. */
export class ObjectFramer extends NestingFramer {
  #state: 'between' | 'object' | 'broken' = 'between';
  #openArrays = 0;
  /** The last byte that was not white space. */
  #previous = 0;

  protected advance(): void {
    if (this.#state === 'object') this.#passObject();
    else if (this.#state === 'broken') this.#passBroken();
    else this.#begin();
  }

  finish(): void {
    if (this.#state !== 'between') this.#end();
  }

  #begin(): void {
    const byte = this.peek();
    if (byte === undefined) return;
    this.#state = byte === OPEN_BRACE || byte === OPEN_BRACKET ? 'object' : 'broken';
    this.#openArrays = byte === OPEN_BRACKET ? 1 : 0;
    this.#previous = byte;
    this.depth = 1;
    this.cursor++;
  }

  #passObject(): void {
    const { bytes } = this;
    while (this.cursor < bytes.length && this.depth > 0) {
      if (this.inString) {
        if (!this.passString()) continue;
        this.#state = 'broken';
        return;
      }
      const byte = bytes[this.cursor] as number;
      if (byte === OPEN_BRACE && bytes[this.cursor - 1] === LF && !this.#expectsValue()) {
        this.depth = 0;
        break;
      }
      if (byte === OPEN_BRACKET) this.#openArrays++;
      else if (byte === CLOSE_BRACKET) this.#openArrays--;
      if (byte > SPACE) this.#previous = byte;
      this.follow(byte);
      this.cursor++;
    }
    if (this.depth === 0) this.#end();
  }

  #expectsValue(): boolean {
    const previous = this.#previous;
    return previous === COLON || previous === OPEN_BRACKET || (previous === COMMA && this.#openArrays > 0);
  }

  /** Indented lines belong to the broken record, so that an object nested in it never becomes a row. */
  #passBroken(): void {
    const { bytes } = this;
    for (; this.cursor < bytes.length; this.cursor++) {
      const byte = bytes[this.cursor] as number;
      if (byte === LF) this.line++;
      if (bytes[this.cursor - 1] === LF && byte > SPACE && byte !== CLOSE_BRACE && byte !== CLOSE_BRACKET) {
        this.#end();
        return;
      }
    }
  }

  #end(): void {
    let end = this.cursor;
    while (isSpace(this.bytes[end - 1] as number)) end--;
    this.#state = 'between';
    this.found(end);
  }
}

/** The elements of an array, or of several arrays one after another. */
export class ArrayFramer extends NestingFramer {
  #state: 'empty' | 'opened' | 'element' | 'comma' | 'closed' = 'empty';

  protected advance(): void {
    if (this.#state === 'element') this.#passElement();
    else this.#begin();
  }

  finish(): void {
    if (this.#state === 'empty') throw badInput('the input is empty, where a JSON array was expected');
    if (this.#state !== 'closed') throw badInput(`the JSON array is cut off at line ${this.startLine}`);
  }

  #begin(): void {
    const byte = this.peek();
    if (byte === undefined) return;
    if (this.#state === 'empty' || this.#state === 'closed') {
      if (byte !== OPEN_BRACKET) {
        const fix = this.#state === 'empty' ? '; set encodingType to the format of the input' : '';
        throw badInput(`line ${this.line} has text outside a JSON array${fix}`, 'encodingType');
      }
      this.#state = 'opened';
    } else if (byte === CLOSE_BRACKET && this.#state === 'opened') this.#state = 'closed';
    else if (byte === CLOSE_BRACKET || byte === COMMA) throw this.#broken('a comma too many');
    else this.#state = 'element';
    if (this.#state !== 'element') this.cursor++;
    this.skip();
  }

  #passElement(): void {
    const { bytes } = this;
    while (this.cursor < bytes.length) {
      if (this.inString) {
        if (this.passString()) throw this.#broken('a string that is not closed');
        continue;
      }
      const byte = bytes[this.cursor++] as number;
      if (this.depth === 0 && (byte === COMMA || byte === CLOSE_BRACKET)) {
        this.#state = byte === COMMA ? 'comma' : 'closed';
        this.found(this.cursor - 1);
        return;
      }
      this.follow(byte);
      if (this.depth < 0) throw this.#broken('a closing bracket too many');
    }
  }

  #broken(fault: string): Error {
    return badInput(`the JSON array has ${fault} on line ${this.line}`);
  }
}
