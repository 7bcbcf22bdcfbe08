import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Batch } from '@rowline/core';
import { clearTable } from '../table/clear';
import { deleteWhere } from '../table/delete';
import type { Statement, TableEncoder } from '../table/encoder';
import { writeIsolating } from '../table/isolate';
import { hasRows, type PlacedChange } from '../table/placed-change';
import type { RejectList } from '../table/reject-list';
import { writeSifting } from '../table/sift';
import type { TargetConnection } from './target-connection';
import type { Transaction } from './transaction';

/** Once this many rows are ready they are sent, and as many more are encoded meanwhile. */
const OVERLAP_ROWS = 10_000;

export async function placeChanges(
  connection: TargetConnection,
  batches: readonly Batch[],
): Promise<PlacedChange[]> {
  const placed: PlacedChange[] = [];
  for (const [batch, { changes }] of batches.entries()) {
    for (const [index, change] of changes.entries()) {
      const table = connection.knownTable(change.table) ?? (await connection.table(change.table));
      placed.push({ change, table, batch, index });
    }
  }
  return placed;
}

/**
 * Writes the changes in order. Neighbours for the same table and operation go as one statement, unless it
 * `isolates`: each then goes behind a savepoint, to find the rows that the database refuses.
 */
export async function applyChanges(
  transaction: Transaction,
  changes: readonly PlacedChange[],
  rejects: RejectList,
  isolates: boolean,
): Promise<void> {
  const only = isolates && soleEncoder(changes);
  if (only && (await writeSifting(transaction, only, changes.filter(hasRows), rejects))) return;
  let waiting: { readonly encoder: TableEncoder; readonly statements: Statement[]; rows: number } | undefined;
  const flush = async (): Promise<void> => {
    if (!waiting) return;
    const { encoder, statements } = waiting;
    waiting = undefined;
    await transaction.run(() => encoder.send(statements));
  };
  for (const [at, placed] of changes.entries()) {
    const { change, table } = placed;
    const { definition, settings } = table;
    if (change.op === 'deleteWhere' && definition) {
      await flush();
      const { session } = transaction;
      const clears = settings.writeMode === 'OVERWRITE' && change.where.length === 0;
      await transaction.run(() =>
        clears
          ? clearTable(session, table, definition)
          : deleteWhere(session, definition, change.where, settings),
      );
    }
    if (!hasRows(placed)) continue;
    const { op, rows } = placed.change;
    const encoder = table.encoder(op);
    // With createTable, there is no table while no record has had a field to make a column from.
    if (!encoder) await transaction.run(async () => rows.length);
    else if (isolates)
      await writeIsolating(transaction, encoder, rows, (refusal) => rejects.add(placed, refusal));
    else {
      if (waiting?.encoder !== encoder) await flush();
      // A statement's rows may refer to each other, so such a table's are not split.
      else if (waiting.rows >= OVERLAP_ROWS && !encoder.hasEncoded(rows) && !definition?.hasSideEffects) {
        await Promise.all([flush(), encodeAhead(changes.slice(at))]);
      }
      const { statements, refusals } = encoder.encode(rows);
      for (const refusal of refusals) rejects.add(placed, refusal);
      waiting ??= { encoder, statements: [], rows: 0 };
      waiting.rows += rows.length;
      for (const statement of statements) waiting.statements.push(statement);
    }
  }
  await flush();
}

/** The encoder, if all the changes are rows for the same one. */
function soleEncoder(changes: readonly PlacedChange[]): TableEncoder | undefined {
  const encoders = new Set(
    changes.map((placed) => (hasRows(placed) ? placed.table.encoder(placed.change.op) : undefined)),
  );
  return encoders.size === 1 ? [...encoders][0] : undefined;
}

/** The changes as one call of the dialect's writer, if they are that, and none of their rows is refused so far. */
export function asWholeWrite(changes: readonly PlacedChange[]): ReturnType<TableEncoder['asOneWrite']> {
  const encoder = soleEncoder(changes);
  if (encoder?.target.mode !== 'INSERT') return undefined;
  const sets = changes.filter(hasRows).map(({ change }) => change.rows);
  const unencoded = sets.reduce((rows, data) => rows + (encoder.hasEncoded(data) ? 0 : data.length), 0);
  if (unencoded > OVERLAP_ROWS || sets.some((data) => encoder.encode(data).refusals.length > 0))
    return undefined;
  return encoder.asOneWrite(sets);
}

/** Encodes in the gaps of the statement in progress. Never throws, as the same error comes again in its turn. */
async function encodeAhead(changes: readonly PlacedChange[]): Promise<void> {
  let rows = 0;
  for (const { table, change } of changes.filter(hasRows)) {
    if (rows >= OVERLAP_ROWS) return;
    rows += change.rows.length;
    await nextTurn();
    try {
      table.encoder(change.op)?.encode(change.rows);
    } catch {
      return;
    }
  }
}
