import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fromRecords, insertBatch } from '@rowline/core';
import { keepState, pipe, resetState, runJob, setState, showState, startJob } from '@rowline/runner';
import { describe, expect, test, vi } from 'vitest';
import {
  fanOut,
  MemorySink,
  numbered,
  pair,
  setting,
  sourceOf,
  streamSource,
  transient,
} from './support/memory';

const eventually = (probe) => vi.waitUntil(probe, { timeout: 20_000, interval: 5 });

test('each sink resumes from its own position', async () => {
  const source = streamSource(numbered(250));
  const [steady, shaky] = [
    new MemorySink(),
    new MemorySink({ batchSize: 100, isBad: ({ id }) => id === 230 }),
  ];
  const options = setting({ once: true });
  const first = await runJob(fanOut(source, steady, shaky), options);
  expect(first.flows).toMatchObject([{ position: '250' }, { position: '200', status: 'failed' }]);
  shaky.isBad = () => false;
  expect((await runJob(fanOut(source, steady, shaky), options)).flows).toMatchObject([
    { written: 0 },
    { written: 50 },
  ]);
  for (const sink of [steady, shaky]) expect(sink.rows).toEqual(numbered(250));
});

test('a streaming job outlives outages on both sides, and stops cleanly', async () => {
  const failures = { source: 0, sink: 0 };
  const failing = (side, count) => {
    if (failures[side]++ < count) throw transient();
  };
  const source = streamSource(numbered(30), { beforeBatch: (at) => at === 20 && failing('source', 2) });
  const sink = new MemorySink({ batchSize: 10, onCommit: async () => failing('sink', 2) });
  const stop = new AbortController();
  const job = startJob(
    pair(source, sink),
    setting({ signal: stop.signal, timing: { outageMs: 0, connectMs: 0 } }),
  );
  await eventually(() => job.progress().flows[0].status === 'caught-up');
  expect(job.progress().flows).toMatchObject([{ written: 30, behindMs: 0, retries: 4 }]);
  stop.abort();
  expect((await job.result).flows).toMatchObject([{ interrupted: true, error: undefined }]);
  expect(sink.rows).toEqual(numbered(30));
  expect(sink.calls.finish).toBe(1);
});

test('large positions count towards the bound on memory', async () => {
  const sink = new MemorySink({ batchSize: 1 });
  const position = { version: 1, value: 'x'.repeat(1024 * 1024), label: 'a large tie' };
  let ahead = 0;
  const read = async function* () {
    for (const record of numbered(20)) {
      ahead = Math.max(ahead, record.id - sink.rows.length);
      yield insertBatch(fromRecords([record]), position);
    }
  };
  await pipe(sourceOf(read, { resumable: true, bounded: false }), sink, setting({ once: true }));
  expect(ahead).toBeLessThanOrEqual(10);
});

test('a source that has never answered fails the job', async () => {
  const source = streamSource(numbered(1), { beforeBatch: () => Promise.reject(transient('refused')) });
  await expect(pipe(source, new MemorySink(), setting())).rejects.toThrow('refused');
});

test('the losing copy of a job stands by, then takes over', async () => {
  const records = numbered(100);
  const sink = new MemorySink({ batchSize: 10 });
  const copies = [0, 1].map(() => {
    const stop = new AbortController();
    return { stop, job: startJob(pair(streamSource(records), sink), setting({ signal: stop.signal })) };
  });
  const standby = await eventually(() =>
    copies.find(({ job }) => job.progress().flows[0].status === 'standby'),
  );
  const leader = copies.find((copy) => copy !== standby);
  leader.stop.abort();
  await leader.job.result;
  records.push(...numbered(20, 101));
  await eventually(() => sink.rows.length >= 120);
  standby.stop.abort();
  expect((await standby.job.result).written + (await leader.job.result).written).toBe(120);
  expect(sink.rows).toEqual(numbered(120));
});

test.each([
  [{ onRepeat: 'updates' }, 'wanted'],
  [{ onRepeat: 'skips' }, 'tolerated'],
  [{ atLeastOnce: true }, 'tolerated'],
  [{}, 'never'],
])('a sink with %o makes repeats %s', async (traits, repeats) => {
  const read = vi.fn(async function* () {});
  await pipe(
    sourceOf(read, { resumable: true, bounded: false }),
    new MemorySink(traits),
    setting({ once: true }),
  );
  expect(read.mock.calls[0][0]).toMatchObject({ repeats, batchRows: 1000 });
});

describe('a checkpoint', () => {
  const records = numbered(5);
  const querying = (query, more = {}) => streamSource(records, { identity: { query }, ...more });
  const loaded = async (traits = {}, source = querying('A')) => {
    const [sink, options] = [new MemorySink(traits), setting({ once: true, jobId: 'orders' })];
    await pipe(source, sink, options);
    return { sink, options };
  };

  test('for another query is refused until it is kept, and a second job has its own', async () => {
    const { sink, options } = await loaded();
    await expect(pipe(querying('B'), sink, options)).rejects.toThrow(
      /query has changed\. .*--job-id.*state keep.*state reset/,
    );
    expect(await pipe(querying('B'), sink, { ...options, jobId: 'other' })).toMatchObject({ written: 5 });
    expect(await keepState(pair(querying('B'), sink), options)).toMatchObject([
      { identity: { query: expect.stringMatching(/^[\da-f]{20}$/) } },
    ]);
    expect(await pipe(querying('B'), sink, options)).toMatchObject({ written: 0, position: '5' });
  });

  test('under other node ids is refused if the job is named, unless those nodes are still there', async () => {
    const { sink, options } = await loaded();
    const { flows } = await runJob(fanOut(querying('A'), sink), options);
    expect(flows[0].error.message).toMatch(/under the node ids "source" and "sink"/);
    const [source, added] = fanOut(querying('A'), sink);
    const both = [{ ...source, outputs: ['a', 'sink'] }, added, { id: 'sink', node: sink }];
    expect((await runJob(both, options)).flows).toMatchObject([{ written: 5 }, { written: 0 }]);
  });

  test('for another target is refused', async () => {
    const { sink, options } = await loaded();
    sink.target = 'elsewhere';
    await expect(pipe(querying('A'), sink, options)).rejects.toThrow(/target has changed/);
  });

  test.each([
    [undefined, undefined, 'TARGET_EMPTIED'],
    ['1', '2', 'TARGET_EMPTIED'],
    ['1', '1', undefined],
  ])('whose target is empty, with generation %s then %s, gives %s', async (generation, later, code) => {
    const { sink, options } = await loaded({ generation });
    Object.assign(sink, { rows: [], generation: later });
    expect((await runJob(pair(querying('A'), sink), options)).flows[0].error?.code).toBe(code);
    await keepState(pair(querying('A'), sink), options);
    expect(await pipe(querying('A'), sink, options)).toMatchObject({ written: 0 });
  });

  test('past rows that were all rejected does not take the target for emptied', async () => {
    const { sink, options } = await loaded({ rejectRows: true, isBad: () => true });
    expect(sink.letters).toHaveLength(5);
    expect(await pipe(querying('A'), sink, options)).toMatchObject({ read: 0 });
  });

  test('for another number of parts is refused until a position is set', async () => {
    const { sink, options } = await loaded({}, querying('A', { parts: ['0/2', '1/2'] }));
    const three = querying('A', { parts: ['0/3', '1/3', '2/3'] });
    await expect(pipe(three, sink, options)).rejects.toThrow(/for 2 parts.*as 3 parts/);
    await setState(pair(three, sink), '4', options);
    expect((await showState(pair(three, sink), options)).map(({ part }) => part)).toEqual([
      '0/3',
      '1/3',
      '2/3',
    ]);
    expect(await pipe(three, sink, options)).toMatchObject({ written: 3 });
  });

  test('is claimed by a shard that has no rows yet', async () => {
    const sink = new MemorySink();
    const shardOf = (count) =>
      pipe(
        streamSource([], { parts: [`0/${count}`], partitionColumn: 'id' }),
        sink,
        setting({ once: true, shard: { index: 0, count } }),
      );
    await shardOf(2);
    await expect(shardOf(3)).rejects.toMatchObject({ code: 'PARTS_CHANGED' });
  });

  test('in format 1 still opens, and one from a later release is refused', async () => {
    const { sink, options } = await loaded();
    const [stored] = sink.checkpoints.values();
    stored.state =
      '{"version":1,"position":{"version":1,"value":3,"label":"3"},"identity":{"query":"A"},"target":"memory","hadRows":true,"savedAt":"2027-01-04T00:00:00.000Z"}';
    expect(await pipe(querying('A'), sink, options)).toMatchObject({ written: 2 });
    [...sink.checkpoints.values()][0].state = '{"version":3}';
    await expect(pipe(querying('A'), sink, options)).rejects.toThrow(/later release/);
  });

  test.each([
    { stateTables: 'refused', onRepeat: 'updates' },
    { stateTables: false, atLeastOnce: true },
  ])('is local for a sink with %o', async (traits) => {
    const { sink, options } = await loaded(traits);
    const graph = pair(querying('A'), sink);
    expect(sink.checkpoints.size).toBe(0);
    expect(await pipe(querying('A'), sink, options)).toMatchObject({ written: 0 });
    const [{ storedIn }] = await showState(graph, options);
    writeFileSync(storedIn, '{"torn');
    await expect(pipe(querying('A'), sink, options)).rejects.toThrow(/is damaged/);
    await resetState(graph, options);
    expect(readdirSync(join(options.stateDir, 'checkpoints'))).toEqual([]);
    expect(await pipe(querying('A'), sink, options)).toMatchObject({ written: 5 });
  });

  test.each([
    [true, undefined],
    ['refused', 'JOB_CHANGED'],
  ])('with state tables %s meets another database with %s', async (stateTables, code) => {
    const { sink, options } = await loaded({ stateTables, onRepeat: 'updates' });
    sink.database = 'other';
    expect((await runJob(pair(querying('A'), sink), options)).flows[0].error?.code).toBe(code);
    await keepState(pair(querying('A'), sink), options);
    expect(await pipe(querying('A'), sink, options)).toMatchObject({ written: 0 });
  });

  test('that has nowhere safe to go stops the job before it writes', async () => {
    await expect(loaded({ stateTables: 'refused' })).rejects.toMatchObject({ code: 'NO_STATE_TABLES' });
    const options = setting({ once: true });
    writeFileSync(options.file, '');
    const sink = new MemorySink({ stateTables: false, atLeastOnce: true });
    await expect(pipe(querying('A'), sink, { ...options, stateDir: options.file })).rejects.toThrow(
      /--state-dir/,
    );
    expect(sink.rows).toEqual([]);
  });
});
