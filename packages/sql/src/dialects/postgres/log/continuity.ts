import type { LogPlace } from '../../../dialect';
import { logLost } from '../../../log/errors';
import type { PostgresConnection } from '../connection/connection';
import { lsnText, parseLsn } from './lsn';

/** Which server's history an offset belongs to. */
export interface History {
  readonly system: string;
  readonly timeline: number;
}

/** Takes a replication connection. */
export async function identify(connection: PostgresConnection): Promise<History & { readonly end: number }> {
  const [[system, timeline, end] = []] = (await connection.query('IDENTIFY_SYSTEM')).rows;
  return { system: system as string, timeline: Number(timeline), end: parseLsn(end) };
}

/** Throws unless this server has all that the log held before `place`, and gives the history that it is in now. */
export async function checkHistory(
  connection: PostgresConnection,
  place: LogPlace & History,
): Promise<History> {
  const { system, timeline, end } = await identify(connection);
  if (system !== place.system)
    throw logLost('the source is another server than the one that the checkpoint is for');
  const shared = timeline === place.timeline ? end : await forkOf(connection, timeline, place.timeline);
  if (shared >= place.offset) return { system, timeline };
  throw logLost(
    `the source lacks changes that the target has, as after a failover or a restore: their logs agree up to ${lsnText(shared)}, and the checkpoint is at ${lsnText(place.offset)}`,
  );
}

/** Where a timeline left an earlier one, or 0 if it does not come from that one. */
async function forkOf(connection: PostgresConnection, timeline: number, earlier: number): Promise<number> {
  if (timeline < earlier) return 0;
  const [[, history] = []] = (await connection.query(`TIMELINE_HISTORY ${timeline}`)).rows;
  const forks = history?.split('\n').map((line) => line.split('\t'));
  return parseLsn(forks?.find(([parent]) => Number(parent) === earlier)?.[1]);
}

/** The server would start from the slot's own position without a word, and skip what lies between. */
export async function checkSlot(
  connection: PostgresConnection,
  slot: string,
  place: LogPlace,
): Promise<void> {
  const { rows } = await connection.query(
    `SELECT confirmed_flush_lsn, wal_status = 'lost' OR restart_lsn IS NULL FROM pg_replication_slots
     WHERE slot_name = $1`,
    [slot],
  );
  const [[confirmed, isLost] = []] = rows;
  if (rows.length === 0) {
    throw logLost(`the replication slot ${slot} is gone: it was dropped, or left behind by a failover`);
  }
  if (isLost === 't') throw logLost(`the server has removed log that the replication slot ${slot} needed`);
  if (parseLsn(confirmed) > place.offset) {
    throw logLost(
      `the replication slot ${slot} is at ${confirmed}, ahead of the checkpoint at ${lsnText(place.offset)}: it was moved or made again, or the target has lost commits`,
    );
  }
}
