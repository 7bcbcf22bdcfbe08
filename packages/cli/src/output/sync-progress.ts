import type { SyncReport, TableReport } from '@rowline/sync';
import { aligned, counted, duration, grouped } from './text';

const MOST_TABLE_LINES = 8;
/** An estimate from less time than this would only jump about. */
const SETTLING_MS = 1000;
/** A guess, for a table with no statistics. */
const ROW_BYTES = 100;

/** Words the progress of a sync: a line for each table in hand, and one for the whole. */
export class SyncMeter {
  /** When each table was first seen loading. */
  readonly #startedAt = new Map<number, number>();
  #loadStartedAt: number | undefined;

  lines({ tables, elapsedMs }: SyncReport): string[] {
    const active = [...tables.entries()].filter(
      ([, { status }]) => status === 'loading' || status === 'building',
    );
    if (active.length > 0) this.#loadStartedAt ??= elapsedMs;
    const rows = active
      .sort(([, a], [, b]) => Number(b.status === 'loading') - Number(a.status === 'loading'))
      .slice(0, MOST_TABLE_LINES)
      .map(([at, table]) => this.#tableCells(at, table, elapsedMs));
    return [...aligned(rows), this.#totalLine(tables, elapsedMs)];
  }

  #tableCells(at: number, table: TableReport, elapsedMs: number): string[] {
    const { target, status, rows, estimatedRows } = table;
    if (status === 'building') return [target.name, counted(rows, 'row'), 'keys and indexes', ''];
    const startedAt = this.#startedAt.get(at) ?? elapsedMs;
    this.#startedAt.set(at, startedAt);
    if (rows >= estimatedRows) return [target.name, counted(rows, 'row'), '', ''];
    const share = rows / estimatedRows;
    const count = `${grouped(rows)} of about ${counted(estimatedRows, 'row')}`;
    return [target.name, count, `${Math.floor(share * 100)}%`, timeLeft(share, elapsedMs - startedAt)];
  }

  #totalLine(tables: readonly TableReport[], elapsedMs: number): string {
    const copied = tables.filter(({ action }) => action !== 'keep');
    const sum = (measure: (table: TableReport) => number): number =>
      copied.reduce((total, table) => total + measure(table), 0);
    const share = sum((table) => weightOf(table) * shareOf(table)) / sum(weightOf);
    const ended = tables.filter(({ status }) => status === 'done' || status === 'failed').length;
    return [
      `${ended} of ${counted(tables.length, 'table')}`,
      counted(
        sum(({ rows }) => rows),
        'row',
      ),
      duration(elapsedMs),
      ended === tables.length
        ? 'foreign keys and sequences'
        : timeLeft(share, elapsedMs - (this.#loadStartedAt ?? elapsedMs)),
    ]
      .filter(Boolean)
      .join(' | ');
  }
}

function weightOf({ estimatedBytes, estimatedRows, rows }: TableReport): number {
  return estimatedBytes || Math.max(estimatedRows, rows, 1) * ROW_BYTES;
}

/** Building a table's indexes takes about half as long as loading it. */
function shareOf({ status, rows, estimatedRows }: TableReport): number {
  if (status === 'done' || status === 'failed') return 1;
  const loaded = status === 'building' ? 1 : rows / Math.max(estimatedRows, rows, 1);
  return (loaded * 2) / 3;
}

function timeLeft(share: number, spentMs: number): string {
  if (!(share > 0 && share < 1) || spentMs < SETTLING_MS) return '';
  return `about ${duration(Math.max(SETTLING_MS, (spentMs * (1 - share)) / share))} left`;
}
