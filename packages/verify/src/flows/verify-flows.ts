import { type NodeContext, RowlineError, type Source, type Transform } from '@rowline/core';
import type { SinkSettings, TableSink } from '@rowline/jdbcsink';
import {
  type DatabaseOptions,
  displayName,
  listTables,
  qualifiedName,
  selectTables,
  type TableName,
  type TableSelection,
} from '@rowline/sql';
import { checkPlans } from '../check';
import { End, retrying } from '../ends/end';
import { type CheckOptions, type CheckSettings, checkOptions, settingsOf } from '../options';
import type { Pair, Subject } from '../plan/pair';
import { nameOf, type Plan } from '../plan/plan';
import { openTablePair } from '../plan/table-pair';
import type { TableNames, VerifyReport } from '../report';
import { reportOn } from '../verify';
import { cannotVerify, type Feed, sourceFeed, tableFeed } from './feed';
import { type Destination, openFeedPair } from './feed-pair';

/** One way from a source to a sink. */
export interface Flow {
  /** For the report. */
  readonly name?: string;
  /** It is read from its start. For a source that follows whole tables, give their database and patterns. */
  readonly source: Source | (DatabaseOptions & TableSelection);
  readonly transforms?: readonly Transform[];
  readonly sink: TableSink;
  /** How long the job sleeps between polls, and so how much longer a row may be on its way. */
  readonly pollIntervalMs?: number;
}

/**
 * Compares the tables of some sinks with all that their sources would send them. Flows into one table are taken
 * together, so name every one of them.
 *
 * @example
 * ```ts
 * import { jdbcSink } from '@rowline/jdbcsink';
 * import { jdbcSource } from '@rowline/jdbcsource';
 * import { verifyFlows } from '@rowline/verify';
 *
 * const source = jdbcSource({ jdbcUrl: 'mysql://localhost/shop', query: 'SELECT id, total FROM orders' });
 * const sink = jdbcSink({ jdbcUrl: 'postgres://localhost/reports', tableName: 'orders' });
 * console.log((await verifyFlows([{ source, sink }])).equal);
 * ```
 */
export async function verifyFlows(flows: readonly Flow[], given: CheckOptions = {}): Promise<VerifyReport> {
  const settings = settingsOf(checkOptions, given);
  if (flows.length === 0) throw new RowlineError('config', 'BAD_OPTIONS', 'there is no table to verify');
  return reportOn(given, async (context) => {
    const ends = new Ends(context);
    try {
      const destinations = await destinationsOf(flows, ends, context);
      const pollMs = Math.max(...flows.map(({ pollIntervalMs = 0 }) => pollIntervalMs));
      const plans = [...new Set(destinations.map(({ end }) => end))].map((end) => {
        const own = destinations.filter((destination) => destination.end === end);
        const origins = own.flatMap(({ feeds }) => feeds.flatMap(({ origin }) => origin?.end ?? []));
        const schemas = own.map((destination) => destination.settings.schemaName);
        return planOf(own, { end, sources: [...new Set(origins)], schemas, pollMs }, settings);
      });
      return await checkPlans(plans, settings, context);
    } finally {
      await ends.close();
    }
  });
}

/** One end for each database that is written, and one for each that is read. */
class Ends {
  readonly #context: NodeContext;
  readonly #open = new Map<string, End>();

  constructor(context: NodeContext) {
    this.#context = context;
  }

  async get(
    role: 'source' | 'target',
    { jdbcUrl, credentials, driverClassName, baseDir }: DatabaseOptions,
  ): Promise<End> {
    const login = { jdbcUrl, credentials, driverClassName, baseDir };
    const key = JSON.stringify([role, login]);
    const end = this.#open.get(key) ?? (await End.open(login, this.#context));
    this.#open.set(key, end);
    return end;
  }

  async close(): Promise<void> {
    await Promise.all([...this.#open.values()].map((end) => end.close()));
  }
}

type Found = Destination & { readonly exists: boolean };

async function destinationsOf(flows: readonly Flow[], ends: Ends, context: NodeContext): Promise<Found[]> {
  const found = new Map<string, Found>();
  for (const flow of flows) {
    const settings = flow.sink.settings();
    if (settings.connection) {
      const message =
        'a sink to verify needs a jdbcUrl, since its tables are read on connections of their own';
      throw new RowlineError('config', 'BAD_OPTIONS', message, { option: 'connection' });
    }
    const end = await ends.get('target', settings);
    for (const feed of await feedsOf(flow, ends, context)) {
      const wanted = tableFor(feed, settings);
      const table = await retrying(context, () => end.use(context, (session) => session.table(wanted)));
      const name = table ? { schema: table.schema, name: table.name } : wanted;
      // By the table's own name, since a repair that knew of only one feed would delete the rows of the others.
      const key = `${end.database.endpoint.address} ${displayName(name)}`;
      const destination = found.get(key) ?? { end, name, settings, feeds: [], exists: table !== undefined };
      destination.feeds.push(feed);
      found.set(key, destination);
    }
  }
  return [...found.values()];
}

async function feedsOf(
  { name, source, transforms = [] }: Flow,
  ends: Ends,
  context: NodeContext,
): Promise<Feed[]> {
  if ('role' in source) return [sourceFeed(name ?? 'source', source, transforms)];
  const end = await ends.get('source', source);
  const list = await retrying(context, () => end.use(context, (session) => listTables(session)));
  return selectTables(list.tables, source).map((table) => {
    const ref = { schema: table.schema === list.defaultSchema ? undefined : table.schema, name: table.name };
    return tableFeed(nameOf(table), { end, table, ref }, transforms);
  });
}

function tableFor({ name, origin }: Feed, { schemaName, tableName }: SinkSettings): TableName {
  if (tableName !== undefined) return { schema: schemaName, name: tableName };
  if (!origin) throw cannotVerify(name, 'its sink names no table');
  return { schema: schemaName ?? origin.ref.schema, name: origin.ref.name };
}

function planOf(destinations: readonly Found[], target: Plan['target'], settings: CheckSettings): Plan {
  const subjects: Subject[] = [];
  const missing: TableNames[] = [];
  for (const destination of destinations) {
    const source = [...new Set(destination.feeds.map(({ name }) => name))].join(', ');
    const names = { source, target: nameOf(destination.name) };
    if (destination.exists)
      subjects.push({ ...names, open: (context) => openPair(destination, settings, context) });
    else missing.push(names);
  }
  return { target, subjects, missing, extra: [] };
}

/** A table that goes straight to another is compared as such, which is quicker and can use checksums. */
async function openPair(
  destination: Destination,
  { ignored }: CheckSettings,
  context: NodeContext,
): Promise<Pair> {
  const { end, name, settings, feeds } = destination;
  const [feed, another] = feeds;
  if (
    !feed?.origin ||
    another ||
    feed.transforms.length > 0 ||
    settings.extension ||
    settings.deletedColumn ||
    settings.upsertKeyColumns
  ) {
    return openFeedPair(destination, ignored, context);
  }
  const { origin } = feed;
  const conversion = { timeZone: settings.timeZone, zeroDates: settings.zeroDates };
  const pairing = { source: origin.end, target: end, conversion, ignored, fit: (column: string) => column };
  const target = { ...origin.table, ...name, from: qualifiedName(end.database.dialect.syntax, name) };
  const pair = await openTablePair(pairing, { source: origin.table, target }, context);
  // A job leaves the target's own columns alone.
  return {
    ...pair,
    extraColumns: [],
    isInsertOnly: settings.writeMode === 'INSERT',
    missingColumns: settings.ignoreUnknownFields ? [] : pair.missingColumns,
  };
}
