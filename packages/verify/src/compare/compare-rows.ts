import { isDeepStrictEqual } from 'node:util';
import type { NodeContext, Row, RowSet } from '@rowline/core';
import type { RowRule } from '../values/row-rule';
import { Cursor } from './cursor';
import type { Mismatch } from './mismatch';
import { type Repeats, Unmatched } from './unmatched';

export interface RowCounts {
  readonly sourceRows: number;
  readonly targetRows: number;
}

export interface Sides {
  readonly rule: RowRule;
  readonly repeats: Repeats;
  /** Both sides are expected in the order of their keys. */
  readonly isSorted: boolean;
  source(context: NodeContext): AsyncIterable<RowSet>;
  target(context: NodeContext): AsyncIterable<RowSet>;
  /** Called with the size of each batch of the source. */
  readonly onRows?: (count: number) => void;
}

/**
 * Reads both sides once, side by side, and hands over the rows that differ. It is fastest when they come in the
 * same order, but the result never depends on that, so no collation can mislead it.
 */
export async function compareRows(
  sides: Sides,
  context: NodeContext,
  onFound: (found: readonly Mismatch[]) => Promise<void> | void,
): Promise<RowCounts> {
  const failed = new AbortController();
  const reading = { ...context, signal: AbortSignal.any([context.signal, failed.signal]) };
  const source = new Cursor(sides.source(reading), sides.onRows);
  const target = new Cursor(sides.target(reading));
  const unmatched = new Unmatched(sides.rule, sides.repeats);
  try {
    for (;;) {
      await Promise.all([source.fill(), target.fill()]);
      if (source.left === 0 && target.left === 0) break;
      if (source.left === 0 || target.left === 0) takeRest(sides.rule, source, target, unmatched);
      else if (skipSameBytes(sides, source, target)) continue;
      else walk(sides, source, target, unmatched);
      await onFound(await unmatched.flush());
    }
    for await (const found of unmatched.drain()) {
      context.signal.throwIfAborted();
      await onFound(found);
    }
    return { sourceRows: source.rowsRead, targetRows: target.rowsRead };
  } catch (error) {
    // The other side may be waiting for its server.
    failed.abort(error);
    throw error;
  } finally {
    await Promise.all([source.close(), target.close(), unmatched.close()]);
  }
}

/** Whether equal rows may be forgotten at once, since no later row can take the place of either. */
function cancelsAtOnce({ repeats }: Sides): boolean {
  return repeats === 'never' || repeats === 'count';
}

function skipSameBytes(sides: Sides, source: Cursor, target: Cursor): boolean {
  if (!sides.rule.spellsAlike || !cancelsAtOnce(sides)) return false;
  const count = Math.min(source.left, target.left);
  const ours = source.wire(count);
  const theirs = target.wire(count);
  if (!ours || ours.format !== theirs?.format || !ours.data.equals(theirs.data)) return false;
  if (!isDeepStrictEqual(ours.types, theirs.types)) return false;
  source.advance(count);
  target.advance(count);
  return true;
}

/** Goes row by row to the end of either batch. Where the sides fall out of step, the one behind catches up. */
function walk(sides: Sides, source: Cursor, target: Cursor, unmatched: Unmatched): void {
  const { rule } = sides;
  const cancels = cancelsAtOnce(sides);
  let hasAdded = false;
  while (source.left > 0 && target.left > 0) {
    let behind: Cursor | undefined;
    if (!cancels || !rule.equal(source.row, target.row)) {
      const sourceId = rule.id(source.row, true);
      const targetId = rule.id(target.row, false);
      if (sourceId === targetId) behind = undefined;
      else if (unmatched.awaits(sourceId, true)) behind = source;
      else if (unmatched.awaits(targetId, false)) behind = target;
      else if (sides.isSorted) behind = withLowerKey(rule, source, target);
      if (behind !== target) unmatched.add(sourceId, source.row, true);
      if (behind !== source) unmatched.add(targetId, target.row, false);
      hasAdded = true;
    }
    if (behind !== target) source.advance();
    if (behind !== source) target.advance();
  }
  if (hasAdded) unmatched.pin(Math.max(source.batchBytes, target.batchBytes));
}

/** Only numbers are sorted alike by every database. */
function withLowerKey({ key: [at = 0] }: RowRule, source: Cursor, target: Cursor): Cursor | undefined {
  const numberIn = (row: Row): number | bigint => {
    const cell = row[at];
    return typeof cell === 'number' || typeof cell === 'bigint' ? cell : Number.NaN;
  };
  if (numberIn(source.row) < numberIn(target.row)) return source;
  return numberIn(target.row) < numberIn(source.row) ? target : undefined;
}

function takeRest(rule: RowRule, source: Cursor, target: Cursor, unmatched: Unmatched): void {
  const isSource = source.left > 0;
  const cursor = isSource ? source : target;
  for (; cursor.left > 0; cursor.advance()) {
    unmatched.addLate(rule.id(cursor.row, isSource), cursor.row, isSource);
  }
}
