import { createHash } from 'node:crypto';
import type { Batch, DeadLetter, RowReject } from '@rowline/core';
import type { Flow } from '../flow';
import { appendLines } from './file';
import { lineOf, newLetter, type Refusal } from './letter';

/** Past this many, a read that starts again stores a record's letter a second time. */
const MOST_REMEMBERED = 100_000;

/** Turns the rejects of one lane into dead letters, each stored once however often it is tried. */
export class Postbox {
  readonly #flow: Flow;
  readonly #file: string | undefined;
  /** By batch, the rows whose letters are in the file. The batch's own rejects count down from -1. */
  readonly #filed = new WeakMap<Batch, Set<number>>();
  /** By digest, how many letters are stored for a record, and how many of those this read has met. */
  readonly #stored: Map<string, { letters: number; met: number }> | undefined;
  #uncommitted: readonly string[] = [];

  /** With no `file`, letters go to the table. `rereads`: the source may start again after a commit. */
  constructor(flow: Flow, file: string | undefined, rereads: boolean) {
    this.#flow = flow;
    this.#file = file;
    this.#stored = rereads ? new Map() : undefined;
  }

  /** Stores the letters of a transaction in the file, or gives them for the table. */
  async post(batches: readonly Batch[], sinkRejects: readonly RowReject[]): Promise<DeadLetter[]> {
    const { job, route } = this.#flow;
    const sink = route.sink.id;
    const all = [
      ...batches.flatMap(({ rejects = [] }, batch) =>
        rejects.map((reject: Refusal, index) => ({
          node: route.source.id,
          ...reject,
          batch,
          row: -1 - index,
        })),
      ),
      ...sinkRejects.map((reject) => ({ ...reject, node: sink })),
    ].sort((first, second) => first.batch - second.batch);
    const fresh = this.#notStored(all).filter(({ batch, row }) => !this.#filedIn(batches[batch]).has(row));
    const letters = fresh.map((reject) => newLetter(reject, { job, node: reject.node, sink }));
    if (this.#file === undefined) return letters;
    await appendLines(this.#file, letters.map(lineOf));
    for (const { batch, row } of fresh) this.#filedIn(batches[batch]).add(row);
    return [];
  }

  /** The last transaction that was posted for has committed. */
  committed(rejected: number): void {
    if (rejected > 0) this.#flow.deadLetters = this.#file ?? 'rowline_dead_letters';
    for (const digest of this.#uncommitted) {
      const known = this.#stored?.get(digest);
      if (known) known.letters = Math.max(known.letters, ++known.met);
      else if (this.#stored && this.#stored.size < MOST_REMEMBERED)
        this.#stored.set(digest, { letters: 1, met: 1 });
    }
    this.#uncommitted = [];
  }

  startAgain(): void {
    for (const known of this.#stored?.values() ?? []) known.met = 0;
  }

  #notStored<Reject extends Refusal>(rejects: readonly Reject[]): readonly Reject[] {
    const stored = this.#stored;
    if (!stored) return rejects;
    this.#uncommitted = rejects.map(({ record }) => createHash('sha256').update(record).digest('base64'));
    const metHere = new Map<string, number>();
    return rejects.filter((_, index) => {
      const digest = this.#uncommitted[index] as string;
      const known = stored.get(digest);
      const met = (metHere.get(digest) ?? known?.met ?? 0) + 1;
      metHere.set(digest, met);
      return met > (known?.letters ?? 0);
    });
  }

  #filedIn(batch: Batch | undefined): Set<number> {
    const rows = this.#filed.get(batch as Batch) ?? new Set();
    this.#filed.set(batch as Batch, rows);
    return rows;
  }
}
