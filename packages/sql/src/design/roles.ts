import { RowlineError } from '@rowline/core';
import type { DatabaseSchema, Ddl, QualifiedName, SchemaRoles } from '../dialect';
import type { Session } from '../session/session';

export async function schemaRoles({ dialect }: Session): Promise<SchemaRoles> {
  if (dialect.schema) return dialect.schema();
  const message = `the ${dialect.name} dialect cannot read or make the definitions of tables`;
  throw new RowlineError('config', 'NOT_SUPPORTED', message);
}

/** The definitions of these tables, with their keys and foreign keys. One that has vanished is left out. */
export async function readSchema(
  session: Session,
  tables: readonly QualifiedName[],
): Promise<DatabaseSchema> {
  const roles = await schemaRoles(session);
  return session.run((connection) => roles.read(connection, tables));
}

/** `schema` is where tables will be made, if not in the default one. */
export async function openDdl(session: Session, schema?: string): Promise<Ddl> {
  const [roles, statements] = await Promise.all([schemaRoles(session), session.database.statements()]);
  return session.run((connection) => roles.ddl(connection, statements, schema));
}
