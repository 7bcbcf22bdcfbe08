import { fromRecords, insertBatch } from '@rowline/core';
import { sleep } from '@rowline/core/internal';
import { runJob, startJob } from '@rowline/runner';
import { expect, test, vi } from 'vitest';
import {
  batchSource,
  fanOut,
  MemorySink,
  numbered,
  pair,
  setting,
  sourceOf,
  streamSource,
} from './support/memory';

const branch = (name, source, sink = new MemorySink(), after = []) => [
  { id: name, node: source, outputs: [`${name}-sink`], after },
  { id: `${name}-sink`, node: sink },
];

test('a batch source is read once for all its sinks, and a sink that fails drops out alone', async () => {
  const read = vi.fn(async function* () {
    for (let id = 1; id <= 50; id++) yield insertBatch(fromRecords([{ id }]));
  });
  const [picky, easy] = [new MemorySink({ batchSize: 10, isBad: ({ id }) => id === 25 }), new MemorySink()];
  const { flows } = await runJob(fanOut(sourceOf(read), picky, easy), setting());
  expect(flows).toMatchObject([
    { status: 'failed', written: 20 },
    { status: 'done', written: 50 },
  ]);
  expect(read).toHaveBeenCalledOnce();
  expect([picky.calls.finish, easy.calls.finish]).toEqual([0, 1]);
});

test.each([
  [false, 2],
  [true, 1],
])('fan-in with singleSession %s opens %i sessions and finishes each', async (singleSession, open) => {
  const sink = new MemorySink({ singleSession, batchSize: 5 });
  const sources = [1, 101].map((from) => ({
    id: `from ${from}`,
    node: batchSource(numbered(50, from)),
    outputs: ['sink'],
  }));
  expect(await runJob([...sources, { id: 'sink', node: sink }], setting())).toMatchObject({ written: 100 });
  expect(sink.calls).toMatchObject({ open, close: open, finish: open });
});

test('at most maxParallel branches run at once', async () => {
  let [running, most] = [0, 0];
  const source = sourceOf(async function* () {
    most = Math.max(most, ++running);
    await sleep(10);
    yield insertBatch(fromRecords(numbered(1)));
    running--;
  });
  const graph = numbered(10).flatMap(({ id }) => branch(`t${id}`, source));
  expect(await runJob(graph, setting())).toMatchObject({ written: 10 });
  expect(most).toBe(4);
  most = 0;
  await runJob(graph, setting({ maxParallel: 1 }));
  expect(most).toBe(1);
});

test('after orders branches, and a failure holds back only those that depend on it', async () => {
  const order = [];
  const noting = (name) => new MemorySink({ onCommit: async () => void order.push(name) });
  const graph = [
    ...branch('lines', batchSource(numbered(1)), noting('lines'), ['orders-sink']),
    ...branch('orders', batchSource(numbered(1)), noting('orders')),
    ...branch('broken', batchSource([{ bad: true }])),
    ...branch('child', batchSource(numbered(1)), noting('child'), ['broken']),
  ];
  const { flows } = await runJob(graph, setting());
  expect(order).toEqual(['orders', 'lines']);
  expect(flows.map(({ error }) => error?.code)).toEqual([undefined, undefined, 'BAD_VALUE', 'NOT_RUN']);
});

test('a failure stops endless flows, so that the job ends and reports it', async () => {
  const graph = [
    ...branch('stream', streamSource(numbered(3))),
    ...branch('broken', batchSource([{ bad: true }])),
  ];
  expect((await runJob(graph, setting())).flows).toMatchObject([
    { status: 'interrupted' },
    { status: 'failed' },
  ]);
});

test('parts are read side by side, each with a writer of its own', async () => {
  let started = 0;
  const read = async function* (_request, _context, part) {
    started++;
    await vi.waitUntil(() => started === 3, { interval: 2 });
    yield insertBatch(fromRecords([{ id: part }]));
  };
  const sink = new MemorySink();
  await runJob(pair(sourceOf(read, { parts: ['0/3', '1/3', '2/3'] }), sink), setting());
  expect(sink.ids.sort()).toEqual(['0/3', '1/3', '2/3']);
  expect(sink.calls).toMatchObject({ open: 3, close: 3, finish: 3 });
});

test('a split that could reorder a key is planned as one part, and cannot be sharded', async () => {
  const source = batchSource(numbered(1), { partitionColumn: 'region' });
  const plan = vi.spyOn(source, 'plan');
  const keyed = (...keyColumns) => pair(source, new MemorySink({ onRepeat: 'updates', keyColumns }));
  const shard = { index: 1, count: 2 };
  await runJob(keyed('id'), setting());
  await runJob(keyed('id', 'REGION'), setting({ shard }));
  expect(plan.mock.calls.map(([, request]) => request)).toEqual([
    { ordered: true },
    { ordered: false, shard },
  ]);
  expect(() => startJob(keyed('id'), { shard })).toThrow(/does not include the partitionColumn "region"/);
  expect(() => startJob(pair(batchSource([]), new MemorySink()), { shard })).toThrow(/no partitionColumn/);
  expect(() => startJob(keyed('region'), { shard: { index: 2, count: 2 } })).toThrow(/from 0 to n - 1/);
});
