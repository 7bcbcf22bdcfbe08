import type { Dialect } from '../../dialect';
import { endpoint } from './connection/connect';
import type { PostgresConnection } from './connection/connection';
import { classify } from './errors';
import { fence } from './fence/fence';
import { polling } from './fence/polling';
import { reader } from './read/read';
import { catalogue } from './schema/catalogue';
import { syntax } from './syntax';
import { replica } from './write/replica';
import { transactions } from './write/transactions';
import { PostgresWriter } from './write/write';

export const dialect: Dialect<PostgresConnection> = {
  name: 'PostgreSQL',
  endpoint,
  borrow: async (client) => (await import('./connection/borrow')).borrow(client),
  syntax,
  catalogue,
  reader,
  transactions,
  writer: async (connection, target) => new PostgresWriter(connection, target),
  fence,
  schema: async () => (await import('./schema/copy/roles')).schemaRoles,
  polling,
  log: async () => (await import('./log/log')).changeLog,
  replica,
  classify,
};
