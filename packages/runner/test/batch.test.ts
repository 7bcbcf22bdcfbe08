import { once } from 'node:events';
import { existsSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { fromRecords, insertBatch, RowlineError, rowSet } from '@rowline/core';
import { sleep } from '@rowline/core/internal';
import { pipe, runJob, startJob } from '@rowline/runner';
import fc from 'fast-check';
import { describe, expect, test, vi } from 'vitest';
import {
  batchSource,
  fanOut,
  MemorySink,
  numbered,
  pair,
  setting,
  sourceOf,
  transient,
} from './support/memory';

const withBad = (count, ...ids) => numbered(count).map(({ id }) => ({ id, bad: ids.includes(id) }));
const broken = (count) =>
  Array.from({ length: count }, () => ({ record: '"{"', error: 'not JSON', place: 'line 2' }));

describe('transactions', () => {
  test('hold exactly batchSize rows, however the input is cut', async () => {
    const sizes = fc.array(fc.nat(40), { maxLength: 12 });
    const property = fc.asyncProperty(sizes, fc.integer({ min: 5, max: 50 }), async (lengths, batchSize) => {
      let total = 0;
      const source = sourceOf(async function* () {
        for (const length of lengths) {
          total += length;
          yield insertBatch(fromRecords(numbered(length, total - length + 1)));
        }
      });
      const sink = new MemorySink({ batchSize });
      await pipe(source, sink, { timing: { flushMs: 60_000 } });
      expect(sink.rows).toEqual(numbered(total));
      expect(sink.transactions.slice(0, -1).filter((rows) => rows !== batchSize)).toEqual([]);
      expect(sink.transactions.at(-1) ?? 0).toBeLessThanOrEqual(batchSize);
    });
    await fc.assert(property, { seed: 1, numRuns: 40 });
  });

  test('do not hold back a trickle', async () => {
    const sink = new MemorySink({ batchSize: 100 });
    const source = sourceOf(async function* () {
      yield insertBatch(fromRecords(numbered(3)));
      await vi.waitUntil(() => sink.rows.length === 3, { timeout: 20_000 });
    });
    expect(await pipe(source, sink, setting({ timing: { flushMs: 10 } }))).toMatchObject({ written: 3 });
  });

  test('take many batches from a backlog, and a bad row ends as it would batch by batch', async () => {
    const [good, bad] = [new MemorySink(), new MemorySink()];
    await pipe(batchSource(numbered(10_000)), good, setting());
    expect(Math.max(...good.transactions)).toBeGreaterThan(1000);
    await expect(pipe(batchSource(withBad(10_000, 4321)), bad, setting())).rejects.toThrow(
      'row 4321: it is bad',
    );
    expect(bad.rows).toHaveLength(4000);
    expect(bad.calls).toMatchObject({ finish: 0, close: 1, state: 0 });
  });

  test('roll back a whole batchSize that came in pieces', async () => {
    const source = sourceOf(async function* () {
      for (const record of withBad(20, 18)) yield insertBatch(fromRecords([record]));
    });
    const sink = new MemorySink({ batchSize: 10 });
    await expect(pipe(source, sink, setting())).rejects.toThrow('row 18');
    expect(sink.rows).toHaveLength(10);
  });

  test.each([[undefined], [1000]])(
    'make the reader wait for a slow sink, with batchSize %s',
    async (batchSize) => {
      const sink = new MemorySink({ batchSize });
      let ahead = 0;
      const source = sourceOf(async function* () {
        const { columns } = fromRecords(numbered(1));
        for (let id = 0; id < 400; id++) {
          ahead = Math.max(ahead, id - sink.rows.length);
          yield insertBatch(rowSet(columns, [[id]], 1024 * 1024));
        }
      });
      await pipe(source, sink, setting());
      expect(sink.rows).toHaveLength(400);
      expect(ahead).toBeLessThanOrEqual(batchSize ? 64 : 16);
    },
  );

  test('include what the source gave before its input went bad', async () => {
    const source = sourceOf(async function* () {
      yield insertBatch(fromRecords(numbered(5)));
      throw new RowlineError('fatal', 'BAD_INPUT', 'line 6 is too long');
    });
    const { flows } = await runJob(pair(source, new MemorySink({ batchSize: 100 })), setting());
    expect(flows).toMatchObject([{ written: 5, status: 'failed', error: { code: 'BAD_INPUT' } }]);
  });
});

describe('dead letters', () => {
  test('go to a private file before the commit, once, with their numbers untouched', async () => {
    const options = setting();
    const seen = [];
    const onCommit = async () => {
      if (seen.push(options.letters().length) < 3) throw transient();
    };
    const records = [{ id: 1 }, { id: 9007199254740993n, bad: true }];
    const report = await pipe(batchSource(records), new MemorySink({ rejectRows: true, onCommit }), options);
    expect(seen).toEqual([1, 1, 1]);
    expect(report).toMatchObject({ read: 2, written: 1, rejected: 1, retries: 2, deadLetters: options.file });
    expect(options.letters()).toMatchObject([
      { version: 1, node: 'sink', error: 'it is bad', place: 'row 2' },
    ]);
    expect(readFileSync(options.file, 'utf8')).toContain('"record":{"id":9007199254740993,"bad":true}');
    expect(statSync(options.file).mode & 0o777).toBe(0o600);
  });

  test('make no file unless needed, start a fresh line after a torn one, and stop the job if they cannot be stored', async () => {
    const options = setting();
    const load = (records, more = {}) => {
      const sink = new MemorySink({ rejectRows: true });
      return pipe(batchSource(records), sink, { ...options, ...more }).catch((error) => ({ error, sink }));
    };
    await load(numbered(2));
    expect(existsSync(options.file)).toBe(false);
    writeFileSync(options.file, '{"version":1,"id');
    await load(withBad(2, 1));
    expect(JSON.parse(readFileSync(options.file, 'utf8').split('\n')[1]).record.id).toBe(1);
    const dlqConfig = { type: 'file', path: `${options.file}/inside` };
    expect(await load(withBad(2, 1), { dlqConfig })).toMatchObject({
      error: { code: 'DEAD_LETTER_FILE' },
      sink: { rows: [] },
    });
  });

  test('from the source count for each sink, in its table if that is asked for', async () => {
    const source = sourceOf(async function* () {
      yield { ...insertBatch(fromRecords(numbered(2))), rejects: broken(1) };
    });
    const [table, stream] = [new MemorySink(), new MemorySink({ stateTables: false })];
    const options = setting({ dlqConfig: { type: 'table' } });
    const { flows } = await runJob(fanOut(source, table, stream), options);
    for (const flow of flows) expect(flow).toMatchObject({ read: 3, written: 2, rejected: 1 });
    expect(table.letters).toMatchObject([{ node: 'source', sink: 'a' }]);
    expect(options.letters()).toMatchObject([{ node: 'source', sink: 'b', record: '{' }]);
  });

  test('end the job at the tenth wholly rejected batch in a row', async () => {
    const load = async (records) => {
      const { flows } = await runJob(
        pair(batchSource(records), new MemorySink({ rejectRows: true })),
        setting(),
      );
      return flows[0];
    };
    const bad = (count) => Array.from({ length: count }, () => ({ bad: true }));
    expect(await load(bad(12_000))).toMatchObject({ rejected: 9000, error: { code: 'ALL_REJECTED' } });
    expect(await load([...bad(9999), { id: 1 }, ...bad(2000)])).toMatchObject({ written: 1, status: 'done' });
  });

  test.each([
    [1, undefined],
    [1000, 'ALL_REJECTED'],
  ])('from batches of %i broken lines end in %s', async (count, code) => {
    const source = sourceOf(async function* () {
      for (let batch = 0; batch < 12; batch++) yield { changes: [], rejects: broken(count) };
    });
    const { flows } = await runJob(pair(source, new MemorySink()), setting());
    expect(flows[0].error?.code).toBe(code);
  });
});

describe('a read that is cut', () => {
  const cutOnce = (sink, records, rowsFirst, traits) => {
    let cuts = 0;
    return sourceOf(async function* () {
      yield insertBatch(fromRecords(records.slice(0, 4)));
      if (cuts++ === 0) {
        await vi.waitUntil(() => sink.rows.length >= rowsFirst, { interval: 2 });
        throw transient();
      }
      yield insertBatch(fromRecords(records.slice(4)));
    }, traits);
  };

  test('starts again if nothing was committed', async () => {
    const sink = new MemorySink({ batchSize: 100 });
    await pipe(cutOnce(sink, numbered(9), 0), sink, setting());
    expect(sink.rows).toEqual(numbered(9));
  });

  test('fails after a commit to a sink that would repeat rows', async () => {
    const sink = new MemorySink();
    const { flows } = await runJob(pair(cutOnce(sink, numbered(9), 4), sink), setting());
    expect(flows).toMatchObject([{ written: 4, error: { code: 'READ_CUT' } }]);
  });

  test.each(['updates', 'skips'])(
    'starts again into a sink that %s, counting each row once',
    async (onRepeat) => {
      const sink = new MemorySink({ onRepeat, rejectRows: true });
      const options = setting();
      const report = await pipe(cutOnce(sink, withBad(9, 2, 7), 3), sink, options);
      expect(report).toMatchObject({ read: 9, written: 7, skipped: 0, rejected: 2, retries: 1 });
      expect(options.letters().map(({ record }) => record.id)).toEqual([2, 7]);
    },
  );

  test('never starts standard input again', async () => {
    const sink = new MemorySink({ onRepeat: 'updates' });
    const source = cutOnce(sink, numbered(9), 0, { repeatable: false });
    await expect(pipe(source, sink, setting())).rejects.toThrow('connection lost');
  });

  test('gives up if it is always cut at the same place', async () => {
    const source = sourceOf(async function* () {
      yield insertBatch(fromRecords(numbered(4)));
      throw transient();
    });
    const job = pipe(source, new MemorySink({ onRepeat: 'updates' }), setting({ timing: { outageMs: 120 } }));
    await expect(job).rejects.toThrow('connection lost');
  });
});

describe('ending', () => {
  test('a server that never answers fails the job before any sink is written', async () => {
    const [up, down] = [
      new MemorySink(),
      new MemorySink({ onOpen: () => Promise.reject(transient('refused')) }),
    ];
    const { flows } = await runJob(fanOut(batchSource(numbered(5)), up, down), setting());
    expect(flows).toMatchObject([{ interrupted: true, written: 0 }, { error: { message: 'refused' } }]);
    expect(up.calls).toMatchObject({ close: 1, finish: 0 });
  });

  test('a commit of unknown outcome is not repeated', async () => {
    const onCommit = vi.fn(() => Promise.reject(new RowlineError('unknown-outcome', 'UNKNOWN', 'no reply')));
    await expect(pipe(batchSource(numbered(5)), new MemorySink({ onCommit }), setting())).rejects.toThrow(
      'no reply',
    );
    expect(onCommit).toHaveBeenCalledOnce();
  });

  test('a signal lets the write in hand finish, and no other', async () => {
    const stop = new AbortController();
    const sink = new MemorySink({ batchSize: 10, onCommit: async () => stop.abort() });
    const job = pipe(batchSource(numbered(100)), sink, setting({ signal: stop.signal }));
    await expect(job).rejects.toThrow('interrupted after 10 rows');
    expect(sink.calls).toMatchObject({ close: 1, finish: 0 });
  });

  test.each(['onOpen', 'onCommit'])('a signal ends a job whose sink is silent in %s', async (hook) => {
    const stop = new AbortController();
    const silent = async (...given) => {
      const { signal } = given.at(-1);
      sleep(1).then(() => stop.abort());
      await once(signal, 'abort');
      throw signal.reason;
    };
    const job = startJob(
      pair(batchSource(numbered(5)), new MemorySink({ [hook]: silent })),
      setting({ signal: stop.signal }),
    );
    expect((await job.result).flows).toMatchObject([{ status: 'interrupted', written: 0, error: undefined }]);
  });
});
