import { createHash } from 'node:crypto';
import type { Batch, RowReject, StateWriter } from '@rowline/core';
import type { RouteRun } from '../job/route-run';
import { appendLines } from './file';
import { lineOf, newLetter, type Refusal } from './letter';

/** Past this many, a read that starts again stores a record's letter a second time. */
const MOST_REMEMBERED = 100_000;

/** A reject with its batch, and a name for its place there. */
interface Entry {
  readonly reject: Refusal;
  readonly batch: Batch;
  readonly slot: string;
}

/** Turns the rejects of one part of a route into dead letters, each stored once however often it is tried. */
export class DeadLetterWriter {
  readonly #run: RouteRun;
  /** `undefined` if letters go to the target's table. */
  #file: string | undefined;
  /** By batch, the slots whose letters are in the file, where a rollback leaves them. */
  readonly #filed = new WeakMap<Batch, Set<string>>();
  /** For a read that may start again after a commit: how many letters are stored for each record's digest. */
  readonly #stored: Map<string, number> | undefined;
  /** How often the committed transactions of this read have met each digest. */
  #met = new Map<string, number>();
  /** The same, for the digests that the open transaction has met, with its own meetings added. */
  #metNow = new Map<string, number>();

  constructor(run: RouteRun, file: string) {
    const { source, sink } = run.route;
    this.#run = run;
    this.#file = file;
    const startsAgain =
      source.node.repeatable && !source.node.resumable && sink.node.onRepeat !== 'duplicates';
    this.#stored = startsAgain ? new Map() : undefined;
  }

  useTable(): void {
    this.#file = undefined;
  }

  /** A try at a transaction begins. */
  begin(): void {
    this.#metNow = new Map();
  }

  /** Stores the letters for these batches: in the file before the commit, or in the transaction. */
  async write(
    batches: readonly Batch[],
    sinkRejects: readonly RowReject[],
    state: StateWriter | undefined,
  ): Promise<void> {
    const { job, source, sink } = this.#run.key;
    const fresh = entriesOf(batches, sinkRejects, sink).filter((entry) => this.#isFresh(entry));
    if (fresh.length === 0) return;
    const letters = fresh.map(({ reject }) => newLetter(reject, { job, node: reject.node ?? source, sink }));
    if (this.#file === undefined) return (state as StateWriter).addDeadLetters(letters);
    await appendLines(this.#file, letters.map(lineOf));
    for (const { batch, slot } of fresh)
      this.#filed.set(batch, (this.#filed.get(batch) ?? new Set()).add(slot));
  }

  committed(rejected: number): void {
    if (rejected > 0) this.#run.deadLetters = this.#file ?? 'rowline_dead_letters';
    for (const [digest, times] of this.#metNow) {
      if (!this.#stored?.has(digest) && (this.#stored?.size ?? 0) >= MOST_REMEMBERED) continue;
      this.#met.set(digest, times);
      this.#stored?.set(digest, Math.max(times, this.#stored.get(digest) ?? 0));
    }
  }

  startAgain(): void {
    this.#met = new Map();
  }

  #isFresh({ reject, batch, slot }: Entry): boolean {
    if (this.#stored) {
      const digest = createHash('sha256').update(reject.record).digest('base64');
      const times = (this.#metNow.get(digest) ?? this.#met.get(digest) ?? 0) + 1;
      this.#metNow.set(digest, times);
      if (times <= (this.#stored.get(digest) ?? 0)) return false;
    }
    return !this.#filed.get(batch)?.has(slot);
  }
}

/** In the order of their batches, and in each batch those that never reached the sink first. */
function entriesOf(batches: readonly Batch[], sinkRejects: readonly RowReject[], sink: string): Entry[] {
  const byBatch = batches.map((batch) =>
    (batch.rejects ?? []).map((reject, index): Entry => ({ reject, batch, slot: `${index}` })),
  );
  for (const reject of sinkRejects) {
    const batch = batches[reject.batch] as Batch;
    byBatch[reject.batch]?.push({
      reject: { ...reject, node: sink },
      batch,
      slot: `${reject.change}:${reject.row}`,
    });
  }
  return byBatch.flat();
}
