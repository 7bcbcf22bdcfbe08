import { isDeepStrictEqual } from 'node:util';
import { LosslessNumber } from 'lossless-json';
import type { Column, ColumnType } from '../column';
import { type DataRecord, JsonText, type Row, type Value } from '../value';
import { cellText } from './json';
import { isExactNumber, isNonFiniteText } from './number';
import { fromRecords } from './records';

/** A batch both as its cells and as the records that the function was shown. */
interface Input {
  readonly columns: readonly Column[];
  readonly rows: readonly Row[];
  readonly records: readonly DataRecord[];
}

export interface Output {
  readonly record: DataRecord;
  /** The index of the input row that it came from. */
  readonly origin: number;
}

/** A column of the input, seen from the output's rows. */
interface Candidate extends Column {
  holds(value: Value, row: number): boolean;
  cell(row: number): Value;
}

interface Field {
  readonly type: ColumnType;
  readonly cells: readonly Value[];
}

const DYNAMIC: ColumnType = { kind: 'dynamic' };
const PLAIN_DECIMAL = /^-?(?:0|[1-9]\d*)(?:\.\d+)?$/;

/** The output as rows, in which each value that came from the input has its cell and its type back. */
export function retype(input: Input, outputs: readonly Output[]): { columns: Column[]; rows: Row[] } {
  const loose = fromRecords(outputs.map(({ record }) => record));
  const rows = loose.rows() as Value[][];
  const names = new Set(loose.columns.map(({ name }) => name));
  const originOf = (row: number): number => (outputs[row] as Output).origin;
  const candidates = input.columns.map(
    (column, index): Candidate => ({
      ...column,
      holds: (value, row) => {
        const shown = input.records[originOf(row)]?.[column.name];
        return Object.is(value, shown) || (typeof value === 'object' && isDeepStrictEqual(value, shown));
      },
      cell: (row) => input.rows[originOf(row)]?.[index],
    }),
  );
  const renamed = candidates.filter(({ name }) => !names.has(name));
  const columns = loose.columns.map(({ name }, index) => {
    const namesake = candidates.filter((candidate) => candidate.name === name);
    const values = rows.map((row) => row[index]);
    const likely = [...namesake, ...renamed];
    const { type, cells } =
      moved(values, likely, candidates) ?? changed(values, namesake[0] ?? closest(values, renamed));
    for (const [number, row] of rows.entries()) row[index] = cells[number];
    return { name, type };
  });
  return { columns, rows };
}

function isEmpty(value: Value): value is null | undefined {
  return value === null || value === undefined;
}

/** The field, if all its values are those of one input column. Nulls alone point only to a likely one. */
function moved(
  values: readonly Value[],
  likely: readonly Candidate[],
  all: readonly Candidate[],
): Field | undefined {
  const origin = values.every(isEmpty)
    ? likely.find((column) => values.every((value, row) => value === undefined || column.holds(value, row)))
    : [...likely, ...all].find((column) =>
        values.every((value, row) => isEmpty(value) || column.holds(value, row)),
      );
  return (
    origin && {
      type: origin.type,
      cells: values.map((value, row) => (isEmpty(value) ? value : origin.cell(row))),
    }
  );
}

function closest(values: readonly Value[], columns: readonly Candidate[]): Candidate | undefined {
  const scores = columns.map(
    (column) => values.filter((value, row) => !isEmpty(value) && column.holds(value, row)).length,
  );
  const best = Math.max(0, ...scores);
  return best > 0 ? columns[scores.indexOf(best)] : undefined;
}

/** A field in which the function changed some values, and may have left others as they were in `origin`. */
function changed(values: readonly Value[], origin: Candidate | undefined): Field {
  if (!origin) return { type: DYNAMIC, cells: values };
  const { type } = origin;
  const kept = values.map((value, row) => !isEmpty(value) && origin.holds(value, row));
  if (type.kind === 'spelled' && values.some((value) => typeof value === 'string')) {
    return { type, cells: values.map((value) => spell(value, type.decimalSeparator)) };
  }
  const isDecimal = (value: Value): boolean =>
    isEmpty(value) || (typeof value === 'string' && PLAIN_DECIMAL.test(value));
  if (type.kind === 'decimal' && values.every(isDecimal)) return { type: { kind: 'decimal' }, cells: values };
  return {
    type: DYNAMIC,
    cells: values.map((value, row) => (kept[row] ? untyped(origin.cell(row), type) : value)),
  };
}

/** A value as it would stand in the CSV file that the rest of its column came from. */
function spell(value: Value, decimalSeparator = '.'): Value {
  if (isEmpty(value)) return value;
  const text = cellText(value, DYNAMIC);
  return typeof value === 'number' || isExactNumber(value) ? text.replace('.', decimalSeparator) : text;
}

/** A cell as the value that means the same in a column with no type. */
function untyped(cell: Value, type: ColumnType): Value {
  if (isEmpty(cell)) return cell;
  if (type.kind === 'timestamptz') return cellText(cell, type);
  if (type.kind === 'json') return new JsonText(cell as string);
  if (type.kind === 'decimal' && !isNonFiniteText(cell as string)) return new LosslessNumber(cell as string);
  if (type.kind !== 'array' || !Array.isArray(cell)) return cell;
  return cell.map((item) => untyped(item, Array.isArray(item) ? type : type.element));
}
