import type { Row } from '@rowline/core';
import type { Fix, Step } from './commit';
import type { TargetTable } from './target-table';

export function upsertStep(table: TargetTable, fixes: readonly Fix[]): Step {
  const rows = fixes.map(({ mismatch }) => mismatch.source as Row);
  return { change: table.fromSource('upsert', rows), fixes };
}

export function deleteStep(table: TargetTable, fixes: readonly Fix[]): Step {
  const rows = fixes.map(({ mismatch }) => mismatch.target as Row);
  return { change: table.fromTarget('delete', rows), fixes };
}
