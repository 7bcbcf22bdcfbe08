import { type Column, type ColumnType, converter, type Row, type Value } from '@rowline/core';
import type { Decoded, DecodedObject } from '../decode/body';
import type { Field, RecordClass } from '../schema/types';
import { cellMaker, columnType, timestampText } from './cells';
import { columnNames, SYMBOL_COLUMN, TIME_COLUMN } from './names';
import type { Leaf, UnfoldedSchema, Unfolding } from './unfold';

/** The event time and the symbol come before the leaves. */
const FIRST_LEAF = 2;

/** Says why a column cannot hold a cell that is not null, if it cannot. */
export type CellCheck = (cell: Value) => string | undefined;

/** How a stream's messages become rows. */
export interface Mapping {
  /** One for each leaf; those of `columnNames` unless given. */
  readonly names?: readonly string[];
  /** Instants are zone-less and in UTC, and event times are cut to microseconds. */
  readonly zoneless?: boolean;
  /** A message that fails a check becomes a reject. */
  readonly check?: (column: Column) => CellCheck | undefined;
}

export interface Fault {
  readonly column: string;
  readonly error: string;
}

type Fill = (values: readonly Decoded[], row: Value[]) => void;

/** The columns of one version of a schema, and the way from decoded messages to rows of them. */
export class Layout {
  readonly columns: readonly Column[];
  readonly #zoned: boolean;
  readonly #indexes: ReadonlyMap<Leaf, number>;
  readonly #fills: ReadonlyMap<RecordClass, Fill>;
  readonly #blank: readonly Value[];
  readonly #checks: readonly { readonly index: number; readonly check: CellCheck }[];

  constructor({ leaves, classes }: UnfoldedSchema, mapping: Mapping = {}) {
    const { names = columnNames(leaves), zoneless } = mapping;
    this.#zoned = !zoneless;
    this.columns = [
      { name: TIME_COLUMN, type: { kind: zoneless ? 'timestamp' : 'timestamptz' } },
      { name: SYMBOL_COLUMN, type: { kind: 'text' } },
      ...leaves.map((leaf, index) => ({
        name: names[index] as string,
        type: leaf.types.map((type) => columnType(type, this.#zoned)).reduce(commonType),
      })),
    ];
    this.#indexes = new Map(leaves.map((leaf, index) => [leaf, FIRST_LEAF + index]));
    this.#fills = this.#fillsOf(classes);
    this.#blank = this.columns.map(() => null);
    this.#checks = this.columns.flatMap((column, index) => {
      const check = mapping.check?.(column);
      return check ? [{ index, check }] : [];
    });
  }

  eventTime(millis: number, nanos: number): string {
    // Cut, not rounded: a row must stay in the millisecond that its message is in.
    return this.#zoned ? `${timestampText(millis, nanos)}Z` : timestampText(millis, nanos - (nanos % 1000));
  }

  row(eventTime: string | null, symbol: string, record: RecordClass, values: readonly Decoded[]): Row {
    const row = this.#blank.slice();
    row[0] = eventTime;
    row[1] = symbol;
    (this.#fills.get(record) as Fill)(values, row);
    return row;
  }

  /** The first cell of a message that fails its check. */
  fault(symbol: string, record: RecordClass, values: readonly Decoded[]): Fault | undefined {
    if (this.#checks.length === 0) return undefined;
    const row = this.row(null, symbol, record, values);
    for (const { index, check } of this.#checks) {
      const error = row[index] === null ? undefined : check(row[index]);
      if (error) return { column: (this.columns[index] as Column).name, error };
    }
    return undefined;
  }

  #fillsOf(classes: ReadonlyMap<RecordClass, Unfolding>): Map<RecordClass, Fill> {
    return new Map([...classes].map(([record, unfolding]) => [record, this.#fill(record, unfolding)]));
  }

  #fill(record: RecordClass, { className, fields }: Unfolding): Fill {
    const nameIndex = this.#indexes.get(className) as number;
    const puts = fields.map((target, position) => this.#put(record.fields[position] as Field, target));
    return (values, row) => {
      row[nameIndex] = record.name;
      for (let position = 0; position < puts.length; position++) {
        const value = values[position] as Decoded;
        if (value === null) continue;
        const put = puts[position] as Put;
        if (typeof put === 'number') row[put] = value as Value;
        else put(value, row);
      }
    };
  }

  #put({ type }: Field, target: Unfolding['fields'][number]): Put {
    if (target instanceof Map) {
      const fills = this.#fillsOf(target);
      return (value, row) => {
        const object = value as DecodedObject;
        (fills.get(object.class) as Fill)(object.values, row);
      };
    }
    const index = this.#indexes.get(target) as number;
    const own = columnType(type, this.#zoned);
    const shared = (this.columns[index] as Column).type;
    const make = cellMaker(type, this.#zoned);
    const convert = own.kind === shared.kind ? undefined : converter(own, shared);
    if (!make && !convert) return index;
    return (value, row) => {
      const cell = make ? make(value) : (value as Value);
      row[index] = convert ? convert(cell) : cell;
    };
  }
}

/** The index of the column that takes a value as it is, or else a function that stores it. */
type Put = number | ((value: Decoded, row: Value[]) => void);

/** A type that holds every value of both. */
function commonType(left: ColumnType, right: ColumnType): ColumnType {
  if (left.kind === right.kind)
    return 'bits' in left && 'bits' in right && right.bits > left.bits ? right : left;
  const areNumbers = [left, right].every(({ kind }) => ['integer', 'float', 'decimal'].includes(kind));
  return { kind: areNumbers ? 'decimal' : 'text' };
}
