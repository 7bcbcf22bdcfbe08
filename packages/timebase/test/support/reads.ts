import { toRecords } from '@rowline/core';
import { afterEach, beforeEach, expect, onTestFinished, vi } from 'vitest';
import { timebaseSource } from '../../src';
import { keptLog } from './log';
import { startTimebase } from './server';

export const until = (check) => vi.waitFor(check, { timeout: 20_000, interval: 10 });

/** For each test a TimeBase and a log of its own, and ways to read its stream `s`. */
export function useReads() {
  const reads = {
    server: undefined,
    log: undefined,
    source: (options = {}) =>
      timebaseSource({ url: reads.server.url, stream: 's', pollIntervalMs: 20, ...options }),
    context: () => ({ log: reads.log, signal: new AbortController().signal }),

    /** Reads as the runner does, for at most `batches` batches. The position's value goes through JSON. */
    async readOnce(position, { batches = Number.POSITIVE_INFINITY, batchRows = 1000, ...options } = {}) {
      const { parts } = await reads.source(options).plan(reads.context());
      const result = { numbers: [], position };
      for await (const batch of parts[0].read(reads.context(), { batchRows, position, once: true })) {
        expect(batch.changes.map(({ op }) => op)).toEqual(['insert']);
        expect(batch.changes[0].rows.length).toBeLessThanOrEqual(batchRows);
        result.numbers.push(...toRecords(batch.changes[0].rows).map(({ n }) => n));
        result.position = { ...batch.position, value: JSON.parse(JSON.stringify(batch.position.value)) };
        if (--batches === 0) break;
      }
      return result;
    },

    /** Iterates a live source in the background. */
    async follow(stream, options) {
      const stop = new AbortController();
      const numbers = [];
      const done = (async () => {
        const records = reads.source(options).records({ signal: stop.signal, log: reads.log });
        for await (const { n } of records) numbers.push(n);
      })().catch((error) => expect(error.name).toBe('AbortError'));
      onTestFinished(() => done);
      onTestFinished(() => stop.abort());
      await until(() => expect(numbers).toHaveLength(stream.messages.length));
      return numbers;
    },
  };
  beforeEach(async () => {
    Object.assign(reads, { server: await startTimebase(), log: keptLog() });
  });
  afterEach(() => reads.server.close());
  return reads;
}
