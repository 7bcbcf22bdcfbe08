import { toRecords } from '@rowline/core';
import { jdbcSource } from '@rowline/jdbcsource';
import { onTestFinished, vi } from 'vitest';

export function recordingLog() {
  const lines = [];
  const note = (level) => (_fields, message) => lines.push(`${level}: ${message}`);
  return { lines, debug: note('debug'), info: note('info'), warn: note('warn'), error: note('error') };
}

/** Polls as a runner does across restarts: each poll is a new read, from a position that went through JSON. */
export function poller(db, options, { batchRows = 1000, repeats = 'never' } = {}) {
  const log = recordingLog();
  const context = { log, signal: new AbortController().signal };
  const source = jdbcSource({ jdbcUrl: db.jdbcUrl, credentials: db.credentials, ...options });
  const state = { position: undefined };

  async function poll({ stopAfterBatches = Number.POSITIVE_INFINITY } = {}) {
    const records = [];
    let batches = 0;
    const { parts } = await source.plan(context);
    const request = { batchRows, repeats, once: true, position: state.position };
    for await (const { changes, position } of parts[0].read(context, request)) {
      const found = changes.flatMap(({ rows }) => toRecords(rows));
      records.push(...found);
      if (!position) continue;
      state.position = { ...position, value: JSON.parse(JSON.stringify(position.value)) };
      if (found.length > 0 && ++batches >= stopAfterBatches) break;
    }
    return records;
  }

  const ids = async (how) => (await poll(how)).map((record) => Number(record.id));
  /** How many rows the position knows one by one. */
  const remembered = () =>
    state.position.value.slices.reduce((rows, { hashes, count }) => rows + (hashes ? count : 0), 0);
  return { poll, ids, remembered, state, log, source, context };
}

/** Moves this process's clock on, so that what was delivered is that much older. The server's stays. */
export function age(minutes) {
  const later = Date.now() + minutes * 60_000;
  const offset = later - performance.now();
  const clock = vi.spyOn(Date, 'now').mockImplementation(() => Math.floor(performance.now() + offset));
  onTestFinished(() => clock.mockRestore());
}

export const range = (from, to) => Array.from({ length: to - from + 1 }, (_, index) => from + index);
export const sorted = (numbers) => numbers.toSorted((a, b) => a - b);

export async function collect(iterable) {
  const items = [];
  for await (const item of iterable) items.push(item);
  return items;
}
