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
import { didYouMean } from '@rowline/core/internal';
import {
  findByName,
  type Table,
  type TableColumn,
  type TextField,
  type WireField,
  type WriteTarget,
} from '@rowline/sql';
import { onlyIfFitting } from '../schema/inferred';
import { makesColumns, type SinkSettings } from '../settings';
import { type Field, textField } from './field';
import { type Match, matchColumns, misplaced } from './match';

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

/** A field that makes its record a bad row by being there. */
export interface StrayField {
  readonly source: number;
  readonly name: string;
  readonly error: string;
  readonly isUnknown: boolean;
}

/** A second spelling of a field, which records with no schema may use in its place. */
interface Alias {
  readonly source: number;
  readonly of: number;
}

/** How the columns of a batch meet those of the table. */
export class ColumnMapping {
  readonly columns: readonly TableColumn[];
  readonly strays: readonly StrayField[];
  /** What is wrong with every row, because the batch lacks a column that each must have. */
  readonly lack: Omit<Refusal, 'row'> | undefined;
  /** The source's own bytes may go to the table: no cell would be changed, or refused by anyone else. */
  readonly isTransparent: boolean;
  /** One for each of `columns`, if nothing but its own cells decides whether a row is written. */
  readonly textFields: readonly TextField[] | undefined;
  /** Present if each of the source's columns goes to one of the table, by no rule of the sink's own. */
  readonly wireFields: readonly WireField[] | undefined;
  /** The columns that are converted between having a zone and having none. */
  readonly zoneChanges: readonly string[];
  /** The columns that the source has too, but that the database computes. */
  readonly computed: string[] = [];
  /** The source has columns, and the table has none of them. */
  readonly mismatch: string | undefined;
  readonly #fields: Field[] = [];
  readonly #aliases: Alias[] = [];
  /** The source's columns that the table lacks, and that are left out. */
  readonly #ignored: { readonly source: number; readonly name: string }[] = [];
  readonly #table: Table;
  readonly #overlooksUnknownNulls: boolean;

  constructor(sourceColumns: readonly Column[], target: WriteTarget, settings: SinkSettings) {
    const { table, key } = target;
    const required = settings.extension && findByName(table.columns, settings.extension.requiredColumn, true);
    const strays: StrayField[] = [];
    const matches = matchColumns(sourceColumns, table);
    this.#table = table;
    for (const [source, { name, type }] of sourceColumns.entries()) {
      const { column, rival } = matches[source] as Match;
      const isAlias = rival !== undefined && type.kind === 'dynamic';
      if (isAlias) this.#aliases.push({ source, of: rival });
      // Beside a field of just its column's name, one that differs in case is another field, if the database agrees.
      const isOther =
        rival !== undefined &&
        !table.foldsCase &&
        name !== column?.name &&
        sourceColumns[rival]?.name === column?.name;
      if (!column || (isOther && (!isAlias || !settings.addColumns))) {
        if (settings.ignoreUnknownFields && !settings.addColumns) this.#ignored.push({ source, name });
        else strays.push({ source, name, error: unknownField(name, table, settings), isUnknown: true });
      } else if (column.generated) this.computed.push(column.name);
      else {
        const error = objectionTo(column, rival !== undefined, target);
        if (error) strays.push({ source, name, error, isUnknown: false });
        else this.#fields.push(fieldOf(source, type, column, column === required, target, settings));
      }
    }
    this.columns = this.#fields.map((field) => field.column);
    this.strays = strays;
    const [first] = this.#ignored;
    this.mismatch = first && this.#fields.length === 0 ? noFieldHasColumn(first.name, table) : undefined;
    const lacking = [required, ...key].find((column) => column && !this.columns.includes(column));
    this.lack =
      misplaced(sourceColumns, table, settings) ??
      (lacking && {
        error: needOf(lacking, lacking === required, target) as string,
        column: lacking.name,
        isExcused: lacking === required,
      });
    const typeOf = (field: Field): ColumnType => (sourceColumns[field.source] as Column).type;
    const passes = (field: Field): boolean =>
      (!field.convert || isDeepStrictEqual(typeOf(field), field.column.type)) &&
      !(field.needsValue && field.column.nullable);
    this.isTransparent =
      !lacking && this.#fields.length === sourceColumns.length && this.#fields.every(passes);
    const isSimple = !this.lack && strays.length + this.#aliases.length + this.#ignored.length === 0;
    this.textFields = isSimple ? this.#fields.map((field) => textField(field, typeOf(field))) : undefined;
    this.zoneChanges = this.#fields
      .filter(
        (field) => [typeOf(field).kind, field.column.type.kind].sort().join() === 'timestamp,timestamptz',
      )
      .map((field) => field.column.name);
    const isPlain =
      !lacking &&
      !required &&
      this.#fields.length === sourceColumns.length &&
      (this.zoneChanges.length === 0 || (settings.timeZone ?? 'UTC') === 'UTC');
    this.wireFields = isPlain
      ? this.#fields.map((field) => ({
          from: typeOf(field),
          column: field.column,
          refusesNull: field.needsValue !== undefined,
        }))
      : undefined;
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
      const given = sourceRows[row] as Row;
      const source = this.#aliases.length > 0 ? this.#withoutAliases(given) : given;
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
      if (this.#ignored.length > 0) refusal ??= this.#whollyIgnored(source);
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

  /** A row that has both spellings keeps the second, which then counts as a stray field. */
  #withoutAliases(row: Row): Row {
    const cells = [...row];
    for (const { source, of } of this.#aliases) {
      if (cells[of] !== undefined) continue;
      cells[of] = cells[source];
      cells[source] = undefined;
    }
    return cells;
  }

  /** Such a record would become a row of NULLs. */
  #whollyIgnored(row: Row): Omit<Refusal, 'row'> | undefined {
    if (this.#fields.some(({ source }) => row[source] !== undefined)) return undefined;
    const first = this.#ignored.find(({ source }) => row[source] !== undefined);
    return first && { error: noFieldHasColumn(first.name, this.#table) };
  }
}

function noFieldHasColumn(field: string, table: Table): string {
  return `none of the fields has a column, beginning with ${quoted(field)}${slipFor(field, table)}`;
}

function objectionTo(
  column: TableColumn,
  isTaken: boolean,
  { keepIdentity }: WriteTarget,
): string | undefined {
  if (isTaken) return `two fields name the column ${quoted(column.name)}`;
  if (column.identity === 'always' && !keepIdentity) {
    return 'the database numbers this column; leave it out, or set keepIdentity: true';
  }
  return undefined;
}

function slipFor(field: string, { columns }: Table): string {
  return didYouMean(
    field,
    columns.map(({ name }) => name),
  );
}

function unknownField(name: string, table: Table, { extension }: SinkSettings): string {
  const remedy = extension
    ? ''
    : '; addColumns: true would add one, and ignoreUnknownFields: true would leave the field out';
  return `the field ${quoted(name)} has no column${slipFor(name, table)}${remedy}`;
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
  const mayWiden = makesColumns(settings);
  const standard = (type: ColumnType): Converter | undefined => {
    const convert = converter(type, column.type, { ...settings, makesColumns: mayWiden });
    return mayWiden ? onlyIfFitting(convert, type, column) : convert;
  };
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
