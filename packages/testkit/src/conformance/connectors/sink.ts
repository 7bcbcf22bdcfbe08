import {
  type Batch,
  type Change,
  defineSource,
  isRowlineError,
  RowlineError,
  type StateWriter,
} from '@rowline/core';
import { transact } from '@rowline/core/internal';
import { pipe } from '@rowline/runner';
import { describe, expect, it } from 'vitest';
import {
  COLUMNS,
  changeOf,
  createFixture,
  type Entry,
  ID,
  SinkBench,
  type SinkProfile,
  storedIn,
} from './sink-bench';
import { contextOf, jobOptions, range, SUITE_OPTIONS } from './support';

const AWKWARD_NOTES = [
  null,
  'NULL',
  ' padded ',
  'a,b;c\td',
  'two\r\nlines',
  `'"\`\\N\\`,
  '$1 ? :id',
  'é中😀',
  '007',
];

const entries = (first: number, last: number): Entry[] => range(first, last).map((id) => [id, `note ${id}`]);

/**
 * Declares the vitest cases that every sink must pass. A case that does not apply to it is reported as skipped.
 *
 * @example
 * ```ts
 * import { type DataRecord, defineSink } from '@rowline/core';
 * import { describeSink } from '@rowline/testkit';
 *
 * describeSink({
 *   name: 'a list',
 *   create() {
 *     const list: DataRecord[] = [];
 *     return { sink: defineSink({ write: ({ records }) => list.push(...records) }), read: () => list };
 *   },
 * });
 * ```
 */
export function describeSink(profile: SinkProfile): void {
  describe.skipIf(profile.available === false)(`${profile.name} conforms as a sink`, SUITE_OPTIONS, () => {
    describe('writing', () => writingCases(profile));
    describe('operations', () => operationCases(profile));
    describe('failures', () => failureCases(profile));
  });
}

function writingCases(profile: SinkProfile): void {
  it('stores and counts the rows of several transactions, batches and changes', async () => {
    const bench = await SinkBench.open(profile);
    const twoChanges = { changes: [bench.change(entries(3, 4)), bench.change(entries(5, 1500))] };
    const applied = await bench.commit([bench.batch(entries(1, 2)), twoChanges]);
    expect(applied).toEqual({ written: 1500, skipped: 0, rejects: [] });
    await bench.commit([bench.batch(entries(1501, 1502))]);
    expect(await bench.stored()).toEqual(entries(1, 1502));
  });

  it('changes no text, and keeps null apart from it', async () => {
    const bench = await SinkBench.open(profile);
    const awkward = AWKWARD_NOTES.map((note, index): Entry => [index + 1, note]);
    await bench.commit([bench.batch(awkward)]);
    expect(await bench.stored()).toEqual(awkward);
  });

  it('takes a table definition, and batches with no rows', async () => {
    const bench = await SinkBench.open(profile);
    const table = { name: 'notes', ...bench.fixture.table, columns: COLUMNS, key: ['id'] };
    const applied = await bench.commit([
      { changes: [{ op: 'define', table }] },
      { changes: [] },
      bench.batch([]),
    ]);
    expect(applied.written).toBe(0);
    expect(await bench.stored()).toEqual([]);
  });

  it('takes one transaction in several calls', async () => {
    const bench = await SinkBench.open(profile);
    const first = { ...bench.batch(entries(1, 3)), continues: true };
    await transact(await bench.session.begin(), { units: [[first]], rest: [[bench.batch(entries(4, 6))]] });
    expect(await bench.stored()).toEqual(entries(1, 6));
  });

  it('keeps what an earlier job wrote, through a check and a new session', async (test) => {
    if (profile.appends === false) test.skip('it writes its target whole');
    const bench = await SinkBench.open(profile);
    await bench.commit([bench.batch(entries(1, 2))]);
    await bench.end();
    const problems = await bench.fixture.sink().check?.(contextOf(), { columns: COLUMNS, streaming: false });
    expect(problems?.filter(({ severity }) => severity === 'error') ?? []).toEqual([]);
    const next = await SinkBench.reopen(bench.fixture);
    await next.commit([next.batch(entries(3, 4))]);
    expect(await next.stored()).toEqual(entries(1, 4));
  });
}

function operationCases(profile: SinkProfile): void {
  it('updates or adds a row for an upsert, in the order of the changes', async (test) => {
    const bench = await SinkBench.open(profile);
    if (!bench.sink.accepts.includes('upsert')) test.skip('it takes no upserts');
    await bench.commit([bench.batch(entries(1, 2))]);
    await bench.commit([
      bench.batch(
        [
          [2, 'early'],
          [3, 'new'],
        ],
        'upsert',
      ),
      bench.batch([[2, 'late']], 'upsert'),
    ]);
    expect(await bench.stored()).toEqual([
      [1, 'note 1'],
      [2, 'late'],
      [3, 'new'],
    ]);
  });

  it('updates a row, and moves one whose key has changed', async (test) => {
    const bench = await SinkBench.open(profile);
    if (!bench.sink.accepts.includes('update')) test.skip('it takes no updates');
    const table = { name: 'notes', ...bench.fixture.table, replica: { key: profile.key ?? ['id'] } };
    const moved = {
      ...bench.change([[3, 'moved']], 'update'),
      table,
      before: bench.change(entries(2, 2)).rows,
    };
    await bench.commit([
      bench.batch(entries(1, 2)),
      bench.batch([[1, 'changed']], 'update'),
      { changes: [moved] },
    ]);
    expect(await bench.stored()).toEqual([
      [1, 'changed'],
      [3, 'moved'],
    ]);
  });

  it('deletes by key, between the changes before and after', async (test) => {
    const bench = await SinkBench.open(profile);
    if (!bench.sink.accepts.includes('delete')) test.skip('it takes no deletes');
    const deletes = bench.batch([...entries(1, 2), [9, null]], 'delete');
    await bench.commit([bench.batch(entries(1, 3)), deletes, bench.batch([[2, 'again']])]);
    expect(await bench.stored()).toEqual([
      [2, 'again'],
      [3, 'note 3'],
    ]);
  });

  it('deletes the rows that meet every condition', async (test) => {
    const bench = await SinkBench.open(profile);
    if (!bench.sink.accepts.includes('deleteWhere')) test.skip('it takes no deletes by condition');
    const where = [
      { column: ID, operator: '>', value: 1 },
      { column: ID, operator: '<=', value: 3 },
    ] as const;
    const change: Change = { op: 'deleteWhere', table: bench.fixture.table, where };
    await bench.commit([bench.batch(entries(1, 4)), { changes: [change] }]);
    expect(await bench.stored()).toEqual([...entries(1, 1), ...entries(4, 4)]);
  });
}

function failureCases(profile: SinkProfile): void {
  it('stores a batch once when its transaction is rolled back and tried again', async () => {
    const bench = await SinkBench.open(profile);
    const batch = bench.batch(entries(1, 3));
    await bench.rollBack([batch]);
    expect((await bench.commit([batch])).written).toBe(3);
    expect(await bench.stored()).toEqual(entries(1, 3));
  });

  it('leaves nothing of a transaction that is rolled back', async (test) => {
    if (!profile.transactional) test.skip('it has no transactions');
    const bench = await SinkBench.open(profile);
    await bench.commit([bench.batch(entries(1, 1))]);
    await bench.rollBack([bench.batch(entries(2, 3))]);
    await bench.commit([bench.batch(entries(4, 4))]);
    expect(await bench.stored()).toEqual([...entries(1, 1), ...entries(4, 4)]);
  });

  it('saves a checkpoint with its rows, and neither if the checkpoint has moved', async (test) => {
    const bench = await SinkBench.open(profile);
    const store = await bench.session.state?.({ checkpoints: true, deadLetters: false, create: true });
    if (!store) return test.skip('it keeps no state in its target');
    const key = { job: `job ${bench.sink.target}`, source: 'source', part: '', sink: 'sink' };
    const save = async (revision: string, batch: Batch): Promise<void> => {
      const transaction = await bench.session.begin();
      const first = () =>
        (transaction.state as StateWriter).saveCheckpoint({
          key,
          revision,
          replaces: undefined,
          state: '{}',
        });
      await transact(transaction, { units: [[batch]] }, { first });
    };
    await save('first', bench.batch(entries(1, 1)));
    await expect(save('second', bench.batch(entries(2, 2)))).rejects.toSatisfy((error) =>
      isRowlineError(error, 'conflict'),
    );
    expect(await store.checkpoints(key.job)).toEqual([{ key, revision: 'first', state: '{}' }]);
    expect(await bench.stored()).toEqual(entries(1, 1));
  });

  it('gets each row once from a job whose source has an outage', async () => {
    const fixture = await createFixture(profile);
    let hasFailed = false;
    const source = defineSource({
      namesTables: fixture.table !== undefined,
      *read({ position = 0 }: { readonly position?: number }) {
        for (let last = position + 10; last <= 50; last += 10) {
          yield { changes: [changeOf(entries(last - 9, last), 'insert', fixture.table)], position: last };
          if (hasFailed) continue;
          hasFailed = true;
          throw new RowlineError('transient', 'OUTAGE', 'the source is away');
        }
      },
    });
    expect(await pipe(source(), fixture.sink(), jobOptions())).toMatchObject({ written: 50, retries: 1 });
    expect(await storedIn(fixture)).toEqual(entries(1, 50));
  });
}
