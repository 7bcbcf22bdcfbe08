import { warningsOnly } from '@rowline/core';
import { fitName, listTables, openDatabase, pairTables, selectTables } from '@rowline/sql';
import { createTestDatabase, hasServer } from '@rowline/testkit/servers';
import { describe, expect, it, onTestFinished } from 'vitest';

const table = (schema, name) => ({ schema, name, from: '', estimatedRows: 0, estimatedBytes: 0 });
const label = ({ schema, name }) => `${schema}.${name}`;
const ALL = [
  table('public', 'orders'),
  table('public', 'Orders'),
  table('public', 'a.b,c*'),
  table('sales', 'leads'),
  table('sales', 'tmp_1'),
];

describe('selectTables', () => {
  it.each([
    [{ tables: 'orders, sales.*', exclude: 'tmp_?' }, ['public.orders', 'sales.leads']],
    [{ tables: ['LEADS'] }, ['sales.leads']],
    [{ tables: '"a.b,c*"' }, ['public.a.b,c*']],
    [{ exclude: 'public.*,old_*' }, ['sales.leads', 'sales.tmp_1']],
  ])('selects %j', (selection, expected) => {
    expect(selectTables(ALL, selection).map(label)).toEqual(expected);
  });

  it.each([
    [{ tables: 'leds' }, /matches no table.*leads/],
    [{ exclude: 'leds' }, /exclude has "leds"/],
    [{ tables: '' }, /names no table/],
    [{ tables: '"orders' }, /open quote/],
    [{ tables: 'a.b.c' }, /neither/],
  ])('refuses %j', (selection, message) => {
    expect(() => selectTables(ALL, selection)).toThrow(message);
  });
});

describe('pairTables', () => {
  const naming = (target, toSchema?) => ({
    source: { defaultSchema: 'public' },
    target: {
      defaultSchema: 'main',
      hasSchemas: true,
      longestName: { length: 20, unit: 'bytes' },
      tables: [],
      ...target,
    },
    syntax: {},
    toSchema,
  });
  const targets = (tables, options) => pairTables(tables, options).map(({ target }) => label(target));
  const two = [table('public', 'orders'), table('sales', 'orders')];

  it('maps schemas', () => {
    expect(targets(two, naming({}))).toEqual(['main.orders', 'sales.orders']);
    expect(targets(two, naming({ hasSchemas: false }))).toEqual(['main.orders', 'main.sales_orders']);
    expect(() => targets(two, naming({}, 'copy'))).toThrow(/would both go to "copy"."orders"/);
  });

  it('takes a table that differs in case, unless another claims it', () => {
    const options = naming({ tables: [table('main', 'orders')] });
    expect(targets([table('public', 'Orders')], options)).toEqual(['main.orders']);
    expect(targets(ALL.slice(0, 2), options)).toEqual(['main.orders', 'main.Orders']);
  });

  it('shortens long names apart, between characters', () => {
    const names = ['1', '2'].map((end) => fitName(`${'é'.repeat(15)}${end}`, naming({})));
    expect(new Set(names).size).toBe(2);
    for (const name of names) expect(name).toMatch(/^é{5}_[0-9a-f]{8}$/);
  });
});

describe('listTables', () => {
  const COMMON = [
    'CREATE TABLE plain (id int)',
    'CREATE TABLE rowline_checkpoints (id int)',
    'CREATE VIEW shown AS SELECT id FROM plain',
  ];
  const HASHED = ['CREATE TABLE split (id int) PARTITION BY HASH (id) PARTITIONS 2'];
  const CASES = [
    [
      'postgres',
      [
        'CREATE TABLE split (id int) PARTITION BY LIST (id); CREATE TABLE piece PARTITION OF split DEFAULT',
        'CREATE TABLE heir () INHERITS (plain); INSERT INTO heir VALUES (1); INSERT INTO split VALUES (1)',
      ],
      { heir: 1, plain: 0, split: 1 },
    ],
    [
      'timescale',
      [
        `CREATE TABLE split (id int NOT NULL); SELECT create_hypertable('split', 'id', chunk_time_interval => 1,
           associated_schema_name => 'public'); INSERT INTO split VALUES (1), (2)`,
      ],
      { plain: 0, split: 2 },
    ],
    ['mariadb', HASHED, { plain: 0, split: 0 }],
    ['mysql', HASHED, { plain: 0, split: 0 }],
    ['sqlserver', [], { plain: 0 }],
  ] as const;

  for (const [kind, statements, expected] of CASES) {
    it.skipIf(!hasServer(kind))(`gives each row of ${kind} once`, async () => {
      const db = await createTestDatabase(kind);
      onTestFinished(() => db.drop());
      for (const sql of [...COMMON, ...statements]) await db.query(sql);
      const database = await openDatabase(db);
      const session = await database.connect({ log: warningsOnly, signal: new AbortController().signal });
      onTestFinished(() => session.close());
      const { tables, defaultSchema } = await listTables(session);
      const counts = {};
      for (const { schema, name, from } of tables) {
        expect(schema).toBe(defaultSchema);
        counts[name] = Number((await db.rows(`SELECT COUNT(*) AS n FROM ${from}`))[0][0]);
      }
      expect(counts).toEqual(expected);
    });
  }
});
