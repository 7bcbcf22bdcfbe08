import { appendFileSync, readdirSync, readFileSync, renameSync } from 'node:fs';
import { RowlineError } from '@rowline/core';
import { pipe, replay, runJob, transform } from '@rowline/runner';
import { describe, expect, test } from 'vitest';
import { batchSource, MemorySink, numbered, pair, setting, sourceOf } from './support/memory';

describe.each(['table', 'file'])('letters in the %s', (type) => {
  const prepared = (traits) => {
    const [sink, options] = [
      new MemorySink({ rejectRows: true, ...traits }),
      setting({ dlqConfig: { type } }),
    ];
    return { sink, options, left: () => (type === 'file' ? options.letters() : sink.letters) };
  };

  test('are sent once each, and those that still fail stay', async () => {
    const { sink, options, left } = prepared({ isBad: ({ id }) => id > 1 });
    const source = batchSource([...numbered(5), { id: 9007199254740993n }]);
    await pipe(source, sink, options);
    const { id } = left()[1];
    Object.assign(sink, { rejectRows: false, isBad: (record) => record.id === 3 });
    expect(await replay(pair(source, sink), options)).toEqual([{ sink: 'sink', replayed: 4, kept: 1 }]);
    expect(await replay(pair(source, sink), options)).toEqual([{ sink: 'sink', replayed: 0, kept: 1 }]);
    expect(sink.ids).toEqual([1, 2, 4, 5, 9007199254740993n]);
    expect(left()).toMatchObject([{ id, place: 'row 3' }]);
  });

  test('pass the transforms that they had not passed, and no others', async () => {
    const { sink, options, left } = prepared({ isBad: ({ id }) => id === 20 || id === 11 });
    let mended = false;
    const tenfold = ({ id }) => {
      if (id === 1 && !mended) throw new Error('oops');
      return id === 1 ? [{ id: 10 }, { id: 11 }] : { id: id * 10 };
    };
    const graph = [
      { id: 'source', node: batchSource(numbered(3)), outputs: ['tenfold'] },
      { id: 'tenfold', node: transform(tenfold), outputs: ['sink'] },
      { id: 'sink', node: sink },
    ];
    await runJob(graph, options);
    expect(left().map(({ node }) => node)).toEqual(['tenfold', 'sink']);
    mended = true;
    sink.isBad = ({ id }) => id === 11;
    expect(await replay(graph, options)).toMatchObject([{ replayed: 1, kept: 1 }]);
    expect(sink.ids).toEqual([30, 10, 20]);
    expect(left()).toMatchObject([{ node: 'sink', error: 'it is bad' }]);
  });

  test('stay if they never parsed, and are read as CSV again if they were CSV', async () => {
    const { sink, options, left } = prepared();
    const spelled = { kind: 'spelled', decimalSeparator: ',' };
    const source = sourceOf(async function* () {
      yield {
        changes: [],
        rejects: [
          { record: '"{oops"', error: 'x' },
          { record: '{"n":"1,5"}', spelled, error: 'x' },
        ],
      };
    });
    await pipe(source, sink, options);
    expect(await replay(pair(source, sink), options)).toMatchObject([{ replayed: 1, kept: 1 }]);
    expect(sink.batches.at(-1).changes[0].rows.columns).toEqual([{ name: 'n', type: spelled }]);
    expect(left()).toHaveLength(1);
  });

  test('are not lost when the sink fails partway', async () => {
    const { sink, options, left } = prepared({ batchSize: 2, isBad: () => true });
    await pipe(batchSource(numbered(6)), sink, options);
    sink.isBad = () => false;
    sink.onCommit = async ([{ id }]) => {
      if (id === 3) throw new RowlineError('fatal', 'FULL', 'the disk is full');
    };
    expect(await replay(pair(batchSource([]), sink), options)).toMatchObject([
      { replayed: 2, error: { code: 'FULL' } },
    ]);
    expect(left()).toHaveLength(4);
  });
});

test('a replay leaves the lines of other jobs as they are, and picks up after one that crashed', async () => {
  const options = setting();
  const sink = new MemorySink({ rejectRows: true, isBad: () => true });
  await pipe(batchSource(numbered(3)), sink, options);
  await pipe(batchSource(numbered(1, 7)), sink, { ...options, jobId: 'other' });
  appendFileSync(options.file, 'half a li');
  const foreign = readFileSync(options.file, 'utf8').split('\n').slice(3).join('\n');
  renameSync(options.file, `${options.file}.replaying-${process.pid}-0-1`);
  sink.isBad = () => false;
  expect(await replay(pair(batchSource([]), sink), options)).toMatchObject([{ replayed: 2, kept: 0 }]);
  expect(sink.ids).toEqual([2, 3]);
  expect(readFileSync(options.file, 'utf8')).toBe(`${foreign}\n`);
  expect(readdirSync(options.stateDir)).toEqual(['dead-letters.jsonl']);
});
