import { type ConversionOptions, type NodeContext, RowlineError } from '@rowline/core';
import {
  displayName,
  fitName,
  type ListedTable,
  listTables,
  type NamingOptions,
  pairTables,
  selectTables,
  type TableSelection,
  targetName,
} from '@rowline/sql';
import type { End } from '../ends/end';
import type { TableNames } from '../report';
import type { IgnoredColumns } from './ignored-columns';
import type { Subject } from './pair';
import { nameOf, type Plan } from './plan';
import { survey } from './survey';
import { openTablePair, type Pairing } from './table-pair';

export interface DatabaseChoice extends TableSelection, ConversionOptions {
  readonly toSchema?: string;
  readonly ignored: IgnoredColumns;
}

/** Pairs the tables of two databases under the names that `sync` gives them. */
export async function planDatabases(
  source: End,
  target: End,
  choice: DatabaseChoice,
  context: NodeContext,
): Promise<Plan> {
  const { toSchema, timeZone, zeroDates } = choice;
  const [ours, theirs] = await Promise.all([
    source.use(context, (session) => listTables(session)),
    target.use(context, (session) => listTables(session, toSchema)),
  ]);
  const naming: NamingOptions = {
    source: ours,
    target: theirs,
    syntax: target.database.dialect.syntax,
    toSchema,
  };
  const strangers = strangersIn(ours.tables, naming);
  const chosen = new Set(selectTables([...ours.tables, ...strangers], choice));
  if (chosen.size === 0) {
    const message = `there is no table to compare in ${source.database.endpoint.address}`;
    throw new RowlineError('config', 'TABLE_NOT_FOUND', message, { option: 'from' });
  }
  const pairing: Pairing = {
    source,
    target,
    conversion: { timeZone, zeroDates },
    ignored: choice.ignored,
    fit: (name) => fitName(name, naming),
  };
  const pairs = pairTables(
    ours.tables.filter((table) => chosen.has(table)),
    naming,
  );
  const requireWhole = await survey(
    source,
    target,
    pairs.filter(({ existing }) => existing),
    context,
  );
  const subjects: Subject[] = [];
  const missing: TableNames[] = [];
  for (const pair of pairs) {
    const names = { source: nameOf(pair.source), target: nameOf(pair.target) };
    const { existing } = pair;
    if (!existing) {
      missing.push(names);
      continue;
    }
    const open: Subject['open'] = async (own) => {
      requireWhole(pair);
      return openTablePair(pairing, { source: pair.source, target: existing }, own);
    };
    subjects.push({ ...names, open });
  }
  const extra = strangers.filter((table) => chosen.has(table)).map((table) => ({ target: nameOf(table) }));
  return { target: { end: target, sources: [source], schemas: [toSchema] }, subjects, missing, extra };
}

/** The target's tables that no table of the source goes to. */
function strangersIn(sources: readonly ListedTable[], naming: NamingOptions): ListedTable[] {
  const { target, toSchema } = naming;
  const places = new Set(sources.map((table) => displayName(targetName(table, naming)).toLowerCase()));
  const schema = toSchema === undefined ? undefined : fitName(toSchema, naming).toLowerCase();
  return target.tables.filter(
    (table) =>
      !places.has(displayName(table).toLowerCase()) &&
      (schema === undefined || table.schema.toLowerCase() === schema),
  );
}
