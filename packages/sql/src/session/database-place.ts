import type { DatabasePlace } from '@rowline/core';
import type { Session } from './session';

/** Where a session's database is, in the same words by whatever address it was reached, if the server can say. */
export async function placeOf(session: Session): Promise<DatabasePlace> {
  const { address, database } = session.database.endpoint;
  const identity = await session.run(async (connection) => session.dialect.polling?.identify?.(connection));
  return { server: identity?.names?.[0] ?? address.replace(/\/.*/, ''), database };
}
