import { type Column, quoted } from '@rowline/core';
import { findByName, type ResultColumn, type Session, type Table, type TableName } from '@rowline/sql';
import type { SourceSettings } from '../options';
import { orderItems, reference } from '../query/derived-query';
import { badOption, refuseRepeatedNames, resultColumn } from '../query/result-columns';
import type { WatermarkQuery } from '../query/watermark-query';
import { columnRef, type RowIdentity } from '../record/row-identity';
import { isMeasurable } from './scale';
import { spanOf } from './span';

/** What a streaming query's columns, and the tables behind them, mean for polling it. */
export interface PollShape {
  readonly columns: readonly ResultColumn[];
  readonly watermark: ResultColumn;
  /** The table that the watermark comes from, if the database says. */
  readonly table: Table | undefined;
  readonly mayBeNull: boolean;
  /** No two rows of the result share a watermark. */
  readonly isUnique: boolean;
  /** The table numbers its rows in the watermark's column. */
  readonly isCounter: boolean;
  /** The result has every row of one table, so a row leaves a range only for good. */
  readonly isUnfiltered: boolean;
  /** What tells its rows apart, for a sink that does not update them and for one that does. */
  readonly identity: RowIdentity;
  readonly contentIdentity: RowIdentity;
  /** By watermark, and then the same way every time. */
  readonly order: readonly string[];
}

/** Enough to settle the order of nearly any rows, without making every poll sort on whole wide ones. */
const MOST_SORT_COLUMNS = 8;

export function describeStreaming(session: Session, query: WatermarkQuery): ReturnType<Session['describe']> {
  const { withClause, body } = query.unbounded('NULL');
  return session.describe(withClause + body);
}

export async function pollShape(
  session: Session,
  columns: readonly ResultColumn[],
  query: WatermarkQuery,
  settings: SourceSettings,
): Promise<PollShape> {
  refuseRepeatedNames(columns);
  const { syntax } = session.dialect;
  const watermark = resultColumn(columns, settings.watermarkColumn ?? '', 'watermarkColumn');
  if (!isMeasurable(watermark.type) && !['text', 'uuid', 'binary'].includes(watermark.type.kind)) {
    const message = `watermarkColumn ${quoted(watermark.name)} must be a number, date, timestamp or text`;
    throw badOption('watermarkColumn', 'BAD_WATERMARK', message);
  }
  if (query.comparesAlternatives && watermark.origin) {
    const message = `the query compares several columns with :watermark, and only ${quoted(watermark.name)} would be followed; select the greatest of them as one column, and make that the watermarkColumn`;
    throw badOption('query', 'BAD_QUERY', message);
  }
  // Refuses a lookback that does not suit the watermark.
  spanOf(settings.lookback, watermark);
  const tables = new Map<string, Table | undefined>();
  for (const { origin } of columns) {
    if (origin && !tables.has(labelOf(origin.table)))
      tables.set(labelOf(origin.table), await session.table(origin.table));
  }
  const table = watermark.origin && tables.get(labelOf(watermark.origin.table));
  const keys = new Map([...tables].map(([label, found]) => [label, keyOf(columns, label, found)]));
  const known = [...keys.values()].flatMap((found) => found ?? []);
  const given = settings.keyColumns?.map((name) => resultColumn(columns, name, 'keyColumns'));
  const isWholeKey = given !== undefined || (keys.size > 0 && ![...keys.values()].includes(undefined));
  // Part of a key will do, because rows that share an identity are counted. A view has none but its `id`.
  const hasOwnKey = watermark.origin && keys.get(labelOf(watermark.origin.table));
  const id = findByName(columns, 'id', true);
  const key = given ?? (isWholeKey || hasOwnKey ? known : id && [id]);
  // An expression may be volatile, as now() is, so it does not help to identify a row if anything else can.
  const fromTables = columns.filter((column) => column.origin);
  const stored = fromTables.length > 0 ? fromTables : columns;
  const identifying = key ?? stored;

  const isSortable = ({ type }: Column): boolean =>
    !['json', 'other', 'array'].includes(type.kind) && (syntax.isSortable?.(type) ?? true);
  const wished = orderItems(query.orderBy, columns, syntax);
  const order = new Map<Column, string>([[watermark, '']]);
  const isUnique = isWholeKey && key?.length === 1 && key[0] === watermark;
  for (const { column, direction } of wished[0]?.column === watermark && !isUnique ? wished : []) {
    if (column && !order.has(column)) order.set(column, direction);
  }
  const tieBreakers = isWholeKey ? identifying : [...new Set([...identifying, ...stored])];
  for (const column of tieBreakers.filter(isSortable).slice(0, MOST_SORT_COLUMNS)) {
    if (!order.has(column)) order.set(column, '');
  }

  // A join or a set-returning function can give one row of a table several times, with different expressions.
  const isExact =
    given !== undefined || (isWholeKey && (query.isSimple || fromTables.length === columns.length));
  const steady = query.isVolatile ? (fromTables.length > 0 ? fromTables : (key ?? columns)) : columns;
  const refs = (list: readonly Column[]): RowIdentity['key'] =>
    list.filter((column) => column !== watermark).map((column) => columnRef(columns, column));
  const identity: RowIdentity = {
    by: isExact ? 'key' : 'both',
    watermark: columnRef(columns, watermark),
    key: refs(key ?? []),
    content: isExact ? [] : refs(steady),
    isKeyed: key !== undefined,
  };
  const stores = table?.columns.find(({ name }) => name === watermark.origin?.column);
  return {
    columns,
    watermark,
    table,
    // An outer join can give NULL for a column that holds none.
    mayBeNull: (stores?.nullable ?? true) || query.hasOuterJoin,
    isUnique: isUnique && (given !== undefined || query.isSimple),
    isCounter: stores?.identity !== undefined,
    isUnfiltered: query.isSimple && !query.isFiltered && table?.isView === false,
    identity,
    contentIdentity: { ...identity, by: 'content', key: [], content: refs(steady) },
    order: [...order].map(([column, direction]) => reference(syntax, column) + direction),
  };
}

function labelOf({ schema, name }: TableName): string {
  return JSON.stringify([schema, name]);
}

/** The columns of the result that show one of a table's keys. */
function keyOf(
  columns: readonly ResultColumn[],
  label: string,
  table: Table | undefined,
): ResultColumn[] | undefined {
  const shown = (name: string): ResultColumn[] =>
    columns.filter(({ origin }) => origin?.column === name && labelOf(origin.table) === label);
  const isUsable = (name: string): boolean =>
    shown(name).length > 0 &&
    table?.columns.some((column) => column.name === name && !column.nullable) === true;
  return table?.uniqueKeys.find((names) => names.every(isUsable))?.flatMap(shown);
}
