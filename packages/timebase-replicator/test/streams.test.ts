import { once } from 'node:events';
import { createServer } from 'node:net';
import { hasServer } from '@rowline/testkit/servers';
import { describe, expect, it, onTestFinished } from 'vitest';
import { startTimebase } from '../../timebase/test/support/server';
import { TICKS, tick, upTo } from '../../timebase/test/support/wire';
import { until, useRig } from './rig';

async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await new Promise((resolve) => server.close(resolve));
  return port;
}

describe.skipIf(!hasServer('timescale'))('many streams', () => {
  const rig = useRig();
  const add = (key, properties) => rig.server.add(key, { schema: TICKS, messages: [tick(1)], ...properties });
  const only = (streams) => ({ TIMEBASE_STREAMS_FOR_REPLICATION: streams });

  it('are selected by key and by pattern', async () => {
    for (const key of ['DATA1', 'DATA22', 'data3', 'plain', 'events#', 'other']) add(key);
    add('k', { name: 'DATA_shown' });
    const reports = await rig.once(only(' plain , DATA*, DATA?, ev*'));
    expect(reports.map(({ stream }) => stream).sort()).toEqual(['DATA1', 'DATA22', 'k', 'plain']);
    expect(await rig.numbers('DATA_shown')).toEqual([1]);
    await expect(rig.once(only('nothing*'))).rejects.toThrow('no stream matches "nothing*"');
  });

  it('are discovered while it runs, if asked', async () => {
    rig.start({ ...only('found*'), TIMEBASE_AUTO_DISCOVERY: 'true', TIMEBASE_DISCOVERY_SECONDS: '1' });
    await until(() => expect(rig.server.requests).toContain('loadStreams'));
    add('found1');
    await rig.reaches([1], 'found1');
  });

  it('go on when one fails, which shows in the tracker and the metrics', async () => {
    const good = add(rig.key);
    const port = await freePort();
    const { stop } = rig.start({
      ...only(`${rig.key},missing`),
      RETRY_ATTEMPT: '1',
      METRICS_PORT: `${port}`,
    });
    await until(async () => expect(await rig.tracked('missing')).toEqual([['-1', 'false']]));
    good.write(tick(2));
    await rig.reaches([1, 2]);
    const health = await fetch(`http://127.0.0.1:${port}/health`);
    expect(health.status).toBe(503);
    expect((await health.json()).flows).toContainEqual(
      expect.objectContaining({ job: 'timebase:missing', status: 'failed' }),
    );
    await until(async () => {
      const metrics = await (await fetch(`http://127.0.0.1:${port}/metrics`)).text();
      expect(metrics).toMatch(new RegExp(`rowline_rows_written_total{job_id="timebase:${rig.key}".*} 2`));
      expect(metrics).toMatch(/rowline_retries_total{job_id="timebase:missing".*} 1/);
      expect(metrics).toMatch(/rowline_failed{job_id="timebase:missing".*} 1/);
    });
    expect(await stop()).toMatchObject([
      { written: 2, error: undefined },
      { error: { code: 'UNKNOWN_STREAM' } },
    ]);
    expect(await rig.tracked()).toEqual([['-1', 'true']]);
  });

  it('share a pool that is smaller than their number', async () => {
    const user = await rig.db.createUser({
      grants: [
        'ALL ON SCHEMA public',
        'ALL ON ALL TABLES IN SCHEMA public',
        'ALL ON ALL SEQUENCES IN SCHEMA public',
      ],
    });
    const streams = upTo(4).map((n) => add(`pooled${n}`));
    const login = { POSTGRES_USERNAME: user.username, POSTGRES_PASSWORD: user.password };
    const { stop } = rig.start({ ...only('pooled*'), ...login, POSTGRES_MAX_POOL_SIZE: '1' });
    for (const n of upTo(4)) await rig.reaches([1], `pooled${n}`);
    for (const stream of streams) stream.write(tick(2));
    for (const n of upTo(4)) await rig.reaches([1, 2], `pooled${n}`);
    const sessions = () =>
      rig.db.rows(`SELECT count(*) FROM pg_stat_activity WHERE usename = '${user.username}'`);
    await until(async () => expect(await sessions()).toEqual([['1']]));
    await stop();
    await until(async () => expect(await sessions()).toEqual([['0']]));
  });

  it('commit at most TIMEBASE_BATCH_SIZE messages at a time', async () => {
    add(rig.key, { messages: upTo(25).map((n) => tick(n)) });
    await rig.once({ TIMEBASE_BATCH_SIZE: '10' });
    const sizes = await rig.db.rows(`SELECT count(*) FROM ${rig.key} GROUP BY xmin::text ORDER BY min(n)`);
    expect(sizes.map(Number)).toEqual([10, 10, 5]);
  });

  it('log in to TimeBase, and never log a password', async () => {
    rig.server = await startTimebase({ login: 'reader:right-secret' });
    onTestFinished(rig.server.close);
    add(rig.key);
    const as = (password) => ({ TIMEBASE_USERNAME: 'reader', TIMEBASE_PASSWORD: password });
    await expect(rig.once(as('wrong-secret'))).rejects.toMatchObject({ code: 'ACCESS_DENIED' });
    const [{ error }] = await rig.run(
      { ...as('right-secret'), POSTGRES_PASSWORD: 'other-secret' },
      { once: true },
    );
    expect(error.message).toMatch(/password authentication failed/);
    await rig.once(as('right-secret'));
    expect(await rig.numbers()).toEqual([1]);
    expect(JSON.stringify(rig.log.lines)).not.toContain('-secret');
  });

  it('wait for a TimeBase that is not up yet', async () => {
    add(rig.key);
    rig.server.down = true;
    rig.start({ RETRY_ATTEMPTS: '100' });
    await until(() =>
      expect(rig.log.lines).toContainEqual(expect.objectContaining({ code: 'CONNECTION_LOST' })),
    );
    rig.server.down = false;
    await rig.reaches([1]);
  });
});
