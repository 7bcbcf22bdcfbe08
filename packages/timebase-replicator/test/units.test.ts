import { afterEach, describe, expect, it, vi } from 'vitest';
import { configFrom } from '../src';
import { selectorOf, selects } from '../src/selectors';

afterEach(() => vi.useRealTimers());

describe('the environment', () => {
  it('has the defaults of the Java replicator, apart from its password', () => {
    expect(configFrom({ POSTGRES_PASSWORD: '', TIMEBASE_PORT: '' })).toEqual({
      timebase: { url: 'http://localhost:8011', fallbackPort: 8021 },
      streams: [{ text: 'orders' }, { text: 'four_hours' }],
      mirrorDeletes: false,
      postgres: {
        jdbcUrl: 'jdbc:postgresql://localhost:5432/postgres?ApplicationName=timebase-replicator',
        credentials: { username: 'postgres' },
      },
      pool: { minIdle: 8, maxSize: 16 },
      retries: 5,
      logLevels: { root: 'info', app: 'info' },
    });
  });

  it.each([
    [{ RETRY_ATTEMPT: '7' }, { retries: 7 }],
    [{ RETRY_ATTEMPTS: '0' }, { retries: 0 }],
    [{ POSTGRES_MIN_IDLE: '0', POSTGRES_MAX_POOL_SIZE: '3' }, { pool: { minIdle: 0, maxSize: 3 } }],
    [{ ROOT_LOG_LEVEL: 'WARN' }, { logLevels: { root: 'warn', app: 'warn' } }],
    [{ APP_LOG_LEVEL: 'TRACE' }, { logLevels: { root: 'info', app: 'trace' } }],
    [{ TIMEBASE_AUTO_DISCOVERY: 'TRUE' }, { discoveryMs: 10_000 }],
    [
      { TIMEBASE_HOST: '::1', TIMEBASE_PORT: '9' },
      { timebase: { url: 'http://[::1]:9', fallbackPort: 8021 } },
    ],
    [
      { TIMEBASE_HTTP_PORT: '9', TIMEBASE_TLS: 'true' },
      { timebase: { url: 'https://localhost:9', fallbackPort: undefined } },
    ],
    [{ POSTGRES_PASSWORD: ' 012 ' }, { postgres: { credentials: { password: ' 012 ' } } }],
    [{ POSTGRES_DATABASE: 'a?b+c' }, { postgres: { jdbcUrl: expect.stringContaining('/a%3Fb%2Bc?') } }],
    [
      { POSTGRES_CA_FILE: 'ca.pem' },
      { postgres: { jdbcUrl: expect.stringContaining('sslmode=verify-full') } },
    ],
  ])('reads %j', (env, config) => {
    expect(configFrom(env)).toMatchObject(config);
  });

  it.each([
    ['TIMEBASE_PORT', 'tcp://host:8011'],
    ['TIMEBASE_BATCH_SIZE', '0'],
    ['TIMEBASE_MIRROR_DELETES', 'perhaps'],
    ['TIMEBASE_STREAMS_FOR_REPLICATION', ' , '],
    ['TIMEBASE_STREAMS_FOR_REPLICATION', 'a(*'],
    ['TIMEBASE_PASSWORD', 'alone'],
    ['TIMEBASE_CA_FILE', 'ca.pem'],
    ['POSTGRES_HOST', 'host:5432'],
    ['ROOT_LOG_LEVEL', 'LOUD'],
  ])('refuses %s=%s', (name, value) => {
    expect(() => configFrom({ [name]: value })).toThrow(name);
  });
});

it.each([
  ['a.b', 'a.b', true],
  ['a.b', 'axb', false],
  ['a?', 'abc', false],
  ['(x|y)_*', 'y_1', true],
  ['a+', 'aa', false],
  ['*', 'events#', false],
  ['events#', 'events#', true],
])('%s selects %s: %s', (text, key, expected) => {
  expect(selects(selectorOf(text), { key, name: key })).toBe(expected);
});
