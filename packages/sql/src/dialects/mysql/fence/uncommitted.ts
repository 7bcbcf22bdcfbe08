import type { MysqlConnection } from '../connection/connection';

const BUCKETS = 1024;

/**
 * The buckets of watermarks in which READ UNCOMMITTED shows other rows than an ordinary read does, out of
 * `suspects` if they are given. It takes no locks, and scans the candidates twice. A commit between the two scans
 * shows too, so a bucket means an open transaction only for as long as it keeps showing.
 */
export async function unsettledBuckets(
  connection: MysqlConnection,
  candidates: string,
  suspects?: readonly string[],
): Promise<string[]> {
  if (suspects?.length === 0) return [];
  const sql = `WITH rowline_candidates (w, checksum) AS (\n${candidates}\n)
    SELECT CRC32(w) % ${BUCKETS} AS rowline_bucket, CONCAT(COUNT(*), ' ', SUM(checksum))
    FROM rowline_candidates GROUP BY rowline_bucket`;
  const totals = async (): Promise<Map<string, unknown>> =>
    new Map((await connection.query(sql)).rows.map(([bucket, total]) => [`${bucket}`, total]));
  await connection.isolate('READ UNCOMMITTED');
  const dirty = await totals().finally(() => connection.isolate(connection.server.isolation));
  const committed = await totals();
  // A bucket that has lost all its rows hides no new one.
  return (suspects ?? [...dirty.keys()]).filter(
    (bucket) => dirty.has(bucket) && dirty.get(bucket) !== committed.get(bucket),
  );
}
