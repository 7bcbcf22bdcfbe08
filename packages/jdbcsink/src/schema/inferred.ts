import { badValue, type ColumnType, type Converter, cellText, quoted, type RowSet } from '@rowline/core';
import {
  type DecimalLimits,
  type InferredKind,
  inferKind,
  isUntyped,
  widerKind,
} from '@rowline/core/internal';
import type { TableColumn } from '@rowline/sql';

// A column whose type came from values says so in its comment. Only such a column is ever widened, by any job.

/** Tables of earlier releases have this comment, so its words must stay. */
const COMMENT = /^Rowline inferred (\w+) from the values, and widens it for one that does not fit$/;

/** For each kind that can be widened, whether a column of the database is still the one that was made for it. */
const IS_AS_MADE: Partial<Record<string, (type: ColumnType) => boolean>> = {
  boolean: (type) => type.kind === 'boolean' || (type.kind === 'integer' && type.bits === 8),
  integer: (type) => type.kind === 'integer' && type.bits === 64,
  decimal: (type) => type.kind === 'decimal' && (type.scale ?? 30) === 30,
  date: ({ kind }) => kind === 'date',
  time: ({ kind }) => kind === 'time',
  timestamp: ({ kind }) => kind === 'timestamp',
  timestamptz: ({ kind }) => kind === 'timestamptz' || kind === 'timestamp',
  uuid: (type) => type.kind === 'uuid' || (type.kind === 'text' && type.length === 36),
};

const ANY_DECIMAL: DecimalLimits = { wholeDigits: 1000, scale: 1000 };

/** A column that some values do not fit, and the kind that would hold them too. */
export interface Misfit {
  readonly column: TableColumn;
  readonly from: InferredKind;
  readonly to: InferredKind;
}

export function commentFor(kind: InferredKind): string | undefined {
  return (
    IS_AS_MADE[kind] && `Rowline inferred ${kind} from the values, and widens it for one that does not fit`
  );
}

export function inferredKindOf({ comment, type, hasDefault }: TableColumn): InferredKind | undefined {
  const kind = comment === undefined ? undefined : COMMENT.exec(comment)?.[1];
  return kind && !hasDefault && IS_AS_MADE[kind]?.(type) ? (kind as InferredKind) : undefined;
}

/** `1.1` and `1.10` may be two keys, which a decimal would take for one. */
export function forKey(kind: InferredKind, from: ColumnType): InferredKind {
  return kind === 'decimal' && from.kind === 'spelled' ? 'text' : kind;
}

/** Makes a conversion refuse what calls for a wider column. Alone it would take `007` for 7, and `no` for false. */
export function onlyIfFitting(
  convert: Converter | undefined,
  from: ColumnType,
  column: TableColumn,
): Converter | undefined {
  const kind = isUntyped(from) ? inferredKindOf(column) : undefined;
  if (!kind) return convert;
  const limits = limitsOf(column.type);
  return (cell) => {
    const shown = inferKind(cell, from, limits);
    if (shown === undefined) return null;
    if (widerKind(kind, shown) === kind) return convert ? convert(cell) : cell;
    throw badValue(`${quoted(cellText(cell, from))} does not fit the inferred type ${kind}`);
  };
}

function limitsOf(type: ColumnType): DecimalLimits {
  if (type.kind !== 'decimal' || type.precision === undefined) return ANY_DECIMAL;
  const { precision, scale = 0, finiteOnly } = type;
  return { wholeDigits: precision - scale, scale, finiteOnly };
}

export interface MappedRows {
  readonly data: RowSet;
  /** The table's column for each of the rows', if it has one. */
  readonly columns: readonly (TableColumn | undefined)[];
}

/** The inferred columns that must be wider for these rows. */
export function misfitsIn(
  sets: readonly MappedRows[],
  limits: DecimalLimits,
  key: readonly string[],
): Misfit[] {
  const misfits = new Map<string, Misfit>();
  for (const { data, columns } of sets) {
    const rows = data.rows();
    for (const [index, { type }] of data.columns.entries()) {
      const column = columns[index];
      const from = column && isUntyped(type) ? inferredKindOf(column) : undefined;
      if (!column || !from) continue;
      let to = misfits.get(column.name)?.to ?? from;
      for (const row of rows) to = widerKind(to, inferKind(row[index], type, limits)) ?? to;
      if (to === from) continue;
      // Text holds a document too, and unlike JSON it can be a key.
      if (to === 'json') to = 'text';
      misfits.set(column.name, { column, from, to: key.includes(column.name) ? forKey(to, type) : to });
    }
  }
  return [...misfits.values()];
}
