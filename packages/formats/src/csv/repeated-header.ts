import { isRowlineError } from '@rowline/core';
import { isDigit } from '../ascii';
import { badInput } from '../input/errors';
import type { RecordText } from '../input/records';
import { type Cell, CellSplitter } from './cells';
import type { Layout } from './layout';

const BYTE_ORDER_MARK = '\ufeff';
const BYTE_ORDER_MARK_BYTES = 3;

/** Recognises the header where it comes again, as it does in files that were joined. */
export class RepeatedHeader {
  readonly #splitter: CellSplitter;
  readonly #names: readonly string[];
  /** A row that equals the header, as `stdout` writes it: with its first cell in quotes. */
  readonly #asRow: string;
  readonly #mayBeRow: boolean;
  readonly #hasNumberAsName: boolean;
  /** The lengths of the first cells that are worth a closer look. */
  readonly #lengths = new Set<number>();

  constructor({ header, dialect }: Layout, isAlwaysSkipped: boolean) {
    this.#splitter = new CellSplitter(dialect);
    this.#names = trimmed(header.cells);
    const first = header.cells[0] ?? '';
    this.#asRow = `${header.bytes}`.replace(first, () => `"${first}"`);
    this.#mayBeRow = header.used === 1 && !isAlwaysSkipped;
    this.#hasNumberAsName = this.#names.some((name) => isDigit(name.charCodeAt(0)));
    for (const name of [first, ...this.#names]) this.#lengths.add(name.length);
  }

  /** Rules out, by the first byte of their first cell, the records that start with a number, as most do. */
  mayStartWith(byte: number): boolean {
    return !isDigit(byte) || this.#hasNumberAsName;
  }

  /** Throws if the record is a header that cannot simply be skipped. */
  matches(firstCell: Cell | undefined, text: RecordText, start: number, end: number, line: number): boolean {
    const cell = firstCell ?? '';
    const isMarked = cell.charCodeAt(0) === BYTE_ORDER_MARK.charCodeAt(0);
    if (!isMarked && !(this.#lengths.has(cell.length) && this.#names.includes(cell.trim()))) return false;
    const names = this.#namesIn(text, isMarked ? start + BYTE_ORDER_MARK_BYTES : start, end);
    if (names.length !== this.#names.length || !this.#names.every((name) => names.includes(name)))
      return false;
    if (text.bytes.toString(undefined, start, end) === this.#asRow) return false;
    if (this.#mayBeRow) {
      const fix = 'set repeatedHeader to SKIP if it is a header, or to KEEP if it is a value';
      throw badInput(`line ${line} is the same as the header; ${fix}`, 'repeatedHeader');
    }
    if (names.every((name, index) => name === this.#names[index])) return true;
    const fix = 'load each file by itself or by a pattern or, if it is a row, set repeatedHeader to KEEP';
    throw badInput(`line ${line} is a header with the columns in another order; ${fix}`, 'repeatedHeader');
  }

  #namesIn(text: RecordText, start: number, end: number): string[] {
    try {
      return trimmed(this.#splitter.split(text, start, end));
    } catch (error) {
      if (!isRowlineError(error, 'row')) throw error;
      return [];
    }
  }
}

function trimmed(cells: readonly Cell[]): string[] {
  return cells.map((cell) => cell?.trim() ?? '');
}
