import { toRecords } from '@rowline/core';
import { jdbcSource } from '@rowline/jdbcsource';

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
  const state = { position: undefined, blocked: Promise.resolve() };

  async function poll({ stopAfterBatches = Number.POSITIVE_INFINITY } = {}) {
    let onBlocked;
    state.blocked = new Promise((resolve) => {
      onBlocked = resolve;
    });
    const onStatus = (status) => status === 'blocked' && onBlocked();
    const records = [];
    let batches = 0;
    const { parts } = await source.plan(context);
    const request = { batchRows, repeats, once: true, position: state.position, onStatus };
    for await (const batch of parts[0].read(context, request)) {
      records.push(...toRecords(batch.changes[0].rows));
      state.position = JSON.parse(JSON.stringify(batch.position));
      if (batch.changes[0].rows.length > 0 && ++batches >= stopAfterBatches) break;
    }
    return records;
  }

  const ids = async (how) => (await poll(how)).map((record) => Number(record.id));
  return { poll, ids, state, log, source, context };
}

/** Polls, runs `release` once the poll is blocked, and gives what the poll delivered. */
export async function blockedUntil(source, release) {
  const polling = source.ids();
  await Promise.race([
    source.state.blocked,
    polling.then((ids) => Promise.reject(new Error(`did not wait, and read ${ids}`))),
  ]);
  await release();
  return sorted(await polling);
}

export const range = (from, to) => Array.from({ length: to - from + 1 }, (_, index) => from + index);
export const sorted = (numbers) => numbers.toSorted((a, b) => a - b);

export async function collect(iterable) {
  const items = [];
  for await (const item of iterable) items.push(item);
  return items;
}
