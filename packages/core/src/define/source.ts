import type { z } from 'zod';
import type { Batch, Operation, Position } from '../contracts/batch';
import type { NodeContext } from '../contracts/context';
import type { ReadRequest, Source, SourceCheck, SourcePlan } from '../contracts/source';
import { sleep } from '../sleep';
import {
  type AnyOptions,
  type Awaitable,
  type Connector,
  type ConnectorContext,
  type ConnectorDefinition,
  type NodeFactory,
  nodeFactory,
} from './connector';
import { type Page, PageBatcher } from './pages';
import { storedPosition, typedPosition } from './position';
import { FLUSH, pull } from './pull';

const DEFAULT_POLL_INTERVAL_MS = 1000;

export interface ReadContext<Options, Cursor> extends ConnectorContext<Options> {
  /** Read what comes after this. It is `undefined` on the first run. */
  readonly position: Cursor | undefined;
  /** A good number of records to fetch at a time. A page may hold more or fewer. */
  readonly batchSize: number;
  /** The job is to end once it has caught up, so a `read` that waits for new records must return instead. */
  readonly once: boolean;
}

/** A setting that is fixed, or that follows from the options. */
type FromOptions<Options, Setting> = Setting | ((options: Options) => Setting | undefined);

export interface SourceDefinition<Schema extends z.ZodObject, Cursor> extends ConnectorDefinition<Schema> {
  /** Yields the records after `position`. After a transient error it is called again, with the last position. */
  read(context: ReadContext<z.output<Schema>, Cursor>): AsyncIterable<Page<Cursor>> | Iterable<Page<Cursor>>;
  /** The sink has committed everything up to `position`, so the origin may forget it. */
  acknowledge?(
    context: ConnectorContext<z.output<Schema>> & { readonly position: Cursor },
  ): Awaitable<unknown>;
  /** The job goes on until it is stopped: each time that `read` returns, it is called again after a pause. */
  readonly streaming?: FromOptions<z.output<Schema>, boolean>;
  /** That pause; 1000 unless given. */
  readonly pollIntervalMs?: FromOptions<z.output<Schema>, number>;
  /**
   * What the positions depend on, with no secrets. If it changes, the job refuses its checkpoint. Unless given, it
   * is every option that is not a secret.
   */
  identity?(options: z.output<Schema>): Readonly<Record<string, string>>;
  /** The operations that its pages may have; only `insert` unless given. */
  readonly emits?: readonly Operation[];
  /** Every page names its table. */
  readonly namesTables?: boolean;
  /** `false` if reading uses the records up. All sinks then share one read, with no positions and no retries. */
  readonly repeatable?: boolean;
}

/**
 * Makes a kind of source from a function that yields records. The runner adds batching, retries and checkpoints.
 *
 * @example
 * ```ts
 * import { defineSource, type ReadContext } from '@rowline/core';
 *
 * export default defineSource({
 *   async *read({ position = 0 }: ReadContext<object, number>) {
 *     for (let n = position + 1; n <= 100; n++) yield { records: [{ n }], position: n };
 *   },
 * });
 * ```
 */
export function defineSource<Schema extends z.ZodObject = AnyOptions, Cursor = unknown>(
  definition: SourceDefinition<Schema, Cursor>,
): NodeFactory<Schema, Source> {
  if (typeof definition?.read !== 'function') throw new TypeError('defineSource needs a read function');
  return nodeFactory('source', definition, (connector) => new DefinedSource(definition, connector));
}

class DefinedSource<Schema extends z.ZodObject, Cursor> implements Source {
  readonly role = 'source';
  readonly resumable: boolean;
  readonly repeatable: boolean;
  readonly bounded: boolean;
  readonly emits: readonly Operation[];
  readonly namesTables: boolean | undefined;
  readonly #definition: SourceDefinition<Schema, Cursor>;
  readonly #connector: Connector<Schema>;

  constructor(definition: SourceDefinition<Schema, Cursor>, connector: Connector<Schema>) {
    this.#definition = definition;
    this.#connector = connector;
    this.repeatable = definition.repeatable ?? true;
    this.resumable = this.repeatable;
    this.bounded = !this.#setting(definition.streaming);
    this.emits = definition.emits ?? ['insert'];
    this.namesTables = definition.namesTables;
  }

  async plan(context: NodeContext): Promise<SourcePlan> {
    const definition = this.#definition;
    const connector = this.#connector;
    const identity = await connector.call(() => definition.identity?.(connector.options));
    const acknowledge = async ({ value }: Position): Promise<void> => {
      const given = { ...connector.contextOf(context), position: structuredClone(value) as Cursor };
      await connector.call(() => definition.acknowledge?.(given));
    };
    return {
      identity: identity ?? connector.digests,
      parts: [{ id: '', read: (...args) => this.#read(...args), acknowledge }],
    };
  }

  async positionAfter(_context: NodeContext, text: string): Promise<Position> {
    return storedPosition(typedPosition(text));
  }

  async check(context: NodeContext): Promise<SourceCheck> {
    return { problems: await this.#connector.check(context) };
  }

  async *#read(context: NodeContext, request: ReadRequest): AsyncGenerator<Batch, void> {
    const { batchRows, once = false, onStatus } = request;
    const batcher = new PageBatcher(this, this.#connector, request);
    for (;;) {
      const position = structuredClone(batcher.position?.value) as Cursor | undefined;
      const pages = pull(context.signal, (signal) => {
        const given = {
          ...this.#connector.contextOf({ ...context, signal }),
          position,
          batchSize: batchRows,
          once,
        };
        return this.#connector.iterate(() => this.#definition.read(given));
      });
      for await (const page of pages) {
        if (page !== FLUSH && !this.bounded) onStatus?.('reading');
        for (const batch of page === FLUSH ? batcher.flush() : batcher.add(page)) yield batch;
      }
      if (!this.bounded) onStatus?.('caught-up');
      const readsAgain = !this.bounded && !once;
      batcher.checkEnd(readsAgain);
      if (!readsAgain) return;
      await sleep(this.#setting(this.#definition.pollIntervalMs) ?? DEFAULT_POLL_INTERVAL_MS, context.signal);
    }
  }

  #setting<Setting extends boolean | number>(
    setting: FromOptions<z.output<Schema>, Setting> | undefined,
  ): Setting | undefined {
    return typeof setting === 'function' ? setting(this.#connector.options) : setting;
  }
}
