import type { NodeContext, PoolOptions } from '@rowline/core';
import { Semaphore } from '@rowline/core/internal';
import type { Session } from './session';

const IDLE_TIMEOUT_MS = 30_000;
const REST_MS = 1000;
const ALONE: PoolOptions = { maxSize: 1, minIdle: 1 };

type Connect = (context: NodeContext) => Promise<Session>;

/** A session that one caller has to itself for a while. */
export interface Lease {
  readonly session: Session;
  /** The session must be outside any transaction, or else closed. */
  release(): void;
  /** Lets another connection take this one's place, because it will be held while it waits for others. */
  leavePool(): void;
}

/** The pools that are in use, by the job's options and then by database, login and purpose. */
const pools = new WeakMap<PoolOptions, Map<string, Pool>>();

/** A bounded number of connections to one database, which the nodes of a job take turns on. */
export class Pool {
  readonly #connect: Connect;
  readonly #options: PoolOptions;
  readonly #permits: Semaphore;
  /** Oldest first, each with the timer that closes it. */
  readonly #idle = new Map<Session, NodeJS.Timeout>();
  readonly #resting = new WeakSet<Session>();
  #users = 0;

  private constructor(connect: Connect, options: PoolOptions) {
    this.#connect = connect;
    this.#options = options;
    this.#permits = new Semaphore(options.maxSize);
  }

  /** Joins the pool that `options` has under `key`. With no options, it is a pool of one, for the caller alone. */
  static join(options: PoolOptions | undefined, key: string, connect: Connect): Pool {
    const known = (options && pools.get(options)) ?? new Map<string, Pool>();
    const pool = known.get(key) ?? new Pool(connect, options ?? ALONE);
    if (options) pools.set(options, known.set(key, pool));
    pool.#users++;
    return pool;
  }

  /** Waits for a session, and gives `preferred` if it is idle. Hold no other lease of this pool meanwhile. */
  async acquire(context: NodeContext, preferred?: Session): Promise<Lease> {
    const releasePermit = await this.#permits.acquire(context.signal);
    try {
      context.signal.throwIfAborted();
      const session = this.#takeIdle(preferred) ?? (await this.#connect(context));
      // An abort ends the session, and its holder may be too busy waiting to say so.
      session.workFor(context, releasePermit);
      return this.#leaseOf(session, releasePermit);
    } catch (error) {
      releasePermit();
      throw error;
    }
  }

  /** Runs a task on a session. If it throws, the session is closed, as it may be inside a transaction. */
  async use<Result>(
    context: NodeContext,
    task: (session: Session) => Promise<Result>,
    preferred?: Session,
  ): Promise<Result> {
    const { session, release } = await this.acquire(context, preferred);
    try {
      return await task(session);
    } catch (error) {
      await session.close();
      throw error;
    } finally {
      release();
    }
  }

  /** Lets the process end while nothing uses the pool. A connection that would hold it is soon closed. */
  rest(): void {
    for (const [session, timer] of this.#idle) {
      this.#resting.add(session);
      if (session.holdProcess(false)) continue;
      clearTimeout(timer);
      this.#idle.set(
        session,
        setTimeout(() => void this.#takeIdle(session)?.close(), REST_MS),
      );
    }
  }

  /** Called once by each user, with no lease held. The last one closes the connections. */
  async leave(): Promise<void> {
    if (--this.#users === 0) await this.#closeIdle();
  }

  #leaseOf(session: Session, releasePermit: () => void): Lease {
    let state: 'held' | 'outside' | 'released' = 'held';
    return {
      session,
      leavePool: () => {
        state = 'outside';
        releasePermit();
      },
      release: () => {
        if (state === 'released') return;
        // What cut this connection has most likely cut the idle ones too, and each would cost a retry.
        if (session.wasLost) void this.#closeIdle();
        if (state === 'held' && session.isOpen) this.#keepIdle(session);
        else void session.close();
        state = 'released';
        releasePermit();
      },
    };
  }

  #keepIdle(session: Session): void {
    session.workFor(undefined);
    const expire = (): void => {
      if (this.#idle.size > this.#options.minIdle) void this.#takeIdle(session)?.close();
    };
    this.#idle.set(session, setTimeout(expire, IDLE_TIMEOUT_MS).unref());
  }

  /** The newest unless told otherwise, so that the others can grow old and be closed. */
  #takeIdle(preferred: Session | undefined): Session | undefined {
    const session = preferred && this.#idle.has(preferred) ? preferred : [...this.#idle.keys()].at(-1);
    if (!session) return undefined;
    clearTimeout(this.#idle.get(session));
    this.#idle.delete(session);
    if (this.#resting.delete(session)) session.holdProcess(true);
    return session;
  }

  async #closeIdle(): Promise<void> {
    await Promise.all([...this.#idle.keys()].map((session) => this.#takeIdle(session)?.close()));
  }
}
