import type { Column, ColumnType } from '../column';
import { type RowSet, rowSet } from '../contracts/rows';
import { RowlineError } from '../errors';
import { type DataRecord, JsonText, type Value } from '../value';
import { parseJson } from './json';
import { withoutOffset } from './time/offset';

/** The JSON value `null` in a JSON column, where a plain `null` is SQL NULL. */
export const JSON_NULL: JsonText = new JsonText('null');

type Presenter = (cell: Value) => Value;

/** From a canonical cell that is not null to its value in a record, where the two differ. */
export function presenter(type: ColumnType): Presenter | undefined {
  switch (type.kind) {
    case 'integer':
      // One type for the whole column, so that a program does not break at its first large id.
      return type.bits > 53 ? (cell) => BigInt(cell as number) : undefined;
    case 'timestamptz':
      return type.keepsOffset ? (cell) => withoutOffset(cell as string) : undefined;
    case 'json':
      return (cell) => parseJson(cell as string) ?? JSON_NULL;
    case 'dynamic':
      return (cell) => (cell instanceof JsonText ? (parseJson(cell.text) ?? JSON_NULL) : cell);
    case 'array': {
      const element = presenter(type.element);
      if (!element) return undefined;
      const item: Presenter = (cell) => {
        if (Array.isArray(cell)) return cell.map(item);
        return cell === null ? null : element(cell);
      };
      return (cell) => (typeof cell === 'string' ? cell : item(cell));
    }
    default:
      return undefined;
  }
}

/**
 * The rows as the plain objects that programs see.
 *
 * @example
 * ```ts
 * import { rowSet, toRecords } from '@rowline/core';
 *
 * toRecords(rowSet([{ name: 'id', type: { kind: 'integer', bits: 64 } }], [[7]])); // [{ id: 7n }]
 * ```
 */
export function toRecords(data: RowSet): DataRecord[] {
  const names = data.columns.map((column) => column.name);
  const presenters = data.columns.map((column) => presenter(column.type));
  // Copying a template keeps one hidden class, and makes a column named __proto__ an ordinary field.
  const template: DataRecord = Object.fromEntries(names.map((name) => [name, null]));
  return data.rows().map((row) => {
    const record = { ...template };
    for (let index = 0; index < names.length; index++) {
      const cell = row[index];
      const present = presenters[index];
      if (cell === undefined) delete record[names[index] as string];
      else if (cell !== null) record[names[index] as string] = present ? present(cell) : cell;
    }
    return record;
  });
}

const DYNAMIC: ColumnType = { kind: 'dynamic' };
let lastColumns: readonly Column[] = [];

/** Throws unless it is a plain object. `number` counts from 1. */
export function checkRecord(record: unknown, number: number): void {
  if (Object.prototype.toString.call(record) === '[object Object]') return;
  throw new RowlineError('config', 'NOT_A_RECORD', `record ${number} is not a plain object`);
}

/**
 * Plain objects as rows, with a column for each field that any of them has.
 *
 * @example
 * ```ts
 * import { fromRecords } from '@rowline/core';
 *
 * fromRecords([{ id: 1 }, { id: 2, note: 'new' }]).columns.map(({ name }) => name); // ['id', 'note']
 * ```
 */
export function fromRecords(records: readonly object[]): RowSet {
  const names: string[] = [];
  const indexes = new Map<string, number>();
  const rows = records.map((record, number) => {
    checkRecord(record, number + 1);
    const row = new Array<Value>(names.length);
    const fields = Object.keys(record);
    for (let position = 0; position < fields.length; position++) {
      const name = fields[position] as string;
      let index = names[position] === name ? position : indexes.get(name);
      if (index === undefined) {
        index = names.push(name) - 1;
        indexes.set(name, index);
      }
      row[index] = (record as DataRecord)[name];
    }
    return row;
  });
  if (names.length !== lastColumns.length || lastColumns.some(({ name }, index) => name !== names[index])) {
    lastColumns = names.map((name) => ({ name, type: DYNAMIC }));
  }
  return rowSet(lastColumns, rows);
}
