import { type ConversionOptions, type NodeContext, RowlineError } from '@rowline/core';
import {
  displayName,
  findByName,
  type ListedTable,
  type Table,
  type TableColumn,
  type TableName,
} from '@rowline/sql';
import type { End } from '../ends/end';
import { type SnapshotReader, TableSide } from '../ends/table-side';
import type { IgnoredColumns } from './ignored-columns';
import { hasKey, keysOf, type Pair, requireColumns, rowRule } from './pair';

/** What all the tables of two databases share. */
export interface Pairing {
  readonly source: End;
  readonly target: End;
  readonly conversion: ConversionOptions;
  readonly snapshot?: SnapshotReader;
  readonly ignored: IgnoredColumns;
  /** The target's name for a column of the source, unless it is to be left out. */
  fit(name: string): string | undefined;
}

export async function openTablePair(
  pairing: Pairing,
  listed: { readonly source: ListedTable; readonly target: ListedTable },
  context: NodeContext,
): Promise<Pair> {
  const { conversion, snapshot } = pairing;
  const [ours, theirs] = await Promise.all([
    readableTable(pairing.source, listed.source, context),
    readableTable(pairing.target, listed.target, context),
  ]);
  const { sources, targets, missingColumns, extraColumns } = pairColumns(pairing, ours, theirs);
  requireColumns(targets, theirs);
  const sourceKeys = keysOf(ours, sources);
  const targetKeys = keysOf(theirs, targets);
  const shared = targetKeys.find((key) => hasKey(sourceKeys, key));
  const key = shared ?? targetKeys[0] ?? sourceKeys[0] ?? [];
  const [source, target] = await Promise.all([
    TableSide.open(
      { ...listed.source, end: pairing.source, declared: sources, order: key, snapshot },
      context,
    ),
    TableSide.open({ ...listed.target, end: pairing.target, declared: targets, order: key }, context),
  ]);
  const rule = rowRule(source, target, key, conversion);
  const repeats = shared ? 'never' : 'count';
  return { source, target, table: theirs, rule, repeats, conversion, missingColumns, extraColumns };
}

export async function readableTable(end: End, name: TableName, context: NodeContext): Promise<Table> {
  const table = await end.use(context, (session) => session.table(name));
  const place = `${displayName(name)} in ${end.database.endpoint.address}`;
  if (!table) throw new RowlineError('fatal', 'TABLE_NOT_FOUND', `there is no table ${place}`);
  if (!table.deniedRights?.includes('SELECT')) return table;
  throw new RowlineError('fatal', 'NO_RIGHT', `the role may not SELECT from ${place}`);
}

function pairColumns({ fit, ignored }: Pairing, ours: Table, theirs: Table) {
  const sources: TableColumn[] = [];
  const targets: TableColumn[] = [];
  const missingColumns: string[] = [];
  const claimed = new Set(ours.columns.map(({ name }) => fit(name)));
  const unpaired = new Set(theirs.columns);
  for (const column of ours.columns) {
    const name = fit(column.name);
    if (name === undefined) continue;
    const free = [...unpaired].filter((other) => other.name === name || !claimed.has(other.name));
    const twin = findByName(free, name, true);
    if (twin) unpaired.delete(twin);
    const isIgnored = [ignored.has(ours, column.name), twin && ignored.has(theirs, twin.name)];
    if (isIgnored.includes(true)) continue;
    if (twin) {
      sources.push(column);
      targets.push(twin);
    } else missingColumns.push(column.name);
  }
  const extraColumns = [...unpaired].map(({ name }) => name).filter((name) => !ignored.has(theirs, name));
  return { sources, targets, missingColumns, extraColumns };
}
