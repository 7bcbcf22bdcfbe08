import { RowlineError } from '@rowline/core';
import { afterEach, describe, expect, it, vi } from 'vitest';
import { configFrom } from '../src';
import { Attempts } from '../src/attempts';
import { Pool } from '../src/pool';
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

describe('retries', () => {
  const lost = new RowlineError('transient', 'LOST', 'lost');

  it('are counted since the last progress', () => {
    const attempts = new Attempts(2, 1);
    const kinds = (count) => Array.from({ length: count }, () => attempts.judge(lost).kind);
    expect(kinds(2)).toEqual(['transient', 'transient']);
    attempts.progressed();
    expect(kinds(3)).toEqual(['transient', 'transient', 'fatal']);
  });

  it('wait twice as long each time, up to half a minute', () => {
    vi.useFakeTimers();
    const attempts = new Attempts(9, 1000);
    const waits = Array.from({ length: 7 }, () => attempts.judge(lost) && attempts.waitMs);
    expect(waits).toEqual([1000, 2000, 4000, 8000, 16_000, 30_000, 30_000]);
  });
});

describe('the pool', () => {
  function seats(limits, count) {
    const pool = new Pool(limits);
    const open = { now: 0, most: 0 };
    const connect = async () => {
      open.most = Math.max(open.most, ++open.now);
      return { close: async () => open.now-- };
    };
    return { pool, open, all: Array.from({ length: count }, () => pool.seat(connect)) };
  }

  it('never has more connections than its size, also after one fails to open', async () => {
    const { pool, open, all } = seats({ minIdle: 0, maxSize: 2 }, 5);
    await expect(pool.once(() => Promise.reject(new Error('refused')))).rejects.toThrow('refused');
    for (const round of [1, 2]) {
      expect(await Promise.all(all.map((seat) => seat.use(async () => round)))).toEqual(all.map(() => round));
    }
    expect(open.most).toBe(2);
  });

  it('closes idle connections down to the least number', async () => {
    vi.useFakeTimers();
    const { open, all } = seats({ minIdle: 2, maxSize: 9 }, 5);
    for (const seat of all) await seat.use(async () => {});
    expect(open.now).toBe(5);
    await vi.runAllTimersAsync();
    expect(open.now).toBe(2);
  });
});
