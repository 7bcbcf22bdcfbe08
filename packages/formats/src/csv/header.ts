import { type Column, quoted, type SpelledType } from '@rowline/core';
import { positionalName } from '@rowline/core/internal';
import { badInput } from '../input/errors';
import type { ReadSettings } from '../options';
import { isFilled } from './cells';
import { unescapeFormula } from './escape';
import type { Layout } from './layout';
import { valueInHeader } from './missing-header';

/** Numbers whose decimal mark is beyond doubt: all but one mark before three digits, as in `1,234`. */
const DECIMAL_COMMA = /^[+-]?(?![1-9]\d{0,2},\d{3}$)\d[\d.'\s]*,\d+$/;
const DECIMAL_POINT = /^[+-]?(?![1-9]\d{0,2}\.\d{3}$)\d[\d,'\s]*\.\d+$/;

export interface Header {
  /** A column for each cell that is read, and a gap for each other. */
  readonly columns: readonly (Column | undefined)[];
  /** The first cell has no name and only counts the rows, as pandas and R write it. */
  readonly hasRowNumbers?: boolean;
}

export function readHeader(layout: Layout, settings: ReadSettings): Header {
  const { line, cells, fault } = layout.header;
  if (fault)
    throw badInput(
      `${settings.header === false ? '' : 'the header on '}line ${line} cannot be read: ${fault}`,
    );
  const typeOf = typeChooser(layout, settings);
  if (settings.header === undefined) refuseRowAsHeader(layout);
  if (settings.columns) {
    const { length } = settings.columns;
    if (length < layout.header.used || length > cells.length) {
      throw badInput(`line ${line} has ${cells.length} cells, and columns has ${length} names`, 'columns');
    }
    return { columns: settings.columns.map((name, index) => ({ name, type: typeOf(index) })) };
  }
  if (settings.header === false) {
    const typeAt = (index: number): SpelledType => ({ ...typeOf(index), isPositional: true });
    return { columns: cells.map((_, index) => ({ name: positionalName(index), type: typeAt(index) })) };
  }
  const names = cells.map((cell) =>
    (settings.escapeFormulas ? unescapeFormula(cell ?? '') : (cell ?? '')).trim(),
  );
  const index = names[0] === '' ? unnamedIndex(layout) : undefined;
  if (index === 'labels') names[0] = positionalName(0);
  refuseRepeatedName(names, line);
  return {
    columns: names.map((name, at) => (name === '' ? undefined : { name, type: typeOf(at) })),
    hasRowNumbers: index === 'row-numbers',
  };
}

function refuseRowAsHeader(layout: Layout): void {
  const value = valueInHeader(layout);
  if (value === undefined) return;
  const fault = `line ${layout.header.line} looks like a row, and not a header, because it has ${quoted(value)}`;
  throw badInput(`${fault}; set header to false if it is a row, or else to true`, 'header');
}

function refuseRepeatedName(names: readonly string[], line: number): void {
  const seen = new Set<string>();
  for (const name of names.filter(Boolean)) {
    if (seen.has(name)) {
      const hint =
        'set columns to rename them or, if that line is not the header, set skipLines or header: false';
      throw badInput(`the header on line ${line} names ${quoted(name)} twice; ${hint}`, 'skipLines');
    }
    seen.add(name);
  }
}

/** What is under a first cell with no name. Row numbers start again wherever the header does. */
function unnamedIndex({ body }: Layout): 'row-numbers' | 'labels' | undefined {
  const labels = body.map(({ cells }) => cells[0]).filter(isFilled);
  if (labels.length === 0) return undefined;
  const counts = (label: string, at: number): boolean =>
    label === '0' || label === '1' || label === `${Number(labels[at - 1]) + 1}`;
  const isFlag = labels.some((label, at) => label === labels[at - 1]);
  return labels.every(counts) && !isFlag ? 'row-numbers' : 'labels';
}

/** The first records settle a decimal comma only where nothing in them speaks against it. */
function typeChooser(layout: Layout, settings: ReadSettings): (index: number) => SpelledType {
  const { delimiter } = layout.dialect;
  const body = settings.header === false ? [layout.header, ...layout.body] : layout.body;
  const { decimalSeparator, dateOrder } = settings;
  const plain: SpelledType = { kind: 'spelled', ...(dateOrder && { dateOrder }) };
  if (decimalSeparator) return () => ({ ...plain, decimalSeparator });
  const shows = (pattern: RegExp, index?: number): boolean =>
    body.some(({ cells }) =>
      (index === undefined ? cells : [cells[index]]).some((cell) => cell && pattern.test(cell.trim())),
    );
  const anyComma = shows(DECIMAL_COMMA);
  const anyPoint = shows(DECIMAL_POINT);
  const isCommaFile = anyComma && !anyPoint && delimiter !== ',';
  // Semicolons are what a spreadsheet saves where the comma is the decimal mark.
  const isSuspect = isCommaFile || (delimiter === ';' && (anyComma || !anyPoint));
  return (index) => {
    const comma = shows(DECIMAL_COMMA, index);
    const point = shows(DECIMAL_POINT, index);
    if (comma ? !point : isCommaFile && !shows(/\./, index)) {
      return { ...plain, decimalSeparator: ',', ...(delimiter === ',' && { mayBeList: true }) };
    }
    return comma || (isSuspect && !point) ? { ...plain, pointMayGroup: true } : plain;
  };
}
