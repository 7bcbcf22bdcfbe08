import type { Dialect } from '../../dialect';
import { catalogue } from './catalogue';
import { connect, type OracleConnection } from './connect';
import { classify } from './errors';
import { fence } from './fence';
import { reader } from './read';
import { syntax } from './syntax';
import { transactions } from './transactions';
import { parseUrl } from './url';
import { writer } from './write';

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
  classify,
};
