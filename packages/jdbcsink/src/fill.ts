import type { Batch, WriteOptions, WriteResult } from '@rowline/core';
import type { TargetLink } from './session/link';
import type { Transaction } from './session/transaction';
import type { Statement, TableEncoder } from './table/encoder';
import { writeIsolating } from './table/isolate';
import type { RejectList } from './table/reject-list';

export interface Filling {
  readonly transaction: Transaction;
  readonly link: TargetLink;
  readonly batches: readonly Batch[];
  readonly options: WriteOptions;
  readonly rejects: RejectList;
  /** Go batch by batch behind savepoints, to find the rows that the database refuses. */
  readonly isolates: boolean;
}

/** Does all the work of a write between BEGIN and COMMIT. */
export async function fillTransaction(filling: Filling): Promise<WriteResult> {
  const { transaction, link, batches, options, rejects } = filling;
  const { checkpoint, resolves } = options;
  // First, so that a second copy of the job stops here, and not at a duplicate key.
  if (checkpoint) await transaction.run(async () => void (await link.state.saveCheckpoint(checkpoint)));
  if (resolves?.length)
    await transaction.run(async () => void (await link.state.deleteDeadLetters(resolves)));
  if (link.encoder) await writeRows(filling, link.encoder);
  const refused = rejects.inOrder();
  const letters = await options.beforeCommit(refused);
  if (letters.length > 0) await link.state.addDeadLetters(letters);
  const skipped = link.encoder ? transaction.skipped : rowsIn(batches);
  return { written: rowsIn(batches) - skipped - refused.length, skipped, rejected: refused.length };
}

/** For `createTable`, while no record has had a field to make a column from. */
export async function withoutTable(batches: readonly Batch[], options: WriteOptions): Promise<WriteResult> {
  await options.beforeCommit([]);
  return { written: 0, skipped: rowsIn(batches), rejected: 0 };
}

function rowsIn(batches: readonly Batch[]): number {
  return batches.reduce((rows, { data }) => rows + data.length, 0);
}

async function writeRows(
  { transaction, link, batches, rejects, isolates }: Filling,
  encoder: TableEncoder,
): Promise<void> {
  let waiting: Statement[] = [];
  const flush = async (): Promise<void> => {
    const statements = waiting;
    waiting = [];
    await transaction.run(() => encoder.send(statements));
  };
  for (const [index, { data, removals = [] }] of batches.entries()) {
    for (const removal of removals) {
      await flush();
      await transaction.run(() => link.remove(encoder.target.table, removal));
    }
    if (isolates) await writeIsolating(transaction, encoder, data, (refusal) => rejects.add(index, refusal));
    else {
      const { statements, refusals } = encoder.encode(data);
      for (const refusal of refusals) rejects.add(index, refusal);
      waiting = waiting.concat(statements);
    }
  }
  await flush();
}
