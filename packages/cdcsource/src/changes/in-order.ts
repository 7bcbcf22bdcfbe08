import type { Change } from '@rowline/core';
import type { LogPlace, RowImage } from '@rowline/sql';
import type { RowStep, Step } from './step';

/**
 * The steps as changes in the order of the log, with neighbours that are alike joined. With `label`, each change
 * stays within one transaction, and has that transaction's position.
 */
export function inOrder(steps: readonly Step[], label?: (place: LogPlace) => string): Change[] {
  const changes: Change[] = [];
  for (let start = 0, end = 1; start < steps.length; start = end++) {
    const first = steps[start] as Step;
    const { place } = first.transaction;
    const position = place && label?.(place);
    if (first.op === 'truncate') {
      changes.push({ op: 'deleteWhere', table: first.destination.table, where: [], position });
      continue;
    }
    // One statement cannot update a row twice.
    const updated = first.op === 'update' && !first.before ? new Set([first.oldKey]) : undefined;
    for (let next = steps[end]; isAlike(first, next); next = steps[++end]) {
      if ((label && next.transaction !== first.transaction) || updated?.has(next.oldKey)) break;
      updated?.add(next.oldKey);
    }
    const { op, route, cascades } = first;
    const run = steps.slice(start, end) as RowStep[];
    const images = run.map(({ row }) => row);
    const olds = first.before && run.map(({ before }) => before as RowImage);
    changes.push({
      op,
      table: route.destination.table,
      rows: op === 'delete' ? route.identities(images) : route.rows(images),
      before: olds && (cascades ? route.rows(olds) : route.identities(olds)),
      cascades,
      position,
    });
  }
  return changes;
}

function isAlike(first: RowStep, next: Step | undefined): next is RowStep {
  if (next?.op !== first.op) return false;
  return next.route === first.route && next.cascades === first.cascades && !next.before === !first.before;
}
