import { type ColumnType, converter, type Value } from '@rowline/core';
import { isTemporal, parseTimestamp } from '@rowline/core/internal';
import { findByName } from '@rowline/sql';
import type { Mismatch } from '../compare/mismatch';
import { type Follower, isFor } from '../live/jobs';
import type { Workspace } from '../table-check';
import { convertOrMark } from '../values/column-rule';
import type { Relations } from './relations';
import type { TargetTable } from './target-table';

const TEXT: ColumnType = { kind: 'text' };

/** Why nothing may be written to the table, if that is so. */
export function refusalFor(table: TargetTable, { logs }: Workspace): string | undefined {
  if (table.isKeyed || !logs.isBehind) return table.pair.cannotRepair;
  return 'its job is behind the source, and with no key it would repeat what is repaired; repair while the job runs';
}

/** Why a delete from the table would take other rows with it, if it would. */
export function refusalToDelete(
  { table, isKeyed, onlyLacksRows }: TargetTable,
  relations: Relations,
): string | undefined {
  if (onlyLacksRows) return undefined;
  if (relations.hasHeirs(table))
    return 'other tables inherit from it, and a delete would reach their rows too';
  if (isKeyed || !relations.cascades(table)) return undefined;
  return 'with no key, sound rows must be deleted and put back, and that would cascade to other tables';
}

/**
 * Finds the missing rows that a polling job has yet to read. If the job only inserts, it would fail on such a row
 * once it was repaired or, with no key, write it a second time.
 */
export function isUndelivered(table: TargetTable, { followers }: Workspace): (mismatch: Mismatch) => boolean {
  const { pair, check, isKeyed } = table;
  if (isKeyed && !pair.isInsertOnly) return () => false;
  const tests = followers
    .filter((job) => isFor(job, check.names.target))
    .flatMap((job) => beyond(job, table) ?? []);
  return ({ source, target }) => source !== undefined && !target && tests.some((test) => test(source));
}

function beyond(
  { identity, position }: Follower,
  { pair }: TargetTable,
): ((row: readonly Value[]) => boolean) | undefined {
  const { columns } = pair.source;
  const column = findByName(columns, identity?.watermarkColumn ?? '', true);
  if (!column || position?.label === undefined) return undefined;
  const last = rankOf(
    convertOrMark(converter(TEXT, column.type, pair.conversion), position.label, TEXT),
    column.type,
  );
  const at = columns.indexOf(column);
  return (row) => rankOf(row[at], column.type) > last;
}

/** A number that sorts as the cell does, or NaN. */
function rankOf(cell: Value, type: ColumnType): number | bigint {
  if (typeof cell === 'number' || typeof cell === 'bigint') return cell;
  if (typeof cell !== 'string') return Number.NaN;
  const time = isTemporal(type) && parseTimestamp(cell);
  if (time) return BigInt(time.seconds) * 1_000_000_000n + BigInt(time.nanos);
  return type.kind === 'decimal' ? Number(cell) : Number.NaN;
}
