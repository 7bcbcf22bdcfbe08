import { ByteWriter, printDouble, printInteger, readDouble } from '@rowline/core/internal';
import fc from 'fast-check';
import { expect, it } from 'vitest';

const out = new ByteWriter();
const printed = (print, value) => (print(value, out) ? `${out.take()}` : undefined);

/** Quotients need all their digits, short decimals few, and powers have uneven neighbours. */
const numbers = fc.oneof(
  fc.tuple(fc.integer(), fc.integer({ min: 1 })).map(([a, b]) => a / b),
  fc
    .tuple(fc.bigInt({ min: 0n, max: 10n ** 17n }), fc.integer({ min: 0, max: 23 }))
    .map(([a, b]) => Number(`${a}e-${b}`)),
  fc
    .tuple(fc.constantFrom(2, 10), fc.integer({ min: -20, max: 52 }), fc.integer({ min: -3, max: 3 }))
    .map(([base, power, steps]) => base ** power * (1 + steps * 2 ** -53)),
  fc.double(),
);

it('prints and reads a double as JavaScript does, or declines', () => {
  const samples = fc.sample(numbers, { seed: 20260723, numRuns: 40_000 });
  let taken = 0;
  const wrong = samples.filter((value) => {
    const text = printed(printDouble, value);
    const bytes = Buffer.from(`${value}`);
    const read = readDouble(bytes, 0, bytes.length);
    if (text !== undefined && !Number.isNaN(read)) taken++;
    return (text !== undefined && text !== `${value}`) || !(Number.isNaN(read) || read === value);
  });
  expect(wrong).toEqual([]);
  expect(taken).toBeGreaterThan(samples.length / 3);
});

it('prints integers', () => {
  for (const value of [0, 9, 10, -1, -100, 2 ** 31 - 1, 1 - 2 ** 31])
    expect(printed(printInteger, value)).toBe(`${value}`);
  expect(printed(printInteger, -(2 ** 31))).toBeUndefined();
});
