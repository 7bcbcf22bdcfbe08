import { PassThrough, Readable } from 'node:stream';
import { stdinSource } from '@rowline/stdio';
import { expect, it } from 'vitest';
import { open, read } from './support';

it.each([
  ['JSON_OBJECT_LINE', '{"a":"x"}\n{"a"'],
  ['JSON_OBJECT', '{\n"a":"x"\n}'],
  ['JSON_ARRAY', '[{"a":"x"},'],
  ['CSV', 'a\nx\n'],
])('%s gives a partial batch while the input is open, and stops on abort', async (encodingType, input) => {
  const stream = new PassThrough();
  const stop = new AbortController();
  const batches = await open(stream, { encodingType }, { signal: stop.signal });
  stream.write(input);
  expect((await batches.next()).value.data.rows()).toEqual([['x']]);
  const waiting = batches.next();
  stop.abort(new Error('stopped'));
  await expect(waiting).rejects.toThrow('stopped');
  expect(stream.destroyed).toBe(true);
});

it.each([
  ['JSON_OBJECT_LINE', '{"a":"'],
  ['JSON_OBJECT', '{"a":"'],
  ['JSON_ARRAY', '[{"a":"'],
  ['CSV', 'a\n"'],
])('%s refuses a record that never ends', async (encodingType, start) => {
  function* endless() {
    yield start;
    for (;;) yield 'x'.repeat(10_000);
  }
  const batches = await open(Readable.from(endless()), { encodingType, maxRecordBytes: 200_000 });
  await expect(batches.next()).rejects.toThrow('larger than maxRecordBytes (200000)');
});

it('ends a batch early when its records are large', async () => {
  const { batches } = await read(`{"a":"${'x'.repeat(1_100_000)}"}\n`.repeat(4));
  expect(batches.map(({ data }) => data.length)).toEqual([2, 2]);
});

it('reports a stream that fails', async () => {
  const stream = new PassThrough();
  const waiting = (await open(stream)).next();
  stream.destroy(new Error('disk gone'));
  await expect(waiting).rejects.toMatchObject({ code: 'READ_FAILED' });
});

it.each([{ delimiter: '"' }, { encoding: 'klingon' }, { encodingType: 'XML' }])('refuses %j', (options) => {
  expect(() => stdinSource(options)).toThrow(Object.keys(options)[0]);
});
