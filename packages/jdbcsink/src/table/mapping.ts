import { isDeepStrictEqual } from 'node:util';
import {
  type Column,
  type ColumnType,
  type Converter,
  converter,
  isRowlineError,
  quoted,
  type Row,
  type Value,
} from '@rowline/core';
import { nearest } from '@rowline/core/internal';
import { findByName, type TableColumn, type WriteTarget } from '@rowline/sql';
import type { SinkSettings } from '../settings';

/** A row of a batch that will not be written. */
export interface Refusal {
  readonly row: number;
  readonly error: string;
  readonly column?: string;
  /** A dead letter even under `onRowError: STOP`. */
  readonly isExcused?: boolean;
}

export interface ConvertedRows {
  /** One cell for each of the mapping's `columns`. */
  readonly rows: readonly Row[];
  /** The index in the batch of each of `rows`. */
  readonly origins: readonly number[];
  readonly refusals: readonly Refusal[];
  readonly hasAbsentCells: boolean;
}

interface Field {
  readonly source: number;
  readonly column: TableColumn;
  readonly convert: Converter | undefined;
  /** Why the cell may not be null, if it may not. */
  readonly needsValue: string | undefined;
  readonly mayBeAbsent: boolean;
  /** What stands for an absent cell: null where that makes no difference, so that more rows share a shape. */
  readonly absent: null | undefined;
  readonly isExcused: boolean;
}

/** A field that makes its record a bad row by being there. */
export interface StrayField {
  readonly source: number;
  readonly name: string;
  readonly error: string;
  readonly isUnknown: boolean;
}

/** How the columns of a batch meet those of the table. */
export class ColumnMapping {
  readonly columns: readonly TableColumn[];
  readonly strays: readonly StrayField[];
  /** What is wrong with every row, because the batch lacks a column that each must have. */
  readonly lack: Omit<Refusal, 'row'> | undefined;
  /** The source's own bytes may go to the table: no cell would be changed, or refused by anyone else. */
  readonly isTransparent: boolean;
  /** The columns that are converted between having a zone and having none. */
  readonly zoneChanges: readonly string[];
  readonly #fields: Field[] = [];
  readonly #overlooksUnknownNulls: boolean;

  constructor(sourceColumns: readonly Column[], target: WriteTarget, settings: SinkSettings) {
    const { table, key } = target;
    const required =
      settings.extension && findByName(table.columns, settings.extension.requiredColumn, false);
    const strays: StrayField[] = [];
    for (const [source, { name, type }] of sourceColumns.entries()) {
      const column = findByName(table.columns, name, table.foldsCase || type.kind === 'spelled');
      const error = column ? this.#objectionTo(column, target) : unknownField(name, target);
      if (column && !error)
        this.#fields.push(fieldOf(source, type, column, column === required, target, settings));
      else if (error && (column || !settings.ignoreUnknownFields || settings.addColumns)) {
        strays.push({ source, name, error, isUnknown: !column });
      }
    }
    this.columns = this.#fields.map((field) => field.column);
    this.strays = strays;
    const lacking = [required, ...key].find((column) => column && !this.columns.includes(column));
    this.lack = lacking && {
      error: needOf(lacking, lacking === required, target) as string,
      column: lacking.name,
      isExcused: lacking === required,
    };
    const typeOf = (field: Field): ColumnType => (sourceColumns[field.source] as Column).type;
    const passes = (field: Field): boolean =>
      (!field.convert || isDeepStrictEqual(typeOf(field), field.column.type)) &&
      !(field.needsValue && field.column.nullable);
    this.isTransparent =
      !lacking && this.#fields.length === sourceColumns.length && this.#fields.every(passes);
    this.zoneChanges = this.#fields
      .filter(
        (field) => [typeOf(field).kind, field.column.type.kind].sort().join() === 'timestamp,timestamptz',
      )
      .map((field) => field.column.name);
    // A field that has only ever been null says nothing of the type that its column should have.
    this.#overlooksUnknownNulls = settings.addColumns ?? false;
  }

  convert(sourceRows: readonly Row[]): ConvertedRows {
    const fields = this.#fields;
    const rows: Row[] = [];
    const origins: number[] = [];
    const refusals: Refusal[] = [];
    let hasAbsentCells = false;
    for (let row = 0; row < sourceRows.length; row++) {
      const source = sourceRows[row] as Row;
      const cells = new Array<Value>(fields.length);
      let refusal = this.lack;
      for (let index = 0; index < fields.length; index++) {
        const field = fields[index] as Field;
        let cell = source[field.source];
        let error: string | undefined;
        if (cell !== null && cell !== undefined && field.convert) {
          try {
            cell = field.convert(cell);
          } catch (thrown) {
            if (!isRowlineError(thrown, 'row')) throw thrown;
            error = thrown.message;
          }
        }
        if (cell === null) error = field.needsValue;
        else if (cell === undefined) {
          if (!field.mayBeAbsent) error = field.needsValue;
          cell = field.absent;
          hasAbsentCells ||= cell === undefined;
        }
        if (error !== undefined && (!refusal || field.isExcused)) {
          refusal = { error, column: field.column.name, isExcused: field.isExcused };
        }
        cells[index] = cell;
      }
      if (this.strays.length > 0 && !refusal?.isExcused) refusal = this.#strayIn(source) ?? refusal;
      if (refusal) refusals.push({ row, ...refusal });
      else {
        rows.push(cells);
        origins.push(row);
      }
    }
    return { rows, origins, refusals, hasAbsentCells };
  }

  #strayIn(row: Row): Omit<Refusal, 'row'> | undefined {
    const stray = this.strays.find(
      ({ source, isUnknown }) =>
        row[source] !== undefined && !(row[source] === null && isUnknown && this.#overlooksUnknownNulls),
    );
    return stray && { error: stray.error, column: stray.name };
  }

  #objectionTo(column: TableColumn, { keepIdentity }: WriteTarget): string | undefined {
    if (this.#fields.some((field) => field.column === column))
      return `two fields name the column ${quoted(column.name)}`;
    if (column.generated) return 'the database computes this column, so leave it out';
    if (column.identity === 'always' && !keepIdentity) {
      return 'the database numbers this column; leave it out, or set keepIdentity: true';
    }
    return undefined;
  }
}

function unknownField(name: string, { table }: WriteTarget): string {
  const names = table.columns.map((column) => column.name);
  return `the field ${quoted(name)} has no column; the nearest is ${quoted(nearest(name, names) ?? '')}`;
}

function needOf(column: TableColumn, isRequired: boolean, { table, key }: WriteTarget): string | undefined {
  if (isRequired) return `the record has no value for ${quoted(column.name)}, which every record needs`;
  if (key.includes(column)) return `the record has no value for the key column ${quoted(column.name)}`;
  // The database would refuse it too, unless a trigger fills it in, but at the cost of several statements.
  const isRefused = !column.nullable && !table.hasSideEffects && !table.isView;
  return isRefused ? `the column ${quoted(column.name)} is NOT NULL, and the value is null` : undefined;
}

function fieldOf(
  source: number,
  from: ColumnType,
  column: TableColumn,
  isRequired: boolean,
  target: WriteTarget,
  settings: SinkSettings,
): Field {
  const standard = (type: ColumnType): Converter | undefined =>
    converter(type, column.type, { ...settings, makesColumns: settings.createTable || settings.addColumns });
  const absentIsNull =
    target.mode !== 'UPSERT' && column.nullable && !column.hasDefault && !target.table.isView;
  return {
    source,
    column,
    convert: isRequired ? settings.extension?.converter(from, column.type, standard) : standard(from),
    needsValue: needOf(column, isRequired, target),
    mayBeAbsent: !isRequired && !target.key.includes(column),
    absent: absentIsNull ? null : undefined,
    isExcused: isRequired,
  };
}
