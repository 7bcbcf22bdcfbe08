import { hasServer } from '@rowline/testkit/servers';
import { describe, expect, it } from 'vitest';
import { T0, TICKS, tick, upTo } from '../../timebase/test/support/wire';
import { until, useRig } from './rig';

const MIRROR = { TIMEBASE_MIRROR_DELETES: 'true' };

describe.skipIf(!hasServer('timescale'))('a stream that changes', () => {
  const rig = useRig();

  /** Replicates a recorded case up to its change, and then plays the change. */
  async function replay(name, env) {
    const play = rig.server.addScenario(name, rig.key);
    const stream = rig.server.streams.get(rig.key);
    const running = rig.start(env);
    await rig.reaches(upTo(stream.messages.length));
    await until(() => expect(stream.cursors.size).toBe(1));
    play();
    return running;
  }

  it.each([
    ['append', upTo(7), []],
    ['starts-empty', [1], []],
    ['transient', [4], []],
    ['same-timestamp-append-mode', upTo(6), []],
    ['late-write-allowed', upTo(5), ['late']],
    ['late-write-other-symbol', upTo(5), ['late']],
    ['late-write-default-mode', upTo(5), ['erased']],
    ['truncate', upTo(5), ['erased']],
    ['purge', upTo(4), ['purged']],
    ['clear', upTo(4), ['purged']],
    ['delete-and-recreate', upTo(4), ['purged']],
  ])('keeps every row and reports the change: %s', async (name, numbers, changes) => {
    const { stop } = await replay(name);
    await rig.reaches(numbers);
    await until(() => expect(rig.log.changes()).toEqual(changes));
    expect(await stop()).toMatchObject([{ error: undefined }]);
    await rig.once();
    expect(await rig.numbers()).toEqual(numbers);
  });

  it.each([
    ['transient', [4]],
    ['late-write-other-symbol', upTo(5)],
    ['late-write-default-mode', [1, 2, 4, 5]],
    ['truncate', [1, 4, 5]],
    ['purge', [3, 4]],
    ['clear', [4]],
    ['delete-and-recreate', [4]],
  ])('mirrors the removals: %s', async (name, numbers) => {
    const { stop } = await replay(name, MIRROR);
    await rig.reaches(numbers);
    await stop();
    expect(await rig.once(MIRROR)).toMatchObject([{ written: 0 }]);
    expect(await rig.numbers()).toEqual(numbers);
  });

  it('finds a message that the cursor never sent at the next start', async () => {
    const { stop } = await replay('late-write-insert-mode');
    await rig.reaches([1, 2, 3, 5]);
    await stop();
    await rig.once();
    expect([await rig.numbers(), rig.log.changes()]).toEqual([upTo(5), []]);
    expect(await rig.once(MIRROR)).toMatchObject([{ written: 0 }]);
  });

  it('copies a message from before the start of the cursor', async () => {
    const play = rig.server.addScenario('late-write-before-from', rig.key);
    const stream = rig.server.streams.get(rig.key);
    stream.messages.unshift({ ...stream.messages[0], millis: T0, body: Buffer.from([0, 0, 0, 1]) });
    stream.recordedLive = undefined;
    await rig.once();
    play();
    await rig.once();
    expect([await rig.numbers(), rig.log.changes()]).toEqual([upTo(5), ['late']]);
  });

  it('ends a historical read where the stream ended', async () => {
    const play = rig.server.addScenario('historical-then-write', rig.key);
    await rig.once();
    play();
    expect([await rig.numbers(), rig.server.cursors.size]).toEqual([upTo(3), 0]);
  });

  it.each(['delete', 'rename-stream'])('gives up, and keeps the rows even as a mirror: %s', async (name) => {
    const { result } = await replay(name, { ...MIRROR, RETRY_ATTEMPTS: '1' });
    expect(await result).toMatchObject([{ error: { code: 'UNKNOWN_STREAM' } }]);
    expect([await rig.numbers(), await rig.tracked()]).toEqual([upTo(3), [['-1', 'false']]]);
  });

  it.each([
    ['schema-add-field', 'note, trim_scale(extra)', ['v3', null], ['v4', '1.5']],
    ['schema-rename-field', 'note, remark', ['v3', null], [null, 'v4']],
    ['schema-drop-and-retype', 'note, pg_typeof(n)', ['v3', 'bigint'], [null, 'bigint']],
    ['schema-add-class', 'note, descriptor_name', ['v3', 'demo.Tick'], [null, 'demo.Extra']],
  ])('follows the schema, and drops nothing: %s', async (name, columns, third, fourth) => {
    await replay(name);
    await rig.reaches(upTo(name === 'schema-add-class' ? 5 : 4));
    expect(await rig.db.rows(`SELECT ${columns} FROM ${rig.key} WHERE n IN (3, 4) ORDER BY n`)).toEqual([
      third,
      fourth,
    ]);
  });

  it.each([
    ['truncated', (n) => n > 3, [], 'truncated'],
    ['truncated and written past its old end', (n) => n > 3, [tick(7, 4500), tick(8, 9000)], 'erased'],
    ['purged', (n) => n < 3, [], 'purged'],
    ['cleared', () => true, [], 'cleared'],
    ['deleted from in the middle', (n) => n === 3, [], 'erased'],
  ])('was %s while it was stopped', async (_name, isRemoved, added, change) => {
    const stream = rig.server.add(rig.key, {
      schema: TICKS,
      messages: upTo(6).map((n) => tick(n, n * 1000)),
    });
    const mirrored = { ...MIRROR, TIMEBASE_STREAMS_FOR_REPLICATION: `${rig.key}m` };
    rig.server.streams.set(`${rig.key}m`, stream);
    await Promise.all([rig.once(), rig.once(mirrored)]);
    stream.remove(({ body }) => isRemoved(body.readInt32BE()));
    stream.write(...added);
    await rig.once();
    expect(await rig.numbers()).toEqual(expect.arrayContaining(upTo(6)));
    expect(rig.log.changes()).toContain(change);
    await rig.once(mirrored);
    expect(await rig.numbers(`${rig.key}m`)).toEqual(stream.messages.map(({ body }) => body.readInt32BE()));
  });

  it('mirrors a truncation that reaches back further than one comparison', async () => {
    const stream = rig.server.add(rig.key, { schema: TICKS, messages: upTo(12_000).map((n) => tick(n)) });
    await rig.once(MIRROR);
    stream.messages = [...stream.messages.slice(0, 500), tick(501, 20_000)];
    expect(await rig.once(MIRROR)).toMatchObject([{ written: 1 }]);
    expect(await rig.numbers()).toEqual(upTo(501));
  });

  it('mirrors a clearing that it sees live, and what is written afterwards', async () => {
    const stream = rig.server.add(rig.key, { schema: TICKS, messages: [tick(1, 5000)] });
    rig.start(MIRROR);
    await rig.reaches([1]);
    stream.remove(() => true);
    await rig.reaches([]);
    stream.write(tick(2));
    await rig.reaches([2]);
  });
});
