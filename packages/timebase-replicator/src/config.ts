import { parseOptions } from '@rowline/core/internal';
import type { ConnectionOptions } from '@rowline/timebase';
import { z } from 'zod';
import { type Selector, selectorOf } from './selectors';

/** Where TimeBase 6.2 serves HTTP unless told otherwise. */
const WEB_PORT = 8021;

const LEVELS = ['trace', 'debug', 'info', 'warn', 'error', 'fatal', 'off'] as const;
export type LogLevel = (typeof LEVELS)[number];

const whole = (least: number, most: number) =>
  z
    .string()
    .trim()
    .refine(
      (text) => /^\d+$/.test(text) && Number(text) >= least && Number(text) <= most,
      `must be a whole number from ${least} to ${most}`,
    )
    .transform(Number);
const port = whole(1, 65_535);
const count = (least: number) => whole(least, 1_000_000_000);
const flag = z.string().trim().pipe(z.stringbool());
const level = z.string().trim().toLowerCase().pipe(z.enum(LEVELS));
const host = z
  .string()
  .trim()
  .regex(/^(?:[\w.-]+|\[?[\da-f]*:[\da-f]*:[\da-f:.]*\]?)$/i, 'must be a host name or an IP address')
  .transform((name) => (/^[^[]*:/.test(name) ? `[${name}]` : name));

const selectors = z.string().transform((list, context) => {
  const entries = list.split(',').flatMap((entry) => entry.trim() || []);
  const parsed = entries.flatMap((entry) => selectorOf(entry) ?? []);
  if (entries.length > 0 && parsed.length === entries.length) return parsed;
  context.addIssue({ code: 'custom', message: 'must list stream keys or well-formed patterns' });
  return z.NEVER;
});

export const environmentSchema = z
  .object({
    TIMEBASE_HOST: host.default('localhost'),
    TIMEBASE_PORT: port.default(8011),
    TIMEBASE_HTTP_PORT: port.optional(),
    TIMEBASE_USERNAME: z.string().optional(),
    TIMEBASE_PASSWORD: z.string().optional(),
    TIMEBASE_TLS: flag.default(false),
    TIMEBASE_CA_FILE: z.string().optional(),
    TIMEBASE_STREAMS_FOR_REPLICATION: selectors.prefault('orders, four_hours'),
    TIMEBASE_AUTO_DISCOVERY: flag.default(false),
    TIMEBASE_DISCOVERY_SECONDS: whole(1, 86_400).default(10),
    TIMEBASE_BATCH_SIZE: count(1).optional(),
    TIMEBASE_MIRROR_DELETES: flag.default(false),
    POSTGRES_HOST: host.default('localhost'),
    POSTGRES_PORT: port.default(5432),
    POSTGRES_DATABASE: z.string().default('postgres'),
    POSTGRES_USERNAME: z.string().default('postgres'),
    POSTGRES_PASSWORD: z.string().optional(),
    POSTGRES_SSL_MODE: z
      .enum(['disable', 'allow', 'prefer', 'require', 'verify-ca', 'verify-full'])
      .optional(),
    POSTGRES_CA_FILE: z.string().optional(),
    POSTGRES_MIN_IDLE: count(0).default(8),
    POSTGRES_MAX_POOL_SIZE: count(1).default(16),
    RETRY_ATTEMPTS: count(0).optional(),
    RETRY_ATTEMPT: count(0).optional(),
    ROOT_LOG_LEVEL: level.default('info'),
    APP_LOG_LEVEL: level.optional(),
    METRICS_PORT: port.optional(),
    METRICS_HOST: z.string().default('127.0.0.1'),
  })
  .refine((env) => env.TIMEBASE_USERNAME !== undefined || env.TIMEBASE_PASSWORD === undefined, {
    path: ['TIMEBASE_PASSWORD'],
    message: 'needs TIMEBASE_USERNAME',
  })
  .refine((env) => env.TIMEBASE_TLS || env.TIMEBASE_CA_FILE === undefined, {
    path: ['TIMEBASE_CA_FILE'],
    message: 'needs TIMEBASE_TLS=true',
  });

export interface Config {
  readonly timebase: ConnectionOptions;
  readonly streams: readonly Selector[];
  /** How often to look for new streams; never, unless given. */
  readonly discoveryMs?: number;
  readonly batchSize?: number;
  readonly mirrorDeletes: boolean;
  readonly postgres: {
    readonly jdbcUrl: string;
    readonly credentials: { readonly username: string; readonly password?: string };
  };
  readonly pool: { readonly minIdle: number; readonly maxSize: number };
  /** Retries in a row, with no progress between them, before a stream is given up. */
  readonly retries: number;
  readonly logLevels: { readonly root: LogLevel; readonly app: LogLevel };
  readonly metrics?: { readonly port: number; readonly host: string };
}

/** Reads the environment variables. One that is empty counts as unset, as compose files leave them. */
export function configFrom(environment: Readonly<Record<string, string | undefined>>): Config {
  const given = Object.fromEntries(Object.entries(environment).filter(([, value]) => value));
  const env = parseOptions('timebase-replicator', environmentSchema, given);
  const properties = new URLSearchParams({
    ApplicationName: 'timebase-replicator',
    ...(env.POSTGRES_CA_FILE && { sslmode: 'verify-full', sslrootcert: env.POSTGRES_CA_FILE }),
    ...(env.POSTGRES_SSL_MODE && { sslmode: env.POSTGRES_SSL_MODE }),
  });
  const database = `${env.POSTGRES_HOST}:${env.POSTGRES_PORT}/${encodeURIComponent(env.POSTGRES_DATABASE)}`;
  const { TIMEBASE_USERNAME: username, TIMEBASE_PASSWORD: password, TIMEBASE_HTTP_PORT: httpPort } = env;
  return {
    timebase: {
      url: `${env.TIMEBASE_TLS ? 'https' : 'http'}://${env.TIMEBASE_HOST}:${httpPort ?? env.TIMEBASE_PORT}`,
      fallbackPort: httpPort === undefined && !env.TIMEBASE_TLS ? WEB_PORT : undefined,
      credentials: username === undefined ? undefined : { username, password },
      caFile: env.TIMEBASE_CA_FILE,
    },
    streams: env.TIMEBASE_STREAMS_FOR_REPLICATION,
    discoveryMs: env.TIMEBASE_AUTO_DISCOVERY ? env.TIMEBASE_DISCOVERY_SECONDS * 1000 : undefined,
    batchSize: env.TIMEBASE_BATCH_SIZE,
    mirrorDeletes: env.TIMEBASE_MIRROR_DELETES,
    postgres: {
      jdbcUrl: `jdbc:postgresql://${database}?${properties}`,
      credentials: { username: env.POSTGRES_USERNAME, password: env.POSTGRES_PASSWORD },
    },
    pool: { minIdle: env.POSTGRES_MIN_IDLE, maxSize: env.POSTGRES_MAX_POOL_SIZE },
    retries: env.RETRY_ATTEMPTS ?? env.RETRY_ATTEMPT ?? 5,
    logLevels: { root: env.ROOT_LOG_LEVEL, app: env.APP_LOG_LEVEL ?? env.ROOT_LOG_LEVEL },
    metrics: env.METRICS_PORT === undefined ? undefined : { port: env.METRICS_PORT, host: env.METRICS_HOST },
  };
}
