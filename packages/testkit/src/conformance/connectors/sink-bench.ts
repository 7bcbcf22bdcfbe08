import {
  type Applied,
  type Batch,
  type Column,
  type RowChange,
  rowSet,
  type Sink,
  type SinkSession,
  type TableRef,
} from '@rowline/core';
import { transact } from '@rowline/core/internal';
import { onTestFinished } from 'vitest';
import { contextOf } from './support';

export interface SinkProfile {
  readonly name: string;
  /** With `false`, every case is reported as skipped. */
  readonly available?: boolean;
  /**
   * Makes an empty target for rows of three columns: the integer `id`, which is their key, the text `note`, which
   * may be null, and the timestamp `at`, which is the same in every row.
   */
  create(): Promise<SinkFixture> | SinkFixture;
  /** The target's key, if it has to be `['id', 'at']`. */
  readonly key?: readonly string[];
  /** A rollback takes back what was applied. Not so for a sink of `defineSink`. */
  readonly transactional?: boolean;
  /** `false` if a second job does not add to what the first wrote, as with a file that is written whole. */
  readonly appends?: boolean;
}

export interface SinkFixture {
  /** A new sink into it, as a job would make after a restart. */
  sink(): Sink;
  /** All that the target holds, in any order, read without the sink. */
  read(): Promise<readonly StoredRecord[]> | readonly StoredRecord[];
  /** The table that each change names, for a sink that has none of its own. */
  readonly table?: TableRef;
  drop?(): Promise<unknown> | unknown;
}

interface StoredRecord {
  readonly id?: unknown;
  readonly note?: unknown;
}

export type Entry = readonly [id: number, note: string | null];

export const ID: Column = { name: 'id', type: { kind: 'integer', bits: 32 } };
export const COLUMNS: readonly Column[] = [
  ID,
  { name: 'note', type: { kind: 'text' } },
  { name: 'at', type: { kind: 'timestamptz' } },
];

/** One session with a target. */
export class SinkBench {
  readonly fixture: SinkFixture;
  readonly sink: Sink;
  readonly session: SinkSession;
  #ended = false;

  private constructor(fixture: SinkFixture, sink: Sink, session: SinkSession) {
    this.fixture = fixture;
    this.sink = sink;
    this.session = session;
    onTestFinished(() => (this.#ended ? undefined : session.close()));
  }

  static async open(profile: SinkProfile): Promise<SinkBench> {
    return SinkBench.reopen(await createFixture(profile));
  }

  static async reopen(fixture: SinkFixture): Promise<SinkBench> {
    const sink = fixture.sink();
    return new SinkBench(fixture, sink, await sink.open(contextOf()));
  }

  change(rows: readonly Entry[], op: RowChange['op'] = 'insert'): RowChange {
    return changeOf(rows, op, this.fixture.table);
  }

  batch(rows: readonly Entry[], op?: RowChange['op']): Batch {
    return { changes: [this.change(rows, op)] };
  }

  async commit(batches: readonly Batch[]): Promise<Applied> {
    for (const batch of batches) this.session.prepare?.(batch);
    let outcome: Applied | undefined;
    const afterApply = (_: unknown, applied: Applied): void => {
      outcome = applied;
    };
    await transact(await this.session.begin(), { units: [batches] }, { afterApply });
    return outcome as Applied;
  }

  async rollBack(batches: readonly Batch[]): Promise<void> {
    const transaction = await this.session.begin();
    await transaction.apply(batches).finally(() => transaction.rollback());
  }

  /** Ends the session as a job that succeeded does. */
  async end(): Promise<void> {
    await this.session.finish?.();
    this.#ended = true;
    await this.session.close();
  }

  async stored(): Promise<Entry[]> {
    await this.end();
    return storedIn(this.fixture);
  }
}

export async function createFixture(profile: SinkProfile): Promise<SinkFixture> {
  const fixture = await profile.create();
  onTestFinished(async () => void (await fixture.drop?.()));
  return fixture;
}

/** The rows are frozen, because several sinks may share them. */
export function changeOf(
  given: readonly Entry[],
  op: RowChange['op'],
  table: TableRef | undefined,
): RowChange {
  const rows = given.map((entry) => Object.freeze([...entry, '2026-07-23T14:02:11Z']));
  return { op, table, rows: rowSet(COLUMNS, Object.freeze(rows)) };
}

export async function storedIn(fixture: SinkFixture): Promise<Entry[]> {
  const found = (await fixture.read()).map(({ id, note }) => [Number(id), note] as Entry);
  return found.sort(([first], [second]) => first - second);
}
