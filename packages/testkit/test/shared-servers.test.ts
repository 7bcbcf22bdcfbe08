import { serverKinds, startSharedServers } from '@rowline/testkit/servers';
import { afterEach, beforeEach, expect, it, vi } from 'vitest';

beforeEach(() => {
  for (const kind of serverKinds) vi.stubEnv(`ROWLINE_TEST_${kind.toUpperCase()}_URL`, undefined);
  vi.stubEnv('ROWLINE_TEST_START', 'none');
  vi.stubEnv('CI', undefined);
});
afterEach(() => vi.unstubAllEnvs());

it('lists by name the servers that it does not have', async () => {
  vi.stubEnv('ROWLINE_TEST_ORACLE_URL', 'oracle://system:secret@127.0.0.1:1521/FREEPDB1');
  const { skipped } = await startSharedServers();
  expect([...skipped.keys()]).toEqual(['postgres', 'timescale', 'mariadb', 'mysql', 'sqlserver']);
});

it('fails in CI without PostgreSQL, TimescaleDB or MariaDB', async () => {
  vi.stubEnv('CI', 'true');
  await expect(startSharedServers()).rejects.toThrow(/^The postgres .*\nThe timescale .*\nThe mariadb .*$/);
});

it('fails without a server that was asked for by name', async () => {
  vi.stubEnv('ROWLINE_TEST_START', 'oracle');
  await expect(startSharedServers()).rejects.toThrow(
    'The oracle server is required: it needs a Docker engine',
  );
});

it('refuses an unknown name', async () => {
  vi.stubEnv('ROWLINE_TEST_START', 'postgress');
  await expect(startSharedServers()).rejects.toThrow('"postgress"');
});
