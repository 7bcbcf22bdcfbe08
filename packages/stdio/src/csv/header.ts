import { type Column, quoted, type SpelledType } from '@rowline/core';
import { badInput } from '../input/errors';
import type { StdinSettings } from '../options';
import { isFilled } from './cells';
import { unescapeFormula } from './escape';
import type { Layout } from './layout';

/** Numbers whose decimal mark is beyond doubt: all but one mark before three digits, as in `1,234`. */
const DECIMAL_COMMA = /^[+-]?(?![1-9]\d{0,2},\d{3}$)\d[\d.'\s]*,\d+$/;
const DECIMAL_POINT = /^[+-]?(?![1-9]\d{0,2}\.\d{3}$)\d[\d,'\s]*\.\d+$/;

/** A column for each cell of the header that has a name. */
export function headerColumns(layout: Layout, settings: StdinSettings): (Column | undefined)[] {
  const { line, cells, fault } = layout.header;
  if (fault) throw badInput(`the header on line ${line} cannot be read: ${fault}`);
  const typeOf = typeChooser(layout, settings);
  const seen = new Set<string>();
  return cells.map((cell, index) => {
    if (!isFilled(cell)) return undefined;
    const name = (settings.escapeFormulas ? unescapeFormula(cell) : cell).trim();
    if (seen.has(name)) {
      const hint = 'if that line is not the header, set skipLines';
      throw badInput(`the header on line ${line} names ${quoted(name)} twice; ${hint}`, 'skipLines');
    }
    seen.add(name);
    return { name, type: typeOf(index) };
  });
}

/** The first records settle a decimal comma only where nothing in them speaks against it. */
function typeChooser({ delimiter, body }: Layout, settings: StdinSettings): (index: number) => SpelledType {
  const { decimalSeparator, dateOrder } = settings;
  const plain: SpelledType = { kind: 'spelled', ...(dateOrder && { dateOrder }) };
  if (decimalSeparator) return () => ({ ...plain, decimalSeparator });
  const shows = (pattern: RegExp, index?: number): boolean =>
    body.some(({ cells }) =>
      (index === undefined ? cells : [cells[index]]).some((cell) => cell && pattern.test(cell.trim())),
    );
  const [anyComma, anyPoint] = [shows(DECIMAL_COMMA), shows(DECIMAL_POINT)];
  const isCommaFile = anyComma && !anyPoint && delimiter !== ',';
  // Semicolons are what a spreadsheet saves where the comma is the decimal mark.
  const isSuspect = isCommaFile || (delimiter === ';' && (anyComma || !anyPoint));
  return (index) => {
    const [comma, point] = [shows(DECIMAL_COMMA, index), shows(DECIMAL_POINT, index)];
    if (comma ? !point : isCommaFile && !shows(/\./, index)) return { ...plain, decimalSeparator: ',' };
    return comma || (isSuspect && !point) ? { ...plain, pointMayGroup: true } : plain;
  };
}
