import {
  type Applied,
  type Batch,
  type DeadLetter,
  fromRecords,
  isRowlineError,
  type NodeContext,
  parseJson,
  rowSet,
  type Sink,
  type SinkSession,
  type Value,
} from '@rowline/core';
import { DEFAULT_BATCH_ROWS, isExactNumber, type RetryPolicy, transact } from '@rowline/core/internal';
import type { Graph, ReplayOptions, ReplayReport } from '../api';
import { withSession } from '../delivery/sink-sessions';
import { allRoutes, type Named, type Route } from '../graph/routes';
import { asError } from '../job/route-run';
import { jobName, retryPolicy, type Settings, scoped, settingsOf } from '../settings';
import { applyTransforms } from '../transform/apply';
import { siftLines } from './file';
import { letterIn, lineOf, markIn, markOf, newLetter, type Refusal, suffixOf } from './letter';
import { readMarks } from './open-letters';
import { changesRows } from './versions';

/**
 * What a replay does with a letter. `send`: no newer version of its row has been written. `insert`: that is not
 * known, so it may only add a row. `hold`: not even that is safe. `drop`: a newer version has replaced it.
 */
type Treatment = 'send' | 'insert' | 'hold' | 'drop';

/** A session, and the letters that are for it. */
interface Pass {
  readonly session: SinkSession;
  readonly treatments: readonly Treatment[];
}

/**
 * Sends each of the job's dead letters on from the node that refused it, and keeps those that still fail.
 *
 * @example
 * ```ts
 * import { type Graph, replay } from '@rowline/runner';
 *
 * declare const graph: Graph;
 *
 * for (const { sink, replayed, kept } of await replay(graph)) console.log(sink, replayed, kept);
 * ```
 */
export async function replay(graph: Graph, options: ReplayOptions = {}): Promise<ReplayReport[]> {
  const settings = settingsOf(options);
  const routes = allRoutes(graph);
  const reports: ReplayReport[] = [];
  for (const sink of new Map(routes.map(({ sink }) => [sink.id, sink])).values()) {
    const feeders = routes.filter((route) => route.sink.id === sink.id);
    reports.push(await new SinkReplay(sink, feeders, settings, options.force ?? false).run());
  }
  return reports;
}

class SinkReplay {
  readonly #sink: Named<Sink>;
  readonly #routes: readonly Route[];
  readonly #settings: Settings;
  readonly #context: NodeContext;
  readonly #retry: RetryPolicy;
  readonly #job: string;
  /** Letters that this replay made, which it must not meet again further on. */
  readonly #made = new Set<string>();
  readonly #isForced: boolean;
  #hasLettersToInsert = false;
  #superseded = 0;
  #held = 0;
  #replayed = 0;
  #kept = 0;
  #error: Error | undefined;

  constructor(sink: Named<Sink>, routes: readonly Route[], settings: Settings, isForced: boolean) {
    this.#isForced = isForced;
    this.#sink = sink;
    this.#routes = routes;
    this.#settings = settings;
    this.#context = { log: scoped(settings.log, { sink: sink.id }), signal: settings.signal };
    this.#retry = retryPolicy(settings, this.#context, { connected: true });
    this.#job = jobName(settings, sink.node);
  }

  async run(): Promise<ReplayReport> {
    const { id, node } = this.#sink;
    try {
      await this.#pass(this.#sink, ['send', 'hold', 'drop']);
      if (this.#hasLettersToInsert) await this.#pass({ id, node: node.insertOnly?.() ?? node }, ['insert']);
    } catch (error) {
      this.#error ??= asError(error);
    }
    return {
      sink: id,
      replayed: this.#replayed,
      kept: this.#kept,
      superseded: this.#superseded || undefined,
      held: this.#held || undefined,
      error: this.#error,
    };
  }

  #pass(sink: Named<Sink>, treatments: readonly Treatment[]): Promise<void> {
    return withSession(sink, this.#settings, async (session) => {
      await this.#fromTable({ session, treatments });
      await this.#fromFile({ session, treatments });
      if (this.#replayed > 0 && !this.#error) await session.finish?.();
    });
  }

  #treatmentOf(letter: DeadLetter): Treatment {
    const mark = markOf(letter);
    if (mark === 'superseded') return 'drop';
    if (this.#isForced) return 'send';
    if (mark === 'overtaken') return 'hold';
    if (letter.key !== undefined || !this.#routes.some(changesRows)) return 'send';
    // The row may be missing because it was deleted, unless the sink itself found that it has no key.
    const mayBeDeleted =
      letter.node !== letter.sink && this.#routes.some(({ source }) => source.node.emits.includes('delete'));
    return letter.op === 'delete' || mayBeDeleted || !this.#sink.node.insertOnly ? 'hold' : 'insert';
  }

  #isFor({ treatments }: Pass, letter: DeadLetter): boolean {
    if (letter.job !== this.#job || letter.sink !== this.#sink.id || this.#made.has(letter.id)) return false;
    const treatment = this.#treatmentOf(letter);
    this.#hasLettersToInsert ||= treatment === 'insert';
    return treatments.includes(treatment);
  }

  async #fromTable(pass: Pass): Promise<void> {
    const request = { checkpoints: false, deadLetters: true, create: false };
    const target = await this.#retry.run(async () => pass.session.state?.(request));
    let afterId: string | undefined;
    while (target) {
      const page = await this.#retry.run(() => target.deadLetters(this.#job, afterId));
      if (page.length === 0) return;
      try {
        for (const letters of this.#transactions(page.filter((letter) => this.#isFor(pass, letter)))) {
          await this.#send(pass.session, letters, true);
          afterId = letters.at(-1)?.id;
        }
        afterId = page.at(-1)?.id;
      } catch (error) {
        // The running job has marked one of these letters, or another replay has taken it, so read them again.
        if (!isRowlineError(error, 'conflict')) throw error;
      }
    }
  }

  async #fromFile(pass: Pass): Promise<void> {
    const path = this.#settings.deadLetterFile;
    const marks = await readMarks(path);
    /** Letters that now carry their marks in their ids, and need no line for them. */
    const marked = new Set<string>();
    const markedLetterIn = (line: string): DeadLetter | undefined => {
      const letter = letterIn(line);
      const mark = letter && marks.get(letter.id);
      if (!mark) return letter;
      marked.add(letter.id);
      return { ...letter, id: letter.id + suffixOf(mark) };
    };
    await siftLines(path, (lines) => {
      const entries = lines.map((line) => {
        const letter = markedLetterIn(line);
        return { letter, line: letter && markOf(letter) ? lineOf(letter) : line };
      });
      return this.#fromLines(
        pass,
        entries.filter(({ line }) => !marked.has(markIn(line)?.[0] ?? '')),
      );
    });
  }

  /** Never throws: after a failure, the remaining lines are all kept. */
  async #fromLines(
    pass: Pass,
    entries: readonly { readonly line: string; readonly letter: DeadLetter | undefined }[],
  ): Promise<string[]> {
    const own = entries.flatMap(({ letter }) => (letter && this.#isFor(pass, letter) ? letter : []));
    const outcomes = new Map<DeadLetter | undefined, readonly DeadLetter[]>();
    for (const letters of this.#transactions(own)) {
      try {
        if (this.#error) this.#kept += letters.length;
        else
          for (const [letter, left] of await this.#send(pass.session, letters, false))
            outcomes.set(letter, left);
      } catch (error) {
        this.#error = asError(error);
        this.#kept += letters.length;
      }
    }
    return entries.flatMap(({ line, letter }) => outcomes.get(letter)?.map(lineOf) ?? line);
  }

  *#transactions(letters: readonly DeadLetter[]): Generator<DeadLetter[]> {
    const size = this.#sink.node.batchSize ?? DEFAULT_BATCH_ROWS;
    for (let start = 0; start < letters.length; start += size) yield letters.slice(start, start + size);
  }

  /** Gives, for each letter that could be sent, the letters that take its place. */
  async #send(
    session: SinkSession,
    letters: readonly DeadLetter[],
    inTable: boolean,
  ): Promise<Map<DeadLetter, DeadLetter[]>> {
    this.#context.signal.throwIfAborted();
    const sent: DeadLetter[] = [];
    const batches: Batch[] = [];
    for (const letter of letters) {
      const treatment = this.#treatmentOf(letter);
      if (treatment === 'hold') continue;
      const batch =
        treatment === 'drop' ? { changes: [] } : await this.#batchFor(letter, treatment === 'insert');
      if (!batch) continue;
      sent.push(letter);
      batches.push(batch);
    }
    let outcomes = new Map<DeadLetter, DeadLetter[]>();
    const attempt = async (): Promise<void> => {
      const transaction = await session.begin({ isolateRows: true });
      const state = inTable ? transaction.state : undefined;
      const first = async (): Promise<void> => state?.deleteDeadLetters(sent.map(({ id }) => id));
      const afterApply = async (_batches: unknown, applied: Applied): Promise<void> => {
        const failures = batches.map(({ rejects = [] }): Refusal[] => [...rejects]);
        for (const reject of applied.rejects) failures[reject.batch]?.push(reject);
        outcomes = new Map(sent.map((letter, index) => [letter, this.#successors(letter, failures[index])]));
        const left = [...outcomes.values()].flat();
        if (left.length > 0) await state?.addDeadLetters(left);
      };
      await transact(transaction, { units: [batches] }, { first, afterApply });
    };
    if (sent.length > 0) await this.#retry.run(attempt);
    for (const letter of letters) {
      const treatment = this.#treatmentOf(letter);
      const left = outcomes.get(letter);
      if (treatment === 'drop') this.#superseded++;
      else if (left?.length === 0) this.#replayed++;
      else {
        this.#kept++;
        if (treatment === 'hold' || (treatment === 'insert' && left)) this.#held++;
      }
    }
    return outcomes;
  }

  /** A transform may have split the record, so one letter may leave several. The first keeps its id. */
  #successors(
    { id, time, place, job, sink, op, key }: DeadLetter,
    failures: readonly Refusal[] = [],
  ): DeadLetter[] {
    return failures.map((failure, index) => {
      const letter = newLetter({ ...failure, op, place }, { job, sink, node: failure.node ?? sink, key });
      if (index === 0) return { ...letter, id, time };
      this.#made.add(letter.id);
      return letter;
    });
  }

  /** `undefined` if the record never parsed, or it is not clear which transforms it has yet to pass. */
  async #batchFor(
    { record, spelled, node, table, op }: DeadLetter,
    onlyInserts: boolean,
  ): Promise<Batch | undefined> {
    const value = parseJson(record);
    const rests = this.#routes.flatMap(({ source, sink, paths }) =>
      paths.flatMap((path) => {
        const at = [source, ...path, sink].findIndex(({ id }) => id === node);
        return at < 0 ? [] : [path.slice(Math.max(0, at - 1))];
      }),
    );
    const ways = new Set(rests.map((path) => JSON.stringify(path.map(({ id }) => id))));
    if (!isRecord(value) || ways.size !== 1) return undefined;
    const data = fromRecords([value]);
    const columns = spelled
      ? data.columns.map((column) =>
          typeof value[column.name] === 'string' ? { ...column, type: spelled } : column,
        )
      : data.columns;
    return applyTransforms(
      {
        changes: [
          { op: onlyInserts ? 'insert' : (op ?? 'insert'), table, rows: rowSet(columns, data.rows()) },
        ],
      },
      this.#context,
    )(rests[0] ?? []);
  }
}

function isRecord(value: Value): value is Record<string, Value> {
  return typeof value === 'object' && value !== null && !Array.isArray(value) && !isExactNumber(value);
}
