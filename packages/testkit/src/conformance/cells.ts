import type { ColumnType, DecimalType, IntegerType, TemporalType, TextType, Value } from '@rowline/core';
import fc from 'fast-check';
import type { TypeProfile } from './profile';

/** Text that some escape, sentinel or guess could mistake for something else. */
const AWKWARD_TEXT = [
  ...['', ' ', 'NULL', '\\N', '\\.', '\\', "'", '"', '\t', '\r\n', '\0', 'a ', ' a', '007', '1e3', 'true'],
  ...['?', '$1', ':1', '@p1', '{a,b}', '\x1a', '\ufeffa', 'é', 'e\u0301', '😀', "'); --", '2026-01-01'],
];
const AWKWARD_JSON = ['null', '"5"', '"null"', '[]', '{"__proto__":1}', '[9007199254740993,0.1]'];
const LARGE = 100_000;

function integerLimits({ bits, unsigned }: IntegerType): [bigint, bigint] {
  const half = 2n ** BigInt(bits - 1);
  return unsigned ? [0n, 2n * half - 1n] : [-half, half - 1n];
}

const integerCell = (value: bigint): Value => (Number.isSafeInteger(Number(value)) ? Number(value) : value);

function decimalText(units: bigint, scale: number): string {
  const digits = `${units < 0n ? -units : units}`.padStart(scale + 1, '0');
  const point = digits.length - scale;
  return `${units < 0n ? '-' : ''}${digits.slice(0, point)}${scale > 0 ? '.' : ''}${digits.slice(point)}`;
}

/** The shortest decimal that names the same 32-bit float. */
function float32Cell(value: number): number {
  for (let digits = 1; digits <= 9 && value !== 0; digits++) {
    const short = Number(value.toPrecision(digits));
    if (Math.fround(short) === value) return short;
  }
  return value;
}

function fits(text: string, { length = Infinity, lengthUnit, refusesNul, refusesEmpty }: TextType): boolean {
  if ((refusesNul && text.includes('\0')) || (refusesEmpty && text === '')) return false;
  if (lengthUnit === 'utf8') return Buffer.byteLength(text) <= length;
  return (lengthUnit === 'utf16' ? text.length : [...text].length) <= length;
}

interface Domain {
  /** Always tried. */
  readonly edges: readonly Value[];
  readonly any: fc.Arbitrary<Value>;
}

function decimals({ precision, scale = precision ? 0 : 18, finiteOnly }: DecimalType): Domain {
  const most = 10n ** BigInt(precision ?? 36) - 1n;
  const cell = (units: bigint): string => decimalText(units, scale);
  return {
    edges: [...[0n, 1n, -1n, most, -most].map(cell), ...(finiteOnly ? [] : ['NaN', 'Infinity', '-Infinity'])],
    any: fc.bigInt(-most, most).map(cell),
  };
}

function times({ kind, precision = 6 }: TemporalType, [first, last]: readonly [number, number]): Domain {
  const startOf = (year: number): number => new Date(0).setUTCFullYear(year) / 1000;
  const min = startOf(first);
  const max = startOf(last + 1) - 1;
  const ticks = 10 ** precision;
  const cell = (seconds: number, fraction: number): string => {
    const [date, time] = new Date(seconds * 1000).toISOString().split(/[T.]/) as [string, string];
    const clock = time + `.${`${fraction}`.padStart(precision, '0')}`.replace(/\.?0*$/, '');
    return { date, time: clock, timestamp: `${date}T${clock}`, timestamptz: `${date}T${clock}Z` }[kind];
  };
  // Around the epoch, a leap day, and clock times that the suite's own zone skips and repeats.
  const moments = ['1969-12-31T23:59:59', '2024-02-29T00:00:00', '2026-09-27T03:00:00', '2026-04-05T03:00:00']
    .map((moment) => Date.parse(`${moment}Z`) / 1000)
    .filter((seconds) => seconds >= min && seconds <= max);
  return {
    edges: [cell(min, 0), cell(max, ticks - 1), ...moments.map((seconds) => cell(seconds, 1 % ticks))],
    any: fc.tuple(fc.integer({ min, max }), fc.nat(ticks - 1)).map((parts) => cell(...parts)),
  };
}

function domain(type: ColumnType, years: readonly [number, number] = [1, 9999]): Domain {
  switch (type.kind) {
    case 'boolean':
      return { edges: [true, false], any: fc.boolean() };
    case 'integer': {
      const [min, max] = integerLimits(type);
      const edges = [min, max, 0n, 2n ** 53n - 1n, 2n ** 53n + 1n].filter((edge) => edge <= max);
      return { edges: edges.map(integerCell), any: fc.bigInt(min, max).map(integerCell) };
    }
    case 'decimal':
      return decimals(type);
    case 'float': {
      const finite = { noNaN: true, noDefaultInfinity: true };
      const limits = type.bits === 32 ? [1e-45, 3.4028235e38] : [Number.MIN_VALUE, Number.MAX_VALUE];
      return {
        edges: [0, -0, 0.1, -1e21, ...limits, ...(type.finiteOnly ? [] : [NaN, Infinity, -Infinity])],
        any: type.bits === 32 ? fc.float(finite).map(float32Cell) : fc.double(finite),
      };
    }
    case 'text': {
      const longest = Math.min(type.length ?? LARGE, LARGE);
      const edges = [...AWKWARD_TEXT, 'x'.repeat(longest), '😀'.repeat(Math.floor(longest / 4))];
      const any = fc.oneof(fc.string(), fc.string({ unit: 'binary' }), fc.string({ unit: 'binary-ascii' }));
      return { edges: edges.filter((text) => fits(text, type)), any: any.filter((text) => fits(text, type)) };
    }
    case 'binary': {
      const longest = Math.min(type.length ?? LARGE, LARGE);
      const shortest = type.fixed ? longest : Number(type.refusesEmpty ?? false);
      return {
        edges: [Buffer.alloc(shortest), Buffer.alloc(longest, '00ff5c090a0d271a80', 'hex')],
        any: fc.uint8Array({ minLength: shortest, maxLength: longest }).map((bytes) => Buffer.from(bytes)),
      };
    }
    case 'bits': {
      const { length = 70, fixed } = type;
      return {
        edges: ['0'.repeat(length), '1'.repeat(length)],
        any: fc.string({ unit: fc.constantFrom('0', '1'), minLength: fixed ? length : 0, maxLength: length }),
      };
    }
    case 'date':
    case 'time':
    case 'timestamp':
    case 'timestamptz':
      return times(type, years);
    case 'uuid':
      return { edges: ['00000000-0000-0000-0000-000000000000'], any: fc.uuid() };
    case 'json': {
      const text = fc.string({ unit: 'grapheme' }).map((value) => JSON.stringify(value));
      const leaf = fc.oneof(text, fc.bigInt(-(2n ** 63n), 2n ** 63n - 1n).map(String), fc.constant('false'));
      const any = fc.tuple(text, fc.array(leaf)).map(([key, items]) => `{${key}:[${items}]}`);
      return { edges: AWKWARD_JSON, any };
    }
    case 'array': {
      const element = domain(type.element, years);
      return { edges: [[], [null], element.edges], any: fc.array(fc.option(element.any)) };
    }
    default:
      throw new Error(`The suite cannot draw cells of the kind "${type.kind}"`);
  }
}

/** NULL, the type's literals, its edge cases and seeded random cells, all in canonical form. */
export function goodCells({ holds, years, literals, onlyLiterals, lacks }: TypeProfile): Value[] {
  const given = [null, ...literals.map(([, cell]) => cell)];
  if (onlyLiterals || holds.kind === 'other') return given;
  const { edges, any } = domain(holds, years);
  const drawn = fc.sample(any, { seed: Number(process.env.ROWLINE_TEST_SEED ?? 1), numRuns: 60 });
  return [...given, ...[...edges, ...drawn].filter((cell) => !lacks?.(cell))];
}

/** Values of a record that a column of this type could take only by changing them. */
export function badValues(type: ColumnType): Value[] {
  const when = (applies: unknown, ...values: Value[]): Value[] => (applies ? values : []);
  switch (type.kind) {
    case 'boolean':
      return [2, 'perhaps'];
    case 'integer': {
      const [min, max] = integerLimits(type);
      return [min - 1n, max + 1n, 1.5, '12abc', '', NaN];
    }
    case 'decimal': {
      const { precision = 0, scale = 0 } = type;
      // The second fits until it is rounded to the column's scale.
      const tooLarge = [
        `1${'0'.repeat(precision - scale)}`,
        decimalText(10n ** BigInt(precision + 1) - 1n, scale + 1),
      ];
      return ['7,5', '', ...when(precision, ...tooLarge), ...when(type.finiteOnly, Infinity)];
    }
    case 'float':
      return ['1e999', 'many', ...when(type.bits === 32, 1e39), ...when(type.finiteOnly, NaN, Infinity)];
    case 'text': {
      const { length = Infinity } = type;
      const tooLong = when(length < LARGE, 'x'.repeat(Math.min(length, LARGE) + 1));
      return ['\ud83d', ...tooLong, ...when(type.refusesNul, 'a\0'), ...when(type.refusesEmpty, '')];
    }
    case 'binary': {
      const { length = Infinity } = type;
      const tooLong = when(length < LARGE, Buffer.alloc(Math.min(length, LARGE) + 1, 1));
      return ['not Base64!', ...tooLong, ...when(type.fixed || type.refusesEmpty, Buffer.alloc(0))];
    }
    case 'bits':
      return ['012', ...when(type.length, '1'.repeat((type.length ?? 0) + 1))];
    case 'time':
      return ['12:60:00', 'noon', ...when(type.range !== 'lenient', '25:00:00')];
    case 'date':
    case 'timestamp':
    case 'timestamptz':
      return [
        '2026-02-30',
        '2026-13-01',
        'soon',
        ...when(type.range !== 'wide', 'infinity', '+010000-01-01'),
      ];
    case 'uuid':
      return ['00112233-4455-6677-8899', 7];
    case 'array':
      return [7, ...badValues(type.element).map((value) => [value])];
    default:
      return [];
  }
}
