import { isDeepStrictEqual } from 'node:util';
import {
  type ColumnType,
  type ConversionOptions,
  type Converter,
  cellText,
  converter,
  isRowlineError,
  type Value,
} from '@rowline/core';
import type { Comparison, TableColumn } from '@rowline/sql';
import { type NormalForm, normalForm } from './normal-form';

/** Stands for a value of the source that the target's column cannot hold. It equals nothing. */
export type Unfit = { readonly unfit: string; readonly text: string };

export function isUnfit(cell: Value): cell is Unfit {
  return typeof cell === 'object' && cell !== null && 'unfit' in cell;
}

export function convertOrMark(convert: Converter | undefined, cell: Value, from: ColumnType): Value {
  if (!convert || cell === null || cell === undefined) return cell;
  try {
    return convert(cell);
  } catch (error) {
    if (!isRowlineError(error, 'row')) throw error;
    return { unfit: error.message, text: cellText(cell, from) };
  }
}

export interface ColumnPair {
  /** The type of the source's cells. */
  readonly from: ColumnType;
  /** They have been converted for the column already. */
  readonly isConverted?: boolean;
  readonly column: TableColumn;
  /** The type that the target's cells are read as, which can say more than the catalogue does. */
  readonly readAs: ColumnType;
}

/** Whether the target's cell is what a copy would have made of the source's. */
export class ColumnRule {
  readonly from: ColumnType;
  readonly column: TableColumn;
  readonly readAs: ColumnType;
  /** Cells that are the same need no conversion to be equal. */
  readonly spellsAlike: boolean;
  readonly #convert: Converter | undefined;
  readonly #form: NormalForm;

  constructor(pair: ColumnPair, options: ConversionOptions, comparison: Comparison | undefined) {
    const { from, column, readAs } = pair;
    this.from = from;
    this.column = column;
    this.readAs = readAs;
    this.spellsAlike = spellAlike(from, readAs);
    // A variant is read without the kind that it is written with.
    const isVariant = column.type.kind === 'other' && column.type.format?.name === 'variant';
    const to: ColumnType = isVariant ? { kind: 'text' } : column.type;
    this.#convert = pair.isConverted ? undefined : converter(from, to, options);
    this.#form = normalForm(storedType(pair), (type) => comparison?.storage(column, type) ?? {});
  }

  /** What a copy would send for the source's cell. It is absent where the column's default would be used. */
  expected(cell: Value): Value {
    return isUnfit(cell) ? cell : convertOrMark(this.#convert, cell, this.from);
  }

  equal(source: Value, target: Value): boolean {
    if (this.spellsAlike && Object.is(source, target)) return true;
    const expected = this.expected(source);
    if (expected === undefined || Object.is(expected, target)) return true;
    if (expected === null || target === null || isUnfit(expected)) return false;
    return this.#form(expected) === this.#form(target);
  }

  /** A part of a row's id, for a cell of the target or an `expected` one. It shows where it ends. */
  idPart(cell: Value): string {
    if (cell === null || cell === undefined) return 'N';
    if (isUnfit(cell)) return `!${cell.text.length}:${cell.text}`;
    const form = this.#form(cell);
    return `${form.length}:${form}`;
  }
}

function spellAlike(first: ColumnType, second: ColumnType): boolean {
  if (first.kind === 'array' && second.kind === 'array') return spellAlike(first.element, second.element);
  const formatOf = (type: ColumnType): unknown => 'format' in type && type.kind !== 'text' && type.format;
  return first.kind === second.kind && isDeepStrictEqual(formatOf(first) || {}, formatOf(second) || {});
}

function storedType({ from, column: { type }, readAs }: ColumnPair): ColumnType {
  // A database with no JSON type keeps documents as text, and their spacing means no more there.
  if (from.kind === 'json' && type.kind === 'text') return from;
  return readAs.kind === 'float' ? readAs : type;
}
