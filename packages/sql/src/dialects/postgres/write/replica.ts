import type { Replica } from '../../../dialect';
import type { PostgresConnection } from '../connection/connection';
import { classify } from '../errors';
import { syntax } from '../syntax';

const AS_REPLICA = 'SET LOCAL session_replication_role = replica';
const DEFER = 'SET CONSTRAINTS ALL DEFERRED';
const NOT_PERMITTED = '42501';
/** Equal values of these types are the same value. */
const EXACT_KINDS = new Set(['boolean', 'integer', 'date', 'uuid', 'binary']);

const isPermitted = new WeakMap<PostgresConnection, boolean>();

/** Hosted services grant the right in ways of their own, so trying is the only test. */
async function tryAsReplica(connection: PostgresConnection): Promise<boolean> {
  try {
    await connection.query(`SAVEPOINT rowline_role; ${AS_REPLICA}; RELEASE rowline_role`);
    return true;
  } catch (error) {
    if (classify(error).code !== NOT_PERMITTED) throw error;
    await connection.query('ROLLBACK TO rowline_role; RELEASE rowline_role');
    return false;
  }
}

export const replica: Replica<PostgresConnection> = {
  async suspendChecks(connection) {
    const permitted = isPermitted.get(connection) ?? (await tryAsReplica(connection));
    isPermitted.set(connection, permitted);
    await connection.query(permitted ? AS_REPLICA : DEFER);
    return permitted;
  },

  holds({ name, type, nativeType }, literal) {
    const column = syntax.quote(name);
    if (EXACT_KINDS.has(type.kind)) return `${column} = ${literal}`;
    // json has no equality, and that of numeric takes 1.0 for 1.00.
    return `${column}::text COLLATE "C" = (${literal})::${nativeType}::text`;
  },

  // Each partition numbers its rows by itself.
  deleteOne: (table, condition) =>
    `WITH found AS MATERIALIZED (SELECT tableoid, ctid FROM ${table} WHERE ${condition} LIMIT 1)
     DELETE FROM ${table} WHERE tableoid = (SELECT tableoid FROM found) AND ctid = (SELECT ctid FROM found)`,
};
