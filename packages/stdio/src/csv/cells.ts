import { badValue } from '@rowline/core';
import { QUOTE, SPACE } from '../ascii';
import { MAX_FIELDS, type RecordText } from '../input/records';

export type Cell = string | null;

export interface CellSyntax {
  readonly delimiter: number;
  /** A space after the delimiter is part of it. */
  readonly isSpaced?: boolean;
  /** How many cells are likely. */
  readonly width?: number;
}

/** The cells of one record. An empty cell is null unless it is quoted. */
export function splitCells(text: RecordText, start: number, end: number, syntax: CellSyntax): Cell[] {
  const { delimiter, isSpaced, width = 0 } = syntax;
  const { bytes } = text;
  const cells = new Array<Cell>(width);
  let count = 0;
  for (let at = start; at <= end; at++) {
    if (count === MAX_FIELDS) throw badValue(`it has more than ${MAX_FIELDS} cells`);
    if (isSpaced && count > 0 && bytes[at] === SPACE) at++;
    const first = at;
    let bits = 0;
    while (bytes[at] === SPACE) at++;
    if (bytes[at] !== QUOTE) {
      for (; at < end && bytes[at] !== delimiter; at++) bits |= bytes[at] as number;
      cells[count++] = at === first ? null : text.string(first, at, bits);
      continue;
    }
    const opened = ++at;
    let hasQuotes = false;
    for (; at < end; at++) {
      bits |= bytes[at] as number;
      if (bytes[at] !== QUOTE) continue;
      if (bytes[at + 1] !== QUOTE) break;
      hasQuotes = true;
      at++;
    }
    const cell = text.string(opened, at++, bits);
    cells[count++] = hasQuotes ? cell.replaceAll('""', '"') : cell;
    while (bytes[at] === SPACE) at++;
    if (at < end && bytes[at] !== delimiter) throw badValue(`cell ${count} goes on after its closing quote`);
  }
  if (count < width) cells.length = count;
  return cells;
}

export function isFilled(cell: Cell | undefined): cell is string {
  return Boolean(cell?.trim());
}
