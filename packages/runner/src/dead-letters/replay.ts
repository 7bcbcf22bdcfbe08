import {
  type Applied,
  type Batch,
  type DeadLetter,
  fromRecords,
  type NodeContext,
  parseJson,
  rowSet,
  type Sink,
  type SinkSession,
  type Value,
} from '@rowline/core';
import { DEFAULT_BATCH_ROWS, isExactNumber, type RetryPolicy, transact } from '@rowline/core/internal';
import type { Graph, JobIdentity, ReplayReport } from '../api';
import { withSession } from '../delivery/sink-sessions';
import { allRoutes, type Named, type Route } from '../graph/routes';
import { asError } from '../job/route-run';
import { jobName, retryPolicy, type Settings, scoped, settingsOf } from '../settings';
import { applyTransforms } from '../transform/apply';
import { siftLines } from './file';
import { letterIn, lineOf, newLetter, type Refusal } from './letter';

/** Sends each of the job's dead letters on from the node that refused it, and keeps those that still fail. */
export async function replay(graph: Graph, options: JobIdentity = {}): Promise<ReplayReport[]> {
  const settings = settingsOf(options);
  const routes = allRoutes(graph);
  const reports: ReplayReport[] = [];
  for (const sink of new Map(routes.map(({ sink }) => [sink.id, sink])).values()) {
    const feeders = routes.filter((route) => route.sink.id === sink.id);
    reports.push(await new SinkReplay(sink, feeders, settings).run());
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
  #replayed = 0;
  #kept = 0;
  #error: Error | undefined;

  constructor(sink: Named<Sink>, routes: readonly Route[], settings: Settings) {
    this.#sink = sink;
    this.#routes = routes;
    this.#settings = settings;
    this.#context = { log: scoped(settings.log, { sink: sink.id }), signal: settings.signal };
    this.#retry = retryPolicy(settings, this.#context, { connected: true });
    this.#job = jobName(settings, sink.node);
  }

  async run(): Promise<ReplayReport> {
    try {
      await withSession(this.#sink, this.#settings, async (session) => {
        await this.#fromTable(session);
        await siftLines(this.#settings.deadLetterFile, (lines) => this.#fromLines(session, lines));
        if (this.#replayed > 0 && !this.#error) await session.finish?.();
      });
    } catch (error) {
      this.#error ??= asError(error);
    }
    return { sink: this.#sink.id, replayed: this.#replayed, kept: this.#kept, error: this.#error };
  }

  async #fromTable(session: SinkSession): Promise<void> {
    const request = { checkpoints: false, deadLetters: true, create: false };
    const target = await this.#retry.run(async () => session.state?.(request));
    let afterId: string | undefined;
    while (target) {
      const page = await this.#retry.run(() => target.deadLetters(this.#job, afterId));
      if (page.length === 0) return;
      afterId = page.at(-1)?.id;
      const own = page.filter(({ id, sink }) => sink === this.#sink.id && !this.#made.has(id));
      for (const letters of this.#transactions(own)) await this.#send(session, letters, true);
    }
  }

  /** Never throws: after a failure, the remaining lines are all kept. */
  async #fromLines(session: SinkSession, lines: readonly string[]): Promise<string[]> {
    const entries = lines.map((line) => ({ line, letter: letterIn(line) }));
    const own = entries.flatMap(({ letter }) =>
      letter?.job === this.#job && letter.sink === this.#sink.id ? letter : [],
    );
    const outcomes = new Map<DeadLetter | undefined, readonly DeadLetter[]>();
    for (const letters of this.#transactions(own)) {
      try {
        if (this.#error) this.#kept += letters.length;
        else
          for (const [letter, left] of await this.#send(session, letters, false)) outcomes.set(letter, left);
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
      const batch = await this.#batchFor(letter);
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
    const replayed = [...outcomes.values()].filter((left) => left.length === 0).length;
    this.#replayed += replayed;
    this.#kept += letters.length - replayed;
    return outcomes;
  }

  /** A transform may have split the record, so one letter may leave several. The first keeps its id. */
  #successors({ id, time, place, job, sink }: DeadLetter, failures: readonly Refusal[] = []): DeadLetter[] {
    return failures.map((failure, index) => {
      const letter = newLetter({ ...failure, place }, { job, sink, node: failure.node ?? sink });
      if (index === 0) return { ...letter, id, time };
      this.#made.add(letter.id);
      return letter;
    });
  }

  /** `undefined` if the record never parsed, or it is not clear which transforms it has yet to pass. */
  async #batchFor({ record, spelled, node, table, op }: DeadLetter): Promise<Batch | undefined> {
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
      { changes: [{ op: op ?? 'insert', table, rows: rowSet(columns, data.rows()) }] },
      this.#context,
    )(rests[0] ?? []);
  }
}

function isRecord(value: Value): value is Record<string, Value> {
  return typeof value === 'object' && value !== null && !Array.isArray(value) && !isExactNumber(value);
}
