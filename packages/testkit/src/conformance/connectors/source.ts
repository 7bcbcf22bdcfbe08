import { type Batch, type Position, RowlineError } from '@rowline/core';
import { rowCount } from '@rowline/core/internal';
import { pipe } from '@rowline/runner';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { BATCH_ROWS, collectingSink, endsAtPosition, SourceBench, type SourceProfile } from './source-bench';
import { contextOf, jobOptions, range, SUITE_OPTIONS } from './support';

const IDS = range(1, 50);

/**
 * Declares the vitest cases that every source must pass. A case that does not apply to it is reported as skipped.
 *
 * @example
 * ```ts
 * import { defineSource } from '@rowline/core';
 * import { describeSource } from '@rowline/testkit';
 *
 * describeSource({
 *   name: 'a list',
 *   create: (ids) => ({ source: defineSource({ read: () => [{ records: ids.map((id) => ({ id })) }] }) }),
 * });
 * ```
 */
export function describeSource(profile: SourceProfile): void {
  describe.skipIf(profile.available === false)(`${profile.name} conforms as a source`, SUITE_OPTIONS, () => {
    const bench = new SourceBench(profile);
    describe('reading', () => readingCases(bench));
    describe('positions', () => positionCases(bench));
    describe('stopping', () => stoppingCases(bench));
  });
}

function readingCases(bench: SourceBench): void {
  it('gives each record once, in batches that keep to what it declares', async () => {
    const source = (await bench.create(IDS)).source();
    const batches = await bench.read(source);
    expect(bench.idsOf(batches)).toEqual(IDS);
    expect(Math.max(...batches.map(rowCount))).toBeLessThanOrEqual(BATCH_ROWS);
    for (const { op, table } of batches.flatMap(({ changes }) => changes)) {
      expect([...source.emits, 'define']).toContain(op);
      if (source.namesTables) expect(table).toBeDefined();
    }
    if (!source.resumable) expect(batches.filter(({ position }) => position)).toEqual([]);
    expect(batches.at(-1)?.continues).toBeFalsy();
  });

  it('gives no records when there are none', async (test) => {
    if (bench.profile.allowsEmpty === false) test.skip('it always has a record');
    expect(bench.idsOf(await bench.read((await bench.create([])).source()))).toEqual([]);
  });

  it('passes its own check, which uses up no record', async () => {
    const source = (await bench.create(IDS)).source();
    const { problems = [] } = (await source.check?.(contextOf())) ?? {};
    expect(problems.filter(({ severity }) => severity === 'error')).toEqual([]);
    expect(bench.idsOf(await bench.read(source))).toEqual(IDS);
  });

  it('starts again after a read that was abandoned', async (test) => {
    const source = (await bench.create(IDS)).source();
    if (!source.repeatable) test.skip('it cannot be read again');
    for await (const _ of bench.batches(source)) break;
    expect(bench.idsOf(await bench.read(source))).toEqual(IDS);
  });
}

function positionCases(bench: SourceBench): void {
  it.for([1, 2, 4, 7])(
    'resumes after a restart at its position %i with exactly the rest',
    async (count, test) => {
      const fixture = await bench.create(IDS);
      const batches: Batch[] = [];
      for await (const batch of bench.batches(fixture.source())) {
        batches.push(batch);
        if (batches.filter(endsAtPosition).length === count) break;
      }
      const last = batches.findLast(endsAtPosition);
      if (!last) return test.skip('it gives no positions');
      const rest = await bench.read(fixture.source(), { position: asStored(last.position) });
      expect(bench.idsOf([...batches.slice(0, batches.indexOf(last) + 1), ...rest])).toEqual(IDS);
    },
  );

  it('has the same identity after a restart, and after records are added', async (test) => {
    const fixture = await bench.create(IDS);
    if (!fixture.source().resumable) test.skip('it gives no positions');
    const identity = async () => {
      const plan = await fixture.source().plan(contextOf());
      await plan.close?.();
      return plan.identity;
    };
    const before = await identity();
    await fixture.add?.([51]);
    expect(await identity()).toEqual(before);
  });

  it('loses and repeats nothing when jobs fail, resume and find new records', async (test) => {
    const fixture = await bench.create(IDS);
    const hasPositions = (await bench.read(fixture.source())).some(({ position }) => position);
    if (!hasPositions) test.skip('it gives no positions');
    const committed: Batch[] = [];
    const options = { ...jobOptions(), jobId: 'resumed' };
    const run = (failure?: RowlineError, commits = 0) =>
      pipe(fixture.source(), collectingSink(committed, failure, commits), options);
    const crash = new RowlineError('fatal', 'CRASH', 'the sink crashed');

    await expect(run(crash)).rejects.toBe(crash);
    // A source that gives all in one transaction gets through this run.
    await run(crash, 1).catch((error: unknown) => expect(error).toBe(crash));
    await run(new RowlineError('transient', 'OUTAGE', 'the sink is away'));
    expect(bench.idsOf(committed)).toEqual(IDS);
    expect((await run()).read).toBe(0);
    if (!fixture.add) return;
    await fixture.add(range(51, 60));
    await run();
    expect(bench.idsOf(committed)).toEqual(range(1, 60));
  });

  it('follows new records, says when it has caught up, and stops on its signal', async (test) => {
    const fixture = await bench.create(IDS);
    if (fixture.source().bounded) test.skip('it is not a stream');
    const stop = new AbortController();
    onTestFinished(() => stop.abort());
    const batches: Batch[] = [];
    const onStatus = vi.fn();
    const following = bench.read(fixture.source(), { once: false, onStatus }, stop.signal, batches);
    const ending = following.then(
      () => 'returned',
      () => 'threw',
    );
    const eventually = (expectation: () => void) => vi.waitFor(expectation, { timeout: 40_000 });
    await eventually(() => expect(onStatus).toHaveBeenCalledWith('caught-up'));
    await fixture.add?.([51, 52]);
    await eventually(() => expect(bench.idsOf(batches)).toEqual(range(1, fixture.add ? 52 : 50)));
    stop.abort();
    expect(await ending).toBe('threw');
  });
}

function stoppingCases(bench: SourceBench): void {
  it('throws if its signal aborts while records are left', async () => {
    const source = (await bench.create(IDS)).source();
    const stop = new AbortController();
    const batches: Batch[] = [];
    try {
      for await (const batch of bench.batches(source, {}, stop.signal)) {
        batches.push(batch);
        stop.abort();
      }
    } catch (error) {
      if (stop.signal.aborted) return;
      throw error;
    }
    // It may finish what it had in hand, but a read that was cut short must not look complete.
    expect(bench.idsOf(batches)).toEqual(IDS);
  });
}

/** As it comes back from a checkpoint. */
function asStored(position: Position): Position {
  return { ...position, value: JSON.parse(JSON.stringify(position.value)) };
}
