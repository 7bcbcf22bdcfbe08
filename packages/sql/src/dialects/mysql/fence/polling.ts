import type { Polling } from '../../../dialect';
import type { MysqlConnection } from '../connection/connection';

/** The session's zone may have been pinned to one offset, so the server's own is asked for. */
const offsetAt = (hours: number): string => {
  const time = `UTC_TIMESTAMP() + INTERVAL ${hours} HOUR`;
  return `TIMESTAMPDIFF(SECOND, ${time}, CONVERT_TZ(${time}, '+00:00', @@global.time_zone))`;
};

export const polling: Polling<MysqlConnection> = {
  // Each value is hashed by itself first, as texts of different collations cannot be concatenated.
  checksum: (values) =>
    `CRC32(CONCAT_WS(',', ${values.map(({ expression }) => `COALESCE(CRC32(${expression}), -1)`).join(', ')}))`,

  async clock(connection) {
    const { rows } = await connection.query(
      `SELECT TIMESTAMPDIFF(MICROSECOND, '1970-01-01', UTC_TIMESTAMP(3)) DIV 1000, ${offsetAt(-2)}, ${offsetAt(2)}`,
    );
    const [now = 0, before = 0, after = 0] = (rows[0] ?? []).map(Number);
    return { now, offsets: [Math.min(before, after), Math.max(before, after)] };
  },

  async activity(connection, { schema, name, isView }) {
    // MySQL answers from a cache that is a day old.
    if (!connection.server.isMariadb || isView) return undefined;
    // The time has whole seconds, so a commit can still follow within the one that it names.
    const { rows } = await connection.query(
      `SELECT IF(UPDATE_TIME >= NOW() - INTERVAL 1 SECOND, NOW(6), COALESCE(UPDATE_TIME, ''))
       FROM information_schema.TABLES WHERE TABLE_SCHEMA = COALESCE(?, DATABASE()) AND TABLE_NAME = ?`,
      [schema ?? null, name],
    );
    return rows[0]?.[0] ?? undefined;
  },

  async isRandom(connection, { schema, name }, column) {
    const { rows } = await connection.query(
      `SELECT COLUMN_DEFAULT FROM information_schema.COLUMNS
       WHERE TABLE_SCHEMA = COALESCE(?, DATABASE()) AND TABLE_NAME = ? AND COLUMN_NAME = ?`,
      [schema ?? null, name, column],
    );
    return /^\(*(?:uuid_v4|rand|random_bytes|md5|sha[12]?)\(/i.test(rows[0]?.[0] ?? '');
  },

  async identify(connection) {
    if (!connection.server.isMariadb) {
      const { rows } = await connection.query('SELECT @@server_uuid, @@global.gtid_executed');
      const [uuid, executed] = rows[0] ?? [];
      return { names: [`${uuid}`], formerNames: executed?.match(/[\da-f-]{36}/g) ?? [] };
    }
    const { rows } = await connection.query('SELECT @@server_id, @@gtid_slave_pos, @@gtid_binlog_state');
    const [own, ...positions] = rows[0] ?? [];
    // A GTID is domain-server-sequence. Unrelated servers often share an id, so only a replica's word counts.
    const sources = [...positions.join().matchAll(/\d+-(\d+)-\d+/g)].map(([, id]) => id);
    return {
      names: [connection.serverId],
      replicatedAs: `server ${own}`,
      formerNames: sources.filter((id) => id !== own).map((id) => `server ${id}`),
    };
  },
};
