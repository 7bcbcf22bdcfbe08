import { type DatabasePlace, type Moment, type NodeContext, RowlineError, type RowSet } from '@rowline/core';
import { type Database, listTables, placeOf } from '@rowline/sql';
import { openSnapshot, type SourceSnapshot } from '@rowline/sql/design';
import type { SourceSettings } from './options';

/** Where any connection can join a snapshot. Elsewhere one reads alone, since more would take a lock. */
const MOST_READERS = 64;

const snapshots = new WeakMap<Moment, Map<string, Promise<SourceSnapshot>>>();

/** Reads a query at a moment that other sources share. `afresh` reads it as it is now. */
export type MomentReader = (
  sql: string,
  batchRows: number,
  context: NodeContext,
  afresh: () => AsyncIterable<RowSet>,
) => AsyncIterable<RowSet>;

/** There is none for a query that may read what the job has written. */
export async function momentReader(
  moment: Moment,
  database: Database,
  { jdbcUrl, credentials, query }: SourceSettings,
  context: NodeContext,
): Promise<MomentReader | undefined> {
  const { schema, reader, catalogue } = database.dialect;
  if (!schema || !catalogue.listTables) return undefined;
  const mentions = (name: string): boolean => query.toLowerCase().includes(name.toLowerCase());
  const session = await database.connect(context);
  try {
    const own = await placeOf(session);
    const mayRead = ({ server, database: name }: DatabasePlace): boolean =>
      server === own.server && (name === own.database || mentions(name));
    if (moment.written.some(mayRead)) return undefined;

    const open = async (): Promise<SourceSnapshot> => {
      const { tables } = await listTables(session);
      // It outlives the branch that asks first.
      const lasting = { log: context.log, signal: new AbortController().signal };
      const snapshot = await openSnapshot(database, lasting, {
        tables,
        readers: reader.shareSnapshot ? MOST_READERS : 1,
      });
      moment.atEnd(() => snapshot.close());
      return snapshot;
    };
    const byLogin = snapshots.get(moment) ?? new Map<string, Promise<SourceSnapshot>>();
    const login = JSON.stringify([jdbcUrl, credentials?.username]);
    const opening = byLogin.get(login)?.catch(open) ?? open();
    snapshots.set(moment, byLogin.set(login, opening));
    return readerOf(await opening, mentions);
  } finally {
    await session.close();
  }
}

function readerOf(snapshot: SourceSnapshot, mentions: (name: string) => boolean): MomentReader {
  return async function* (sql, batchRows, context, afresh) {
    let hasRows = false;
    try {
      for await (const rows of snapshot.read(sql, batchRows, context)) {
        hasRows = true;
        yield rows;
      }
      const spoiled = await snapshot.spoiled();
      refuseSpoiled(spoiled.filter((name) => mentions(name.replace(/.*\.|"/g, ''))));
    } catch (error) {
      // An outage, or the failure of another branch, may have ended the snapshot. Any other error comes again.
      if (hasRows || context.signal.aborted) throw error;
      yield* afresh();
    }
  };
}

export function refuseSpoiled(tables: readonly string[]): void {
  if (tables.length === 0) return;
  const message = `${tables.join(', ')} was truncated or rewritten during the read, so its rows may be missing`;
  throw new RowlineError('fatal', 'SNAPSHOT_LOST', message);
}
