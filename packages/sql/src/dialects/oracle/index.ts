import type { Dialect } from '../../dialect';
import { connect, type OracleConnection } from './connection/connect';
import { parseUrl } from './connection/url';
import { classify } from './errors';
import { fence } from './fence/fence';
import { reader } from './read/read';
import { catalogue } from './schema/catalogue';
import { syntax } from './syntax';
import { replica } from './write/replica';
import { transactions } from './write/transactions';
import { writer } from './write/write';

export const dialect: Dialect<OracleConnection> = {
  name: 'Oracle',
  endpoint(url, credentials) {
    const parsed = parseUrl(url, credentials);
    const { address, database, secrets } = parsed;
    return { address, database, secrets, connect: () => connect(parsed) };
  },
  syntax,
  catalogue,
  reader,
  transactions,
  writer,
  fence,
  schema: async () => (await import('./schema/copy/roles')).schemaRoles,
  replica,
  classify,
};
