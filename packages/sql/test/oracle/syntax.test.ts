import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { runInRoot } from '@rowline/testkit/servers';
import { describe, expect, it, onTestFinished } from 'vitest';
import { syntax } from '../../src/dialects/oracle/syntax';
import { hasIndependentParser, unparsable } from '../support/independent-parser';
import { driverModule } from './scripted-server';
import { connectorStatements, dialectStatements, samples } from './statements';

// sqlglot passes what it does not know as an opaque command, which counts as a refusal here.
const SQLGLOT = `
import json, sys, sqlglot

def accepts(sql):
    try:
        return not sqlglot.parse_one(sql, read="oracle").find(sqlglot.exp.Command)
    except sqlglot.errors.SqlglotError:
        return False

json.dump([sql for sql in json.load(sys.stdin) if not accepts(sql)], sys.stdout)
`;

/** The statements that neither parser accepts. Both know only named placeholders. */
async function refused(statements) {
  const named = statements.map((sql) => sql.replace(/(?<=[( ]):(\d+)/g, ':b$1'));
  const doubtful = (await unparsable('oracle', named)).map(({ sql }) => sql);
  const { stdout } = await runInRoot('python3', ['-c', SQLGLOT], { input: JSON.stringify(doubtful) });
  return JSON.parse(stdout);
}

describe.skipIf(!hasIndependentParser)('an independent parser', () => {
  it('accepts every statement but four, whose grammar it lacks', async () => {
    const broken = 'MERGE INTO t USING (SELECT :1 AS c0 FROM DUAL) s ON (t.a = ) WHEN MATCHED THEN';
    expect(await refused([...(await dialectStatements()), broken])).toEqual([
      expect.stringMatching(/^BEGIN EXECUTE IMMEDIATE 'ALTER SESSION/),
      expect.stringMatching(/^ALTER TABLE .* \(START WITH LIMIT VALUE\)\)$/),
      expect.stringMatching(/^DECLARE.*WAIT_ON_PENDING_DML/s),
      'SET CONSTRAINTS ALL IMMEDIATE',
      expect.stringContaining('(t.a = )'),
    ]);
  });

  it('accepts what the connectors build, from a poll to a dead letter', async () => {
    const stateDir = mkdtempSync(join(tmpdir(), 'rowline-'));
    onTestFinished(() => rmSync(stateDir, { recursive: true }));
    const calls = await connectorStatements(stateDir);
    const sent = (start) => calls.filter(({ sql }) => sql.startsWith(start));
    expect(sent('INSERT INTO "APP"."ROWLINE_CHECKPOINTS"').at(-1)).toMatchObject({ autoCommit: false });
    expect(sent('INSERT INTO "APP"."ROWLINE_DEAD_LETTERS"')[0].binds[0]).toContainEqual(
      expect.stringContaining('"ID":2'),
    );
    expect(sent('INSERT INTO "APP"."COPY"')).toHaveLength(2);
    const statements = calls
      .map(({ sql }) => sql)
      .filter((sql) => !/^(BEGIN|DECLARE|SET CONSTRAINTS)/.test(sql));
    expect(await refused(statements)).toEqual([]);
  });
});

it.each(samples)('writes a literal of %j in which the driver finds no placeholder', (type, cell) => {
  const statement = new (driverModule('thin/statement').Statement)();
  statement._prepare(`SELECT 1 FROM t WHERE a > 1 -${syntax.literal(cell, type)} AND b = :after`);
  expect([...statement.bindInfoDict.keys()]).toEqual(['AFTER']);
});

it.each([
  [{ kind: 'text', lengthUnit: 'utf16' }, "a\\'😀", "UNISTR('a\\005c''\\d83d\\de00')"],
  [{ kind: 'float', bits: 64 }, -Infinity, "TO_BINARY_DOUBLE('-INF')"],
  [{ kind: 'date' }, '0000-02-01', "CAST(TO_TIMESTAMP('-0001-02-01 00:00:00.0', "],
  [
    { kind: 'timestamptz' },
    '2026-07-23T14:02:11.000000001Z',
    "FROM_TZ(TO_TIMESTAMP('2026-07-23 14:02:11.000000001', ",
  ],
])('spells a cell of %j exactly', (type, cell, expected) => {
  expect(syntax.literal(cell, type)).toContain(expected);
});

it.each([
  [{ kind: 'integer', bits: 64 }, 'NUMBER(19)', 'NUMBER(19)'],
  [{ kind: 'integer', bits: 64, unsigned: true }, 'NUMBER(20)', 'NUMBER(20)'],
  [{ kind: 'decimal', precision: 65, scale: 30 }, 'NUMBER', 'NUMBER'],
  [{ kind: 'text', length: 1001 }, 'CLOB', 'VARCHAR2(2000 BYTE)'],
  [{ kind: 'timestamptz' }, 'TIMESTAMP(9) WITH TIME ZONE', 'TIMESTAMP(9) WITH LOCAL TIME ZONE'],
])('creates a column for %j', (type, plain, key) => {
  expect([false, true].map((isKey) => syntax.typeName(type, isKey))).toEqual([plain, key]);
});

it('folds only the names that could be typed without quotes, and refuses a quote in a name', () => {
  expect(['device_id', 'größe', 'a b', '_id'].map(syntax.newName)).toEqual([
    'DEVICE_ID',
    'GRÖßE',
    'a b',
    '_id',
  ]);
  expect(() => syntax.quote('a" "b')).toThrow(/cannot use the name/);
});
