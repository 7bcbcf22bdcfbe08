import { existsSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fromRecords, insertBatch, RowlineError, recordJson, toRecords } from '@rowline/core';
import { sleep } from '@rowline/core/internal';
import { onTestFinished } from 'vitest';

export const transient = (message = 'connection lost') => new RowlineError('transient', 'LOST', message);
export const numbered = (count, from = 1) =>
  Array.from({ length: count }, (_, index) => ({ id: from + index }));

/** Job options with a state folder of their own, short waits, and a log that can be read back. */
export function setting(extra = {}) {
  const stateDir = mkdtempSync(join(tmpdir(), 'rowline-runner-'));
  onTestFinished(() => rmSync(stateDir, { recursive: true, force: true }));
  const logged = [];
  const note = (_fields, message) => logged.push(message);
  const file = join(stateDir, 'dead-letters.jsonl');
  return {
    stateDir,
    log: { debug: note, info: note, warn: note, error: note },
    logged,
    file,
    letters: () =>
      (existsSync(file) ? readFileSync(file, 'utf8') : '')
        .split('\n')
        .filter(Boolean)
        .map((line) => JSON.parse(line)),
    ...extra,
    timing: { connectMs: 150, standbyMs: 40, graceMs: 50, ...extra.timing },
  };
}

/** A source whose every part runs `read`. */
export function sourceOf(read, { parts = [''], identity = {}, ...traits } = {}) {
  return {
    role: 'source',
    resumable: false,
    bounded: true,
    emits: ['insert'],
    repeatable: true,
    ...traits,
    plan: async () => ({
      identity,
      parts: parts.map((id) => ({ id, read: (context, request) => read(request, context, id) })),
    }),
  };
}

export function batchSource(records, traits = {}) {
  return sourceOf(async function* ({ batchRows }) {
    for (let start = 0; start < records.length; start += batchRows) {
      yield insertBatch(fromRecords(records.slice(start, start + batchRows)));
    }
  }, traits);
}

/** Follows `records`, which a test may add to. `beforeBatch` may throw. */
export function streamSource(records, { beforeBatch = (_at) => {}, ...traits } = {}) {
  const positionAt = (count) => ({ version: 1, value: count, label: `${count}` });
  async function* read({ batchRows, position, once, onStatus }, { signal }) {
    for (let at = position?.value ?? 0; ; ) {
      const page = records.slice(at, at + batchRows);
      if (page.length === 0) {
        onStatus('caught-up');
        if (once) return;
        await sleep(5, signal);
        continue;
      }
      await beforeBatch(at);
      onStatus('reading');
      at += page.length;
      yield insertBatch(fromRecords(page), positionAt(at));
    }
  }
  return sourceOf(read, {
    resumable: true,
    bounded: false,
    positionAfter: async (_, text) => positionAt(Number(text)),
    ...traits,
  });
}

/** A table with transactions, in memory, that keeps the contract of a sink. */
export class MemorySink {
  role = 'sink';
  target = 'memory';
  accepts = ['insert'];
  onRepeat = 'duplicates';
  atLeastOnce = false;
  /** `true`, `'refused'` for a role that may not make them, or `false` for a sink with no transactions. */
  stateTables = true;
  rejectRows = false;
  database = 'shop';
  generation = undefined;
  isBad = (record) => record.bad;
  onOpen = async (_context) => {};
  /** Runs just before each commit, and may throw to roll it back. */
  onCommit = async (_records, _context) => {};
  /** Runs once a commit has landed, and may throw as if its reply were lost. */
  afterCommit = async (_records) => {};

  rows = [];
  batches = [];
  transactions = [];
  checkpoints = new Map();
  letters = [];
  calls = { open: 0, close: 0, finish: 0, state: 0 };

  constructor(traits = {}) {
    Object.assign(this, traits);
  }

  get ids() {
    return this.rows.map(({ id }) => id);
  }

  async open(context) {
    await this.onOpen(context);
    this.calls.open++;
    let busy = false;
    return {
      begin: async (options) => {
        if (busy) throw new Error('two transactions at once');
        busy = true;
        return this.#transaction(options, context, () => (busy = false));
      },
      state: this.stateTables ? async (request) => this.#state(request) : undefined,
      finish: async () => void this.calls.finish++,
      close: async () => void this.calls.close++,
    };
  }

  #state({ checkpoints, deadLetters, create }) {
    this.calls.state++;
    if (this.stateTables === 'refused' && create && (checkpoints || deadLetters)) {
      throw new RowlineError('config', 'NO_STATE_TABLES', 'ask an administrator');
    }
    return {
      checkpoints: async (job) => [...this.checkpoints.values()].filter(({ key }) => key.job === job),
      deleteCheckpoint: async (key) => void this.checkpoints.delete(nameOf(key)),
      deadLetters: async (job, afterId = '') =>
        this.letters
          .filter((letter) => letter.job === job && letter.id > afterId)
          .sort((a, b) => (a.id < b.id ? -1 : 1))
          .slice(0, 2),
      inspectTarget: async () => ({
        empty: this.rows.length === 0,
        database: this.database,
        generation: this.generation,
      }),
    };
  }

  #transaction({ isolateRows } = {}, context, onEnd) {
    const good = [];
    const applied = [];
    const saves = [];
    const letters = [];
    const resolves = [];
    const isFresh = () => {
      const present = new Set(this.onRepeat === 'duplicates' ? [] : this.ids);
      return ({ id }) => !present.has(id);
    };
    const apply = async (batches) => {
      await sleep(0);
      const before = good.length;
      const rejects = [];
      for (const [batch, { changes }] of batches.entries()) {
        for (const [change, { rows }] of changes.entries()) {
          for (const [row, record] of toRecords(rows).entries()) {
            if (!this.isBad(record)) good.push(record);
            else if (this.rejectRows || isolateRows) {
              const json = recordJson(rows.columns, rows.rows()[row]);
              rejects.push({ batch, change, row, error: 'it is bad', place: `row ${row + 1}`, record: json });
            } else throw new RowlineError('row', 'BAD_VALUE', `row ${record.id}: it is bad`);
          }
        }
      }
      applied.push(...batches);
      const taken = good.slice(before);
      const skipped = this.onRepeat === 'skips' ? taken.length - taken.filter(isFresh()).length : 0;
      return { written: taken.length - skipped, skipped, rejects };
    };
    const commit = async () => {
      await this.onCommit(good, context);
      const [first, last] = [saves[0], saves.at(-1)];
      if (first) {
        if (this.checkpoints.get(nameOf(first.key))?.revision !== first.replaces) {
          throw new RowlineError('conflict', 'CONFLICT', 'the checkpoint moved');
        }
        this.checkpoints.set(nameOf(last.key), last);
      }
      for (const record of good.filter(isFresh())) this.rows.push(record);
      this.batches.push(...applied);
      this.letters = [...this.letters.filter(({ id }) => !resolves.includes(id)), ...letters];
      if (applied.length > 0) this.transactions.push(good.length);
      await this.afterCommit(good);
      onEnd();
    };
    const state = {
      saveCheckpoint: async (checkpoint) => void saves.push(checkpoint),
      addDeadLetters: async (added) => void letters.push(...added),
      deleteDeadLetters: async (ids) => void resolves.push(...ids),
    };
    return { apply, commit, state, rollback: async () => void onEnd() };
  }
}

function nameOf({ job, source, part, sink }) {
  return JSON.stringify([job, source, part, sink]);
}

/** One source feeding each of the sinks, which are named `a`, `b` and so on. */
export function fanOut(source, ...sinks) {
  const named = sinks.map((node, index) => ({ id: String.fromCharCode(97 + index), node }));
  return [{ id: 'source', node: source, outputs: named.map(({ id }) => id) }, ...named];
}

/** The graph that `pipe` runs. */
export function pair(source, sink) {
  return [
    { id: 'source', node: source, outputs: ['sink'] },
    { id: 'sink', node: sink },
  ];
}
