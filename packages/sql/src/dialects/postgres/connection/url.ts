import { userInfo } from 'node:os';
import type { Credentials } from '../../../dialect';
import { badUrl } from '../../../driver';
import { unsupportedSecurity } from '../../../url-parts';
import { type PostgresHost, splitUrl } from './url-forms';

const SSL_MODES = ['disable', 'allow', 'prefer', 'require', 'verify-ca', 'verify-full'] as const;
const SERVER_TYPES = [
  'any',
  'primary',
  'master',
  'secondary',
  'slave',
  'preferPrimary',
  'preferSecondary',
  'preferSlave',
] as const;

export type { PostgresHost };

export interface PostgresUrl {
  readonly hosts: readonly PostgresHost[];
  readonly database: string;
  readonly user: string;
  readonly password?: string;
  readonly passwordFile?: string;
  readonly sslMode: (typeof SSL_MODES)[number];
  readonly sslRootCert?: string;
  /** Trust Node's own authorities instead of a file. */
  readonly sslSystemRoots: boolean;
  readonly sslCert?: string;
  readonly sslKey?: string;
  readonly sslPassword?: string;
  readonly sslNegotiation: 'postgres' | 'direct';
  readonly channelBinding: 'disable' | 'prefer' | 'require';
  readonly serverType: (typeof SERVER_TYPES)[number];
  readonly shuffleHosts: boolean;
  readonly connectTimeoutMs: number;
  readonly applicationName: string;
  readonly options?: string;
}

/** A URL that leaves its password to the environment takes these from there too, lest it be sent less safely. */
const LOGIN_VARIABLES = Object.entries({
  sslmode: 'PGSSLMODE',
  sslrootcert: 'PGSSLROOTCERT',
  sslcert: 'PGSSLCERT',
  sslkey: 'PGSSLKEY',
  channelBinding: 'PGCHANNELBINDING',
});
const BEARS_ON_SECURITY =
  /ssl|tls|gss|sspi|spnego|kerberos|krb|jaas|auth|cert|crypt|pass|scram|binding|factory|peer/i;
const HARMLESS = new Set([
  'sslResponseTimeout',
  'gssResponseTimeout',
  'xmlFactoryFactory',
  'sslcompression',
  'sslsni',
]);
const SYSTEM_ROOTS_FACTORY = 'org.postgresql.ssl.DefaultJavaSSLFactory';
const TRUSTING_FACTORY = 'org.postgresql.ssl.NonValidatingFactory';

export function parseUrl(url: string, credentials: Credentials | undefined): PostgresUrl {
  const { hosts, properties } = splitUrl(url.trim());
  const names = [...properties.keys()];
  const take = (name: string): string | undefined => {
    const value = properties.get(name);
    properties.delete(name);
    return value;
  };
  const choose = <Choice extends string>(
    name: string,
    choices: readonly Choice[],
    fallback: Choice,
  ): Choice => {
    const value = take(name) ?? fallback;
    const choice = choices.find((candidate) => candidate.toLowerCase() === value.toLowerCase());
    if (choice === undefined) throw badUrl(`property ${name} must be one of ${choices.join(', ')}`);
    return choice;
  };

  const password = take('password') ?? credentials?.password;
  const env = password === undefined ? process.env : {};
  const user = take('user') || credentials?.username || env.PGUSER || userInfo().username;
  const accept = take('sslaccept');
  const implied = impliedMode(take('ssl'), accept);
  if (implied && !properties.has('sslmode')) properties.set('sslmode', implied);
  for (const [name, variable] of LOGIN_VARIABLES) {
    if (env[variable] && !properties.has(name)) properties.set(name, env[variable]);
  }
  const sslRootCert = take('sslrootcert') || undefined;
  // As in libpq, to name an authority is to ask for the check.
  const checked = sslRootCert === 'system' || accept === 'strict' ? 'verify-full' : 'verify-ca';
  const isChecked = accept === 'strict' || (sslRootCert !== undefined && accept === undefined);
  const asked = choose('sslmode', [...SSL_MODES, 'no-verify'], isChecked ? checked : 'prefer');
  const required = isChecked ? checked : 'require';
  const sslMode = asked === 'require' ? required : asked === 'no-verify' ? 'require' : asked;
  const factory = choose(
    'sslfactory',
    ['org.postgresql.ssl.LibPQFactory', SYSTEM_ROOTS_FACTORY, TRUSTING_FACTORY],
    'org.postgresql.ssl.LibPQFactory',
  );
  choose('gssEncMode', ['disable', 'allow', 'prefer'], 'allow');
  const timeoutSeconds = Number(take('connectTimeout') ?? 10);
  if (!(timeoutSeconds >= 0)) throw badUrl('property connectTimeout must be a number of seconds');
  const schema = take('currentSchema');
  const options = [take('options'), schema && `-c search_path=${schema.replace(/[\\\s]/g, '\\$&')}`];

  const parsed: PostgresUrl = {
    hosts,
    database: take('dbname') || user,
    user,
    password,
    passwordFile: take('passfile'),
    sslMode: factory === TRUSTING_FACTORY && sslMode.startsWith('verify') ? 'require' : sslMode,
    sslRootCert,
    sslSystemRoots: factory === SYSTEM_ROOTS_FACTORY || sslRootCert === 'system',
    sslCert: take('sslcert'),
    sslKey: take('sslkey'),
    sslPassword: take('sslpassword'),
    sslNegotiation: choose('sslNegotiation', ['postgres', 'direct'], 'postgres'),
    channelBinding: choose('channelBinding', ['disable', 'prefer', 'require'], 'prefer'),
    serverType: choose('targetServerType', SERVER_TYPES, 'any'),
    shuffleHosts: take('loadBalanceHosts')?.toLowerCase() === 'true',
    connectTimeoutMs: timeoutSeconds * 1000,
    applicationName: take('ApplicationName') || 'rowline',
    options: options.filter(Boolean).join(' ') || undefined,
  };
  for (const name of properties.keys()) {
    if (BEARS_ON_SECURITY.test(name) && !HARMLESS.has(name)) {
      throw unsupportedSecurity(name, names);
    }
  }
  return parsed;
}

/** The mode that `ssl` or Prisma's `sslaccept` asks for, if either does. */
function impliedMode(ssl: string | undefined, accept: string | undefined): string | undefined {
  if (accept === 'strict') return 'verify-full';
  if (accept === 'accept_invalid_certs') return 'require';
  if (accept !== undefined) throw badUrl('property sslaccept must be strict or accept_invalid_certs');
  if (ssl === undefined || /^(?:false|0)$/i.test(ssl)) return undefined;
  // asyncpg's URLs give the mode itself.
  return /^(?:true|1|)$/i.test(ssl) ? 'verify-full' : ssl;
}
