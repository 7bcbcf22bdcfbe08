import { badUrl } from '../../../driver';
import { type Pair, percentDecode, splitUri } from '../../../url-parts';

const SWITCHES = /^(?:encrypt|trustServerCertificate|multiSubnetFailover|trusted_connection)$/i;
const SWITCH_VALUES = new Map([
  ['yes', 'true'],
  ['no', 'false'],
  ['disable', 'false'],
]);

/** The properties of `mssql+pyodbc://user:password@host/database` or `sqlserver://user:password@host/instance`. */
export function uriProperties(url: string): Pair[] {
  const { user = '', password = '', hosts, path, pairs } = splitUri(url);
  const [, ipv6, name, port = ''] = /^(?:\[([^\]]+)\]|([^:,]*))(?:[:,](\d+))?$/.exec(hosts) ?? [];
  const server = ipv6 ?? name;
  if (server === undefined) throw badUrl('must look like mssql://user:password@host:1433/database');
  if (pairs.some(([key]) => key === 'odbc_connect')) {
    throw badUrl('has odbc_connect, which is not read; write it as mssql://user:password@host:1433/database');
  }
  return [
    ['serverName', percentDecode(server)],
    ['portNumber', port],
    // In the URLs of Go's driver, the path names the instance.
    [/^sqlserver:/i.test(url) ? 'instanceName' : 'databaseName', path],
    ['user', user],
    ...(password ? [['password', password] as Pair] : []),
    ...pairs.map(
      ([key, value]): Pair => [key, (SWITCHES.test(key) && SWITCH_VALUES.get(value.toLowerCase())) || value],
    ),
  ];
}
