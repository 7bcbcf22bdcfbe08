import fc from 'fast-check';
import { describe, expect, it, onTestFinished } from 'vitest';
import { TimebaseClient } from '../src';
import { until, useReads } from './support/reads';
import { bodyOf, jsonLines, messagesIn } from './support/recordings';
import { T0, TICKS, tick, upTo } from './support/wire';

const reads = useReads();
const { readOnce, follow } = reads;
const sorted = (numbers) => numbers.toSorted((left, right) => left - right);
const warnings = () => reads.log.lines.filter(({ level }) => level === 'warn').map(({ change }) => change);

describe('recorded spaces', () => {
  it.each([
    ['3-new-space', 'select-west-reverse', { reverse: true }],
    ['3-new-space', 'select-west-symbol', { symbols: ['B'] }],
    ['2-behind', 'select-west-live', { live: true }],
  ])('are served to the other tests as TimeBase served them: %s/%s', async (step, recording, options) => {
    reads.server.addSpaces(step, 's');
    const client = new TimebaseClient({ url: reads.server.url });
    onTestFinished(() => client.close());
    const cursor = await client.openCursor('s', { space: 'west', ...options });
    const frames = await cursor.read();
    await cursor.close();
    const brief = ({ symbol, millis }) => [symbol, millis];
    expect(frames.map(brief)).toEqual(messagesIn(bodyOf(`spaces/${step}/${recording}`)).map(brief));
  });

  it('give each message once, with a restart after every step', async () => {
    const stream = reads.server.addSpaces('1-ahead', 's');
    const found = [];
    let read = {};
    for (const step of ['1-ahead', '2-behind', '2-behind', '3-new-space', '4-renamed', '5-deleted']) {
      stream.play(step);
      read = await readOnce(read.position);
      found.push(read.numbers);
    }
    expect(found).toEqual([[1, 2, 3, 4], [5], [], [6, 7, 8], [], []]);
    expect(warnings()).toEqual(['erased']);
  });

  it('give each message once to a read that stays open', async () => {
    const stream = reads.server.addSpaces('1-ahead', 's');
    const numbers = await follow(stream);
    stream.play('2-behind');
    await until(() => expect(numbers).toEqual(upTo(5)));
    stream.play('3-new-space');
    await until(() => expect(sorted(numbers)).toEqual(upTo(8)));
    expect(warnings()).toEqual([]);
  });

  it.each(jsonLines('spaces/version-1.jsonl'))(
    'resume from the position that version 1 saved at $step',
    async ({ step, rows, checkpoint }) => {
      const stream = reads.server.addSpaces(step, 's');
      const upgraded = await readOnce(JSON.parse(checkpoint.state).position.value.source);
      expect([upgraded.position.version, upgraded.numbers]).toEqual([2, []]);
      stream.play('3-new-space');
      const { numbers } = await readOnce(upgraded.position);
      expect(sorted([...rows.map(({ n }) => n), ...numbers])).toEqual(upTo(8));
    },
  );

  it('give a position of version 1 the backfill that was written while it was stopped', async () => {
    const { checkpoint } = jsonLines('spaces/version-1.jsonl')[1];
    reads.server.addSpaces('3-new-space', 's');
    const { numbers } = await readOnce(JSON.parse(checkpoint.state).position.value.source);
    expect(sorted(numbers)).toEqual([6, 7, 8]);
  });
});

describe('late messages', () => {
  it('arrive once, however writers lag and wherever the read stops', async () => {
    const write = fc.record({
      space: fc.constantFrom('', 'x'),
      symbol: fc.constantFrom('A', 'B', 'C'),
      stepMs: fc.constantFrom(0, 0, 1, 90_000),
    });
    const rounds = fc.array(fc.array(write, { maxLength: 6 }), { minLength: 2, maxLength: 5 });
    const once = fc.asyncProperty(rounds, fc.integer({ min: 1, max: 4 }), async (writes, batchRows) => {
      const stream = reads.server.add('s', { schema: TICKS });
      const clocks = {};
      const seen = [];
      let read = {};
      for (const round of writes) {
        for (const { space, symbol, stepMs } of round) {
          clocks[space + symbol] = (clocks[space + symbol] ?? 0) + stepMs;
          stream.write(tick(stream.messages.length + 1, clocks[space + symbol], symbol, space));
        }
        read = await readOnce(read.position, { batches: 1, batchRows });
        seen.push(...read.numbers);
      }
      seen.push(...(await readOnce(read.position)).numbers);
      expect(sorted(seen)).toEqual(upTo(stream.messages.length));
    });
    await fc.assert(once, { seed: 12, numRuns: 25 });
    expect(warnings()).toEqual([]);
  });

  it('arrive although the open cursor has left their storage file', async () => {
    const messages = [tick(1, 0, 'B'), tick(2, 100_000)];
    const stream = reads.server.add('s', { schema: TICKS, messages, fileStart: T0 + 100_000 });
    const numbers = await follow(stream);
    stream.write(...upTo(1000).map((n) => tick(n + 2, n, 'C')));
    await until(() => expect(numbers).toEqual(upTo(1002)));
  });

  it('arrive before a later message of their symbol that the cursor does send', async () => {
    const messages = [tick(1, 0, 'B'), tick(2, 20)];
    const stream = reads.server.add('s', { schema: TICKS, messages, fileStart: T0 + 20 });
    const numbers = await follow(stream, { pollIntervalMs: 60_000 });
    stream.write(tick(3, 10, 'B'), tick(4, 20, 'B'));
    await until(() => expect(numbers).toEqual(upTo(4)));
  });

  it('arrive from more spaces than keep a cursor open', async () => {
    const messages = upTo(20).map((n) => tick(n, n, 'A', `day${n}`));
    const stream = reads.server.add('s', { schema: TICKS, messages });
    const numbers = await follow(stream);
    stream.write(tick(21, 1, 'A', 'day1'), tick(22, 20, 'A', 'day20'));
    await until(() => expect(sorted(numbers)).toEqual(upTo(22)));
  });
});

it('saves little of a position whose symbols are mostly quiet', async () => {
  const quiet = upTo(2000).map((n) => tick(n, 0, `S${n}`));
  reads.server.add('s', { schema: TICKS, messages: [...quiet, ...upTo(2000).map((n) => tick(n))] });
  const { parts } = await reads.source().plan(reads.context());
  const positions = [];
  for await (const { position } of parts[0].read(reads.context(), { batchRows: 1000, once: true })) {
    positions.push(position);
  }
  const added = positions.at(-1).pages.filter((page) => !positions.at(-2).pages.includes(page));
  expect(Buffer.concat(added).length).toBeLessThan(100);
});
