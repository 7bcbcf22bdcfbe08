import type { Dialect } from '../../dialect';
import { endpoint } from './connection/connect';
import type { MysqlConnection } from './connection/connection';
import { classify } from './errors';
import { fence } from './fence/fence';
import { polling } from './fence/polling';
import { reader } from './read/read';
import { catalogue } from './schema/catalogue';
import { syntax } from './syntax';
import { replica } from './write/replica';
import { transactions } from './write/transactions';
import { writer } from './write/write';

/** MySQL 8 and later, and MariaDB. The server says which it is, whatever the URL's scheme. */
export const dialect: Dialect<MysqlConnection> = {
  name: 'MySQL/MariaDB',
  endpoint,
  borrow: async (client) => (await import('./connection/borrow')).borrow(client),
  syntax,
  catalogue,
  reader,
  transactions,
  writer,
  fence,
  schema: async () => (await import('./schema/copy/roles')).schemaRoles,
  polling,
  log: async () => (await import('./log/log')).changeLog,
  replica,
  classify,
};
