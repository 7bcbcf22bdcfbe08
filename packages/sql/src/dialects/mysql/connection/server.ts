import type { Connection } from '../../../dialect';
import { requireVersion } from '../../../driver';

const SERVER = `SELECT VERSION(), DATABASE(), @@sql_mode, @@max_allowed_packet, @@max_error_count, @@local_infile,
  @@read_only, @@log_bin AND @@binlog_format = 'STATEMENT', @@time_zone, @@system_time_zone,
  (SELECT HOST FROM information_schema.PROCESSLIST WHERE ID = CONNECTION_ID()), @@innodb_read_only, CONNECTION_ID(),
  CONCAT_WS(' ', @@hostname, @@port, @@server_id, @@datadir /*!80000 , @@server_uuid */)`;

const LOWEST_MYSQL = '8.0.19';
const LOWEST_MARIADB = '10.5';

const isOn = (setting: string | null | undefined): boolean => setting !== '0' && setting !== 'OFF';

export interface Server {
  /** Tells it from the other servers behind one address. */
  readonly id: string;
  /** The session's time zone at its start, and the machine's. */
  readonly zone: string;
  readonly systemZone: string;
  readonly isMariadb: boolean;
  /** 110803 for 11.8.3. */
  readonly version: number;
  readonly database: string | undefined;
  /** This connection's address and port, as the server sees them. */
  readonly client: string;
  /** The session's `sql_mode` at its start. */
  readonly modes: readonly string[];
  readonly packetBytes: number;
  /** The most warnings that it keeps for one statement. */
  readonly keptWarnings: number;
  readonly loadsData: boolean;
  readonly readOnly: boolean;
  /** A proxy made up the session's id in the greeting, and may run each statement in another session. */
  readonly isProxied: boolean;
  /** READ COMMITTED, which takes no gap locks, unless the binary log cannot record it. */
  readonly isolation: string;
}

/** Asks a server about itself, and refuses one that is too old. `threadId` is the id in its greeting. */
export async function describeServer(
  connection: Connection,
  threadId: number,
  allowsLoadData: boolean,
): Promise<Server> {
  const [row = []] = (await connection.query(SERVER)).rows;
  const [
    version,
    database,
    modes,
    packet,
    warnings,
    infile,
    readOnly,
    logsStatements,
    zone,
    systemZone,
    client,
    engineReadOnly,
    sessionId,
    serverId,
  ] = row;
  const isMariadb = /mariadb/i.test(version ?? '');
  requireVersion(isMariadb ? 'MariaDB' : 'MySQL', version ?? '', isMariadb ? LOWEST_MARIADB : LOWEST_MYSQL);
  const [major = 0, minor = 0, patch = 0] = (version?.match(/\d+/g) ?? []).map(Number);
  return {
    id: serverId ?? '',
    zone: zone ?? 'SYSTEM',
    systemZone: systemZone ?? '',
    isMariadb,
    version: major * 10_000 + minor * 100 + patch,
    database: database ?? undefined,
    client: client ?? '',
    modes: modes?.split(',') ?? [],
    packetBytes: Number(packet),
    keptWarnings: Number(warnings),
    loadsData: allowsLoadData && infile === '1',
    // An Aurora reader has only the second.
    readOnly: isOn(readOnly) || isOn(engineReadOnly),
    isProxied: sessionId !== `${threadId}`,
    isolation: logsStatements === '1' ? 'REPEATABLE READ' : 'READ COMMITTED',
  };
}
