import { cellText, type Row, type Value } from '@rowline/core';
import type { TableColumn, WriteTarget } from '@rowline/sql';

/** Rows that one statement can write. */
export interface RowGroup {
  readonly columns: readonly TableColumn[];
  readonly rows: readonly Row[];
}

export interface GroupingOptions {
  readonly hasAbsentCells: boolean;
  /** Keep a key from coming twice in one group. */
  readonly separatesKeys: boolean;
  readonly takesDefaults: boolean;
}

/** With more shapes than this, one slower statement that can say DEFAULT beats a fast one for each. */
const MOST_SHAPES = 16;

/** Splits rows into as few groups as give the same outcome as applying them one by one, in order. */
export function groupRows(all: RowGroup, target: WriteTarget, options: GroupingOptions): RowGroup[] {
  const { columns, rows } = all;
  if (rows.length === 0) return [];
  const shapes = options.hasAbsentCells ? groupBy(rows, shapeOf) : [rows];
  const isMixed = shapes.length > 1;
  const drawsNumbers = (column: TableColumn): boolean =>
    column.identity !== undefined && shapes.some(([row]) => row?.[columns.indexOf(column)] === undefined);
  const keepsOrder =
    target.table.hasSideEffects ||
    (isMixed &&
      (target.table.columns.some(drawsNumbers) ||
        (target.mode === 'INSERT_IGNORE' && target.key.length === 0)));

  if (
    target.mode === 'INSERT' &&
    isMixed &&
    options.takesDefaults &&
    (keepsOrder || shapes.length > MOST_SHAPES)
  ) {
    return [all];
  }
  const waves =
    target.key.length > 0 && (isMixed || options.separatesKeys) ? inWaves(all, target, keepsOrder) : [rows];
  if (!options.hasAbsentCells) return waves.map((wave) => ({ columns, rows: wave }));
  return waves
    .flatMap((wave) => (keepsOrder ? runsOf(wave) : groupBy(wave, shapeOf)))
    .map((sameShape) => withoutAbsentCells(columns, sameShape));
}

function shapeOf(row: Row): string {
  let absent = '';
  for (let index = 0; index < row.length; index++) if (row[index] === undefined) absent += `${index},`;
  return absent;
}

function groupBy(rows: readonly Row[], labelOf: (row: Row) => string | number): Row[][] {
  const groups = new Map<string | number, Row[]>();
  for (const row of rows) {
    const label = labelOf(row);
    const group = groups.get(label);
    if (group) group.push(row);
    else groups.set(label, [row]);
  }
  return [...groups.values()];
}

function runsOf(rows: readonly Row[]): Row[][] {
  let run = 0;
  let last: string | undefined;
  return groupBy(rows, (row) => {
    const shape = shapeOf(row);
    if (shape !== last) run++;
    last = shape;
    return run;
  });
}

/** The first row of each key, then the second of each, and so on; or, keeping order, a cut at each repeat. */
function inWaves({ columns, rows }: RowGroup, { key }: WriteTarget, keepsOrder: boolean): Row[][] {
  const indexes = key.map((column) => columns.indexOf(column));
  const lastWave = new Map<string, number>();
  let newest = 0;
  return groupBy(rows, (row) => {
    const label = key.map((column, index) => looseKey(row[indexes[index] as number], column)).join('\0');
    const wave = Math.max((lastWave.get(label) ?? -1) + 1, keepsOrder ? newest : 0);
    lastWave.set(label, wave);
    newest = wave;
    return wave;
  });
}

/** Equal for keys that a database may count as equal. Calling too many equal only costs statements. */
function looseKey(cell: Value, { type }: TableColumn): string {
  const text = cellText(cell, type);
  if (type.kind === 'decimal')
    return `${Number(Number(text).toFixed(Math.min(Math.max(type.scale ?? 30, 0), 30)))}`;
  return type.kind === 'text' ? text.normalize('NFKD').replace(/\p{M}/gu, '').trimEnd().toUpperCase() : text;
}

function withoutAbsentCells(columns: readonly TableColumn[], rows: readonly Row[]): RowGroup {
  const present = columns.filter((_, index) => rows[0]?.[index] !== undefined);
  if (present.length === columns.length) return { columns, rows };
  return { columns: present, rows: rows.map((row) => row.filter((cell) => cell !== undefined)) };
}
