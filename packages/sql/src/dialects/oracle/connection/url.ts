import { isIPv6 } from 'node:net';
import type { ConnectionAttributes } from 'oracledb';
import type { Credentials } from '../../../dialect';
import { badUrl } from '../../../driver';
import { hostText, type Pair, splitUri } from '../../../url-parts';
import { descriptorText, type Entry, findEntries, findValue, parseDescriptor } from './descriptor';
import { type Properties, parseProperties, splitPairs } from './properties';

export interface OracleUrl {
  readonly address: string;
  readonly database: string;
  readonly secrets: readonly string[];
  readonly attributes: ConnectionAttributes;
}

const LONGEST_URL = 8192;
const DEFAULT_PORT = '1521';
const START = /^jdbc:oracle:thin:(?:("[^"]+"|[^"/@]+)(?:\/(?:"([^"]*)"|([^"@]*)))?|\/)?@/i;
const ALIAS = /^[\w.$#-]+$/;
const HOST = /^(?:\[([^\]]+)\]|([\w.-]+))(?::(\d+))?$/;
const BY_SID = /^([^/]+:\d+):([\w.$#-]+)$/;
const BY_SERVICE = /^([^/]+)(?:\/([\w.$#-]*)(?::(dedicated|shared|pooled))?(?:\/([\w.$#-]+))?)?$/i;
const FORMS = '@host:port:SID, @//host:port/service, @(DESCRIPTION=...) or @alias';

interface UrlParts {
  readonly user: string | undefined;
  readonly urlPassword: string | undefined;
  /** What follows the `@` of a JDBC URL, up to the properties. */
  readonly target: string;
  readonly pairs: readonly Pair[];
}

export function parseUrl(given: string, credentials: Credentials | undefined): OracleUrl {
  const url = given.trim();
  if (url.length > LONGEST_URL) throw badUrl(`is longer than ${LONGEST_URL} characters`);
  const { user, urlPassword, target, pairs } = /^oracle[+:]/i.test(url)
    ? splitOracleUri(url)
    : splitJdbcUrl(url);
  const properties = parseProperties(pairs);
  const { attributes } = properties;
  const login = {
    user: credentials?.username ?? user ?? attributes.user,
    password: credentials?.password ?? urlPassword ?? attributes.password,
  };
  const secrets = [credentials?.password, urlPassword, attributes.password, attributes.walletPassword];
  const { connectString, ...names } = ALIAS.test(target)
    ? { connectString: target, address: target, database: target.toLowerCase() }
    : described(target.startsWith('(') ? parseDescriptor(target) : easyConnect(target, properties));
  return {
    ...names,
    secrets: secrets.filter((secret): secret is string => Boolean(secret)),
    attributes: { ...attributes, ...login, connectString },
  };
}

function splitJdbcUrl(url: string): UrlParts {
  const [start, user, quotedPassword, barePassword] = START.exec(url) ?? [];
  if (start === undefined)
    throw badUrl('must start with jdbc:oracle:thin:@, jdbc:oracle:thin:user/password@ or oracle://');
  const [target, query] = splitProperties(url.slice(start.length));
  return { user, urlPassword: quotedPassword ?? barePassword, target, pairs: splitPairs(query) };
}

/** The path is a service, except in SQLAlchemy's `oracle+driver://`, where it is a SID and a bare host an alias. */
function splitOracleUri(url: string): UrlParts {
  const { user, password, hosts, path, pairs } = splitUri(url);
  const service = pairs.find(([name]) => name === 'service_name')?.[1];
  const protocol = pairs.find(([name]) => name === 'protocol')?.[1] ?? 'tcp';
  const withPort = /:\d+$/.test(hosts) ? hosts : `${hosts}:${DEFAULT_PORT}`;
  const isSid = service === undefined && /^oracle\+/i.test(url);
  const isAlias = service === undefined && path === '' && ALIAS.test(hosts);
  const address = isSid && path ? `${withPort}:${path}` : `${hosts}/${service ?? path}`;
  return { user, urlPassword: password, target: isAlias ? hosts : `${protocol}://${address}`, pairs };
}

function splitProperties(text: string): [target: string, query: string] {
  const target = /^(?:"[^"]*"|[^?])*/.exec(text)?.[0] ?? '';
  return [target.trim(), text.slice(target.length + 1).trim()];
}

function described(root: Entry): { connectString: string; address: string; database: string } {
  const connectString = descriptorText(root);
  const hosts = findEntries(root, 'ADDRESS').map((address) => {
    const host = findValue(address, 'HOST') as string;
    return `${hostText(host)}:${findValue(address, 'PORT') ?? DEFAULT_PORT}`;
  });
  const service = findValue(root, 'SERVICE_NAME', 'SID') ?? '';
  return { connectString, address: `${hosts.join(',')}/${service}`, database: service.toLowerCase() };
}

/** The driver's own reading of these forms refuses SIDs, one-letter hosts and `$`, so it gets a descriptor. */
function easyConnect(target: string, { description, connectData }: Properties): Entry {
  const [prefix = '', protocol = 'tcp'] = /^(?:([\w-]+):)?\/\//.exec(target) ?? [];
  const rest = target.slice(prefix.length).replace(/\s*([,;])\s*/g, '$1');
  const [, sidHosts, sid] = BY_SID.exec(rest) ?? [];
  const [, serviceHosts, service = '', server, instance] = BY_SERVICE.exec(rest) ?? [];
  const hosts = sidHosts ?? serviceHosts;
  if (!/^tcps?$/i.test(protocol)) throw badUrl('must use the protocol tcp or tcps');
  if (hosts === undefined) throw badUrl(`must end in ${FORMS}`);
  const balance = description.findLast(({ name }) => name === 'LOAD_BALANCE')?.value ?? 'on';
  const ordering = description.filter(({ name }) => name !== 'LOAD_BALANCE');
  const lists = hosts.split(';').map((group): Entry => {
    const addresses = addressesOf(group, protocol);
    const balancing = addresses.length > 1 ? [{ name: 'LOAD_BALANCE', value: balance }] : [];
    return { name: 'ADDRESS_LIST', value: [...balancing, ...ordering, ...addresses] };
  });
  const data = [
    sid ? { name: 'SID', value: sid } : { name: 'SERVICE_NAME', value: service },
    ...(server ? [{ name: 'SERVER', value: server }] : []),
    ...(instance ? [{ name: 'INSTANCE_NAME', value: instance }] : []),
    ...connectData,
  ];
  return { name: 'DESCRIPTION', value: [...ordering, ...lists, { name: 'CONNECT_DATA', value: data }] };
}

/** In `a,b:1522,c`, a port also serves the hosts before it. */
function addressesOf(group: string, protocol: string): Entry[] {
  let port = DEFAULT_PORT;
  const addresses = group
    .split(',')
    .reverse()
    .map((text): Entry => {
      const [, ipv6, name, ownPort] = HOST.exec(text) ?? [];
      const host = ipv6 !== undefined && isIPv6(ipv6) ? ipv6 : name;
      if (host === undefined) {
        throw badUrl(
          text.includes('@') ? 'has a second @; put a password with @ in "quotes"' : `must end in ${FORMS}`,
        );
      }
      port = ownPort ?? port;
      const value = [
        { name: 'PROTOCOL', value: protocol },
        { name: 'HOST', value: host },
        { name: 'PORT', value: port },
      ];
      return { name: 'ADDRESS', value };
    });
  return addresses.reverse();
}
