import {
  type Column,
  type ColumnType,
  type Converter,
  converter,
  type NodeContext,
  quoted,
  type Row,
  rowSet,
  type Value,
} from '@rowline/core';
import { matchColumns, type SinkSettings } from '@rowline/jdbcsink';
import { findByName, qualifiedName, type Table, type TableColumn, type TableName } from '@rowline/sql';
import type { Repeats } from '../compare/unmatched';
import type { End } from '../ends/end';
import { type Side, TableSide } from '../ends/table-side';
import type { IgnoredColumns } from '../plan/ignored-columns';
import { keysOf, type Pair, requireColumns, rowRule } from '../plan/pair';
import { readableTable } from '../plan/table-pair';
import { convertOrMark } from '../values/column-rule';
import { type Feed, rowsOf } from './feed';

/** A table of a sink, and all that is sent to it. */
export interface Destination {
  readonly end: End;
  readonly name: TableName;
  readonly settings: SinkSettings;
  readonly feeds: Feed[];
}

export async function openFeedPair(
  destination: Destination,
  ignored: IgnoredColumns,
  context: NodeContext,
): Promise<Pair> {
  const { end, name, settings } = destination;
  const table = await readableTable(end, name, context);
  const { filled, unknown } = await fieldsOf(destination, table, context);
  // With no rows in the source, every row of the target is extra, whatever its columns.
  const declared = table.columns.filter(
    (column) =>
      !ignored.has(table, column.name) &&
      !column.generated &&
      (filled.size + unknown.size === 0 || filled.has(column)),
  );
  requireColumns(declared, table);
  const key = keyOf(settings, table, declared);
  const from = liveRows(destination, table);
  const target = await TableSide.open({ end, from, declared, order: key }, context);
  const source = feedSide(destination, table, declared);
  const conversion = { timeZone: settings.timeZone, zeroDates: settings.zeroDates };
  const lacking = [...unknown].filter((field) => !ignored.has(table, field));
  return {
    source,
    target,
    table,
    rule: rowRule(source, target, key, conversion),
    repeats: key.length > 0 ? repeatsOf(destination) : 'count',
    conversion,
    missingColumns: settings.ignoreUnknownFields && !settings.addColumns ? [] : lacking,
    extraColumns: [],
    isInsertOnly: settings.writeMode === 'INSERT',
    cannotRepair:
      settings.deletedColumn &&
      'its sink marks deleted rows, which a repair cannot do; use the reload option of its source',
  };
}

/** What follows FROM for the table's rows, without those that are marked as deleted. */
function liveRows({ end, settings: { deletedColumn } }: Destination, table: Table): string {
  const { syntax } = end.database.dialect;
  const whole = qualifiedName(syntax, table);
  const mark = deletedColumn && findByName(table.columns, deletedColumn, true);
  return mark ? `(SELECT * FROM ${whole} WHERE ${syntax.quote(mark.name)} IS NULL) live` : whole;
}

/**
 * The columns that the feeds fill, and their fields that have none. A source with a schema shows all its fields
 * in its first rows. Records may bring new ones at any time.
 */
async function fieldsOf(
  { feeds, settings }: Destination,
  table: Table,
  context: NodeContext,
): Promise<{ readonly filled: ReadonlySet<TableColumn>; readonly unknown: ReadonlySet<string> }> {
  const filled = new Set<TableColumn>();
  const unknown = new Set<string>();
  for (const feed of feeds) {
    let rejected = 0;
    const countRejects = (count: number): void => {
      rejected += count;
    };
    for await (const { columns, length } of rowsOf(
      feed,
      settings.tableName === undefined,
      context,
      countRejects,
    )) {
      for (const [at, { column }] of matchColumns(columns, table).entries()) {
        if (column) filled.add(column);
        else unknown.add((columns[at] as Column).name);
      }
      const hasSchema = columns.every(({ type }) => type.kind !== 'dynamic' && type.kind !== 'spelled');
      if (length > 0 && hasSchema && feed.transforms.length === 0) break;
    }
    if (rejected === 0) continue;
    const message = `${rejected} of the records of ${quoted(feed.name)} never reach the sink, and are not compared`;
    context.log.warn({ rejected }, message);
  }
  return { filled, unknown };
}

function keyOf({ upsertKeyColumns }: SinkSettings, table: Table, columns: readonly TableColumn[]): number[] {
  const given = upsertKeyColumns?.map((name) =>
    columns.indexOf(findByName(columns, name, true) as TableColumn),
  );
  return given && !given.includes(-1) ? given : (keysOf(table, columns)[0] ?? []);
}

function repeatsOf({ settings, feeds }: Destination): Repeats {
  if (settings.writeMode === 'UPSERT' || feeds.some(({ upserts }) => upserts)) return 'last';
  return settings.writeMode === 'INSERT_IGNORE' ? 'first' : 'count';
}

/** The feeds' rows one after another, converted as the sink converts them. */
function feedSide({ feeds, settings }: Destination, table: Table, columns: readonly TableColumn[]): Side {
  const required = settings.extension && findByName(table.columns, settings.extension.requiredColumn, true);
  const cellMaker = (fields: readonly Column[], column: TableColumn): ((row: Row) => Value) => {
    const matches = matchColumns(fields, table);
    // Records may spell one field in two ways, and the better claim comes first.
    const places = [...fields.keys()]
      .filter((at) => matches[at]?.column === column)
      .sort((a, b) => Number(matches[a]?.rival !== undefined) - Number(matches[b]?.rival !== undefined));
    const readers = places.map((at) => {
      const { type } = fields[at] as Column;
      const standard = (from: ColumnType): Converter | undefined => converter(from, column.type, settings);
      const convert =
        column === required ? settings.extension?.converter(type, column.type, standard) : standard(type);
      return (row: Row): Value => convertOrMark(convert, row[at], type);
    });
    // An absent field leaves the column's default, or in an upsert whatever was there.
    const absent = settings.writeMode !== 'UPSERT' && !column.hasDefault ? null : undefined;
    return (row) => {
      for (const read of readers) {
        const cell = read(row);
        if (cell !== undefined) return cell;
      }
      return absent;
    };
  };
  const makers = new WeakMap<readonly Column[], ((row: Row) => Value)[]>();
  return {
    columns: columns.map(({ name, type }) => ({ name, type })),
    isConverted: true,
    async *read(context) {
      for (const feed of feeds) {
        for await (const batch of rowsOf(feed, settings.tableName === undefined, context)) {
          const cells =
            makers.get(batch.columns) ?? columns.map((column) => cellMaker(batch.columns, column));
          makers.set(batch.columns, cells);
          const rows = batch.rows().map((row) => cells.map((cell) => cell(row)));
          yield rowSet(columns, rows, batch.bytes);
        }
      }
    },
  };
}
