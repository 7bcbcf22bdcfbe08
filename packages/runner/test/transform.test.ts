import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { runInNewContext } from 'node:vm';
import { insertBatch, recordJson, rowSet, warningsOnly } from '@rowline/core';
import { runJob, transform, transformNode } from '@rowline/runner';
import { expect, test, vi } from 'vitest';
import { batchSource, MemorySink, numbered, setting } from './support/memory';

const context = { log: warningsOnly, signal: new AbortController().signal };
const columns = [
  { name: 'id', type: { kind: 'integer', bits: 64 } },
  { name: 'price', type: { kind: 'decimal', precision: 9, scale: 2 } },
  { name: 'at', type: { kind: 'timestamp', precision: 6 } },
  { name: 'doc', type: { kind: 'json' } },
  { name: 'blob', type: { kind: 'binary' } },
  { name: 'note', type: { kind: 'text', length: 5 } },
];
const rows = () => [
  [1, '1.50', '2026-07-23T14:02:11.123456', '{"n": 1.10, "n2": [1]}', Buffer.from('a'), null],
  [2, '20.00', '2026-07-24T00:00:00', 'null', Buffer.from('b'), null],
];
const withData = (batch) => ({ ...batch, data: batch.changes[0].rows });
const applied = (change, data = rowSet(columns, rows())) =>
  transform(change).apply(insertBatch(data), context).then(withData);
const jsonOf = ({ data }) => data.rows().map((row) => recordJson(data.columns, row));

test('values that are left alone or moved keep their cells and their types', async () => {
  const same = await applied((record) => record);
  expect([same.data.columns, same.data.rows()]).toEqual([columns, rows()]);
  const { data } = await applied(({ at, note, id }) => ({
    seen: at,
    remark: note,
    id,
    copy: id,
    fresh: null,
  }));
  expect(data.columns.map(({ type }) => type.kind).slice(0, 4)).toEqual([
    'timestamp',
    'text',
    'integer',
    'integer',
  ]);
  expect(data.rows()[0]).toEqual([rows()[0][2], null, 1, 1, null]);
});

test('values that are left alone survive beside changed ones', async () => {
  const change = ({ id, price, doc }) => (id === 1n ? { cost: price, doc } : { cost: 0.5, doc: { b: 2 } });
  expect(jsonOf(await applied(change))).toEqual([
    '{"cost":1.50,"doc":{"n": 1.10, "n2": [1]}}',
    '{"cost":0.5,"doc":{"b":2}}',
  ]);
});

test('a change made in place reaches the output, and not the batch that other sinks share', async () => {
  const data = rowSet(columns, rows());
  const output = await applied(({ id, doc, blob }) => {
    if (id === 1n) doc.n2.push(2);
    return { doc, blob: blob.fill('z') };
  }, data);
  expect(jsonOf(output)).toEqual([
    '{"doc":{"n":1.10,"n2":[1,2]},"blob":"eg=="}',
    '{"doc":null,"blob":"eg=="}',
  ]);
  expect(data.rows()).toEqual(rows());
});

test('a CSV column stays CSV text, with numbers spelled its way', async () => {
  const csv = [{ name: 'n', type: { kind: 'spelled', decimalSeparator: ',' } }];
  const { data } = await applied(
    ({ n }) => ({ n: n === 'n/a' ? 0.125 : n }),
    rowSet(csv, [['1.500'], ['n/a']]),
  );
  expect([data.columns, data.rows()]).toEqual([csv, [['1.500'], ['0,125']]]);
});

test("a promise of another realm or library is awaited like Node's own", async () => {
  const foreignPromise = runInNewContext('(value) => Promise.resolve(value)');
  expect(jsonOf(await applied(({ id }) => foreignPromise({ id })))).toEqual(
    jsonOf(await applied(({ id }) => ({ id }))),
  );
});

test('it filters, splits and rejects, keeping the position and the places', async () => {
  const data = { ...rowSet([columns[0]], [[1], [2], [3], [4]]), locate: (row) => `line ${row + 1}` };
  const position = { version: 1, value: 4, label: '4' };
  const output = await transform(async (record) => {
    if (record.id === 2n) throw new Error('oops');
    if (record.id === 4n) return undefined;
    return record.id === 1n ? null : [record, record];
  })
    .apply(insertBatch(data, position), context)
    .then(withData);
  expect(output.position).toBe(position);
  expect([output.data.rows(), output.data.slice(1, 2).locate(0)]).toEqual([[[3], [3]], 'line 3']);
  expect(output.rejects).toMatchObject([
    { record: '{"id":2}', error: 'the transform failed: oops', place: 'line 2' },
    { error: expect.stringContaining('returned undefined') },
  ]);
});

test('a transform that feeds two sinks sees each record of a batch source once', async () => {
  const change = vi.fn((record) => record);
  const sinks = ['a', 'b'].map((id) => ({ id, node: new MemorySink() }));
  const graph = [
    { id: 'source', node: batchSource(numbered(3)), outputs: ['change'] },
    { id: 'change', node: transform(change), outputs: ['a', 'b'] },
  ];
  expect(await runJob([...graph, ...sinks], setting())).toMatchObject({ written: 6 });
  expect(change).toHaveBeenCalledTimes(3);
});

test('the node loads a function from a module, or says what is wrong', async () => {
  const baseDir = setting().stateDir;
  writeFileSync(join(baseDir, 'clean.mjs'), 'export const onlyId = ({ id }) => ({ id });');
  const create = (options) => transformNode.create(options, { baseDir });
  const node = await create({ module: 'clean.mjs', export: 'onlyId' });
  expect(jsonOf(withData(await node.apply(insertBatch(rowSet(columns, rows())), context)))).toEqual([
    '{"id":1}',
    '{"id":2}',
  ]);
  await expect(create({ module: 'clean.mjs', export: 'onlyID' })).rejects.toThrow(/did you mean "onlyId"/);
  await expect(create({ module: 'absent.mjs' })).rejects.toMatchObject({
    kind: 'config',
    code: 'BAD_MODULE',
  });
});
