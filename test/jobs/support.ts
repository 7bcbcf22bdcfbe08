import { createTestDatabase, hasServer, startProxy } from '@rowline/testkit/servers';
import { afterAll, beforeAll, describe, onTestFinished, vi } from 'vitest';

/** Runs the suite on each server, with a source and a target database that its tests share. */
export function onEachServer(suite) {
  for (const kind of ['postgres', 'mariadb']) {
    describe.skipIf(!hasServer(kind))(kind, () => {
      const databases = { kind };
      beforeAll(async () => {
        databases.source = await createTestDatabase(kind);
        databases.target = await createTestDatabase(kind);
      });
      afterAll(() => Promise.all([databases.source?.drop(), databases.target?.drop()]));
      suite(databases);
    });
  }
}

/** A table expression with one column, `seq`, from 1 to `count`. */
export function series({ kind }, count) {
  return kind === 'mariadb' ? `seq_1_to_${count}` : `generate_series(1, ${count}) AS seq`;
}

/** The URL of a database through a proxy that must read the traffic. */
export function inTheClear(database, proxy) {
  return `${database.jdbcUrlVia(proxy)}?${database.kind === 'mariadb' ? 'sslMode=disable' : 'sslmode=disable'}`;
}

export async function proxyTo(database) {
  const proxy = await startProxy(database);
  onTestFinished(() => proxy.close());
  return proxy;
}

export function login({ jdbcUrl, credentials }) {
  return { jdbcUrl, credentials };
}

export function following(table, watermarkColumn = 'id') {
  const query = `SELECT * FROM ${table} WHERE ${watermarkColumn} > :watermark ORDER BY ${watermarkColumn}`;
  return { query, watermarkColumn, pollIntervalMs: 30 };
}

/** A DAG file in which one jdbcsource feeds a jdbcsink for each config. */
export function dagOf({ source, target }, read, ...writes) {
  const sinks = writes.map((write) => ({
    id: write.tableName,
    commandName: 'jdbcsink',
    config: { jdbcUrl: target.jdbcUrl, credentialId: 'target', ...write },
  }));
  const config = { jdbcUrl: source.jdbcUrl, credentialId: 'source', ...read };
  return {
    jobContext: { otherProperties: { source: source.credentials, target: target.credentials } },
    dag: [{ id: 'source', commandName: 'jdbcsource', config, outputs: sinks.map(({ id }) => id) }, ...sinks],
  };
}

/** How many rows a table has, and how many different ids. */
export async function census(database, table) {
  return (await database.rows(`SELECT count(*) AS total, count(DISTINCT id) AS ids FROM ${table}`))[0].map(
    Number,
  );
}

export function untilRows(database, table, count) {
  const reached = async () => (await census(database, table))[0] >= count;
  return vi.waitUntil(reached, { timeout: 40_000, interval: 15 });
}
