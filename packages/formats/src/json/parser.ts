import { badValue, type Column, type ColumnType, type Row, type Value } from '@rowline/core';
import { CELL_FORM, CELL_SPAN } from '@rowline/core/internal';
import { CLOSE_BRACE, COLON, COMMA, OPEN_BRACE, OPEN_BRACKET, QUOTE } from '../ascii';
import { undecodable } from '../input/errors';
import { MAX_FIELDS, type RecordParser, type RecordText } from '../input/records';
import { JsonScanner } from './scanner';

const DYNAMIC: ColumnType = { kind: 'dynamic' };
/** Past this many columns, most of them absent from any one row, the columns start afresh. */
const MOST_SPARSE_COLUMNS = 512;

interface Field {
  readonly name: string;
  readonly index: number;
  /** The name as it was first written, with its quotes. */
  readonly spelling: Uint8Array;
  /** The field that followed it last time. Comparing bytes with this guess saves a string and a look-up. */
  next: Field | undefined;
}

/** Turns JSON objects into rows, with a column for each field that it has seen. */
export class JsonParser implements RecordParser {
  readonly #fields: Field[] = [];
  readonly #byName = new Map<string, Field>();
  readonly #opening: Pick<Field, 'next'> = { next: undefined };
  #columns: readonly Column[] = [];
  #widestRecord = 0;

  get columns(): readonly Column[] {
    if (this.#columns.length !== this.#fields.length) {
      this.#columns = this.#fields.map(({ name }) => ({ name, type: DYNAMIC }));
    }
    return this.#columns;
  }

  parse(text: RecordText, start: number, end: number): Row | undefined {
    const scanner = new JsonScanner(text, start, end);
    const first = scanner.peek();
    if (first < 0) return undefined;
    if (first !== OPEN_BRACE) {
      const hint = first === OPEN_BRACKET ? '; for an array of records, set encodingType to JSON_ARRAY' : '';
      throw badValue(`it is not a JSON object${hint}`);
    }
    scanner.at++;
    if (scanner.peek() < 0) {
      throw badValue('it is not JSON; for objects of several lines, set encodingType to JSON_OBJECT');
    }
    const known = this.#fields.length;
    try {
      const row = new Array<Value>(known);
      this.#members(scanner, text.bytes, row);
      return row;
    } catch (error) {
      this.#forgetFrom(known);
      throw error;
    }
  }

  locate(
    text: RecordText,
    start: number,
    end: number,
    _line: number,
    spans: Int32Array,
    index: number,
  ): boolean {
    const scanner = new JsonScanner(text, start, end);
    const known = this.#fields.length;
    try {
      return scanner.accept(OPEN_BRACE) && this.#members(scanner, text.bytes, undefined, spans, index);
    } finally {
      this.#forgetFrom(known);
    }
  }

  valueAt(text: RecordText, form: number, start: number, end: number): Value {
    return form === CELL_FORM.string ? text.string(start, end) : new JsonScanner(text, start, end).value();
  }

  undecodable(): Error {
    return badValue(undecodable('it', 'utf-8').message);
  }

  successor(): RecordParser | undefined {
    const isCrowded = this.#fields.length > Math.max(MOST_SPARSE_COLUMNS, 2 * this.#widestRecord);
    return isCrowded ? new JsonParser() : undefined;
  }

  /** Fills the row or, if there is none, the spans. Those have no room for a new field, at which it gives false. */
  #members(scanner: JsonScanner, bytes: Buffer, row?: Value[], spans?: Int32Array, index = 0): boolean {
    const known = this.#fields.length;
    let count = 0;
    if (!scanner.accept(CLOSE_BRACE)) {
      let previous = this.#opening;
      do {
        if (++count > MAX_FIELDS) throw badValue(`it has more than ${MAX_FIELDS} fields`);
        if (scanner.peek() !== QUOTE) scanner.fail('a name in quotes');
        let field = previous.next;
        if (field && startsWith(bytes, scanner.at, field.spelling)) scanner.at += field.spelling.length;
        else field = previous.next = this.#field(scanner, bytes);
        scanner.expect(COLON, 'a colon');
        if (row) row[field.index] = scanner.value();
        else if (field.index >= known) return false;
        else scanner.locate(spans as Int32Array, index + field.index * CELL_SPAN);
        previous = field;
      } while (scanner.accept(COMMA));
      scanner.expect(CLOSE_BRACE, 'a comma or a closing bracket');
    }
    if (scanner.peek() >= 0) scanner.fail('nothing more');
    if (count > this.#widestRecord) this.#widestRecord = count;
    return true;
  }

  #field(scanner: JsonScanner, bytes: Buffer): Field {
    const start = scanner.at;
    const known = this.#byName.get(scanner.string());
    if (known) return known;
    // Copies, so that a column does not keep the text of a whole batch alive.
    const spelling = Buffer.from(bytes.subarray(start, scanner.at));
    const name: string = JSON.parse(spelling.toString());
    const field: Field = { name, index: this.#fields.length, spelling, next: undefined };
    this.#fields.push(field);
    this.#byName.set(name, field);
    return field;
  }

  /** A broken record leaves no columns behind. */
  #forgetFrom(index: number): void {
    if (index === this.#fields.length) return;
    for (const { name } of this.#fields.splice(index)) this.#byName.delete(name);
    for (const field of [this.#opening, ...this.#fields]) {
      if (field.next && field.next.index >= index) field.next = undefined;
    }
  }
}

function startsWith(bytes: Uint8Array, at: number, prefix: Uint8Array): boolean {
  for (let index = 1; index < prefix.length; index++) if (bytes[at + index] !== prefix[index]) return false;
  return true;
}
