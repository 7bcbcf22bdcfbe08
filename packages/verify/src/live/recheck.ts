import { isDeepStrictEqual } from 'node:util';
import type { NodeContext } from '@rowline/core';
import { comparePair, sidesOf } from '../compare/compare-pair';
import { compareRows } from '../compare/compare-rows';
import { kindOf, type Mismatch, Mismatches } from '../compare/mismatch';
import type { CheckSettings } from '../options';
import type { Pair } from '../plan/pair';
import { append, Partitions } from '../scratch/partitions';
import { Scratch } from '../scratch/scratch';
import type { RowRule } from '../values/row-rule';
import { byKeysOrElse, conditionsFor, keysInQuery } from './look-up';

const PAGE_ROWS = 20_000;

type Tagged = Mismatch & { readonly isEarlier?: boolean };

/** Reads the rows that differed again, and gives those whose difference has lasted. */
export function recheck(
  pair: Pair,
  suspects: Mismatches,
  { method, scratch }: Pick<CheckSettings, 'method'> & { readonly scratch: Scratch },
  context: NodeContext,
): Promise<Mismatches> {
  return byKeysOrElse(
    pair,
    async (keyed) => {
      const lasting = new Mismatches(scratch);
      for await (const page of suspects.kept.pages(keysInQuery(pair))) {
        const now: Mismatch[] = [];
        await compareRows(sidesOf(pair, conditionsFor(keyed, page)), context, (found) => {
          now.push(...found);
        });
        await lasting.add(lastingOf(pair.rule, page, now));
      }
      return lasting;
    },
    async () => {
      const own = new Scratch();
      try {
        const { mismatches } = await comparePair(
          pair,
          { method, newMismatches: () => new Mismatches(own) },
          context,
        );
        const lasting = new Mismatches(scratch);
        for await (const [earlier, now] of joined(suspects, mismatches, own)) {
          await lasting.add(lastingOf(pair.rule, earlier, now));
        }
        return lasting;
      } finally {
        await own.close();
      }
    },
  );
}

/** Both lists in parts that fit in memory, with each id in one part. */
async function* joined(
  earlier: Mismatches,
  now: Mismatches,
  scratch: Scratch,
): AsyncGenerator<readonly [Mismatch[], Mismatch[]], void> {
  const partitions = new Partitions<Tagged>(scratch);
  for await (const page of earlier.kept.pages(PAGE_ROWS)) {
    await partitions.add(page.map((mismatch) => ({ ...mismatch, isEarlier: true })));
  }
  for await (const page of now.kept.pages(PAGE_ROWS)) await partitions.add(page);
  for (const group of partitions.groups()) {
    const part: [Mismatch[], Mismatch[]] = [[], []];
    for await (const items of group) for (const item of items) part[item.isEarlier ? 0 : 1].push(item);
    yield part;
  }
}

function lastingOf(rule: RowRule, earlier: readonly Mismatch[], now: readonly Mismatch[]): Mismatch[] {
  const byId = new Map<string, Mismatch[]>();
  for (const mismatch of earlier) append(byId, mismatch.id, mismatch);
  return now.flatMap((mismatch) => {
    const before = byId.get(mismatch.id)?.find((each) => hasLasted(rule, each.first ?? each, mismatch));
    if (!before) return [];
    const { source, target } = before.first ?? before;
    const count = Math.min(mismatch.count, before.count);
    return { ...mismatch, count, first: { source, target } };
  });
}

/**
 * A row that is written all the time may differ at every look. It was only in flight if, wherever it differed at
 * first, it is equal now or both sides have moved on.
 */
function hasLasted(rule: RowRule, first: NonNullable<Mismatch['first']>, now: Mismatch): boolean {
  const { source, target } = first;
  if (!source || !target || kindOf(now) !== 'changed') {
    return isDeepStrictEqual(source, now.source) || isDeepStrictEqual(target, now.target);
  }
  const isStuck = (at: number): boolean =>
    !rule.columns[at]?.equal(now.source?.[at], now.target?.[at]) &&
    (isDeepStrictEqual(source[at], now.source?.[at]) || isDeepStrictEqual(target[at], now.target?.[at]));
  return rule.differing(source, target).some(isStuck);
}
