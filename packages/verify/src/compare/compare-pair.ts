import { isRowlineError, type NodeContext } from '@rowline/core';
import { isLinkSlow } from '../ends/link';
import { TableSide } from '../ends/table-side';
import type { CheckSettings } from '../options';
import type { Pair } from '../plan/pair';
import { checksumsOf, type Unsettled } from './checksums';
import { compareRows, type RowCounts, type Sides } from './compare-rows';
import type { Mismatches } from './mismatch';

/** A smaller table is read in about the time that it takes to measure a slow link. */
const LARGE_BYTES = 4 * 1024 * 1024;
const LARGE_ROWS = 50_000;

export interface Outcome extends RowCounts {
  readonly method: 'rows' | 'checksums';
  readonly mismatches: Mismatches;
}

interface Request {
  readonly method: CheckSettings['method'];
  newMismatches(): Mismatches;
  readonly onRows?: Sides['onRows'];
}

/** The rows of a pair or, where its source is a table, those that meet a condition on each side. */
export function sidesOf({ source, target, rule, repeats }: Pair, where?: Unsettled['where']): Sides {
  const isTable = source instanceof TableSide;
  return {
    rule,
    repeats,
    isSorted: isTable && rule.key.length > 0,
    source: (context) => (isTable ? source.read(context, where?.source) : source.read(context)),
    target: (context) => target.read(context, where?.target),
  };
}

/** Compares all the rows of a pair, in the quickest way that is exact. */
export async function comparePair(
  pair: Pair,
  { method, newMismatches, onRows }: Request,
  context: NodeContext,
): Promise<Outcome> {
  const unsettled = await trySums(pair, method, context);
  const { settledRows = 0, where } = unsettled ?? {};
  const compare = async (sides: Sides | undefined): Promise<Outcome> => {
    const mismatches = newMismatches();
    const read = sides && (await compareRows(sides, context, (found) => mismatches.add(found)));
    return {
      method: unsettled ? 'checksums' : 'rows',
      sourceRows: settledRows + (read?.sourceRows ?? 0),
      targetRows: settledRows + (read?.targetRows ?? 0),
      mismatches,
    };
  };
  if (unsettled && !where) return compare(undefined);
  const sides = { ...sidesOf(pair, where), onRows };
  if (pair.repeats === 'never' || pair.repeats === 'count') return compare(sides);
  // To find the row that wins, every row must be kept to the end. A key that repeats shows as a missing row first.
  const hopeful = await compare({ ...sides, repeats: 'count' });
  return hopeful.mismatches.counts.missing === 0 ? hopeful : compare(sides);
}

async function trySums(
  pair: Pair,
  method: CheckSettings['method'],
  context: NodeContext,
): Promise<Unsettled | undefined> {
  const sums = method === 'rows' ? undefined : checksumsOf(pair);
  if (!sums || (method === 'auto' && !(await wouldTravelSlowly(pair, context)))) return undefined;
  try {
    return await sums(context);
  } catch (error) {
    // A row may be too long to be made one text, say. Reading the rows reports any fault that matters.
    if (!isRowlineError(error, 'fatal')) throw error;
    context.log.warn(
      { table: pair.table.name },
      `reading all rows, since checksums failed: ${error.message}`,
    );
    return undefined;
  }
}

async function wouldTravelSlowly({ source, target }: Pair, context: NodeContext): Promise<boolean> {
  const shapes = [source, target].flatMap((side) => (side instanceof TableSide ? side.shape : []));
  const isLarge = shapes.some(
    ({ estimatedBytes = 0, estimatedRows = 0 }) =>
      estimatedBytes >= LARGE_BYTES || estimatedRows >= LARGE_ROWS,
  );
  return isLarge && (await Promise.all(shapes.map(({ end }) => isLinkSlow(end, context)))).includes(true);
}
