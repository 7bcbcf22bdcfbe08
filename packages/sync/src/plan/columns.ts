import { quoted } from '@rowline/core';
import { type ColumnSchema, displayName, findByName } from '@rowline/sql';
import type { TableDesign } from '@rowline/sql/design';
import type { Placement, PlannedColumn } from './plan-types';

export function columnLabel({ source }: Placement, { name }: ColumnSchema): string {
  return `${displayName(source)}.${quoted(name, 200)}`;
}

/** Pairs columns by name. Those that the target computes are left to it. */
export function pairColumns(
  table: Placement,
  design: TableDesign | undefined,
  fit: (name: string) => string,
  refuse: (problem: string) => void,
): PlannedColumn[] {
  const { definition, existing, target, action } = table;
  const pairs = definition.columns.flatMap((column, at): PlannedColumn[] => {
    const present = findByName(existing?.columns ?? [], fit(column.name), true);
    if (present) return present.generated ? [] : [{ source: column.name, target: present.name }];
    const designed = design?.columns[at];
    if (designed) return designed.isGenerated ? [] : [{ source: column.name, target: designed.name }];
    refuse(
      `${displayName(target)} has no column for ${columnLabel(table, column)}; add it, or exclude the table`,
    );
    return [];
  });
  const filled = new Set(pairs.map((pair) => pair.target));
  if (filled.size < pairs.length)
    refuse(`two columns of ${displayName(definition)} would go to one of the target`);
  for (const column of action === 'keep' ? [] : (existing?.columns ?? [])) {
    if (filled.has(column.name) || fillsItself(column)) continue;
    refuse(
      `${displayName(target)}.${quoted(column.name)} is NOT NULL with no default, and the source has no such column`,
    );
  }
  return pairs;
}

function fillsItself(column: ColumnSchema): boolean {
  return Boolean(
    column.nullable || column.default || column.generated || column.counter || column.domain?.default,
  );
}
