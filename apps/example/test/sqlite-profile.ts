import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { DialectProfile } from '@rowline/testkit';
import sqlite from 'node-sqlite3-wasm';

const quote = (name) => `"${name.replaceAll('"', '""')}"`;

export const profile: DialectProfile = {
  name: 'SQLite',
  available: true,
  async createDatabase() {
    const folder = await mkdtemp(join(tmpdir(), 'rowline-sqlite-'));
    const path = join(folder, 'test.db');
    const connect = async () => {
      const handle = new sqlite.Database(path);
      const asText = (row) =>
        Object.fromEntries(Object.entries(row).map(([name, value]) => [name, value?.toString() ?? null]));
      return { query: async (sql) => handle.all(sql).map(asText), close: async () => handle.close() };
    };
    return {
      jdbcUrl: `jdbc:sqlite:${path}`,
      driverClassName: fileURLToPath(new URL('../src/sqlite/index.ts', import.meta.url)),
      // A handle that stayed open would give the column names of before an ALTER TABLE.
      async query(sql) {
        const session = await connect();
        return session.query(sql).finally(session.close);
      },
      connect,
      drop: () => rm(folder, { recursive: true }),
    };
  },
  quote,
  ddl: {
    integer: 'INT',
    bigint: 'BIGINT',
    text: 'VARCHAR(40)',
    date: 'DATE',
    timestamp: 'TIMESTAMP',
    identity: 'INTEGER PRIMARY KEY',
    stamped: 'TIMESTAMP DEFAULT CURRENT_TIMESTAMP',
  },
  auditTrigger: (table, audit) => [
    `CREATE TRIGGER audit AFTER INSERT ON ${quote(table)} BEGIN INSERT INTO ${quote(audit)} VALUES (NEW.id); END`,
  ],
  lacks: { network: 'a database is a file', concurrentWriters: 'SQLite has one writer at a time' },
  types: [
    { sql: 'BOOLEAN', holds: { kind: 'boolean' }, literals: [['TRUE', true]] },
    {
      sql: 'INTEGER',
      holds: { kind: 'integer', bits: 64 },
      literals: [['9007199254740993', 9007199254740993n]],
    },
    {
      sql: 'DECIMAL TEXT',
      holds: { kind: 'decimal', finiteOnly: true },
      literals: [["'0.12345678901234567891'", '0.12345678901234567891']],
    },
    {
      sql: 'NUMERIC',
      holds: { kind: 'decimal', finiteOnly: true },
      literals: [
        ['12.5', '12.5'],
        ['9007199254740993', '9007199254740993'],
      ],
      onlyLiterals: true,
      refuses: ['0.12345678901234567891', '9223372036854775809'],
    },
    {
      sql: 'REAL',
      holds: { kind: 'float', bits: 64, finiteOnly: true },
      literals: [['0.1 + 0.2', 0.1 + 0.2]],
      lacks: (cell) => Object.is(cell, -0),
    },
    { sql: 'TEXT', holds: { kind: 'text', refusesNul: true }, literals: [["'007'", '007']] },
    { sql: 'BLOB', holds: { kind: 'binary' }, literals: [["x'00ff'", Buffer.from([0, 255])]] },
    { sql: 'DATE', holds: { kind: 'date' }, literals: [["date('2024-02-28', '+1 day')", '2024-02-29']] },
    { sql: 'TIME', holds: { kind: 'time', precision: 6 }, literals: [["time('14:02')", '14:02:00']] },
    {
      sql: 'TIMESTAMP',
      holds: { kind: 'timestamp', precision: 6 },
      literals: [["datetime(1.5, 'unixepoch', 'subsec')", '1970-01-01T00:00:01.5']],
    },
    {
      sql: 'TIMESTAMPTZ',
      holds: { kind: 'timestamptz', precision: 6 },
      literals: [["'2026-07-23 16:02:11+02:00'", '2026-07-23T14:02:11Z']],
    },
    {
      sql: 'UUID',
      holds: { kind: 'uuid' },
      literals: [["'00112233-4455-6677-8899-AABBCCDDEEFF'", '00112233-4455-6677-8899-aabbccddeeff']],
    },
    { sql: 'JSON TEXT', holds: { kind: 'json' }, literals: [["json_array(1, 'a')", '[1,"a"]']] },
  ],
};
