import { fromRecords, insertBatch, RowlineError } from '@rowline/core';
import { pipe, runJob } from '@rowline/runner';
import { describe, expect, test } from 'vitest';
import { MemorySink, numbered, pair, setting, sourceOf } from './support/memory';

const at = (value) => ({ version: 1, value, label: `${value}` });
const batchOf = (id, rest = {}) => ({ ...insertBatch(fromRecords([{ id, bad: id < 0 }])), ...rest });
const STREAM = { resumable: true, bounded: false };

test('no commit follows a batch that continues, whatever batchSize says', async () => {
  const sink = new MemorySink({ batchSize: 1 });
  const source = sourceOf(async function* () {
    yield* [batchOf(1, { continues: true }), batchOf(2, { continues: true }), batchOf(3)];
    yield* [batchOf(4, { continues: true }), batchOf(-5)];
  });
  await expect(pipe(source, sink, setting())).rejects.toThrow('it is bad');
  expect(sink.transactions).toEqual([3]);
});

test.each([
  ['inside a transaction', { continues: true }],
  ['with rows that have no position', {}],
])('a source that ends %s fails, and keeps what came before', async (_, rest) => {
  const sink = new MemorySink();
  const source = sourceOf(async function* () {
    yield* [batchOf(1, { position: at(1) }), batchOf(2, rest)];
  }, STREAM);
  await expect(pipe(source, sink, setting({ once: true }))).rejects.toMatchObject({
    code: 'UNFINISHED_READ',
  });
  expect(sink.ids).toEqual([1]);
});

test('a source hears of a position only once it is committed', async () => {
  const sink = new MemorySink({ batchSize: 1 });
  const heard = [];
  async function* read() {
    for (const id of [1, 2, -3]) yield batchOf(id, { position: at(id) });
  }
  const acknowledge = async ({ value }) => void heard.push([value, sink.ids]);
  const plan = async () => ({ identity: {}, parts: [{ id: '', read, acknowledge }] });
  await expect(pipe({ ...sourceOf(read, STREAM), plan }, sink, setting({ once: true }))).rejects.toThrow(
    'bad',
  );
  expect(heard).toEqual([
    [1, [1]],
    [2, [1, 2]],
  ]);
});

test.each(['onCommit', 'afterCommit'])(
  'the checkpoint settles a COMMIT whose reply was lost in %s',
  async (hook) => {
    let losses = 0;
    const lose = async () => {
      if (losses++ < 2) throw new RowlineError('unknown-outcome', 'UNKNOWN', 'no reply');
    };
    const sink = new MemorySink({ [hook]: lose });
    const source = sourceOf(async function* () {
      yield batchOf(1, { position: at(1) });
    }, STREAM);
    expect(await pipe(source, sink, setting({ once: true }))).toMatchObject({ written: 1, position: '1' });
    expect(sink.ids).toEqual([1]);
  },
);

describe('a bounded source that may give positions', () => {
  const counting = (count, positionOf) =>
    sourceOf(
      async function* ({ position }) {
        for (let id = (position?.value ?? 0) + 1; id <= count; id++)
          yield batchOf(id, { position: positionOf(id) });
      },
      { resumable: true },
    );

  test('resumes if it does', async () => {
    const [sink, options] = [new MemorySink(), setting()];
    await pipe(counting(2, at), sink, options);
    expect(await pipe(counting(5, at), sink, options)).toMatchObject({ written: 3 });
    expect(sink.ids).toEqual(numbered(5).map(({ id }) => id));
  });

  test('needs no tables of Rowline if it does not', async () => {
    const sink = new MemorySink({ stateTables: 'refused' });
    expect(
      await pipe(
        counting(2, () => undefined),
        sink,
        setting(),
      ),
    ).toMatchObject({ written: 2 });
  });
});

test.each([
  [{ emits: ['insert', 'delete'] }, {}, 'source "source" emits delete, which "sink" does not accept'],
  [{}, { needsTableNames: true }, 'tableName is required, because the rows of "source" name no table'],
])('a source with %o is refused for a sink with %o', async (sourceTraits, sinkTraits, message) => {
  const graph = pair(
    sourceOf(async function* () {}, sourceTraits),
    new MemorySink(sinkTraits),
  );
  await expect(runJob(graph, setting())).rejects.toThrow(message);
});
