import { type NodeContext, RowlineError, type RowSet } from '@rowline/core';
import { DEFAULT_BATCH_ROWS, Semaphore } from '@rowline/core/internal';
import type { Connection, QualifiedName, Snapshot } from '../dialect';
import type { Database } from '../session/database';
import type { Session } from '../session/session';
import { schemaRoles } from './roles';

interface SnapshotParts extends Partial<Snapshot<Session>> {
  /** The most reads at a time. With `members`, it is their number. */
  readonly readers: number;
  /** Sessions that keep the snapshot alive, and are closed with it. */
  readonly holders?: readonly Session[];
}

/** One moment of a database, which several queries can read side by side. */
export class SourceSnapshot {
  readonly readers: number;
  /** Sentences for the user, on where it falls short. */
  readonly caveats: readonly string[];
  readonly #database: Database;
  readonly #context: NodeContext;
  readonly #parts: SnapshotParts;
  readonly #permits: Semaphore;
  readonly #holderTurn = new Semaphore(1);
  readonly #idle: Session[];
  #isClosed = false;

  /** For a snapshot that the caller has made, such as a replication slot's. `openSnapshot` makes a new one. */
  constructor(database: Database, context: NodeContext, parts: SnapshotParts) {
    this.readers = parts.members?.length ?? parts.readers;
    this.caveats = parts.caveats ?? [];
    this.#database = database;
    this.#context = context;
    this.#parts = parts;
    this.#permits = new Semaphore(this.readers);
    this.#idle = [...(parts.members ?? [])];
  }

  /** Waits for a free reader, and streams a query's rows as they were at the moment. `caller`'s signal ends it. */
  async *read(
    sql: string,
    batchRows: number = DEFAULT_BATCH_ROWS,
    caller: NodeContext = this.#context,
  ): AsyncGenerator<RowSet, void> {
    const { session, release } = await this.#acquire(caller);
    session.workFor(caller);
    const reading = session.read(sql, { batchRows, fetchSize: batchRows, snapshot: this.#parts.id });
    try {
      for (let next = await reading.next(); !next.done; next = await reading.next()) yield next.value;
    } finally {
      // To stop early costs the connection, and the last one that sees the snapshot cannot be replaced.
      const isLast = this.#parts.members?.every((member) => member === session || !member.isOpen);
      if (isLast) await drain(reading);
      await reading.return();
      session.workFor(this.#context);
      release();
    }
  }

  /** The names of the tables whose rows it has not shown, because they were truncated or rewritten meanwhile. */
  async spoiled(among?: readonly QualifiedName[]): Promise<readonly string[]> {
    if (!this.#parts.spoiled) return [];
    const release = await this.#holderTurn.acquire();
    return this.#parts.spoiled(among).finally(release);
  }

  async close(): Promise<void> {
    const { members = [], holders = [] } = this.#parts;
    this.#isClosed = true;
    await Promise.all([...this.#idle, ...members, ...holders].map((session) => session.close()));
  }

  async #acquire({ signal }: NodeContext): Promise<{ readonly session: Session; release(): void }> {
    for (;;) {
      const releasePermit = await this.#permits.acquire(signal);
      const { members } = this.#parts;
      try {
        const session =
          this.#idle.pop() ?? (members ? undefined : await this.#database.connect(this.#context));
        if (session) return { session, release: () => this.#release(session, releasePermit) };
        if (!members?.some(({ isOpen }) => isOpen)) throw snapshotLost();
        // This is the permit of a member that is gone, so it is never given back.
      } catch (error) {
        releasePermit();
        throw error;
      }
    }
  }

  #release(session: Session, releasePermit: () => void): void {
    if (this.#isClosed) void session.close();
    else if (session.isOpen) this.#idle.push(session);
    releasePermit();
  }
}

/** Fixes the present moment for reading these tables, with up to `readers` connections. */
export async function openSnapshot(
  database: Database,
  context: NodeContext,
  { tables, readers }: { readonly tables: readonly QualifiedName[]; readonly readers: number },
): Promise<SourceSnapshot> {
  const sessions = new Map<Connection, Session>();
  const connect = async (): Promise<Connection> => {
    const session = await database.connect(context);
    const connection = await session.run(async (own) => own);
    sessions.set(connection, session);
    return connection;
  };
  try {
    const holder = sessions.get(await connect()) as Session;
    const roles = await schemaRoles(holder);
    const snapshot = await holder.run((connection) =>
      roles.snapshot(connection, { tables, readers, connect }),
    );
    return new SourceSnapshot(database, context, {
      ...snapshot,
      readers,
      members: snapshot.members?.map((member) => sessions.get(member) as Session),
      holders: [...sessions.values()],
      spoiled:
        snapshot.spoiled && ((among) => holder.run(async () => (await snapshot.spoiled?.(among)) ?? [])),
    });
  } catch (error) {
    await Promise.all([...sessions.values()].map((session) => session.close()));
    throw error;
  }
}

async function drain(reading: AsyncIterator<unknown>): Promise<void> {
  try {
    while (!(await reading.next()).done);
  } catch {
    // The caller has left these rows already, for a reason of its own.
  }
}

function snapshotLost(): RowlineError {
  return new RowlineError(
    'fatal',
    'SNAPSHOT_LOST',
    'the connections that held the snapshot of the source are lost',
  );
}
