import {
  type Batch,
  insertBatch,
  type NodeContext,
  quoted,
  type ReadRequest,
  type RowSet,
  rowSet,
} from '@rowline/core';
import { sleep } from '@rowline/core/internal';
import type { Fence, Session } from '@rowline/sql';
import type { SourceSettings } from '../options';
import type { WatermarkQuery } from '../query/watermark-query';
import { type Share, shareCondition } from '../split/share';
import { PollQueries } from './poll-queries';
import { type PollShape, pollShape } from './poll-shape';
import { Progress } from './progress';
import { recheck } from './recheck';
import { SeenRows } from './seen-rows';
import { waitForWriters } from './wait-for-writers';
import { type Lookout, noteFall, noteNewGeneration, warnOfFuture } from './watermark-anomalies';
import { compare, WindowMover } from './window';

/** What the polls work with, for as long as the query's columns stay the same. */
interface Setup {
  readonly signature: string;
  readonly shape: PollShape;
  readonly queries: PollQueries;
  readonly fence: Fence | undefined;
  readonly lookout: Lookout;
}

export function describeStreaming(session: Session, query: WatermarkQuery): ReturnType<Session['describe']> {
  const { withClause, body } = query.unbounded('NULL');
  return session.describe(withClause + body);
}

/**
 * One streaming read. Each poll notes the highest watermark in sight, waits for the writers then in flight,
 * reads the last window again for late ties, and reads on up to the noted value.
 */
export class Poller {
  readonly #session: Session;
  readonly #query: WatermarkQuery;
  readonly #settings: SourceSettings;
  readonly #share: Share | undefined;
  readonly #context: NodeContext;
  readonly #request: ReadRequest;
  readonly #progress: Progress;
  #setup: Setup | undefined;
  #hasReportedNulls = false;

  constructor(
    session: Session,
    query: WatermarkQuery,
    settings: SourceSettings,
    share: Share | undefined,
    context: NodeContext,
    request: ReadRequest,
  ) {
    this.#session = session;
    this.#query = query;
    this.#settings = settings;
    this.#share = share;
    this.#context = context;
    this.#request = request;
    this.#progress = Progress.from(request.position);
  }

  async *run(): AsyncGenerator<Batch> {
    const { once, onStatus } = this.#request;
    for (;;) {
      onStatus?.('reading');
      for await (const data of this.#poll()) yield insertBatch(data, this.#progress.position());
      onStatus?.('caught-up');
      if (once) return;
      await sleep(this.#settings.pollIntervalMs, this.#context.signal);
    }
  }

  /** At each yield, the progress covers exactly the rows yielded so far. */
  async *#poll(): AsyncGenerator<RowSet> {
    const isFirst = !this.#setup && !this.#request.position;
    const setup = await this.#refresh();
    const { shape, queries } = setup;
    const progress = this.#progress;
    const { window } = progress;
    const highest = await queries.highest(window?.seen ? { from: window.from } : { after: window?.to });
    yield* this.#checkForRewind(setup, highest !== undefined);
    // Even with no rows, a sink may want to make its table from the columns.
    if (isFirst && highest === undefined) yield rowSet(shape.columns, []);

    const hasNewRows =
      highest !== undefined &&
      highest !== window?.to &&
      (!window || (compare(highest, window.to, shape.watermark.type) ?? 0) >= 0);
    if (hasNewRows) await this.#waitForLateCommits(setup, highest);
    if (shape.mayBeNull && this.#settings.nullWatermarks === 'READ') yield* this.#recheckNulls(setup);
    if (highest === undefined) return;
    const mover = new WindowMover(shape, window, highest);
    if (window?.seen) {
      const range = {
        label: `with a watermark ${window.from === window.to ? 'of' : 'up to'} ${quoted(window.to)}`,
        log: this.#context.log,
        remedy: 'move past them with "rowline state set"',
        read: () => mover.carryOver(queries.rows(window)),
      };
      yield* recheck(range, window.seen, this.#request.repeats);
    }
    if (!hasNewRows) return;
    warnOfFuture(highest, setup.lookout);
    for await (const data of queries.rows({ after: window?.to, to: highest })) {
      if (data.length === 0) continue;
      progress.window = mover.after(data, progress.window);
      yield data;
    }
  }

  async *#checkForRewind(
    { shape: { table }, lookout }: Setup,
    hasRowsInWindow: boolean,
  ): AsyncGenerator<RowSet> {
    const progress = this.#progress;
    const { window, fellTo, generation: before } = progress;
    const generation = table?.generation && (await this.#session.table(table))?.generation;
    const isSameTable = generation !== undefined && generation === before;
    // A position that a user set has no rows to go by, and may lie anywhere.
    if (window?.seen && !hasRowsInWindow) await noteFall(progress, window, isSameTable, lookout);
    else {
      if (window?.seen && before && !isSameTable) await noteNewGeneration(window, window.seen, lookout);
      progress.fellTo = undefined;
      progress.generation = generation;
    }
    if (window && (progress.fellTo !== fellTo || progress.generation !== before)) yield rowSet([], []);
  }

  async *#recheckNulls({ shape, queries }: Setup): AsyncGenerator<RowSet> {
    if (!this.#progress.nulls?.count) this.#progress.nulls = new SeenRows(shape.identity);
    const remedy = 'leave them out with nullWatermarks: SKIP';
    const range = {
      label: 'whose watermark is NULL',
      remedy,
      log: this.#context.log,
      read: () => queries.rowsWithNull(),
    };
    for await (const data of recheck(range, this.#progress.nulls, this.#request.repeats)) {
      if (!this.#hasReportedNulls) {
        const fact = `some rows have NULL in ${quoted(shape.watermark.name)}; each is delivered now, and again if it gets a value`;
        this.#context.log.warn({}, `${fact}. To wait for that, ${remedy}`);
      }
      this.#hasReportedNulls = true;
      yield data;
    }
  }

  async #waitForLateCommits({ fence, queries }: Setup, highest: string): Promise<void> {
    if (!fence) return;
    const { onStatus } = this.#request;
    const candidates = queries.watermarks({ from: this.#progress.window?.from, to: highest });
    const barrier = await this.#session.run(() => fence.raise(candidates));
    await waitForWriters(this.#session, barrier, this.#context, this.#settings.maxWaitMs, () =>
      onStatus?.('blocked'),
    );
    onStatus?.('reading');
  }

  async #refresh(): Promise<Setup> {
    const session = this.#session;
    const { dialect } = session;
    const { query, fetchSize, lookback } = this.#settings;
    const columns = await describeStreaming(session, this.#query);
    const signature = JSON.stringify(columns);
    if (this.#setup?.signature === signature) return this.#setup;
    const shape = await pollShape(session, columns, this.#query, this.#settings);
    const { watermark, table } = shape;
    const fence = await session.run(async (connection) =>
      dialect.fence?.(connection, { watermark, table, query }),
    );
    if (!this.#setup) {
      const guarantee = fence?.guarantee ?? `none, because the ${dialect.name} dialect has no fence`;
      const extra = lookback === undefined ? '' : `; each poll also looks back ${lookback}`;
      this.#context.log.info(
        { watermark: watermark.name },
        `guarantee against late commits: ${guarantee}${extra}`,
      );
      if (this.#query.hadLimit)
        this.#context.log.info({}, "the query's row limit is left out; each poll streams all new rows");
    }
    const share = this.#share && shareCondition(dialect.syntax, columns, this.#share);
    const options = { batchRows: this.#request.batchRows, fetchSize };
    const queries = new PollQueries(session, this.#query, shape, share, options);
    const lookout = { watermark, queries, onRewind: this.#settings.onRewind, log: this.#context.log };
    this.#setup = { signature, shape, fence, queries, lookout };
    return this.#setup;
  }
}
