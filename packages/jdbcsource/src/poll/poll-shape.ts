import { type Column, quoted } from '@rowline/core';
import { isTemporal } from '@rowline/core/internal';
import { findByName, type ResultColumn, type Session, type Table, type TableName } from '@rowline/sql';
import { DURATION, type SourceSettings } from '../options';
import { orderItems, reference } from '../query/derived-query';
import { badOption, refuseRepeatedNames, resultColumn } from '../query/result-columns';
import type { WatermarkQuery } from '../query/watermark-query';
import { isMeasurable, ticksOf } from './scale';
import type { RowIdentity } from './seen-rows';

/** What a streaming query's columns, and the tables behind them, mean for polling it. */
export interface PollShape {
  readonly columns: readonly ResultColumn[];
  readonly watermark: ResultColumn;
  /** The table that the watermark comes from, if the database says. */
  readonly table: Table | undefined;
  readonly mayBeNull: boolean;
  readonly identity: RowIdentity;
  /** By watermark, and then the same way every time, so that a read can resume inside a large tie. */
  readonly order: readonly string[];
  readonly lookbackTicks: bigint | undefined;
}

const MS_PER_UNIT: Readonly<Record<string, number>> = {
  ms: 1,
  s: 1000,
  m: 60_000,
  h: 3_600_000,
  d: 86_400_000,
};
/** Enough to settle the order of nearly any rows, without making every poll sort on whole wide ones. */
const MOST_SORT_COLUMNS = 8;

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
  return {
    columns,
    watermark,
    table,
    mayBeNull: table?.columns.find(({ name }) => name === watermark.origin?.column)?.nullable ?? true,
    identity: { columns: identifying.map((column) => column.name), isKey: key !== undefined },
    order: [...order].map(([column, direction]) => reference(syntax, column) + direction),
    lookbackTicks: lookbackTicks(settings.lookback, watermark),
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

function lookbackTicks(lookback: SourceSettings['lookback'], { name, type }: Column): bigint | undefined {
  if (lookback === undefined) return undefined;
  const [, amount, unit = ''] = DURATION.exec(`${lookback}`) ?? [];
  if (isTemporal(type))
    return (
      BigInt(Math.ceil(amount ? Number(amount) * (MS_PER_UNIT[unit] ?? 1) : Number(lookback))) * 1_000_000n
    );
  if (isMeasurable(type) && !amount) return ticksOf(lookback, { kind: 'float', bits: 64 });
  const message = isMeasurable(type)
    ? `lookback must be a plain number, in the unit of the watermark ${quoted(name)}`
    : `lookback needs a watermark that is a number or a time, and ${quoted(name)} is neither`;
  throw badOption('lookback', 'BAD_LOOKBACK', message);
}
