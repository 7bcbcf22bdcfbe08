import { badValue } from '@rowline/core';
import { QUOTE, SPACE } from '../ascii';
import { MAX_FIELDS, type RecordText } from '../input/records';

export type Cell = string | null;

/** The cells of one record. An empty cell is null unless it is quoted. `width` is how many are likely. */
export function splitCells(
  text: RecordText,
  start: number,
  end: number,
  delimiter: number,
  width = 0,
): Cell[] {
  const { bytes } = text;
  const cells = new Array<Cell>(width);
  let count = 0;
  for (let at = start; at <= end; at++) {
    if (count === MAX_FIELDS) throw badValue(`it has more than ${MAX_FIELDS} cells`);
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
