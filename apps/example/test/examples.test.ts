import { execFile } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { createTestDatabase, hasServer } from '@rowline/testkit/servers';
import { describe, expect, onTestFinished, test } from 'vitest';
import { check } from '../src/example';

const MAIN = fileURLToPath(new URL('../dist/main.js', import.meta.url));

const start = (...args: string[]) =>
  promisify(execFile)(process.execPath, [MAIN, ...args], { timeout: 110_000 });
const demo = (...args: string[]) =>
  start(...args).then(
    (output) => ({ ...output, code: 0 }),
    (failure) => failure,
  );

describe('with no server', { timeout: 120_000 }, () => {
  test.for([
    [
      [],
      /archive: 2000 arrived.*123456790999\.00000001.*Checked: all 2000 readings arrived.*Checked: verify/s,
    ],
    [['compose'], /3 written, 1 rejected.*Checked: backup equals orders.*Checked: large/s],
    [['dag'], /"total":0\.30.*Checked: the later price/s],
    [['sync'], /12345678901234567890\.0002.*Checked: both databases hold the same rows/s],
    [['resume'], /kill -9.*the remaining 1?\d{3,4} rows.*Checked: all 20000 events arrived once/s],
  ] as const)('demo %j ends by itself, with its checks passed', async ([args, output]) => {
    expect(await demo(...args)).toMatchObject({ code: 0, stderr: '', stdout: expect.stringMatching(output) });
  });

  test('an unknown example lists the known ones', async () => {
    expect(await demo('sinc')).toMatchObject({ code: 2, stderr: expect.stringContaining('sync') });
  });

  test('a check fails on a repeated row', () => {
    expect(() => check('they match', [{ id: 1 }, { id: 1 }], [{ id: 1 }])).toThrow(
      'not true that they match',
    );
  });
});

describe.skipIf(!hasServer('timescale') || !hasServer('postgres'))('given a URL', () => {
  async function usersDatabase(kind: 'timescale' | 'postgres') {
    const db = await createTestDatabase(kind);
    onTestFinished(() => db.drop());
    await db.query("CREATE TABLE readings AS SELECT 'mine' AS owner");
    const contents = () =>
      db.rows(`SELECT nspname, relname, (TABLE readings) FROM pg_namespace n
        LEFT JOIN pg_class c ON c.relnamespace = n.oid WHERE nspname !~ '^pg_' ORDER BY 1, 2`);
    const before = await contents();
    const url = (password = db.credentials.password) =>
      `jdbc:postgresql://${db.host}:${db.port}/${db.database}?${new URLSearchParams({ user: db.credentials.username, password })}`;
    return { url, expectUntouched: async () => expect(await contents()).toEqual(before) };
  }

  test('it makes a hypertable, and leaves the database as it was', async () => {
    const { url, expectUntouched } = await usersDatabase('timescale');
    const stdout = expect.stringMatching(/Checked: all 2000 readings.*Checked: readings is a hypertable/s);
    expect(await demo(url())).toMatchObject({ code: 0, stderr: '', stdout });
    await expectUntouched();
  });

  test('it cleans up after Ctrl-C', async () => {
    const { url, expectUntouched } = await usersDatabase('timescale');
    const running = start(url());
    running.child.stdout.on('data', (text) => text.includes('400 arrived') && running.child.kill('SIGINT'));
    await expect(running).rejects.toMatchObject({ code: 1, stderr: 'The demo failed: interrupted\n' });
    await expectUntouched();
  });

  test('a missing extension or a wrong password is one line', async () => {
    const { url, expectUntouched } = await usersDatabase('postgres');
    expect((await demo(url())).stderr).toMatch(/^The demo failed: .*CREATE EXTENSION timescaledb.*\n$/);
    const { code, stdout, stderr } = await demo(url('not-this-one'));
    expect([code, stderr]).toEqual([1, expect.stringMatching(/^The demo failed: .*password.*\n$/)]);
    expect(stdout + stderr).not.toContain('not-this-one');
    await expectUntouched();
  });
});
