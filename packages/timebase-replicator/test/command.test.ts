import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import { hasServer } from '@rowline/testkit/servers';
import { describe, expect, it, onTestFinished } from 'vitest';
import { TICKS, tick, upTo } from '../../timebase/test/support/wire';
import { configFrom } from '../src';
import { environmentSchema } from '../src/config';
import { until, useRig } from './rig';

const pathOf = (name) => fileURLToPath(new URL(name, import.meta.url));

/** Runs the built command. Build the workspace first. */
function command(env, ...args) {
  const child = spawn(process.execPath, [pathOf('../bin/timebase-replicator.js'), ...args], { env });
  onTestFinished(() => child.kill('SIGKILL'));
  const ended = Promise.all([once(child, 'close'), text(child.stdout), text(child.stderr)]).then(
    ([[code], stdout, stderr]) => ({ code, stdout, stderr }),
  );
  return { child, ended };
}

describe('without a server', () => {
  it('prints its variables with --help', async () => {
    const { code, stdout } = await command({}, '--help').ended;
    expect([code, stdout]).toEqual([0, expect.stringContaining('TIMEBASE_MIRROR_DELETES')]);
  });

  it('exits with 2 on a bad variable', async () => {
    const { code, stderr } = await command({ POSTGRES_PORT: 'x' }).ended;
    expect([code, stderr]).toEqual([
      2,
      'timebase-replicator: POSTGRES_PORT must be a whole number from 1 to 65535\n',
    ]);
  });

  it('has every variable in its manual', () => {
    const manual = readFileSync(pathOf('../../../docs/timebase.md'), 'utf8');
    expect(Object.keys(environmentSchema.shape).filter((name) => !manual.includes(`\`${name}\``))).toEqual(
      [],
    );
  });

  it('accepts the variables of the compose example', () => {
    const service = readFileSync(pathOf('../compose.yaml'), 'utf8').split('\n  replicator:')[1];
    const entries = [...service.matchAll(/^ +([A-Z_]+): "?(.*?)"?$/gm)].map(([, name, value]) => {
      return [name, value.replace(/^\$\{\w+(?::-(.*)|:\?.*)\}$/, '$1')];
    });
    expect(Object.keys(environmentSchema.shape)).toEqual(
      expect.arrayContaining(entries.map(([name]) => name)),
    );
    expect(configFrom(Object.fromEntries(entries)).postgres.jdbcUrl).toContain('//timescale:5432/');
  });
});

describe.skipIf(!hasServer('timescale'))('the command', () => {
  const rig = useRig();
  const count = async () => Number(await rig.db.rows(`SELECT count(*) FROM ${rig.key}`));

  it('writes each message once, although it is killed again and again', async () => {
    const messages = upTo(6000).map((n) => tick(n, Math.floor(n / 700), 'ABCDE'[n % 5]));
    rig.server.add(rig.key, { schema: TICKS, messages });
    const env = rig.env({ TIMEBASE_BATCH_SIZE: '13' });
    for (const reached of [100, 1000]) {
      const { child, ended } = command(env);
      await until(async () => expect(await count()).toBeGreaterThan(reached));
      child.kill('SIGKILL');
      await ended;
    }
    expect(await count()).toBeLessThan(6000);
    expect((await command(rig.env(), '--once').ended).code).toBe(0);
    expect(await rig.numbers()).toEqual(upTo(6000));
  });

  it('ignores its own time zone, logs by level, and stops cleanly on SIGTERM', async () => {
    rig.server.addRecorded('bars', rig.key);
    const { child, ended } = command(
      rig.env({ TZ: 'Asia/Kathmandu', ROOT_LOG_LEVEL: 'ERROR', APP_LOG_LEVEL: 'INFO' }),
    );
    await until(async () => expect(await count()).toBe(4));
    child.kill('SIGTERM');
    const { code, stdout, stderr } = await ended;
    expect([code, stdout, rig.server.cursors.size]).toEqual([0, '', 0]);
    const messages = stderr
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line).msg);
    expect(messages).toEqual(['migrated the table', 'replicating', 'replication has ended']);
    expect(
      await rig.db.rows(`SELECT min(eventtime)::text AS first, min(since)::text FROM ${rig.key}`),
    ).toEqual([['2023-11-14 22:13:20', '2020-01-02 03:04:05.678']]);
  });

  it('exits with 1 if a stream failed, after the others have done their work', async () => {
    rig.server.add(rig.key, { schema: TICKS, messages: [tick(1)] });
    const { child, ended } = command(
      rig.env({ TIMEBASE_STREAMS_FOR_REPLICATION: `absent,${rig.key}`, RETRY_ATTEMPTS: '0' }),
    );
    await until(async () => expect(await rig.tracked('absent')).toEqual([['-1', 'false']]));
    await rig.reaches([1]);
    child.kill('SIGINT');
    expect(await ended).toMatchObject({ code: 1, stderr: expect.stringContaining('1 of 2 streams failed') });
  });

  it('exits with 3 after dead letters, with --once', async () => {
    rig.server.addRecorded('floats', rig.key);
    expect((await command(rig.env(), '--once').ended).code).toBe(3);
  });
});
