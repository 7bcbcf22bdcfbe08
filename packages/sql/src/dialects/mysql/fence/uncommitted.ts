import type { MysqlConnection } from '../connection/connection';

const BUCKETS = 1024;

/**
 * Whether READ UNCOMMITTED shows watermarks that an ordinary read does not. It takes no locks, and scans the
 * candidates twice. They are compared in buckets, so that rows which open transactions take out of the range
 * neither count nor hide one that comes into it.
 */
export async function hasUncommittedRows(connection: MysqlConnection, candidates: string): Promise<boolean> {
  const sql = `WITH rowline_candidates (w) AS (\n${candidates}\n)
    SELECT CRC32(w) % ${BUCKETS} AS rowline_bucket, COUNT(*), SUM(CRC32(w))
    FROM rowline_candidates GROUP BY rowline_bucket`;
  // In this order, a row that leaves the range between the two reads is not taken for an uncommitted one.
  const committed = new Map((await connection.query(sql)).rows.map((row) => [row[0], row]));
  await connection.isolate('READ UNCOMMITTED');
  const dirty = await connection.query(sql).finally(() => connection.isolate(connection.server.isolation));
  return dirty.rows.some(([bucket, count, sum]) => {
    const [, committedCount = 0, committedSum] = committed.get(bucket) ?? [];
    return Number(count) > Number(committedCount) || (count === committedCount && sum !== committedSum);
  });
}
