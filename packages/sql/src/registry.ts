import { messageOf, quoted, RowlineError } from '@rowline/core';
import { importExports, resolveModule } from '@rowline/core/internal';
import type { Dialect } from './dialect';
import { badUrl } from './driver';

interface BuiltIn {
  readonly url: RegExp;
  readonly javaClass?: RegExp;
  load(): Promise<{ readonly dialect: Dialect }>;
}

/** `postgresql+psycopg2://` and the like name a driver of another language, which does not matter here. */
const POSTGRES_URL = /^(?:jdbc:postgresql:|(?:postgres(?:ql)?|timescaledb)(?:\+\w+)?:\/\/)/;

/** Whether the URL is one of a PostgreSQL server, in any of its forms. */
export function isPostgresUrl(url: string): boolean {
  return POSTGRES_URL.test(url.trim());
}

const BUILT_IN: readonly BuiltIn[] = [
  {
    url: POSTGRES_URL,
    javaClass: /^org\.postgresql\.Driver$/,
    load: () => import('./dialects/postgres/index'),
  },
  { url: /^jdbc:pglite:/, load: () => import('./dialects/postgres/pglite') },
  {
    url: /^(?:jdbc:(?:mysql|mariadb)[:+]|(?:mysql2?|mariadb)(?:\+\w+)?:\/\/)/,
    javaClass: /^(?:com\.mysql\.(?:cj\.)?jdbc|org\.mariadb\.jdbc)\.Driver$/,
    load: () => import('./dialects/mysql/index'),
  },
  {
    url: /^(?:jdbc:sqlserver:|(?:sqlserver|mssql(?:\+\w+)?):\/\/)/i,
    javaClass: /^com\.microsoft\.sqlserver\.jdbc\.SQLServerDriver$/,
    load: () => import('./dialects/sqlserver/index'),
  },
  {
    url: /^(?:jdbc:oracle:|oracle(?:\+\w+)?:\/\/)/i,
    javaClass: /^oracle\.jdbc\.(?:driver\.)?OracleDriver$/,
    load: () => import('./dialects/oracle/index'),
  },
];

/** The start of a URL that picks the dialect for a connection of `pg` or `mysql2`. */
export function schemeOf(connection: object): string {
  const has = (name: string): boolean => name in Object(connection);
  if (has('escapeIdentifier') && has('connection')) return 'postgres://';
  if (has('beginTransaction') && has('execute')) return 'mysql://';
  const message =
    has('totalCount') || has('getConnection')
      ? 'connection is a pool; take one connection from it, with connect() or getConnection()'
      : 'connection must be a client of pg or a connection of mysql2';
  throw new RowlineError('config', 'BAD_OPTIONS', message, { option: 'connection' });
}

export interface DialectChoice {
  readonly jdbcUrl: string;
  /** A known Java driver class, or a module that exports `dialect`. */
  readonly driverClassName?: string;
  /** Where a module's path or package is looked for. The working directory, unless given. */
  readonly baseDir?: string;
}

export async function loadDialect({ jdbcUrl, driverClassName, baseDir }: DialectChoice): Promise<Dialect> {
  const builtIn = BUILT_IN.find(({ url, javaClass }) =>
    driverClassName === undefined ? url.test(jdbcUrl.trim()) : javaClass?.test(driverClassName),
  );
  if (builtIn) return (await builtIn.load()).dialect;
  if (driverClassName !== undefined) return importDialect(driverClassName, baseDir ?? process.cwd());
  throw badUrl(
    'must start with jdbc:postgresql:, jdbc:mysql:, jdbc:mariadb:, jdbc:sqlserver:, jdbc:oracle:, jdbc:pglite:, ' +
      'postgres://, mysql://, mariadb://, mssql:// or oracle://; for another database, name its dialect module in driverClassName',
  );
}

async function importDialect(name: string, baseDir: string): Promise<Dialect> {
  const refuse = (reason: string): RowlineError =>
    new RowlineError('config', 'BAD_DRIVER', `driverClassName ${quoted(name, 200)} ${reason}`, {
      option: 'driverClassName',
    });
  let loaded: { readonly dialect?: Dialect };
  try {
    loaded = await importExports(await resolveModule(name, baseDir));
  } catch (error) {
    throw refuse(
      `is not a known Java driver class, nor a module that loads: ${messageOf(error).split('\n')[0]}`,
    );
  }
  if (typeof loaded.dialect?.endpoint !== 'function')
    throw refuse('does not export a dialect named "dialect"');
  if (typeof loaded.dialect.writer !== 'function' || typeof loaded.dialect.syntax?.quote !== 'function') {
    throw refuse(
      'exports a dialect that lacks roles; pass it through defineDialect to give it those of standard SQL',
    );
  }
  return loaded.dialect;
}
