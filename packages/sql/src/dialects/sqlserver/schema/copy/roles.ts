import type { SchemaRoles } from '../../../../dialect';
import type { SqlServerConnection } from '../../connection/connection';
import { SqlServerDdl } from './ddl';
import { readSchema } from './read-schema';
import { snapshot } from './snapshot';

export const schemaRoles: SchemaRoles<SqlServerConnection> = {
  read: readSchema,
  ddl: SqlServerDdl.open,
  snapshot,
};
