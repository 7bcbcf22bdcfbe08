import { type NodeContext, RowlineError } from '@rowline/core';
import { type DatabaseSchema, displayName, type QualifiedName, type TablePair } from '@rowline/sql';
import type { End } from '../ends/end';

/** Throws unless the role sees all the rows of both tables. */
export type RequireWhole = (pair: TablePair) => void;

/** Looks for what would make two tables seem equal when they are not: hidden rows, or one table under two URLs. */
export async function survey(
  source: End,
  target: End,
  pairs: readonly TablePair[],
  context: NodeContext,
): Promise<RequireWhole> {
  const [ours, theirs] = await Promise.all([
    schemaOf(
      source,
      pairs.map((pair) => pair.source),
      context,
    ),
    schemaOf(
      target,
      pairs.map((pair) => pair.target),
      context,
    ),
  ]);
  const isOneDatabase = ours !== undefined && ours.identity.id === theirs?.identity.id;
  const same = isOneDatabase && pairs.find((pair) => displayName(pair.source) === displayName(pair.target));
  if (same) {
    const message = `${displayName(same.source)} would be compared with itself; name another database or schema`;
    throw new RowlineError('config', 'BAD_OPTIONS', message, { option: 'to' });
  }
  const faultsOf = (schema: DatabaseSchema | undefined): Map<string, string | undefined> =>
    new Map(schema?.tables.map((table) => [displayName(table), table.unreadable]));
  const faults = { source: faultsOf(ours), target: faultsOf(theirs) };
  return (pair) => {
    for (const side of ['source', 'target'] as const) {
      const name = displayName(pair[side]);
      const fault = faults[side].get(name);
      if (fault)
        throw new RowlineError('fatal', 'NO_RIGHT', `the ${side}'s ${name} cannot be read: ${fault}`);
    }
  };
}

/** `undefined` for a dialect that cannot read definitions. */
export async function schemaOf(
  end: End,
  tables: readonly QualifiedName[],
  context: NodeContext,
): Promise<DatabaseSchema | undefined> {
  if (!end.database.dialect.schema || tables.length === 0) return undefined;
  const { readSchema } = await import('@rowline/sql/design');
  return end.use(context, (session) => readSchema(session, tables));
}
