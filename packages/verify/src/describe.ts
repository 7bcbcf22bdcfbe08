import { type ColumnType, cellText, type Row, type Value } from '@rowline/core';
import { kindOf, type Mismatch } from './compare/mismatch';
import type { ColumnDifference, RowDifference, ValueText } from './report';
import { type ColumnRule, isUnfit } from './values/column-rule';
import type { RowRule } from './values/row-rule';

const LONGEST_TEXT = 1000;
/** How much a shortened value shows of what comes before its first difference. */
const LEAD = 20;

export function describeMismatch(rule: RowRule, mismatch: Mismatch): RowDifference {
  const { source, target, count } = mismatch;
  const places = rule.key.length > 0 ? rule.key : [...rule.columns.keys()];
  const key = places.map((at) => {
    const { column, from, readAs } = rule.columns[at] as ColumnRule;
    const text = target ? textOf(target[at], readAs) : textOf((source as Row)[at], from);
    return [column.name, shortened(text, 0)];
  });
  const differing = source && target ? rule.differing(source, target) : [];
  return {
    kind: kindOf(mismatch),
    key: Object.fromEntries(key),
    count,
    columns: differing.map((at) => describeCells(rule.columns[at] as ColumnRule, source?.[at], target?.[at])),
  };
}

function describeCells(rule: ColumnRule, sourceCell: Value, targetCell: Value): ColumnDifference {
  const source = textOf(sourceCell, rule.from);
  const target = textOf(targetCell, rule.readAs);
  let same = 0;
  while (source && target && same < source.length && source[same] === target[same]) same++;
  const start = same + LEAD > LONGEST_TEXT ? same - LEAD : 0;
  const expected = rule.expected(sourceCell);
  const texts = {
    name: rule.column.name,
    source: shortened(source, start),
    target: shortened(target, start),
  };
  return isUnfit(expected) ? { ...texts, problem: expected.unfit } : texts;
}

function textOf(cell: Value, type: ColumnType): ValueText {
  if (cell === null || cell === undefined) return null;
  if (isUnfit(cell)) return cell.text;
  // `cellText` would leave out the offset that an instant was written with.
  return typeof cell === 'string' ? cell : cellText(cell, type);
}

function shortened(text: ValueText, start: number): ValueText {
  if (text === null || (start === 0 && text.length <= LONGEST_TEXT)) return text;
  const end = start + LONGEST_TEXT;
  // A slice would keep the whole text in memory.
  const part = Buffer.from(text.slice(start, end)).toString();
  return `${start > 0 ? '…' : ''}${part}${text.length > end ? '…' : ''}`;
}
