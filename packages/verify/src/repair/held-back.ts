import {
  type Column,
  type ColumnType,
  converter,
  type NodeContext,
  type Row,
  type Value,
} from '@rowline/core';
import { isTemporal, parseTimestamp } from '@rowline/core/internal';
import { findByName } from '@rowline/sql';
import type { Mismatch } from '../compare/mismatch';
import { type Follower, isFor } from '../live/jobs';
import type { Pair } from '../plan/pair';
import type { Workspace } from '../table-check';
import { type ColumnRule, convertOrMark } from '../values/column-rule';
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
export async function isUndelivered(
  table: TargetTable,
  { followers, context }: Workspace,
): Promise<(mismatch: Mismatch) => boolean> {
  const { pair, check, isKeyed } = table;
  const tests: ((row: Row) => boolean)[] = [];
  for (const job of isKeyed && !pair.isInsertOnly ? [] : followers) {
    const column = findByName(pair.source.columns, job.identity?.watermarkColumn ?? '', true);
    if (column && isFor(job, check.names.target)) tests.push(await isPast(job, pair, column, context));
  }
  return ({ source, target }) => source !== undefined && !target && tests.some((test) => test(source));
}

async function isPast(
  { position }: Follower,
  { source, target, rule, conversion }: Pair,
  column: Column,
  context: NodeContext,
): Promise<(row: Row) => boolean> {
  const { type } = column;
  const at = source.columns.indexOf(column);
  const last = rankOf(convertOrMark(converter(TEXT, type, conversion), position?.label, TEXT), type);
  if (!Number.isNaN(last)) return (row) => rankOf(row[at], type) > last;
  // A job of many tables does not show each one's watermark, but it has delivered the highest that the target has.
  const own = rule.columns[at] as ColumnRule;
  let highest: number | bigint = Number.NEGATIVE_INFINITY;
  for await (const batch of target.query(
    context,
    `SELECT MAX(${target.name(at)}) FROM ${target.shape.from}`,
  )) {
    const cell = batch.rows()[0]?.[0];
    if (cell !== null) highest = rankOf(cell, own.readAs);
  }
  return (row) => rankOf(own.expected(row[at]), own.readAs) > highest;
}

/** A number that sorts as the cell does, or NaN. */
function rankOf(cell: Value, type: ColumnType): number | bigint {
  if (typeof cell === 'number' || typeof cell === 'bigint') return cell;
  if (typeof cell !== 'string') return Number.NaN;
  const time = isTemporal(type) && parseTimestamp(cell);
  if (time) return BigInt(time.seconds) * 1_000_000_000n + BigInt(time.nanos);
  return type.kind === 'decimal' ? Number(cell) : Number.NaN;
}
