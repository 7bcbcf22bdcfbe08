import { warningsOnly } from '@rowline/core';
import { jdbcSink } from '@rowline/jdbcsink';
import { jdbcSource } from '@rowline/jdbcsource';
import { pipe } from '@rowline/runner';
import { describe, expect, it } from 'vitest';
import { emptyQuery, isPlainSelect, wrapQuery } from '../../src/dialects/sqlserver/read/exact-query';
import { syntax, textLiteral } from '../../src/dialects/sqlserver/syntax';
import { hasIndependentParser, unparsable } from '../support/independent-parser';
import { ORDERED_QUERIES } from './queries';
import { startScriptedServer } from './scripted-server';
import { connect } from './session';
import { done, failure, result, textResult } from './tds';

/** A row of the catalogue's answer about columns. */
const column = (name, type, { bytes = -1, precision = 0, scale = 0, identity = 0, sequence = null } = {}) => {
  const collation = /char/.test(type) ? 'Latin1_General_CI_AS' : null;
  return [name, type, type, 0, bytes, precision, scale, collation, 1, identity, 0, 0, 0, sequence];
};
const texts = (...names) => names.map((name) => column(name, 'nvarchar'));
const TABLES = {
  t: [
    column('id', 'int', { identity: 1 }),
    column('code', 'varchar', { bytes: 10 }),
    column('amount', 'decimal', { precision: 38, scale: 20 }),
    column('at', 'datetime'),
    column('doc', 'xml'),
    column('extra', 'sql_variant'),
    column('version', 'timestamp'),
    column('serial', 'bigint', { sequence: '(NEXT VALUE FOR [dbo].[numbers])' }),
  ],
  rowline_checkpoints: texts('id', 'job_digest', 'job', 'source', 'part', 'sink', 'revision', 'state'),
  rowline_dead_letters: texts('id', 'job_digest', 'job', 'node', 'time', 'record', 'error', 'details'),
};
const SHOWN = [
  ['id', 'Int'],
  ['amount', 'Decimal', { precision: 38, scale: 20 }],
  ['code', 'VarChar', { length: 10 }],
];
const BROWSED = [
  'name',
  'system_type_name',
  'source_database',
  'source_schema',
  'source_table',
  'source_column',
];

/** Answers as a server with the table `t` would, with two rows in it. `overrides` are tried first. */
function shop(overrides = []) {
  const created = new Set(['t']);
  const rules = [
    ...overrides,
    [/^CREATE TABLE .*?"(rowline_\w+)"/, (_, [, name]) => created.add(name) && done()],
    [
      /^SELECT o.object_id/,
      ([name]) => {
        const found = [...created].filter((table) => name.endsWith(`"${table}"`));
        return textResult(
          found.map((table) => [Object.keys(TABLES).indexOf(table), 'dbo', table, 'U', 'a', 'a', 0, 1]),
        );
      },
    ],
    [/^SELECT CAST\(c.name/, ([id]) => textResult(Object.values(TABLES)[id])],
    [
      /^SELECT i.index_id/,
      () =>
        textResult([
          [1, 1, 'id'],
          [2, 1, 'code'],
        ]),
    ],
    [/^BEGIN TRANSACTION/, () => textResult([['a']])],
    [
      /sp_describe_first/,
      () =>
        textResult(
          SHOWN.map(([name]) => [name, 'int', 'shop', 'dbo', 't', name]),
          BROWSED,
        ),
    ],
    [/^SELECT TOP \(0\) \* FROM \(SELECT TOP/, () => result(SHOWN.slice(0, 1), [])],
    [/^SELECT TOP \(0\)/, () => result(SHOWN, [])],
    [/^SELECT TOP \(1\) q/, () => result(SHOWN.slice(0, 1), [[2]])],
    [
      /^SELECT q.c0/,
      () =>
        result(
          [['v0', 'Int'], ...['v1', 'v2'].map((name) => [name, 'NVarChar', { length: 41 }])],
          [
            [1, '0.12345678901234567891', 'é'],
            [2, '5', 'b'],
          ],
        ),
    ],
    [/^SELECT CAST\(t.highest/, () => textResult([[8]])],
    [/^SELECT @@DBTS/, () => textResult([['0x00000000000007d1']])],
  ];
  return startScriptedServer({
    answer(sql, parameters) {
      const [pattern, reply] = rules.find(([pattern]) => pattern.test(sql)) ?? [];
      return reply?.(parameters, pattern.exec(sql));
    },
  });
}

const seesSessions = [/VIEW SERVER STATE/, () => textResult([[1]])];

async function fenceOn(server, name) {
  const session = await connect(server);
  const table = name && (await session.table({ name: 't' }));
  const watermark = {
    name: name ?? 'w',
    type: { kind: 'integer', bits: 32 },
    origin: name && { table, column: name },
  };
  const fence = await session.run((connection) => session.dialect.fence(connection, { watermark, table }));
  const barrier = await fence.raise('WITH r AS (SELECT * FROM t) SELECT q."id" FROM (SELECT * FROM r) q');
  return { session, fence, barrier };
}

it.each([
  [[1, 0], []],
  [[0, 1], ['SNAPSHOT']],
  [[0, 0], ['SERIALIZABLE']],
])('reads a batch at one moment where row versioning is %j', async (versioning, levels) => {
  const server = await shop([[/is_read_committed_snapshot_on/, () => textResult([versioning])]]);
  const warnings = [];
  const logger = { ...warningsOnly, warn: (_, message) => warnings.push(message) };
  const { jdbcUrl, credentials } = server;
  const ids = [];
  for await (const { id } of jdbcSource({ jdbcUrl, credentials, query: 'SELECT * FROM t', logger }))
    ids.push(id);
  expect(ids).toEqual([1, 2]);
  const before = server.statements.slice(
    0,
    server.statements.findIndex((sql) => sql.startsWith('SELECT q.c0')),
  );
  expect(before.flatMap((sql) => /ISOLATION LEVEL (\w+)/.exec(sql)?.[1] ?? [])).toEqual(levels);
  expect(warnings.some((message) => message.includes('ALLOW_SNAPSHOT_ISOLATION'))).toBe(
    levels[0] === 'SERIALIZABLE',
  );
});

describe('the fence of SQL Server', () => {
  it('waits for the transactions that it noted, and no later ones', async () => {
    let writers = [[70, 55, 'app', 'billing']];
    const server = await shop([seesSessions, [/dm_tran_locks/, () => textResult(writers)]]);
    const { barrier } = await fenceOn(server, 'id');
    expect(server.statements.at(-1)).toMatch(/resource_associated_entity_id = 0/);
    writers.push([71, 56, 'app', 'billing']);
    expect(await barrier.blockers()).toEqual(['session 55 ("app", "billing")']);
    writers = [[72, 55, 'app', 'billing']];
    expect(await barrier.blockers()).toEqual([]);
  });

  it('waits for a locking read to pass, with SELECT alone', async () => {
    const replies = [failure([1222, 'Lock request time out period exceeded.']), done()];
    const { fence, barrier } = await fenceOn(
      await shop([[/^EXEC sp_executesql/, () => replies.shift()]]),
      'id',
    );
    expect(fence.guarantee).toMatch(/rows already written.*VIEW SERVER STATE/);
    expect(await barrier.blockers()).toHaveLength(1);
    expect(await barrier.blockers()).toEqual([]);
  });

  it('says that it covers nothing on a read-only replica', async () => {
    const { fence } = await fenceOn(
      await shop([[/Updateability/, () => textResult([['READ_ONLY']])]]),
      'version',
    );
    expect(fence.guarantee).toMatch(/^none.*read-only/);
  });

  it('watches other databases and background sessions, and takes a barrier up again', async () => {
    let writers = [[70, 25, 'sa', '']];
    const server = await shop([seesSessions, [/dm_tran_locks AS l/, () => textResult(writers)]]);
    const { fence, barrier } = await fenceOn(server, undefined);
    expect(server.statements.at(-1)).not.toMatch(/DB_ID|COALESCE\(s.is_user_process/);
    writers = [...writers, [71, 56, 'app', 'billing']];
    expect(await (await fence.raise('', barrier.noted)).blockers()).toEqual(['session 25 ("sa", "")']);
  });

  it('falls back to a locking read where the right does not open the views', async () => {
    const denied = [/dm_tran_/, () => failure([300, 'VIEW SERVER STATE permission was denied'])];
    const { fence } = await fenceOn(await shop([denied, seesSessions]), 'id');
    expect(fence.guarantee).toMatch(/rows already written/);
  });
});

describe('T-SQL text', () => {
  it('keeps a backslash before a line break', () => {
    expect(textLiteral("it's\\\n")).toBe("(CAST('' AS varchar(max)) + 'it''s\\' + '\n')");
  });

  it('compares a varchar column by its own rules wherever it can', () => {
    expect(['a-1', 'é'].map(textLiteral)).toEqual(["'a-1'", "N'é'"]);
  });

  it.each([
    'EXEC p',
    'SELECT 1 SELECT 2',
    'SELECT 1; SELECT 2',
    'SELECT a INTO #t FROM t',
    'SELECT a FROM t FOR JSON AUTO',
    'WITH c AS (SELECT 1 AS a) DELETE FROM t OUTPUT deleted.a',
  ])('does not wrap %s', (sql) => expect(isPlainSelect(sql)).toBe(false));

  it('sorts a wrapped query by the numbers, not by their text', () => {
    const wrapped = wrapQuery('SELECT a FROM t ORDER BY a DESC, b', ['a'], [(value) => `f(${value})`]);
    expect(wrapped.replace(/\s+/g, ' ')).toBe(
      'SELECT f(q.c0) AS v0 FROM (SELECT a , b AS rowline_order_0 FROM t ) AS q (c0, c1) ORDER BY q.c0 DESC, q.c1 ',
    );
  });
});

describe.skipIf(!hasIndependentParser)('sqlfluff', () => {
  it('accepts the statements of the connectors and the dialect', { timeout: 180_000 }, async () => {
    const statements = [];
    const probe = [/^EXEC sp_executesql/, ([sql]) => statements.push(sql) && done()];
    const repeats = [/^SELECT r.n/, () => textResult([[1, 0]])];
    const noMatch = [/^UPDATE t/, () => done(0)];
    const refusals = [failure([547, 'conflicted with the CHECK constraint'])];
    const refuseOnce = [/^INSERT INTO "dbo"."t"/, () => refusals.shift()];
    const [server, watched] = [await shop([probe, repeats, noMatch, refuseOnce]), await shop([seesSessions])];
    const { jdbcUrl } = server;

    const query = 'SELECT id, amount, code FROM t';
    const target = { jdbcUrl, tableName: 't', keepIdentity: true };
    const following = jdbcSource({
      jdbcUrl,
      query: `${query} WHERE id > :watermark ORDER BY id`,
      watermarkColumn: 'id',
    });
    await pipe(following, jdbcSink({ ...target, onRowError: 'REJECT_ROW' }), { once: true });
    await pipe(jdbcSource({ jdbcUrl, query, partitionColumn: 'id', partitions: 2 }), jdbcSink(target));
    const record = {
      id: 1,
      code: 'é',
      amount: '1.5',
      at: '2026-01-01T00:00:00',
      doc: '<a/>',
      extra: 1,
      serial: 7,
    };
    const writes = [
      [{ writeMode: 'UPSERT', upsertKeyColumns: 'code' }, [record, { ...record, code: 'É' }, { code: 'k' }]],
      [{ writeMode: 'INSERT_IGNORE' }, [record, { ...record, id: 2, code: 'b' }]],
      [{}, [{}]],
    ];
    for (const [options, records] of writes) {
      const sink = jdbcSink({ ...target, ...options });
      await sink.write(records);
      await sink.close();
    }
    await (await fenceOn(server, undefined)).barrier.blockers();
    await (await fenceOn(server, 'version')).barrier.blockers();
    await (await fenceOn(server, 'id')).barrier.blockers();
    await fenceOn(watched, 'id');
    const { session } = await fenceOn(watched, 'at');
    await session.run((connection) => connection.isServing(connection));
    await session.run((connection) => session.dialect.transactions.savepoint(connection, true));
    await session.run((connection) => session.dialect.transactions.rollbackToSavepoint(connection));

    for (const [sql, names] of ORDERED_QUERIES) {
      statements.push(
        emptyQuery(sql),
        wrapQuery(
          sql,
          names,
          names.map(() => (value) => `CAST(${value} AS nvarchar(41))`),
        ),
      );
    }
    const cells = [
      [true, { kind: 'boolean' }],
      [2n ** 64n - 1n, { kind: 'integer', bits: 64, unsigned: true }],
      ['-0.50', { kind: 'decimal', precision: 4, scale: 2 }],
      [1e-7, { kind: 'float', bits: 32 }],
      ["a'\\\n", { kind: 'text', length: 4 }],
      [Buffer.from([1]), { kind: 'binary' }],
      ['2026-01-01', { kind: 'date' }],
      ['12:00:00', { kind: 'time' }],
      ['2026-01-01T00:00:00', { kind: 'timestamp', ticksPerSecond: 300 }],
      ['2026-01-01T00:00:00Z', { kind: 'timestamptz' }],
      ['00112233-4455-6677-8899-aabbccddeeff', { kind: 'uuid' }],
    ];
    statements.push(
      `SELECT ${cells.map(([cell, type]) => syntax.literal(cell, type))}, ${syntax.bucket('a', { kind: 'text' }, 4)}`,
      `CREATE TABLE t (${cells.map(([, type], index) => `c${index} ${syntax.typeName(type, true)}`)})`,
      `ALTER TABLE t ADD ${syntax.quote('a"b')} ${syntax.typeName({ kind: 'json' }, false)}`,
      syntax.limit('SELECT a FROM t UNION SELECT a FROM u ORDER BY 1', 5),
      ...server.statements,
      ...watched.statements,
    );

    const expected = [
      'rowline_dead_letters',
      'SET IDENTITY_INSERT',
      'ALTER SEQUENCE [dbo].[numbers] RESTART WITH 8',
      'XACT_STATE',
      'DEFAULT VALUES',
      'UPDATE t SET',
      'READCOMMITTEDLOCK',
      'MIN_ACTIVE_ROWVERSION',
    ];
    expect(expected.filter((part) => !statements.some((sql) => sql.includes(part)))).toEqual([]);
    // sqlfluff's grammar lacks three forms, so each is checked as its nearest relative.
    const known = statements.map((sql) =>
      sql
        .replace(/^INSERT BULK/, 'CREATE TABLE')
        .replace(/^ALTER (SEQUENCE \S+) RESTART/, 'CREATE $1 START')
        .replace(/\b0x(?:[0-9a-f]{2})+\b/g, '0'),
    );
    const broken = 'SELECT a FROM WHERE (';
    expect(await unparsable('tsql', [...known, broken])).toEqual([
      { sql: broken, problem: expect.any(String) },
    ]);
  });
});
