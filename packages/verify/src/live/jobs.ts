import type { NodeContext } from '@rowline/core';
import { findByName, qualifiedName, type Session, type Table } from '@rowline/sql';
import { type End, retrying } from '../ends/end';

const CHECKPOINTS = 'rowline_checkpoints';

/** Where to look for the jobs that write to some tables. */
export interface Watched {
  readonly end: End;
  /** Where a job would keep its checkpoints, besides the default schema. */
  readonly schemas: readonly (string | undefined)[];
  /** The databases that they may be following. */
  readonly sources: readonly End[];
  /** As `schema.table`. */
  readonly tables: readonly string[];
}

/** What a checkpoint tells of a job that follows a source. */
export interface Follower {
  /** Its table, with or without the schema, or `*` for a sink of many tables. */
  readonly target: string;
  readonly identity?: Readonly<Record<string, string>>;
  readonly position?: { readonly value?: unknown; readonly label?: string };
}

/** The jobs that keep their checkpoints in the target, and so may be writing to these tables now. */
export async function followersOf(
  { end, schemas, tables }: Watched,
  context: NodeContext,
): Promise<Follower[]> {
  const found: Follower[] = [];
  for (const schema of new Set([...schemas, undefined])) {
    const read = async (session: Session): Promise<Follower[]> => {
      const table = await session.table({ schema, name: CHECKPOINTS });
      return table ? followersIn(session, table) : [];
    };
    found.push(...(await retrying(context, () => end.use(context, read))));
  }
  return found.filter((follower) => tables.some((table) => isFor(follower, table)));
}

export function isFor({ target }: Follower, table: string): boolean {
  return target.endsWith('*') || `.${table}`.toLowerCase().endsWith(`.${target.toLowerCase()}`);
}

async function followersIn(session: Session, table: Table): Promise<Follower[]> {
  const { syntax } = session.dialect;
  const [state, revision] = ['state', 'revision'].map((name) => findByName(table.columns, name, true));
  // A role that may not look must assume a job.
  if (!state || !revision || table.deniedRights?.includes('SELECT')) return [{ target: '*' }];
  const { rows } = await session.query(
    `SELECT ${syntax.quote(state.name)} FROM ${qualifiedName(syntax, table)}
     WHERE ${syntax.quote(revision.name)} NOT LIKE 'page %'`,
  );
  return rows
    .map(([json]) => stateIn(json ?? ''))
    .filter((saved): saved is Follower => typeof saved?.target === 'string');
}

/** A job with a damaged checkpoint cannot be running. */
function stateIn(json: string): Partial<Follower> | undefined {
  try {
    return JSON.parse(json);
  } catch {
    return undefined;
  }
}
