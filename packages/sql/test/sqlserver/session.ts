import { warningsOnly } from '@rowline/core';
import { openDatabase } from '@rowline/sql';
import { onTestFinished } from 'vitest';

export const context = { log: warningsOnly, signal: new AbortController().signal };

export async function connect({ jdbcUrl, credentials }) {
  const session = await (await openDatabase({ jdbcUrl, credentials })).connect(context);
  onTestFinished(() => session.close());
  return session;
}

export async function readAll(session, sql) {
  const rows = [];
  for await (const set of session.read(sql, { batchRows: 1000, fetchSize: 1000 })) rows.push(...set.rows());
  return rows;
}
