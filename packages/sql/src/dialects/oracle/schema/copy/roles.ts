import type { SchemaRoles, Snapshot } from '../../../../dialect';
import type { OracleConnection } from '../../connection/connect';
import { OracleDdl } from './ddl';
import { readSchema } from './read-schema';

/** Other sessions could see the same moment only by flashback, which needs rights beyond SELECT. */
async function snapshot(connection: OracleConnection): Promise<Snapshot<OracleConnection>> {
  connection.inTransaction = true;
  await connection.query('SET TRANSACTION READ ONLY');
  return {
    members: [connection],
    caveats: ['one connection to Oracle holds the moment of the copy, so the tables are read one by one'],
  };
}

export const schemaRoles: SchemaRoles<OracleConnection> = {
  read: readSchema,
  ddl: async (_connection, statements) => new OracleDdl(statements),
  snapshot,
};
