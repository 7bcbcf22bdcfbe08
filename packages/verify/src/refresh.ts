import type { ConversionOptions, NodeContext } from '@rowline/core';
import {
  type DatabaseOptions,
  displayName,
  type ListedTable,
  listTables,
  type QualifiedName,
  qualifiedName,
} from '@rowline/sql';
import { checkPlans } from './check';
import { type End, retrying, withEnds } from './ends/end';
import type { SnapshotReader } from './ends/table-side';
import { followersOf } from './live/jobs';
import { checkOptions, settingsOf } from './options';
import type { Subject } from './plan/pair';
import { nameOf } from './plan/plan';
import { openTablePair } from './plan/table-pair';
import type { TableReport } from './report';

interface RefreshedTable {
  readonly source: ListedTable;
  readonly target: QualifiedName;
  /** The columns to compare and write, by their names on each side. */
  readonly columns: readonly { readonly source: string; readonly target: string }[];
}

interface RefreshRequest<Table extends RefreshedTable> {
  readonly from: DatabaseOptions;
  readonly to: DatabaseOptions;
  readonly toSchema?: string;
  readonly tables: readonly Table[];
  readonly conversion: ConversionOptions;
  /** The moment of the source that the tables are to show. */
  readonly snapshot: SnapshotReader;
  /** Called with the tables that differ, before each round of writes. It may throw to prevent them. */
  beforeWriting(tables: readonly Table[]): Promise<void>;
}

/**
 * For `@rowline/sync`, and it may change in any release: writes what differs in tables that are paired already.
 * It gives a report for each table, in order.
 */
export function refreshTables<Table extends RefreshedTable>(
  request: RefreshRequest<Table>,
  context: NodeContext,
): Promise<TableReport[]> {
  const { tables, conversion, toSchema } = request;
  return withEnds(request, context, async (source, end) => {
    // A job may have written rows that are newer than the snapshot, so beside one the source is read as it is now.
    const watched = {
      end,
      sources: [source],
      schemas: [toSchema],
      tables: tables.map(({ target }) => nameOf(target)),
    };
    const isLive = (await followersOf(watched, context)).length > 0;
    const snapshot = isLive ? undefined : request.snapshot;
    const listed = await listedIn(end, toSchema, context);
    const settings = settingsOf(checkOptions, { repair: true, show: 1, settleMs: isLive ? undefined : 0 });
    const subjects = tables.map((table): Subject => {
      const names = new Map(table.columns.map((column) => [column.source, column.target]));
      const pairing = {
        source,
        target: end,
        conversion,
        snapshot,
        ignored: settings.ignored,
        fit: (name: string) => names.get(name),
      };
      // A table that an earlier run loaded may have been dropped since the plan was made.
      const target = listed.get(displayName(table.target)) ?? {
        ...table.source,
        ...table.target,
        from: qualifiedName(end.database.dialect.syntax, table.target),
      };
      const open: Subject['open'] = (own) => openTablePair(pairing, { source: table.source, target }, own);
      return { source: nameOf(table.source), target: nameOf(table.target), open };
    });
    const beforeWriting = (differing: readonly Subject[]): Promise<void> =>
      request.beforeWriting(tables.filter((_, at) => differing.includes(subjects[at] as Subject)));
    return checkPlans(
      [{ target: watched, subjects, missing: [], extra: [] }],
      { ...settings, beforeWriting },
      context,
    );
  });
}

async function listedIn(
  end: End,
  schema: string | undefined,
  context: NodeContext,
): Promise<Map<string, ListedTable>> {
  const { tables } = await retrying(context, () =>
    end.use(context, (session) => listTables(session, schema)),
  );
  return new Map(tables.map((table) => [displayName(table), table]));
}
