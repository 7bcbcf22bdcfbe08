import type { Dialect } from '../../dialect';
import { catalogue } from './catalogue';
import { endpoint } from './connect';
import type { MysqlConnection } from './connection';
import { classify } from './errors';
import { fence } from './fence';
import { reader } from './read';
import { syntax } from './syntax';
import { transactions } from './transactions';
import { writer } from './write';

/** MySQL 8 and later, and MariaDB. The server says which it is, whatever the URL's scheme. */
export const dialect: Dialect<MysqlConnection> = {
  name: 'MySQL/MariaDB',
  endpoint,
  syntax,
  catalogue,
  reader,
  transactions,
  writer,
  fence,
  classify,
};
