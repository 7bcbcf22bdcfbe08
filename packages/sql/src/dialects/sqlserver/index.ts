import type { Dialect } from '../../dialect';
import { endpoint } from './connection/connect';
import type { SqlServerConnection } from './connection/connection';
import { classify } from './errors';
import { fence } from './fence/fence';
import { reader } from './read/read';
import { catalogue } from './schema/catalogue';
import { syntax } from './syntax';
import { replica } from './write/replica';
import { transactions } from './write/transactions';
import { SqlServerWriter } from './write/write';

export const dialect: Dialect<SqlServerConnection> = {
  name: 'SQL Server',
  endpoint,
  syntax,
  catalogue,
  reader,
  transactions,
  writer: async (connection, target) => new SqlServerWriter(connection, target),
  fence,
  schema: async () => (await import('./schema/copy/roles')).schemaRoles,
  replica,
  classify,
};
