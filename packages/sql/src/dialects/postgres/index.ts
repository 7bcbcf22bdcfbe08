import type { Dialect } from '../../dialect';
import { catalogue } from './catalogue';
import { endpoint } from './connect';
import type { PostgresConnection } from './connection';
import { classify } from './errors';
import { fence } from './fence';
import { reader } from './read';
import { syntax } from './syntax';
import { transactions } from './transactions';
import { PostgresWriter } from './write';

export const dialect: Dialect<PostgresConnection> = {
  name: 'PostgreSQL',
  endpoint,
  syntax,
  catalogue,
  reader,
  transactions,
  writer: async (connection, target) => new PostgresWriter(connection, target),
  fence,
  classify,
};
