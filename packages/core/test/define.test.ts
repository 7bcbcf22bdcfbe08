import { defineSink, defineSource, RowlineError, rowChanges, toRecords, warningsOnly } from '@rowline/core';
import { transact } from '@rowline/core/internal';
import { describe, expect, test, vi } from 'vitest';
import { z } from 'zod';

const contextOf = (signal = new AbortController().signal) => ({ log: warningsOnly, signal });
const records = (count) => Array.from({ length: count }, (_, n) => ({ n }));

async function read(source, request = {}, signal = undefined) {
  const batches = [];
  const { parts } = await source.plan(contextOf());
  for await (const batch of parts[0].read(contextOf(signal), { batchRows: 2, ...request }))
    batches.push(batch);
  return batches;
}

const yielding = (pages, more = {}) => defineSource({ name: 'mine', read: () => pages, ...more })();
const throwing = (error, more = {}) =>
  defineSource({
    name: 'mine',
    read() {
      throw error;
    },
    ...more,
  });

describe('options', () => {
  const options = z.object({ path: z.string(), size: z.int().default(5) });

  test('are checked, a misspelled one included, and get their defaults', async () => {
    const source = defineSource({ name: 'mine', options, read: ({ options }) => [{ records: [options] }] });
    expect(() => source({ path: 'a', sise: 1 })).toThrow(
      'mine: unknown option "sise" (did you mean "size"?)',
    );
    expect(() => source()).toThrow('mine: path is required');
    const [batch] = await read(source({ path: 'a' }));
    expect(toRecords(rowChanges(batch)[0].rows)).toEqual([{ path: 'a', size: 5 }]);
  });

  test('tie a checkpoint to themselves, except for secrets and their order', async () => {
    const source = defineSource({ read: () => [] });
    const identityOf = async (given) => (await source(given).plan(contextOf())).identity;
    const first = await identityOf({
      url: 'http://me:one@a/?api_key=k1k',
      token: 't1t',
      headers: { a: 1, b: 2 },
    });
    const renewed = {
      headers: { b: 2, a: 1, Authorization: 'x' },
      url: 'http://me:two@a/?api_key=k2k',
      token: 't2t',
    };
    expect(await identityOf(renewed)).toEqual(first);
    expect(await identityOf({ ...renewed, url: 'http://me:two@b/?api_key=k2k' })).not.toEqual(first);
    const sink = defineSink({ write() {} });
    expect(sink({ file: 'a', password: 'one' }).target).toBe(sink({ file: 'a', password: 'two' }).target);
    expect(sink({ file: 'a' }).target).not.toBe(sink({ file: 'b' }).target);
  });

  test('that are secret appear in no error', async () => {
    const given = {
      url: 'http://me:hunter2@a/',
      apiKey: 'k-123',
      credentials: { username: 'ada', password: 'pw-9' },
    };
    const error = await read(throwing(new Error(JSON.stringify(given)))(given)).catch((thrown) => thrown);
    expect(error.message).toContain('"ada"');
    expect(error.message).not.toMatch(/hunter2|k-123|pw-9/);
    expect(error.cause).toBeUndefined();
  });
});

describe('a source', () => {
  test('cuts a large page, and keeps it in one transaction if it has a position', async () => {
    const shape = (batches) => batches.map(({ continues, position }) => [continues, position?.value]);
    expect(shape(await read(yielding([{ records: records(3) }])))).toEqual([
      [false, undefined],
      [false, undefined],
    ]);
    expect(shape(await read(yielding([{ records: records(3), position: 0 }])))).toEqual([
      [true, undefined],
      [false, 0],
    ]);
  });

  test('joins small pages, and copies the records and positions that its read goes on to change', async () => {
    function* pages() {
      for (const state = { n: 1 }; state.n <= 3; state.n++) yield { records: [state], position: state };
    }
    const batches = await read(yielding(pages()));
    expect(batches.flatMap(rowChanges).flatMap(({ rows }) => toRecords(rows))).toEqual([
      { n: 1 },
      { n: 2 },
      { n: 3 },
    ]);
    expect(batches.map(({ position }) => position.value)).toEqual([{ n: 2 }, { n: 3 }]);
  });

  test.for([
    ['waits', () => new Promise(() => {})],
    ['fails', () => Promise.reject(new Error('failed'))],
  ])('gives a small page though its read then %s', async ([, next]) => {
    const source = defineSource({
      async *read() {
        yield { records: records(1), position: 'one' };
        await next();
      },
    });
    const batches = (await source().plan(contextOf())).parts[0].read(contextOf(), { batchRows: 100 });
    expect((await batches.next()).value.position.value).toBe('one');
  });

  test.for([
    [[[{ n: 1 }]], 'must yield objects such as'],
    [[{ id: 1 }], 'unknown field "id"'],
    [[{ record: [] }], 'did you mean "records"'],
    [[{ records: records(1), op: 'delete' }], 'which emits does not list'],
    [[{ changes: [{ op: 'update', rows: [], before: [] }] }], 'needs a table with replica'],
    [[{ position: { id: 1n } }], 'cannot hold a bigint'],
    [[{ position: new Date() }], 'cannot hold a Date'],
    [[{ records: records(1) }, { position: 1 }], 'the first position came after records'],
    [[{ position: 1 }, { records: records(1) }], 'records that no position follows'],
    [[{ records: records(1), continues: true }], 'inside a transaction'],
  ])('refuses the pages %o', async ([pages, message]) => {
    await expect(read(yielding(pages))).rejects.toThrow(message);
  });

  test('refuses to poll again from no position', async () => {
    await expect(read(yielding([{ records: records(1) }], { streaming: true }))).rejects.toThrow(
      'would repeat',
    );
  });

  test.for([
    ['ignores', () => new Promise(() => {})],
    ['returns on', (signal) => new Promise((done) => signal.addEventListener('abort', done))],
  ])('throws when it is stopped, though its read %s the signal', async ([, wait]) => {
    const stop = new AbortController();
    const source = defineSource({
      async *read({ signal }) {
        yield {};
        setImmediate(() => stop.abort(new Error('stopped')));
        await wait(signal);
      },
    });
    await expect(read(source(), {}, stop.signal)).rejects.toThrow('stopped');
  });

  test('has transient errors for the network and where it says so, and fatal ones otherwise', async () => {
    const reset = new TypeError('fetch failed', {
      cause: Object.assign(new Error('reset'), { code: 'ECONNRESET' }),
    });
    await expect(read(throwing(reset)())).rejects.toMatchObject({
      kind: 'transient',
      message: 'mine: fetch failed (reset)',
    });
    await expect(read(throwing('busy')())).rejects.toMatchObject({ kind: 'fatal', message: 'mine: busy' });
    const isTransient = (error) => error === 'busy';
    await expect(read(throwing('busy', { isTransient })())).rejects.toMatchObject({ kind: 'transient' });
  });

  test.for([
    ['17', 17],
    ['"17"', '17'],
    ['9007199254740993', '9007199254740993'],
    ['ab', 'ab'],
    ['{"a":1}', { a: 1 }],
  ])('takes the typed position %s', async ([text, value]) =>
    expect((await yielding([]).positionAfter(contextOf(), text)).value).toEqual(value),
  );
});

describe('a sink', () => {
  async function commit(session, batches) {
    const afterApply = vi.fn();
    await transact(await session.begin(), { units: [batches] }, { afterApply });
    return afterApply.mock.calls[0][1];
  }

  test('joins and cuts changes, but never across tables or operations', async () => {
    const calls = [];
    const write = ({ records, op, table }) => calls.push([op, table?.name, records.length]);
    const session = await defineSink({ batchSize: 3, write })().open(contextOf());
    const pages = [
      { records: records(4) },
      { records: records(1), table: 'b' },
      { records: records(1), table: 'b', op: 'delete' },
    ];
    await commit(session, await read(yielding(pages, { emits: ['insert', 'delete'] })));
    expect(calls).toEqual([
      ['insert', undefined, 3],
      ['insert', undefined, 1],
      ['insert', 'b', 1],
      ['delete', 'b', 1],
    ]);
  });

  test('reconnects after a transient error, and repeats neither records nor rejects', async () => {
    const events = [];
    let calls = 0;
    const sink = defineSink({
      batchSize: 3,
      open: () => events.push('open'),
      close: () => events.push('close'),
      write({ records, reject }) {
        if (++calls === 2) throw new RowlineError('transient', 'BUSY', 'busy');
        for (const record of records) {
          if (record.n === 2) reject(record, 'two');
          else events.push(record.n);
        }
      },
    });
    const session = await sink().open(contextOf());
    const batches = await read(yielding([{ records: records(4) }]));
    // The first batch comes twice, as it does by two paths of a graph.
    batches.push(batches[0]);
    await expect(commit(session, batches)).rejects.toThrow('busy');
    expect(await commit(session, batches)).toMatchObject({
      written: 5,
      rejects: [{ record: '{"n":2}', error: 'two', batch: 1, change: 0, row: 0 }],
    });
    await session.finish();
    await session.close();
    expect(events).toEqual(['open', 0, 1, 'close', 'open', 3, 0, 1, 'close']);
  });

  test('fails its job if it cannot close', async () => {
    const session = await defineSink({
      write() {},
      close: () => Promise.reject(new Error('disk full')),
    })().open(contextOf());
    await expect(session.finish()).rejects.toThrow('sink: disk full');
  });
});
