import type { z } from 'zod';
import type { DeleteWhere, Operation, RowChange, TableRef } from '../contracts/batch';
import type { NodeContext } from '../contracts/context';
import { DEFAULT_BATCH_ROWS } from '../contracts/rows';
import type { Sink, SinkSession } from '../contracts/sink';
import { isRowlineError, messageOf } from '../errors';
import { raceAbort } from '../race-abort';
import type { DataRecord } from '../value';
import {
  type AnyOptions,
  type Awaitable,
  type Connector,
  type ConnectorContext,
  type ConnectorDefinition,
  type NodeFactory,
  nodeFactory,
} from './connector';
import { digest } from './option-digests';
import { type RecordTarget, RecordWriter } from './record-writer';

export interface SinkContext<Options, Client> extends ConnectorContext<Options> {
  /** What `open` returned. */
  readonly client: Client;
}

export interface WriteContext<Options, Client> extends SinkContext<Options, Client> {
  /** At least one, and at most `batchSize`, all with one operation and table. */
  readonly records: readonly DataRecord[];
  readonly op: RowChange['op'];
  /** For an `update` that changes keys, or is for a table with none: what identified each record before. */
  readonly before?: readonly DataRecord[];
  /** Absent unless the source names tables. */
  readonly table: TableRef | undefined;
  /** Makes one of `records` a dead letter, and lets the job go on. */
  reject(record: DataRecord, reason: unknown): void;
}

export interface SinkDefinition<Schema extends z.ZodObject, Client> extends ConnectorDefinition<Schema> {
  /** Connects. It runs again after a transient error and when a job resumes, so it must erase nothing. */
  open?(context: ConnectorContext<z.output<Schema>>): Awaitable<Client>;
  /** Resolves once the records are safely stored. Calls never overlap, and one that fails may be made again. */
  write(context: WriteContext<z.output<Schema>, Client>): Awaitable<unknown>;
  /** Deletes the records that meet every condition. A sink without it refuses a source that asks for this. */
  deleteWhere?(context: SinkContext<z.output<Schema>, Client> & Omit<DeleteWhere, 'op'>): Awaitable<unknown>;
  /** Called once for each `open` that succeeded. */
  close?(context: SinkContext<z.output<Schema>, Client>): Awaitable<unknown>;
  /** The operations that `write` handles; only `insert` unless given. */
  readonly accepts?: readonly RowChange['op'][];
  /** The most records in one call of `write`; 1000 unless given. */
  readonly batchSize?: number | ((options: z.output<Schema>) => number | undefined);
  /** What the target does with a record that it has had before; `duplicates` unless given. */
  readonly onRepeat?: Sink['onRepeat'];
  /**
   * Names what it writes to, with no secrets. Each target has checkpoints of its own. Unless given, it is the
   * sink's name with a digest of every option that is not a secret.
   */
  target?(options: z.output<Schema>): string;
}

/**
 * Makes a kind of sink from a function that stores records. The runner adds batching, retries and dead letters. It
 * saves a checkpoint after the records are stored, so a crash can repeat records but cannot lose them.
 *
 * @example
 * ```ts
 * import { defineSink } from '@rowline/core';
 *
 * export default defineSink({
 *   write: ({ records }) => console.table(records),
 * });
 * ```
 */
export function defineSink<Schema extends z.ZodObject = AnyOptions, Client = undefined>(
  definition: SinkDefinition<Schema, Client>,
): NodeFactory<Schema, Sink> {
  if (typeof definition?.write !== 'function') throw new TypeError('defineSink needs a write function');
  return nodeFactory('sink', definition, (connector): Sink => {
    const { accepts = ['insert'], batchSize, onRepeat = 'duplicates' } = definition;
    const size =
      (typeof batchSize === 'function' ? batchSize(connector.options) : batchSize) ?? DEFAULT_BATCH_ROWS;
    if (!Number.isInteger(size) || size < 1)
      throw connector.misuse('batchSize must be a whole number, 1 or more');
    const deletes: Operation[] = definition.deleteWhere ? ['deleteWhere'] : [];
    return {
      role: 'sink',
      target: definition.target?.(connector.options) ?? defaultTarget(connector),
      accepts: [...accepts, ...deletes],
      onRepeat,
      atLeastOnce: true,
      singleSession: true,
      check: (context) => connector.check(context),
      async open(context): Promise<SinkSession> {
        const connection = new SinkConnection(definition, connector, context);
        await connection.open();
        const writer = new RecordWriter(connection, size);
        return {
          begin: async () => writer.begin(),
          // An error of `close` fails a job only from here, and it may mean that the output is incomplete.
          finish: () => connection.close(),
          close: () => connection.close(),
        };
      },
    };
  });
}

function defaultTarget({ name, digests }: Pick<Connector<z.ZodObject>, 'name' | 'digests'>): string {
  return Object.keys(digests).length === 0 ? name : `${name}${digest(digests)}`;
}

/** Holds the definition's client, and opens a new one after a transient error. */
class SinkConnection<Schema extends z.ZodObject, Client> implements RecordTarget {
  readonly #definition: SinkDefinition<Schema, Client>;
  readonly #connector: Connector<Schema>;
  readonly #context: ConnectorContext<z.output<Schema>>;
  #open: SinkContext<z.output<Schema>, Client> | undefined;

  constructor(
    definition: SinkDefinition<Schema, Client>,
    connector: Connector<Schema>,
    context: NodeContext,
  ) {
    this.#definition = definition;
    this.#connector = connector;
    this.#context = connector.contextOf(context);
  }

  async open(): Promise<SinkContext<z.output<Schema>, Client>> {
    if (!this.#open) {
      const client = await this.#call(() => this.#definition.open?.(this.#context));
      this.#open = { ...this.#context, client: client as Client };
    }
    return this.#open;
  }

  async write(
    { op, table }: RowChange,
    records: readonly DataRecord[],
    before?: readonly DataRecord[],
  ): Promise<Map<DataRecord, string>> {
    const refused = new Map<DataRecord, string>();
    let given: ReadonlySet<DataRecord> | undefined;
    const reject = (record: DataRecord, reason: unknown): void => {
      given ??= new Set(records);
      if (!given.has(record)) throw this.#connector.misuse('reject takes one of the records of its own call');
      refused.set(record, this.#connector.redact(messageOf(reason ?? 'rejected')));
    };
    // A copy, so that the sink may sort or empty its array.
    await this.#use((context) =>
      this.#definition.write({ ...context, records: [...records], before, op, table, reject }),
    );
    return refused;
  }

  deleteWhere({ table, where }: DeleteWhere): Promise<void> {
    return this.#use((context) => this.#definition.deleteWhere?.({ ...context, table, where }));
  }

  async close(): Promise<void> {
    const context = this.#open;
    this.#open = undefined;
    if (context) await this.#connector.call(() => this.#definition.close?.(context));
  }

  async #use(task: (context: SinkContext<z.output<Schema>, Client>) => Awaitable<unknown>): Promise<void> {
    const context = await this.open();
    try {
      await this.#call(() => task(context));
    } catch (error) {
      // The client is broken already, so a failure to close it adds nothing.
      if (isRowlineError(error, 'transient')) await this.close().catch(() => {});
      throw error;
    }
  }

  #call<Result>(task: () => Awaitable<Result>): Promise<Result> {
    this.#context.signal.throwIfAborted();
    return raceAbort(this.#connector.call(task), this.#context.signal);
  }
}
