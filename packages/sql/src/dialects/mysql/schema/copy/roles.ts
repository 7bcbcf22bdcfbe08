import type { SchemaRoles } from '../../../../dialect';
import type { MysqlConnection } from '../../connection/connection';
import { MysqlDdl } from './ddl';
import { readSchema } from './read-schema';
import { snapshot } from './snapshot';

export const schemaRoles: SchemaRoles<MysqlConnection> = { read: readSchema, ddl: MysqlDdl.open, snapshot };
