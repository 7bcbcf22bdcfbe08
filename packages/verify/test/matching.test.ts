import { rowSet } from '@rowline/core';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { compareRows } from '../src/compare/compare-rows';
import { kindOf } from '../src/compare/mismatch';
import { ColumnRule } from '../src/values/column-rule';
import { RowRule } from '../src/values/row-rule';
import { silent } from './support';

const INTEGER = { kind: 'integer', bits: 32 };
const columns = ['id', 'n'].map((name) => ({ name, type: INTEGER }));
const rules = columns.map(
  (column) => new ColumnRule({ from: INTEGER, readAs: INTEGER, column }, {}, undefined),
);
const context = { log: silent, signal: new AbortController().signal };

/** Batches that claim to be `bytes` large, so that a few rows can fill the memory. */
async function* batches(rows, size, bytes) {
  for (let at = 0; at < rows.length; at += size) yield rowSet(columns, rows.slice(at, at + size), bytes);
}

async function compare({ source, target, key, repeats, isSorted, size, bytes }) {
  const found = [];
  const sides = {
    rule: new RowRule(rules, key),
    repeats,
    isSorted,
    source: () => batches(source, size, bytes),
    target: () => batches(target, size + 1, bytes),
  };
  await compareRows(sides, context, (more) => void found.push(...more));
  return found;
}

const rows = fc.array(fc.tuple(fc.nat(12), fc.option(fc.nat(2))), { maxLength: 30, size: 'max' });
const reading = {
  isSorted: fc.boolean(),
  size: fc.integer({ min: 1, max: 9 }),
  bytes: fc.constantFrom(10, 5e6, 1e8),
};
const byId = (list) => new Map(list.map((row) => [row[0], row]));

test.for(['never', 'first', 'last'])(
  'pairs rows by key in any order, where keys repeat: %s',
  async (repeats) => {
    const holds = async ({ source, target, ...how }) => {
      const ours = byId(repeats === 'first' ? source.toReversed() : source);
      const theirs = byId(target);
      const expected = [...new Set([...ours.keys(), ...theirs.keys()])]
        .map((id) => [ours.get(id), theirs.get(id)])
        .filter(([left, right]) => !left || !right || left[1] !== right[1]);
      const sent = repeats === 'never' ? [...ours.values()] : source;
      const found = await compare({ source: sent, target: [...theirs.values()], key: [0], repeats, ...how });
      const sorted = (pairs) => pairs.map((pair) => JSON.stringify(pair)).sort();
      expect(sorted(found.map((each) => [each.source, each.target]))).toEqual(sorted(expected));
    };
    await fc.assert(fc.asyncProperty(fc.record({ source: rows, target: rows, ...reading }), holds), {
      seed: 1,
    });
  },
);

test.for([[[]], [[0]]])(
  'reports just the surplus of each side, with the key %j that is not unique',
  async ([key]) => {
    const holds = async ({ source, target, ...how }) => {
      const rest = target.map(String);
      const surplus = source
        .map(String)
        .filter((row) => !(rest.includes(row) && rest.splice(rest.indexOf(row), 1)));
      const found = await compare({ source, target, key, repeats: 'count', ...how });
      const reported = (side) =>
        found.flatMap((each) => (each[side] ? Array(each.count).fill(`${each[side]}`) : [])).sort();
      expect([reported('source'), reported('target')]).toEqual([surplus.sort(), rest.sort()]);
    };
    await fc.assert(fc.asyncProperty(fc.record({ source: rows, target: rows, ...reading }), holds), {
      seed: 2,
    });
  },
);

test('matches more rows than it keeps in memory, when they come in opposite orders', async () => {
  const source = Array.from({ length: 100_000 }, (_, id) => [id, id]);
  const target = source.toReversed().with(5, [99_994, -1]).with(70_000, [-1, 0]);
  const found = await compare({
    source,
    target,
    key: [0],
    repeats: 'never',
    isSorted: false,
    size: 1000,
    bytes: 1e4,
  });
  expect(found.map((each) => `${kindOf(each)} ${(each.source ?? each.target)[0]}`).sort()).toEqual([
    'changed 99994',
    'extra -1',
    'missing 29999',
  ]);
});
