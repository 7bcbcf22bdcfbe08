import { textOf, tokenize } from '@rowline/sql';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { WatermarkQuery } from '../src/query/watermark-query';
import { DeliveryRecord } from '../src/record/delivery-record';
import { rowHasher } from '../src/record/row-hash';
import { fingerprinter } from '../src/version-1/seen-rows';

const POSTGRES = { quotes: { '"': '"' }, nestedComments: true, dollarQuotes: true };
const MYSQL = { quotes: { '"': '"', '`': '`' }, backslashEscapes: true, hashComments: true };
const OTHERS = { quotes: { '"': '"', '[': ']' }, alternativeQuotes: true };
const flat = ({ withClause, body }) => (withClause + body).replace(/\s+/g, ' ').trim();

test.each([
  [
    'SELECT a FROM t WHERE a > :watermark ORDER BY a LIMIT 5;',
    'SELECT a FROM t WHERE a >= (7)',
    'SELECT a FROM t WHERE 1=1',
  ],
  [
    'SELECT a FROM t WHERE :watermark<a AND b',
    'SELECT a FROM t WHERE (7)<=a AND b',
    'SELECT a FROM t WHERE 1=1 AND b',
  ],
  [
    'SELECT a::int FROM t WHERE a > :watermark::int',
    'SELECT a::int FROM t WHERE a >= (7)::int',
    'SELECT a::int FROM t WHERE 1=1',
  ],
  [
    'SELECT TOP (9) a FROM t WHERE (a > f(:watermark, 1))',
    'SELECT a FROM t WHERE (a >= f((7), 1))',
    'SELECT a FROM t WHERE ( 1=1 )',
  ],
  ['SELECT a FROM f(:watermark)', 'SELECT a FROM f((6))', 'SELECT a FROM f((0))'],
])('rewrites %s', (sql, bounded, unbounded) => {
  const query = new WatermarkQuery(sql, POSTGRES);
  expect(flat(query.from('7', '6'))).toBe(bounded);
  expect(flat(query.unbounded('0'))).toBe(unbounded);
});

test.each([
  [
    POSTGRES,
    `SELECT ':watermark', $x$ :watermark $x$, E'\\' :watermark', ":watermark", a::watermark /* /* */ :watermark */`,
  ],
  [MYSQL, "SELECT '\\' :watermark', `:watermark` # :watermark"],
  [OTHERS, "SELECT q'[' :watermark]', [:watermark] -- :watermark"],
])('finds no placeholder in strings, names, casts or comments (%#)', (lexicon, sql) => {
  expect(() => new WatermarkQuery(sql, lexicon)).toThrow(/needs the placeholder/);
});

test.each([
  ['SELECT a FROM t WHERE a > :watermark AND ROWNUM <= 9', /ROWNUM/],
  ['SELECT a FROM t WHERE a > :watermark LIMIT 9 OFFSET 1', /OFFSET/],
  [
    'WITH b AS (SELECT a FROM t WHERE (a > :watermark) ORDER BY a LIMIT 9) SELECT * FROM b',
    /LIMIT of its own/,
  ],
  ['SELECT a FROM t WHERE a > :watermark AND a <= :watermark + 100', /only be a lower bound/],
  ['SELECT a FROM t WHERE a BETWEEN :watermark AND :watermark + 100', /only be a lower bound/],
  ["SELECT a FROM t WHERE a > :watermark - interval '5 minutes'", /set lookback/],
  ['SELECT d, count(*) n, max(a) AS a FROM t WHERE a > :watermark GROUP BY d', /count a row twice/],
  ['SELECT a FROM t WHERE a > DATEADD(minute, -5, :watermark)', /set lookback/],
])('refuses %s, which could skip rows', (sql, message) => {
  expect(() => new WatermarkQuery(sql, OTHERS, { watermarkColumn: 'a' })).toThrow(message);
});

test.each([
  'SELECT a, (SELECT b FROM u LIMIT 1) FROM t WHERE a > COALESCE(:watermark, -1)',
  'SELECT d, count(*) n, max(a) a FROM t GROUP BY d HAVING max(a) > :watermark',
  'SELECT a FROM t WHERE b BETWEEN 1 AND 2 AND a - 1 > :watermark',
])('accepts %s', (sql) => {
  expect(new WatermarkQuery(sql, OTHERS, { watermarkColumn: 'a' }).isPlain).toBe(true);
});

test('any text splits into tokens that join up again, and is a query or a clear refusal', () => {
  const pieces = [
    ':watermark',
    '>',
    '<',
    '(',
    ')',
    "'",
    '"',
    '$$',
    '--',
    '/*',
    '*/',
    '\n',
    ' ',
    '\\',
    'SELECT ',
    'WITH ',
    ' ORDER BY ',
    ' LIMIT 1',
    'q',
    'é',
    ';',
  ];
  const texts = fc.array(fc.constantFrom(...pieces), { maxLength: 25 }).map((parts) => parts.join(''));
  fc.assert(
    fc.property(texts, fc.constantFrom(POSTGRES, MYSQL, OTHERS), (sql, lexicon) => {
      expect(textOf(tokenize(sql, lexicon))).toBe(sql);
      try {
        new WatermarkQuery(sql, lexicon).from('1', '0');
      } catch (error) {
        expect(error.kind).toBe('config');
      }
    }),
    { seed: 1, numRuns: 3000 },
  );
});

test('the hashes that checkpoints hold stay the same, and a later format is refused', () => {
  const columns = [
    { name: 'id', type: { kind: 'integer', bits: 32 } },
    { name: 'at', type: { kind: 'timestamptz' } },
  ];
  const identity = { columns: ['id'], isKey: true };
  const fingerprint = fingerprinter(columns, identity)([5, '2026-01-01T09:00:00Z']);
  expect(fingerprint).toMatchInlineSnapshot(`
    [
      -63866995,
      -752205812,
      -1826658540,
    ]
  `);
  expect(rowHasher(columns, [1, 0])([5, '2026-01-01T09:00:00Z'])).toMatchInlineSnapshot(`5319580295875891`);
  expect(() => DeliveryRecord.from({ version: 9, value: {}, label: '' })).toThrow(/newer release/);
});
