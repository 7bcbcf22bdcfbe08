import { JsonText, LosslessNumber } from '@rowline/core';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { read, SEED, write } from './support';

const OBJECTS = { encodingType: 'JSON_OBJECT' };
const ARRAY = { encodingType: 'JSON_ARRAY' };
const sizes = fc.array(fc.integer({ min: 1, max: 40 }), { minLength: 1 });
const text = fc.oneof(fc.string(), fc.string({ unit: 'binary' }), fc.constantFrom('__proto__', '\\', '}\n{'));
const record = fc.dictionary(text, fc.oneof(text, fc.jsonValue({ maxDepth: 3 })), { maxKeys: 5 });

describe('values', () => {
  it('keeps every digit, the text of nested values, and absent apart from null', async () => {
    const { rows } = await read('{"a":9007199254740993,"b":1.50,"c":{"n": 1.0},"d":null}\n{"a":-0,"b":0.1}');
    expect(rows).toStrictEqual([
      [new LosslessNumber('9007199254740993'), new LosslessNumber('1.50'), new JsonText('{"n": 1.0}'), null],
      Object.assign(new Array(4), [new LosslessNumber('-0'), 0.1]),
    ]);
  });

  it('gives a number exactly when it prints as its text', async () => {
    const digits = fc.stringMatching(/^-?(0|[1-9]\d{0,17})(\.\d{1,24})?(e-?\d\d?)?$/);
    const double = fc
      .tuple(fc.noBias(fc.integer()), fc.integer({ min: -18, max: 8 }))
      .map(([whole, power]) => (whole / 7) * 10 ** power);
    const nearMisses = double.chain((value) =>
      fc.nat(9).map((digit) => `${value}`.replace(/(?<=\.\d+)\d$/, `${digit}`)),
    );
    const spellings = fc.oneof(
      digits,
      nearMisses,
      double.map(String),
      double.map((value) => value.toPrecision(16)),
      double.map((value) => value.toPrecision(17)),
    );
    const texts = fc.sample(spellings, { ...SEED, numRuns: 30_000 });
    const { rows } = await read(texts.map((number) => `{"n":${number}}`).join('\n'));
    const wrong = texts.filter((number, index) =>
      `${Number(number)}` === number ? rows[index][0] !== Number(number) : rows[index][0].value !== number,
    );
    expect(wrong).toEqual([]);
  });

  it('accepts just what JSON.parse accepts, with the same values', async () => {
    const edit = fc.tuple(fc.nat(), fc.nat(2), fc.constantFrom('', ...'{}[]",:\\-+.e0u \t\0é'));
    const mutant = fc.tuple(record, edit).map(([value, [where, drop, insert]]) => {
      const characters = [...JSON.stringify(value)];
      return characters.toSpliced(where % characters.length, drop, insert).join('');
    });
    const lines = fc.sample(mutant, { ...SEED, numRuns: 5000 }).filter((line) => line.trim());
    const valid = lines.flatMap((line) => {
      try {
        return line.trim()[0] === '{' ? [JSON.parse(line)] : [];
      } catch {
        return [];
      }
    });
    const { records, rejects } = await read(lines.join('\n'));
    expect(records).toEqual(valid);
    expect(rejects).toHaveLength(lines.length - valid.length);
    expect(Math.min(valid.length, rejects.length)).toBeGreaterThan(500);
  });
});

describe.each([
  ['JSON_OBJECT_LINE', (records) => records.map((each) => JSON.stringify(each)).join('\r\n')],
  ['JSON_OBJECT', (records) => records.map((each) => JSON.stringify(each, null, 2)).join('')],
  ['JSON_OBJECT', (records) => records.map((each) => JSON.stringify(each, null, '\n')).join('\n')],
  ['JSON_ARRAY', (records) => JSON.stringify(records, null, '\t')],
])('%s', (encodingType, format) => {
  it('reads the same records at any chunk boundary, and again from its own output', async () => {
    await fc.assert(
      fc.asyncProperty(
        fc.array(record),
        sizes,
        fc.integer({ min: 1, max: 5 }),
        async (given, sizes, batchRows) => {
          const expected = JSON.parse(JSON.stringify(given));
          const { records, rejects, batches } = await read(
            format(given),
            { encodingType },
            { sizes, batchRows },
          );
          expect([records, rejects]).toEqual([expected, []]);
          expect(batches.every(({ data }) => data.length <= batchRows)).toBe(true);
          expect((await read(await write(batches, { encodingType }), { encodingType })).records).toEqual(
            expected,
          );
        },
      ),
      { ...SEED, numRuns: 100 },
    );
  });
});

describe('broken input', () => {
  it('rejects a line by its number, leaves no column of it, and goes on', async () => {
    const input = Buffer.from('{"a":1}\n\n{"b":\n[1]\n{"a":"\xe9"}\n \r\n{"a":2} x\n{"a":3}', 'latin1');
    const { records, rejects, places, batches } = await read(input);
    expect(records).toEqual([{ a: 1 }, { a: 3 }]);
    expect(places).toEqual(['line 1', 'line 8']);
    expect(batches[0].data.columns.map(({ name }) => name)).toEqual(['a']);
    expect(rejects.map(({ place, record, error }) => [place, JSON.parse(record), error])).toEqual([
      ['line 3', '{"b":', expect.stringContaining('expected a value')],
      ['line 4', '[1]', expect.stringContaining('JSON_ARRAY')],
      ['line 5', '{"a":"\\xe9"}', expect.stringContaining('set encoding')],
      ['line 7', '{"a":2} x', expect.stringContaining('nothing more')],
    ]);
  });

  it.each(['{"a":1', '{"a":1,', '{"a":"x', 'nonsense', '{\n "a": "x,\n "b": [\n  {"c": 1}\n ]\n}'])(
    'finds the next object after %j',
    async (broken) => {
      const { records, rejects } = await read(`{"n":1}\n${broken}\n{"n":2}\n{"n":`, OBJECTS, { sizes: [1] });
      expect(records).toEqual([{ n: 1 }, { n: 2 }]);
      expect(rejects.map(({ record }) => JSON.parse(record))).toEqual([broken, '{"n":']);
    },
  );

  it('fails on an array that is cut off anywhere', async () => {
    const whole = '[{"a":"]"},\n{"b":[1]}]';
    for (let end = 0; end < whole.length; end++) {
      await expect(read(whole.slice(0, end), ARRAY)).rejects.toMatchObject({ code: 'BAD_INPUT' });
    }
  });

  it.each(['{"a":1}', '[{},]', '[,{}]', '[{}] x', '[{}}]'])('fails on %s as an array', async (input) => {
    await expect(read(input, ARRAY)).rejects.toMatchObject({ code: 'BAD_INPUT' });
  });

  it('rejects an element that is no object', async () => {
    const { records, rejects } = await read('[{"a":1},\n7]\n[{"a":2}]', ARRAY);
    expect(records).toEqual([{ a: 1 }, { a: 2 }]);
    expect(rejects).toMatchObject([{ place: 'line 2', record: '"7"' }]);
  });
});

describe('limits', () => {
  it('rejects deep nesting and too many fields', async () => {
    const nested = (depth) => `{"a":${'['.repeat(depth)}${']'.repeat(depth)}}`;
    const wide = (count) => `{${Array.from({ length: count }, (_, index) => `"f${index}":1`)}}`;
    const { places, rejects } = await read([nested(1000), nested(1001), wide(4096), wide(4097)].join('\n'));
    expect(places).toEqual(['line 1', 'line 3']);
    expect(rejects.map(({ error }) => error)).toEqual([
      'it is nested more than 1000 deep',
      'it has more than 4096 fields',
    ]);
  });

  it('keeps batches narrow when every record has a new field', async () => {
    const lines = Array.from({ length: 3000 }, (_, index) => `{"f${index}":${index}}`);
    const { json, batches } = await read(lines.join('\n'));
    expect(json).toEqual(lines);
    expect(Math.max(...batches.map(({ data }) => data.columns.length))).toBeLessThan(600);
  });
});

it('keeps its columns while they hold, and gives the same rows again and in slices', async () => {
  const { batches } = await read(
    '{"a":1}\n{"a":2}\n{"a":3}\nx\n{"a":4}\n{"a":5}\n{"b":6}',
    {},
    { batchRows: 3 },
  );
  const [first, second, third] = batches.map(({ data }) => data);
  expect(second.columns).toBe(first.columns);
  expect(third.columns).toHaveLength(2);
  expect(second.rows()).toEqual([[4], [5]]);
  expect(second.slice(1, 2).rows()).toEqual([[5]]);
  expect(second.slice(1, 2).locate(0)).toBe('line 6');
});
