import { BATCH_BYTES, type Row, RowlineError, type RowSet, rowSet, sizeOf } from '@rowline/core';
import type oracledb from 'oracledb';
import type { Reader, ReadOptions } from '../../../dialect';
import type { OracleConnection } from '../connection/connect';
import { withOrigins } from './origins';
import { planResult, type ResultPlan } from './results';

const FIRST_FETCH_ROWS = 64;
const FETCH_GROWTH = 8;
/** A fetch asks for rows, not bytes, and the next LOBs may be far larger than the last. */
const MOST_UNBOUNDED_ROWS = 100;

async function planQuery(connection: OracleConnection, sql: string): Promise<ResultPlan> {
  const { metaData } = await connection.client.getStatementInfo(sql);
  if (!metaData?.length) {
    throw new RowlineError('config', 'BAD_QUERY', 'the query must be a SELECT', { option: 'query' });
  }
  return planResult(sql, metaData);
}

async function* read(connection: OracleConnection, sql: string, options: ReadOptions): AsyncIterable<RowSet> {
  const plan = await planQuery(connection, sql);
  const mostRows = Math.min(options.fetchSize, plan.isUnbounded ? MOST_UNBOUNDED_ROWS : options.fetchSize);
  let fetchRows = plan.isUnbounded ? 1 : Math.min(mostRows, FIRST_FETCH_ROWS);
  const result = await connection.execute(
    plan.sql,
    {},
    // Each poll has another watermark in its text, so caching it would only push other statements out.
    { resultSet: true, autoCommit: false, prefetchRows: fetchRows, keepInStmtCache: false },
  );
  const cursor = result.resultSet as oracledb.ResultSet<unknown[]>;
  let rows: Row[] = [];
  let bytes = 0;
  for (;;) {
    const fetched = await cursor.getRows(fetchRows);
    if (fetched.length === 0) break;
    let widest = 0;
    for (const cells of fetched) {
      const row = plan.decode(cells);
      const size = sizeOf(row);
      widest = Math.max(widest, size);
      bytes += size;
      if (rows.push(row) < options.batchRows && bytes < BATCH_BYTES) continue;
      yield rowSet(plan.columns, rows, bytes);
      rows = [];
      bytes = 0;
    }
    fetchRows = Math.min(mostRows, fetchRows * FETCH_GROWTH, Math.ceil(BATCH_BYTES / widest));
  }
  await cursor.close();
  if (rows.length > 0) yield rowSet(plan.columns, rows, bytes);
}

export const reader: Reader<OracleConnection> = {
  describe: async (connection, sql) =>
    withOrigins(connection, sql, (await planQuery(connection, sql)).columns),
  read,
};
