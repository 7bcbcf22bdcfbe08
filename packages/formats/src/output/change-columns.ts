import {
  type Column,
  type DeleteWhere,
  type Position,
  type Row,
  type RowChange,
  type RowSet,
  recordJson,
  rowSet,
  type TableRef,
} from '@rowline/core';
import { jsonString } from '@rowline/core/internal';

const LEADING: readonly Column[] = ['_table', '_op', '_position'].map((name) => ({
  name,
  type: { kind: 'text' },
}));
const BEFORE: Column = { name: '_before', type: { kind: 'json' } };
const CONDITIONS: readonly Column[] = [...LEADING, { name: '_where', type: { kind: 'json' } }];

/** Encoders keep their plans by the array of columns, so each schema must always give the same one. */
const extended = new WeakMap<readonly Column[], readonly Column[]>();

function tableLabel({ schema, name }: TableRef): string {
  return schema === undefined ? name : `${schema}.${name}`;
}

/** A change as rows that say their table, their operation and the source's position. */
export function withChangeColumns(change: RowChange | DeleteWhere, position: Position | undefined): RowSet {
  const lead = [
    change.table ? tableLabel(change.table) : null,
    change.op,
    change.position ?? position?.label ?? null,
  ];
  if (change.op === 'deleteWhere') return rowSet(CONDITIONS, [[...lead, conditionsJson(change)]]);
  const { rows: data, before } = change;
  if (before) return withBefore(lead, before, data);
  const columns = extended.get(data.columns) ?? [...LEADING, ...data.columns];
  extended.set(data.columns, columns);
  const rows = data.rows().map((row) => [...lead, ...row]);
  return { ...rowSet(columns, rows, data.bytes), locate: data.locate?.bind(data) };
}

const extendedWithBefore = new WeakMap<readonly Column[], readonly Column[]>();

/** For an update that changes a key, or is for a table with none. */
function withBefore(lead: Row, before: RowSet, data: RowSet): RowSet {
  const columns = extendedWithBefore.get(data.columns) ?? [...LEADING, BEFORE, ...data.columns];
  extendedWithBefore.set(data.columns, columns);
  const olds = before.rows().map((row) => recordJson(before.columns, row));
  const rows = data.rows().map((row, index) => [...lead, olds[index], ...row]);
  return rowSet(columns, rows, data.bytes + before.bytes);
}

function conditionsJson({ where }: DeleteWhere): string {
  const conditions = where.map(({ column, operator, value }) => {
    const valueField = recordJson([{ name: 'value', type: column.type }], [value]).slice(1);
    return `{"column":${jsonString(column.name)},"operator":"${operator}",${valueField}`;
  });
  return `[${conditions.join()}]`;
}
