import { isDeepStrictEqual } from 'node:util';
import { type Cell, isFilled } from './cells';
import { type Layout, NUMBER_OR_DATE } from './layout';

const YEAR = /^(?:19|20)\d\d$/;
const MISSING = /^(?:\\N|NA|NULL|null)$/;
/** What values look like, and names do not. */
const VALUE_SHAPES = [
  NUMBER_OR_DATE,
  /^[+-]?\d*\.?\d+e[+-]?\d+$/i,
  /^(?:true|false)$/i,
  /^[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$/i,
  /^[^\s@]+@[^\s@.]+\.[^\s@]+$/,
  /^https?:\/\//,
];

/** A cell of the first record that shows it to be a row, unless another cell shows it to be a header. */
export function valueInHeader({ header, body }: Layout): string | undefined {
  const rows = body.filter(({ cells }) => !isDeepStrictEqual(cells, header.cells));
  const hasYearNames = namesYears(header.cells);
  let evidence: string | undefined;
  for (const [index, cell] of header.cells.entries()) {
    if (!isValue(cell)) continue;
    const name = cell.trim();
    const below = rows.map(({ cells }) => cells[index]).filter(isValue);
    const isTyped = below.every(hasValueShape);
    if (hasValueShape(name)) {
      if (hasYearNames && !below.some((value) => YEAR.test(value))) continue;
      evidence ??= name;
    } else if (isTyped && below.length > 0) return undefined;
    else if (below.includes(cell)) evidence ??= name;
  }
  return evidence;
}

function isValue(cell: Cell | undefined): cell is string {
  return isFilled(cell) && !MISSING.test(cell);
}

function hasValueShape(cell: string): boolean {
  return VALUE_SHAPES.some((shape) => shape.test(cell.trim()));
}

/** As in `country,2025,2026`. */
function namesYears(cells: readonly Cell[]): boolean {
  const numbers = cells.filter(isFilled).filter(hasValueShape);
  return numbers.length > 1 && numbers.every((cell) => YEAR.test(cell.trim()));
}
