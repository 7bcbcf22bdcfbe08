import type { Dialect } from '@rowline/sql';
import { catalogue } from './catalogue';
import { endpoint, type SqliteConnection } from './connection';
import { classify } from './errors';
import { reader } from './read';
import { syntax } from './syntax';
import { transactions } from './transactions';
import { writer } from './write';

/** It needs no fence: SQLite has one writer at a time, so rows commit in the order of their ids. */
export const dialect: Dialect<SqliteConnection> = {
  name: 'SQLite',
  endpoint,
  syntax,
  catalogue,
  reader,
  transactions,
  writer,
  classify,
};
