import { createHash } from 'node:crypto';
import type { Batch, DeadLetter, RowReject, SinkSession, StateStore, StateWriter } from '@rowline/core';
import type { RouteRun } from '../job/route-run';
import type { Settings } from '../settings';
import { appendLines } from './file';
import { lineOf, type Mark, markLine, newLetter, type Refusal, suffixOf } from './letter';
import { changesRows, openLettersOf, VersionWatch } from './versions';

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
  readonly #settings: Settings;
  /** Absent if letters go to the file. */
  #table: StateStore | undefined;
  /** Present if a later row can make a letter out of date. */
  #watch: VersionWatch | undefined;
  /** By batch, the slots whose letters are in the file, where a rollback leaves them. */
  readonly #filed = new WeakMap<Batch, Set<string>>();
  /** For a read that may start again after a commit: how many letters are stored for each record's digest. */
  readonly #stored: Map<string, number> | undefined;
  /** How often the committed transactions of this read have met each digest. */
  #met = new Map<string, number>();
  /** The same, for the digests that the open transaction has met, with its own meetings added. */
  #metNow = new Map<string, number>();

  constructor(run: RouteRun, settings: Settings) {
    const { source, sink } = run.route;
    this.#run = run;
    this.#settings = settings;
    const startsAgain =
      source.node.repeatable && !source.node.resumable && sink.node.onRepeat !== 'duplicates';
    this.#stored = startsAgain ? new Map() : undefined;
  }

  /** Letters go to `table` if it is given, and else to the file. It reads those that a row may yet supersede. */
  async open(session: SinkSession, table: StateStore | undefined = this.#table): Promise<void> {
    const { route, key } = this.#run;
    this.#table = table;
    if (!session.rowKeys || !changesRows(route)) return;
    const letters = openLettersOf(this.#settings, key.sink, table !== undefined);
    await (table ? letters.loadTable(table, key) : letters.loadFile(this.#settings.deadLetterFile, key));
    this.#watch = new VersionWatch(letters, session);
  }

  /** A try at a transaction begins. */
  begin(): void {
    this.#metNow = new Map();
    this.#watch?.rolledBack();
  }

  /** Stores the letters for these batches: in the file before the commit, or in the transaction. */
  async write(
    batches: readonly Batch[],
    sinkRejects: readonly RowReject[],
    state: StateWriter | undefined,
  ): Promise<void> {
    const { job, source, sink } = this.#run.key;
    const entries = entriesOf(batches, sinkRejects, sink);
    const letters = new Map<Entry, DeadLetter>();
    for (const entry of entries.filter((each) => this.#isFresh(each))) {
      const letter = newLetter(entry.reject, { job, node: entry.reject.node ?? source, sink });
      // The next replacement supersedes it even if its row has no key, so it gets one that no row has.
      letters.set(entry, this.#run.route.sink.node.replacesRows ? { ...letter, key: letter.id } : letter);
    }
    const marks = this.#marksAfter(batches, entries, letters);
    if (this.#table) return storeInTable(state as StateWriter, [...letters.values()], marks);
    const lines = [...[...letters.values()].map(lineOf), ...marks.map(([id, mark]) => markLine(id, mark))];
    await appendLines(this.#settings.deadLetterFile, lines);
    this.#watch?.settle();
    for (const batch of batches) if (!this.#filed.has(batch)) this.#filed.set(batch, new Set());
    for (const { batch, slot } of letters.keys()) this.#filed.get(batch)?.add(slot);
  }

  committed(rejected: number): void {
    if (rejected > 0)
      this.#run.deadLetters = this.#table ? 'rowline_dead_letters' : this.#settings.deadLetterFile;
    this.#watch?.settle();
    for (const [digest, times] of this.#metNow) {
      if (!this.#stored?.has(digest) && (this.#stored?.size ?? 0) >= MOST_REMEMBERED) continue;
      this.#met.set(digest, times);
      this.#stored?.set(digest, Math.max(times, this.#stored.get(digest) ?? 0));
    }
  }

  startAgain(): void {
    this.#met = new Map();
    if (this.#watch && this.#stored) this.#watch.isRereading = true;
  }

  /** Gives the letters their keys, and finds the older letters that the rows of these batches have passed. */
  #marksAfter(
    batches: readonly Batch[],
    entries: readonly Entry[],
    letters: Map<Entry, DeadLetter>,
  ): (readonly [id: string, mark: Mark])[] {
    const watch = this.#watch;
    if (!watch) return [];
    const byBatch = new Map(batches.map((batch) => [batch, new Map<string, Entry>()]));
    for (const entry of entries) byBatch.get(entry.batch)?.set(entry.slot, entry);
    return [...byBatch].flatMap(([batch, slots]) => {
      if (slots.size === 0 && watch.letters.isEmpty) return [];
      // The file has kept this batch's letters and marks from an earlier try.
      if (this.#filed.has(batch)) return [];
      return watch.marksAfter(batch, (change, row, key) => {
        const entry = slots.size > 0 ? slots.get(`${change}:${row}`) : undefined;
        const letter = entry && letters.get(entry);
        if (!letter) return entry && 'stored';
        return letters.set(entry, { ...letter, key }).get(entry);
      });
    });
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

async function storeInTable(
  state: StateWriter,
  letters: readonly DeadLetter[],
  marks: readonly (readonly [id: string, mark: Mark])[],
): Promise<void> {
  if (letters.length > 0) await state.addDeadLetters(letters);
  for (const wanted of new Set(marks.map(([, mark]) => mark))) {
    const ids = marks.filter(([, mark]) => mark === wanted).map(([id]) => id);
    await state.markDeadLetters?.(ids, suffixOf(wanted));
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
