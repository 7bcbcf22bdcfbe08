import {
  type Batch,
  insertBatch,
  type Logger,
  type Position,
  quoted,
  type ReadRequest,
  rowSet,
} from '@rowline/core';
import type { Session } from '@rowline/sql';
import { checkNulls } from '../look-back/check';
import { noNulls, withoutFormerNulls } from '../look-back/null-watermarks';
import { rehash } from '../look-back/rehash';
import { CheckSchedule, checkAll } from '../look-back/schedule';
import type { SourceSettings } from '../options';
import type { WatermarkQuery } from '../query/watermark-query';
import { DeliveryRecord } from '../record/delivery-record';
import { carryOver, RowHashes } from '../record/row-identity';
import { compact } from '../record/slice';
import { Slicer } from '../record/slicer';
import { type Share, shareCondition } from '../split/share';
import { upgrade } from '../version-1/upgrade';
import { Floor, openFence } from './floor';
import { readNewRows } from './new-rows';
import { checkOrigin } from './origin';
import type { Delivery, Poll } from './poll';
import { PollQueries } from './poll-queries';
import { describeStreaming, type PollShape, pollShape } from './poll-shape';
import { refuseRandomDefault, refuseRandomValues } from './random-watermark';
import { checkForRewind } from './rewind';
import { spanOf } from './span';

export interface PollerOptions extends Pick<ReadRequest, 'batchRows' | 'position' | 'once' | 'repeats'> {
  readonly query: WatermarkQuery;
  readonly settings: SourceSettings;
  readonly share?: Share;
  readonly log: Logger;
}

export interface PollOptions {
  /** Checks every slice that knows its rows, however long that takes. */
  readonly isThorough: boolean;
  /** Its part of the time for looking back, where several tables take turns. */
  readonly share?: number;
}

/**
 * Follows one query. Each poll delivers every row that it can see and has not delivered, and waits for nobody.
 * It keeps nothing that belongs to a connection, so each poll may run on another session.
 */
export class Poller {
  readonly #options: PollerOptions;
  readonly #record: DeliveryRecord;
  readonly #schedule = new CheckSchedule();
  readonly #floor = new Floor();
  /** A position of version 1, until the first poll has turned it into a record. */
  #older: Position | undefined;
  #described: { readonly signature: string; readonly shape: PollShape } | undefined;
  #activity: string | undefined;
  #hasPolled = false;
  #reads = 0;

  constructor(options: PollerOptions) {
    const { position } = options;
    this.#options = options;
    this.#older = position?.version === 1 ? position : undefined;
    this.#record = position && !this.#older ? DeliveryRecord.from(position) : new DeliveryRecord();
    if (!position) this.#record.note({ isLoading: true });
  }

  /** How many of its queries have given rows so far. */
  get reads(): number {
    return this.#reads;
  }

  /** One poll. If it throws or is left early, go on with a new poller from the last position. */
  async *poll(session: Session, how: PollOptions): AsyncGenerator<Batch> {
    const startedAt = performance.now();
    const record = this.#record;
    const shape = await this.#describe(session);
    const queries = await this.#queries(session, shape);
    const highest = await queries.highest({ from: record.top });
    const { poll, needsRehash } = this.#prepare(session, shape, queries, highest);
    await checkOrigin(poll);
    if (!this.#hasPolled) await this.#announce(poll);
    if (highest !== undefined && (record.top === undefined || !this.#hasPolled))
      await refuseRandomValues(shape, highest, (rank) => queries.highest({}, rank));
    if (this.#older)
      yield* upgrade(poll, this.#older, (settled) => this.#floor.settledBacklog(poll, settled, true));
    this.#older = undefined;
    await checkForRewind(poll, highest !== undefined && (await this.#reachesTop(poll, highest)));

    const activity = await this.#activityOf(poll);
    if (this.#hasPolled && activity !== this.#activity) this.#schedule.noteWrite();
    this.#activity = activity;
    this.#schedule.notePoll(performance.now() - startedAt);

    let hasRows = false;
    for await (const { rows: found, continues } of this.#deliveries(poll, highest, needsRehash, how)) {
      const rows = withoutFormerNulls(poll, found);
      hasRows = true;
      yield continues ? { ...insertBatch(rows), continues } : insertBatch(rows, record.position());
    }
    if (hasRows && this.#hasPolled) this.#schedule.noteWrite();
    this.#tidy(poll);
    // Even with no rows, a sink may want to make its table from the columns.
    const isFirst = !this.#hasPolled && !this.#options.position;
    if (isFirst && !hasRows) yield insertBatch(rowSet(shape.columns, []), record.position());
    else if (record.isUnsaved) yield { changes: [], position: record.position() };
    this.#hasPolled = true;
  }

  async *#deliveries(
    poll: Poll,
    highest: string | undefined,
    needsRehash: boolean,
    how: PollOptions,
  ): AsyncGenerator<Delivery> {
    const { record } = poll;
    const hasNewRows = highest !== undefined && highest !== record.top;
    if (needsRehash) yield* rehash(poll);

    // Late rows go first, since newer ones may refer to them.
    const { slices, nulls } = record;
    yield* this.#lookBack(poll, hasNewRows, how);
    // A row that has left a slice meanwhile may now be above them all.
    if (hasNewRows || slices !== record.slices || nulls !== record.nulls) {
      const isBacklog = hasNewRows && (!this.#hasPolled || record.top === undefined);
      yield* readNewRows(poll, isBacklog ? await this.#floor.settledBacklog(poll, highest) : undefined);
    }
    if (record.notes.isLoading) record.note({ isLoading: undefined });
    if (!nulls) yield* this.#firstNulls(poll);
    yield* this.#floor.advance(poll);
  }

  async *#lookBack(
    poll: Poll,
    hasNewRows: boolean,
    { isThorough, share = 1 }: PollOptions,
  ): AsyncGenerator<Delivery> {
    const { record } = poll;
    const activity = this.#activity;
    if (this.#options.once && !this.#hasPolled) {
      const hasChanged =
        isThorough || hasNewRows || activity === undefined || activity !== record.notes.activity;
      yield* checkAll(poll, hasChanged ? 'changed' : 'unchanged');
      record.note({ activity });
    } else if (isThorough) yield* checkAll(poll, 'thorough');
    else yield* this.#schedule.checkSome(poll, activity !== undefined, share);
  }

  /** They come after a first load, so that its rows need not be compared with them. */
  async *#firstNulls(poll: Poll): AsyncGenerator<Delivery> {
    const { record, shape, settings, log } = poll;
    if (!shape.mayBeNull || settings.nullWatermarks === 'SKIP') return;
    record.nulls = noNulls();
    yield* checkNulls(poll, record.nulls, true);
    if (record.nulls.count === 0) {
      record.nulls = undefined;
      return;
    }
    const fact = `some rows have NULL in ${quoted(shape.watermark.name)}, and are delivered as they are`;
    const { isKeyed } = poll.slicer.hashes.identity;
    const later =
      poll.repeats === 'wanted'
        ? 'Each is sent again when it gets a value'
        : `The target will not see the value that one gets later${isKeyed ? '' : ', and will have the row twice if other columns change with it'}`;
    log.warn(
      {},
      `${fact}. ${later}. To wait until they have a value, leave them out with nullWatermarks: SKIP`,
    );
  }

  #tidy({ record, span }: Poll): void {
    record.slices = compact(record.slices);
    if (record.formerNulls && record.formerNulls.changedAt + span.ms < Date.now())
      record.setFormerNulls(undefined);
  }

  /** Just after an upgrade, the highest watermark was asked for without knowing the position. */
  async #reachesTop({ record, queries }: Poll, highest: string): Promise<boolean> {
    if (this.#hasPolled || this.#options.position?.version !== 1 || highest === record.top) return true;
    return (await queries.highest({ from: record.top })) !== undefined;
  }

  /** In a join or beside a subquery, rows can come while the watermark's own table lies still. */
  async #activityOf({ session, shape: { table } }: Poll): Promise<string | undefined> {
    if (!table || !this.#options.query.readsOneTable) return undefined;
    return session.run(async (connection) => session.dialect.polling?.activity?.(connection, table));
  }

  async #describe(session: Session): Promise<PollShape> {
    const { query, settings } = this.#options;
    const columns = await describeStreaming(session, query);
    const signature = JSON.stringify(columns);
    if (this.#described?.signature !== signature) {
      const shape = await pollShape(session, columns, query, settings);
      await refuseRandomDefault(session, shape);
      this.#described = { signature, shape };
    }
    return this.#described.shape;
  }

  async #queries(session: Session, shape: PollShape): Promise<PollQueries> {
    const { query, settings, share, batchRows } = this.#options;
    return new PollQueries(session, {
      query,
      shape,
      share: share && shareCondition(session.dialect.syntax, shape.columns, share),
      options: { batchRows, fetchSize: settings.fetchSize },
      statements: await session.database.statements(),
      onRows: () => this.#reads++,
    });
  }

  #prepare(
    session: Session,
    shape: PollShape,
    queries: PollQueries,
    highest: string | undefined,
  ): { poll: Poll; needsRehash: boolean } {
    const { settings, log, repeats = 'never' } = this.#options;
    const record = this.#record;
    const { type } = shape.watermark;
    const wanted = repeats === 'wanted' ? shape.contentIdentity : shape.identity;
    const stored = record.notes.identity;
    const identity = stored ? carryOver(stored, wanted, shape.columns) : wanted;
    if (identity) record.note({ identity });
    const samples = [highest, record.top, record.slices.at(-2)?.to].filter((text) => text !== undefined);
    const span = spanOf(settings.lookback, shape.watermark, shape.isCounter ? [] : samples);
    const isWhole = type.kind === 'integer' || (type.kind === 'decimal' && !type.scale);
    const slicer = new Slicer({
      type,
      hashes: new RowHashes(identity ?? wanted, shape.columns),
      isUnique: shape.isUnique,
      hasIds: isWhole && span.ticksPerMs === undefined,
      idsSuffice: shape.isUnique && shape.isCounter && repeats !== 'wanted',
    });
    const poll = { session, settings, shape, queries, record, slicer, span, repeats, log };
    return { poll, needsRehash: !identity };
  }

  async #announce(poll: Poll): Promise<void> {
    const { session, shape, span, log } = poll;
    const fence =
      (await openFence(poll))?.guarantee ?? `none, because the ${session.dialect.name} dialect has no fence`;
    const guarantee = span.isOff
      ? 'none, because lookback is 0'
      : `a row may be ${span.ms / 1000} s late, or as late as an open transaction. Those in sight: ${fence}`;
    log.info({ watermark: shape.watermark.name }, `guarantee against late commits: ${guarantee}`);
    if (this.#options.query.hadLimit)
      log.info({}, "the query's row limit is left out; each poll streams all new rows");
  }
}
