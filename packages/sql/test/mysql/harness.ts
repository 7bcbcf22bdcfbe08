import { warningsOnly } from '@rowline/core';
import { openDatabase } from '@rowline/sql';
import { createTestDatabase, hasServer } from '@rowline/testkit/servers';
import { afterAll, beforeAll, describe } from 'vitest';

export async function connect(jdbcUrl, credentials) {
  const context = { log: warningsOnly, signal: new AbortController().signal };
  return (await openDatabase({ jdbcUrl, credentials })).connect(context);
}

export async function readRows(session, sql) {
  const rows = [];
  for await (const set of session.read(sql, { batchRows: 1000, fetchSize: 1000 })) rows.push(...set.rows());
  return rows;
}

/** Gives a function that writes rows in one transaction, and resolves to the number skipped. */
export async function writerFor(session, name, { mode = 'INSERT', key = [] } = {}) {
  const { dialect } = session;
  const table = await session.table({ name });
  const named = (names) => names.map((each) => table.columns.find((column) => column.name === each));
  const target = { table, mode, key: named(key), keepIdentity: false };
  const writer = await session.run((connection) => dialect.writer(connection, target));
  return (names, rows) =>
    session.run(async (connection) => {
      const columns = named(names);
      await dialect.transactions.begin(connection, table);
      try {
        const chunks = [rows.slice(0, 7), rows.slice(7)].map((part) => writer.encode(columns, part));
        const skipped = await writer.write(columns, chunks);
        await dialect.transactions.commit(connection);
        return skipped;
      } catch (error) {
        await dialect.transactions.rollback(connection);
        throw error;
      }
    }, true);
}

/** A database for the tests of the enclosing block. Its sessions are closed at the end. */
export function useDatabase(server) {
  const sessions = [];
  const test = {
    db: undefined,
    async open(properties = '', credentials = test.db.credentials) {
      const session = await connect(`${test.db.jdbcUrl}?${properties}`, credentials);
      sessions.push(session);
      return session;
    },
  };
  beforeAll(async () => {
    test.db = await createTestDatabase(server());
  });
  afterAll(async () => {
    for (const session of sessions) await session.close();
    await test.db.drop();
  });
  return test;
}

export function onEachServer(define) {
  for (const kind of ['mariadb', 'mysql']) {
    describe.skipIf(!hasServer(kind))(kind, () =>
      define(
        useDatabase(() => kind),
        kind,
      ),
    );
  }
}

export const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));

/** 101106 for 10.11.6, and 0 where there is no such server. */
export async function versionOf(kind) {
  if (!hasServer(kind)) return 0;
  const db = await createTestDatabase(kind);
  const [[text]] = await db.rows('SELECT VERSION()');
  await db.drop();
  const [major, minor, patch] = text.match(/\d+/g).map(Number);
  return major * 10_000 + minor * 100 + patch;
}
