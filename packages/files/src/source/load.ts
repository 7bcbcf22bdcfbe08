import { stat } from 'node:fs/promises';
import {
  type Batch,
  isRowlineError,
  type NodeContext,
  quoted,
  type ReadRequest,
  RowlineError,
  warningsOnly,
} from '@rowline/core';
import { DEFAULT_BATCH_ROWS, unlessMissing } from '@rowline/core/internal';
import type { Progress } from '@rowline/formats';
import type { SourceSettings } from '../options';
import type { FoundFile } from './find-files';
import { Ledger, type LedgerEntry } from './ledger';
import { isSameStamp, readFile, type Stamp, stampOf } from './read-file';

/** A file that is still to be read, or whose entry is out of date. */
interface Task {
  readonly file: FoundFile;
  readonly after?: Progress;
  /** All of it is loaded, but it has been touched or moved since. */
  readonly finished?: Stamp;
}

const MOST_NAMES_IN_A_MESSAGE = 5;

/** One read of some files, which goes on from a position. */
export class Load {
  readonly #settings: SourceSettings;
  readonly #context: NodeContext;
  readonly #request: ReadRequest;
  readonly #ledger: Ledger;
  /** The loaded files by their stamps, which a file keeps when it is moved. */
  readonly #byStamp = new Map<string, LedgerEntry[]>();

  constructor(settings: SourceSettings, context: NodeContext, request: ReadRequest) {
    this.#settings = settings;
    this.#context = context;
    this.#request = request;
    this.#ledger = new Ledger(request.position);
    for (const entry of this.#ledger.entries) {
      const key = stampKey(entry.finished);
      if (!this.#byStamp.get(key)?.push(entry)) this.#byStamp.set(key, [entry]);
    }
  }

  async *read(files: readonly FoundFile[]): AsyncGenerator<Batch> {
    const { log, signal } = this.#context;
    const { batchRows, position, positions = 'all' } = this.#request;
    const tasks = position ? await this.#tasks(files) : files.map((file): Task => ({ file }));
    let hasPosition = position !== undefined;
    for (const { file, after, finished: stamp } of tasks) {
      const request = { batchRows, log, signal, after, tracksProgress: positions !== 'none' };
      const chunks = stamp
        ? [{ batch: { changes: [] }, progress: after, finished: stamp }]
        : readFile(file, this.#settings, request);
      for await (const { batch, progress, finished } of chunks) {
        // A load of one batch is written whole or not at all, and so needs no tables for a checkpoint.
        const isWhole = positions === 'inner' && !hasPosition && finished && tasks.length === 1;
        if (positions === 'none' || isWhole) yield batch;
        else if (!progress) yield { ...batch, continues: true };
        else {
          const label = finished ? `the end of ${file.name}` : `record ${progress.records} of ${file.name}`;
          yield {
            ...batch,
            position: this.#ledger.record({ path: file.path, ...progress, finished }, label),
          };
        }
        hasPosition = true;
      }
    }
  }

  /** Looks at every file before any is read, so that one that has changed stops the job before its first row. */
  async #tasks(files: readonly FoundFile[]): Promise<Task[]> {
    const { log } = this.#context;
    const { onChangedFile } = this.#settings;
    const tasks: Task[] = [];
    const changed: FoundFile[] = [];
    let loaded = 0;
    for (const file of files) {
      const task = await this.#taskFor(file);
      if (task === 'changed') changed.push(file);
      if (task === 'changed' && onChangedFile === 'RELOAD') tasks.push({ file });
      if (task === 'loaded' || (typeof task === 'object' && task.finished)) loaded++;
      if (typeof task === 'object') tasks.push(task);
    }
    if (changed.length > 0 && onChangedFile === 'STOP') throw filesChanged(changed);
    for (const { name } of changed) {
      const outcome = onChangedFile === 'SKIP' ? 'is left out' : 'is read again';
      log.warn({ file: name }, `${quoted(name, 200)} has changed since it was loaded, and ${outcome}`);
    }
    if (loaded > 0)
      log.info({ files: loaded }, `left out ${loaded} of ${files.length} files, which this job has loaded`);
    return tasks;
  }

  async #taskFor(file: FoundFile): Promise<Task | 'loaded' | 'changed'> {
    const stats = await unlessMissing(stat(file.path));
    // Its read will say that it has gone.
    if (!stats) return { file };
    const stamp = stampOf(stats);
    const entry = this.#ledger.entryOf(file.path);
    if (!entry) {
      const moved = await this.#movedFrom(file, stamp);
      return moved ? { file, after: progressOf(moved), finished: stamp } : { file };
    }
    if (entry.finished && isSameStamp(entry.finished, stamp)) return 'loaded';
    const after = progressOf(entry);
    // Nothing has been taken from a file that was empty.
    if (entry.records === 0) return { file };
    const rest = await this.#restAfter(file, after);
    if (rest === 'changed' || (entry.finished && rest === 'more')) return 'changed';
    return entry.finished ? { file, after, finished: stamp } : { file, after };
  }

  /** The entry of a loaded file that has gone, and had this one's size, time and records. */
  async #movedFrom(file: FoundFile, stamp: Stamp): Promise<LedgerEntry | undefined> {
    for (const entry of this.#byStamp.get(stampKey(stamp)) ?? []) {
      if (await unlessMissing(stat(entry.path))) continue;
      if ((await this.#restAfter(file, progressOf(entry))) === 'nothing') return entry;
    }
    return undefined;
  }

  /** What follows the records that were loaded, if the file still starts with them. */
  async #restAfter(file: FoundFile, after: Progress): Promise<'nothing' | 'more' | 'changed'> {
    // The read that follows gives the same warnings.
    const log = { ...warningsOnly, warn: (): void => {} };
    const request = { batchRows: DEFAULT_BATCH_ROWS, log, signal: this.#context.signal, after };
    try {
      for await (const { progress } of readFile(file, this.#settings, request)) {
        if (progress?.records !== after.records) return 'more';
      }
      return 'nothing';
    } catch (error) {
      if (isRowlineError(error) && error.code === 'INPUT_CHANGED') return 'changed';
      throw error;
    }
  }
}

function progressOf({ records, digest }: LedgerEntry): Progress {
  return { records, digest };
}

function stampKey(stamp: Stamp | undefined): string {
  return `${stamp?.size} ${stamp?.modified}`;
}

function filesChanged(files: readonly FoundFile[]): RowlineError {
  const names = files.slice(0, MOST_NAMES_IN_A_MESSAGE).map(({ name }) => quoted(name, 200));
  const others = files.length > names.length ? ` and ${files.length - names.length} more` : '';
  const fault = `${names.join(', ')}${others} changed after this job loaded rows from ${files.length > 1 ? 'them' : 'it'}`;
  const remedy =
    'set onChangedFile to SKIP to leave such files out, or to RELOAD to read them again from the start';
  return new RowlineError('fatal', 'FILE_CHANGED', `${fault}; ${remedy}`, { option: 'onChangedFile' });
}
