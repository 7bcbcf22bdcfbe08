export interface Credentials {
  username: string;
  password: string;
}

export const serverKinds = ['postgres', 'timescale', 'mariadb', 'mysql', 'sqlserver', 'oracle'] as const;
export type ServerKind = (typeof serverKinds)[number];

/** Where a server listens, and a login that may create databases and users. */
export interface ServerAddress {
  kind: ServerKind;
  host: string;
  port: number;
  /** The database to log in to; on Oracle, the service name. */
  database: string;
  credentials: Credentials;
  /** The authority that signed the server's certificate for `localhost` and `127.0.0.1`, where known. */
  caFile?: string;
}

export function urlVariable(kind: ServerKind): string {
  return `ROWLINE_TEST_${kind.toUpperCase()}_URL`;
}

/** Whether the environment names a shared server of this kind. */
export function hasServer(kind: ServerKind): boolean {
  return Boolean(process.env[urlVariable(kind)]);
}

/** The shared server of this kind. */
export function serverAddress(kind: ServerKind): ServerAddress {
  const text = process.env[urlVariable(kind)] ?? '';
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (!url?.port) {
    throw new Error(`Set ${urlVariable(kind)} to a URL such as ${kind}://user:password@host:port/database`);
  }
  return {
    kind,
    host: url.hostname.replace(/^\[(.*)\]$/, '$1'),
    port: Number(url.port),
    database: decodeURIComponent(url.pathname.slice(1)),
    credentials: { username: decodeURIComponent(url.username), password: decodeURIComponent(url.password) },
    caFile: url.searchParams.get('ca') ?? undefined,
  };
}

export function hostAndPort({ host, port }: ServerAddress): string {
  return `${host.includes(':') ? `[${host}]` : host}:${port}`;
}

/** The inverse of `serverAddress`. */
export function serverUrl(address: ServerAddress): string {
  const { username, password } = address.credentials;
  const login = `${encodeURIComponent(username)}:${encodeURIComponent(password)}`;
  const ca = address.caFile ? `?ca=${encodeURIComponent(address.caFile)}` : '';
  return `${address.kind}://${login}@${hostAndPort(address)}/${encodeURIComponent(address.database)}${ca}`;
}
