import { roundDecimal } from '@rowline/core/internal';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { columnType } from '../../src/dialects/sqlserver/schema/types';
import { bulkTokens, bulkType, encodeRows } from '../../src/dialects/sqlserver/write/bulk';
import { startScriptedServer } from './scripted-server';
import { connect, readAll } from './session';
import { COLLATION, parseRows, result } from './tds';

const sample = (arbitrary) => fc.sample(arbitrary, { seed: 1, numRuns: 200 });
const bytes = (maxLength) => fc.uint8Array({ maxLength, size: 'max' }).map(Buffer.from);
const decimalText = (units, scale) => {
  const digits = `${units < 0n ? -units : units}`.padStart(scale + 1, '0');
  return `${units < 0n ? '-' : ''}${digits.slice(0, -scale)}.${digits.slice(-scale)}`;
};
const decimals = (precision, scale) =>
  fc
    .bigInt(1n - 10n ** BigInt(precision), 10n ** BigInt(precision) - 1n)
    .map((units) => decimalText(units, scale));

describe("what SQL Server is sent, read by the driver's parser", () => {
  it.each([
    [{ name: 'bit' }, fc.boolean()],
    [{ name: 'int' }, fc.integer()],
    [{ name: 'bigint' }, fc.bigInt(-(2n ** 63n), 2n ** 63n - 1n), String],
    [{ name: 'float' }, fc.double({ noNaN: true, noDefaultInfinity: true })],
    [{ name: 'decimal', precision: 38, scale: 20 }, decimals(38, 20)],
    [
      { name: 'datetimeoffset', scale: 7 },
      fc.constant('9999-12-31T23:59:59.9999999Z[-03:30]'),
      () => '9999-12-31T20:29:59.9999999-03:30',
    ],
    [{ name: 'nvarchar', bytes: 400 }, fc.string({ unit: 'binary', maxLength: 100, size: 'max' })],
    [{ name: 'varchar', bytes: 8000 }, fc.constantFrom('', 'x'.repeat(8000))],
    [{ name: 'nvarchar' }, fc.constantFrom('', '\0', '😀'.repeat(9000))],
    [{ name: 'varbinary', bytes: 20 }, bytes(20)],
    [{ name: 'varbinary' }, fc.oneof(bytes(3), fc.constant(Buffer.alloc(70_000, 1)))],
  ])('keeps every %j', async (native, arbitrary, parsed = (cell) => cell) => {
    const column = { name: 'v', native, type: columnType(native) };
    const cells = sample(fc.option(arbitrary));
    const chunks = [cells.slice(0, 70), cells.slice(70)].map((part) =>
      encodeRows(
        [column],
        part.map((cell) => [cell]),
      ),
    );
    const { rows } = await parseRows(bulkTokens([['c0', bulkType(column)]], chunks, COLLATION));
    const hex = (cell) => (Buffer.isBuffer(cell) ? cell.toString('hex') : cell);
    expect(rows.map((row) => row.map(hex))).toEqual(
      cells.map((cell, n) => [n, cell === null ? null : hex(parsed(cell))]),
    );
  });

  it.each([
    ['0.00005', 4, '0.0001'],
    ['-0.00025', 4, '-0.0003'],
    ['9.99995', 4, '10.0000'],
    ['2.00004999', 4, '2.0000'],
    ['-2.5', 0, '-3'],
    ['1.5', 4, '1.5'],
  ])('rounds %s to %i places', (text, scale, rounded) => {
    expect(roundDecimal(text, { kind: 'decimal', scale })).toBe(rounded);
  });
});

describe("what SQL Server sends, written by the driver's encoders", () => {
  async function roundTrip(type, size, values) {
    const reply = result(
      [['v', type, size]],
      values.map((value) => [value]),
    );
    const server = await startScriptedServer({ answer: (sql) => (sql === 'EXEC p' ? reply : undefined) });
    return (await readAll(await connect(server), 'EXEC p')).flat();
  }

  const moments = sample(
    fc.tuple(
      fc.date({
        min: new Date('0001-01-01Z'),
        max: new Date('9999-12-31T23:59:59.999Z'),
        noInvalidDate: true,
      }),
      fc.nat(9999),
    ),
  );
  const bound = moments.map(([date, ticks]) =>
    Object.assign(new Date(date), { nanosecondDelta: ticks / 1e7 }),
  );
  const iso = moments.map(([date, ticks]) =>
    (date.toISOString().slice(0, -1) + `${ticks}`.padStart(4, '0')).replace(/\.?0*$/, ''),
  );

  it.each([
    ['DateTime2', (text) => text],
    ['DateTimeOffset', (text) => `${text}Z`],
    ['Time', (text) => text.slice(11)],
    ['Date', (text) => text.slice(0, 10)],
  ])('keeps every tick of %s', async (type, cell) => {
    expect(await roundTrip(type, { scale: 7 }, bound)).toEqual(iso.map(cell));
  });

  it.each([1, 7, 15])('recovers decimal(15,%i) from its double', async (scale) => {
    const cells = sample(decimals(15, scale));
    expect(await roundTrip('Decimal', { precision: 15, scale }, cells)).toEqual(cells);
  });

  it.each([
    [
      'BigInt',
      ['-9223372036854775808', '9007199254740991', '9007199254740992', null],
      [-(2n ** 63n), 2 ** 53 - 1, 2n ** 53n, null],
    ],
    ['Real', [0.1, 3.4028235e38 / 2], [0.1, 1.7014117e38]],
    ['SmallMoney', [-214748.25, 0.5], ['-214748.2500', '0.5000']],
    ['DateTime', [new Date('1753-01-01T00:00:00.003Z')], ['1753-01-01T00:00:00.003']],
    ['UniqueIdentifier', ['00112233-4455-6677-8899-AABBCCDDEEFF'], ['00112233-4455-6677-8899-aabbccddeeff']],
  ])('gives canonical cells for %s', async (type, values, cells) => {
    expect(await roundTrip(type, {}, values)).toEqual(cells);
  });

  it.each([
    ['Decimal', { precision: 16, scale: 2 }],
    ['Money', {}],
  ])('refuses a %s that would arrive as a double', async (type, size) => {
    await expect(roundTrip(type, size, [1])).rejects.toMatchObject({
      kind: 'config',
      code: 'INEXACT_COLUMN',
    });
  });
});
