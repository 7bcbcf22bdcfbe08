import type { PostgresConnection } from '../connection/connection';

// Amazon RDS grants the right through a role of its own.
const FACTS = `SELECT current_setting('wal_level'), pg_is_in_recovery(), quote_ident(current_user),
  quote_ident(current_database()), rolsuper OR rolreplication
    OR EXISTS (SELECT FROM pg_roles r WHERE r.rolname = 'rds_replication' AND pg_has_role(r.oid, 'USAGE')),
  has_database_privilege(current_database(), 'CREATE') OR EXISTS (SELECT FROM pg_publication WHERE pubname = $1),
  current_setting('max_replication_slots'), current_setting('max_wal_senders'),
  (SELECT count(*) FROM pg_replication_slots), EXISTS (SELECT FROM pg_replication_slots WHERE slot_name = $1)
  FROM pg_roles WHERE rolname = current_user`;

const restartWith = (setting: string): string => `run ALTER SYSTEM SET ${setting}, and restart the server`;

export async function missingRequirements(connection: PostgresConnection, name: string): Promise<string[]> {
  const [facts = []] = (await connection.query(FACTS, [name])).rows;
  const [level, isStandby, user, database, replicates, publishes, slots, senders, usedSlots, hasSlot] = facts;
  const checks: [boolean, string][] = [
    [isStandby === 't', 'the server is a standby, where no publication can be made; connect to its primary'],
    [level !== 'logical', `wal_level is ${level}; ${restartWith('wal_level = logical')}`],
    [senders === '0', `max_wal_senders is 0; ${restartWith('max_wal_senders = 10')}`],
    [
      hasSlot === 'f' && Number(usedSlots) >= Number(slots),
      `all ${slots} replication slots are in use; ${restartWith(`max_replication_slots = ${Number(slots) + 2}`)}`,
    ],
    [replicates !== 't', `the role may not read the log; run ALTER ROLE ${user} REPLICATION`],
    [
      publishes !== 't',
      `the role may not make a publication; run GRANT CREATE ON DATABASE ${database} TO ${user}`,
    ],
  ];
  return checks.filter(([isMissing]) => isMissing).map(([, problem]) => problem);
}
