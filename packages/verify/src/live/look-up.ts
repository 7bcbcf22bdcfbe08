import {
  converter,
  isRowlineError,
  type NodeContext,
  type Row,
  type RowSet,
  type Value,
} from '@rowline/core';
import type { TableColumn } from '@rowline/sql';
import type { Mismatch } from '../compare/mismatch';
import { TableSide } from '../ends/table-side';
import type { Pair } from '../plan/pair';
import { type ColumnRule, convertOrMark, isUnfit } from '../values/column-rule';

/** Oracle takes 1,000 items in a list, and servers plan a long chain of ORs slowly. */
export function keysInQuery({ rule }: Pair): number {
  return rule.key.length === 1 ? 900 : 200;
}

/** Whether single rows can be read again by their keys, on both sides. */
export function canLookUp(pair: Pair): pair is Pair & { readonly source: TableSide } {
  const { source, target, rule } = pair;
  const isSearchable = (at: number): boolean =>
    source instanceof TableSide && source.canSearch(at) && target.canSearch(at);
  return rule.key.length > 0 && rule.key.every(isSearchable);
}

/** Conditions that find at least the rows of these mismatches. A collation may let them find others too. */
export function conditionsFor(
  pair: Pair & { readonly source: TableSide },
  mismatches: readonly Mismatch[],
): { readonly source: string; readonly target: string } {
  const { source, target, rule, conversion } = pair;
  const ruleAt = (at: number): ColumnRule => rule.columns[at] as ColumnRule;
  const backwards = rule.key.map((at) => {
    const { readAs } = ruleAt(at);
    const convert = converter(readAs, (source.shape.declared[at] as TableColumn).type, conversion);
    return (row: Row): Value => convertOrMark(convert, row[at], readAs);
  });
  const inSource = (rows: Pick<Mismatch, 'source' | 'target'>): Row =>
    rule.key.map((at, index) => (rows.source ? rows.source[at] : backwards[index]?.(rows.target as Row)));
  const inTarget = (rows: Pick<Mismatch, 'source' | 'target'>): Row =>
    rule.key.map((at) => (rows.target ? rows.target[at] : ruleAt(at).expected(rows.source?.[at])));
  const possible = (keys: readonly Row[]): Row[] => keys.filter((key) => !key.some(isUnfit));
  return {
    source: source.anyOf(rule.key, possible(mismatches.map(inSource))),
    target: target.anyOf(rule.key, possible(mismatches.map(inTarget))),
  };
}

/** The source's rows for these mismatches as they are now, by their ids. */
export async function sourceRowsNow(
  pair: Pair,
  mismatches: readonly Mismatch[],
  context: NodeContext,
): Promise<Map<string, Row>> {
  const wanted = new Set(mismatches.map(({ id }) => id));
  const rows = new Map<string, Row>();
  const take = async (batches: AsyncIterable<RowSet>): Promise<void> => {
    for await (const batch of batches) {
      for (const row of batch.rows()) {
        const id = pair.rule.id(row, true);
        if (wanted.has(id) && !(pair.repeats === 'first' && rows.has(id))) rows.set(id, row);
      }
    }
  };
  await byKeysOrElse(
    pair,
    async (keyed) => {
      for (let start = 0; start < mismatches.length; start += keysInQuery(pair)) {
        const page = mismatches.slice(start, start + keysInQuery(pair));
        await take(keyed.source.read(context, conditionsFor(keyed, page).source));
      }
    },
    () => take(pair.source.read(context)),
  );
  return rows;
}

/** A server may refuse a key that only the other side holds, such as a label that its enum lacks. */
export async function byKeysOrElse<Result>(
  pair: Pair,
  byKeys: (pair: Pair & { readonly source: TableSide }) => Promise<Result>,
  byScan: () => Promise<Result>,
): Promise<Result> {
  try {
    if (canLookUp(pair)) return await byKeys(pair);
  } catch (error) {
    if (!isRowlineError(error, 'fatal')) throw error;
  }
  return byScan();
}
