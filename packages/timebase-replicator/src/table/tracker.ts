import type { NodeContext } from '@rowline/core';
import type { Admin } from './admin';

export const TRACKER_TABLE = 'migrations_tracker';
/** The stream's data version. HTTP has no call for it, and the Java replicator found -1 in every run. */
const NO_VERSION = -1;
const NOW = "now() AT TIME ZONE 'UTC'";

/** Keeps the stream's one row. Its time moves only when the table was `migrated`. */
export function track(
  admin: Admin,
  context: NodeContext,
  stream: string,
  state: 'migrated' | 'running' | 'failed',
): Promise<void> {
  return admin.change(context, TRACKER_TABLE, async (session) => {
    if (!(await session.table({ name: TRACKER_TABLE }))) {
      await session.query(
        `CREATE TABLE ${TRACKER_TABLE} (id SERIAL PRIMARY KEY, stream VARCHAR, version BIGINT,
           issuccess BOOLEAN, migrationdatetime TIMESTAMP)`,
      );
    }
    const values = [stream, `${state !== 'failed'}`];
    const time = state === 'migrated' ? `, migrationdatetime = ${NOW}` : '';
    const update = `UPDATE ${TRACKER_TABLE} SET issuccess = $2${time} WHERE stream = $1`;
    if ((await session.query(update, values)).affected > 0) return;
    await session.query(
      `INSERT INTO ${TRACKER_TABLE} (stream, version, issuccess, migrationdatetime)
       VALUES ($1, ${NO_VERSION}, $2, ${NOW})`,
      values,
    );
  });
}
