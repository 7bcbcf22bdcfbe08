import type { SchemaRoles } from '../../../../dialect';
import type { PostgresConnection } from '../../connection/connection';
import { PostgresDdl } from './ddl';
import { readSchema } from './read-schema';
import { snapshot } from './snapshot';

export const schemaRoles: SchemaRoles<PostgresConnection> = {
  read: readSchema,
  ddl: PostgresDdl.open,
  snapshot,
};
