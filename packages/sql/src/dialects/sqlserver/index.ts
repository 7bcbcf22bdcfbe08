import type { Dialect } from '../../dialect';
import { catalogue } from './catalogue';
import { endpoint } from './connect';
import type { SqlServerConnection } from './connection';
import { classify } from './errors';
import { fence } from './fence';
import { reader } from './read';
import { syntax } from './syntax';
import { transactions } from './transactions';
import { SqlServerWriter } from './write';

export const dialect: Dialect<SqlServerConnection> = {
  name: 'SQL Server',
  endpoint,
  syntax,
  catalogue,
  reader,
  transactions,
  writer: async (connection, target) => new SqlServerWriter(connection, target),
  fence,
  classify,
};
