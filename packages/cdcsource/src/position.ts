import { randomBytes } from 'node:crypto';
import { type Position, RowlineError } from '@rowline/core';
import type { LogPlace, TableShape } from '@rowline/sql';

const VERSION = 1;

/** What a checkpoint remembers of a table that has been loaded. */
export interface TableState {
  /** The offset of its snapshot. The log's changes before that are in its rows already. */
  readonly loadedAt: number;
  readonly shape: TableShape;
  readonly key: readonly string[];
  /** The columns that were dropped since, which the log may still hold. */
  readonly dropped?: readonly string[];
  /** `stale`: it must be loaded again. `gone`: it is not followed now, and the target keeps its rows. */
  readonly status?: 'stale' | 'gone';
}

/** By `displayName`. */
export type TableStates = ReadonlyMap<string, TableState>;

export interface Mark {
  /** Names what the job has made on the source. It is saved before any of that exists. */
  readonly name: string;
  /** Absent until the first snapshot. */
  readonly place?: LogPlace;
  /** When the source was at that place, in milliseconds since 1970. */
  readonly time?: number;
}

export function newMark(): Mark {
  return { name: `rowline_${randomBytes(8).toString('hex')}` };
}

/** The tables seldom change, and a page that is the same is not saved again. */
const pages = new WeakMap<TableStates, Uint8Array[]>();

export function positionOf(mark: Mark, tables: TableStates, label: string): Position {
  const page = pages.get(tables) ?? [Buffer.from(JSON.stringify([...tables]))];
  pages.set(tables, page);
  return { version: VERSION, value: mark, pages: page, label };
}

export function markOf({ version, value }: Omit<Position, 'pages'>): Mark {
  const mark = value as Partial<Mark> | null;
  // The name goes into SQL as it is.
  if (version === VERSION && /^rowline_[0-9a-f]+$/.test(mark?.name ?? '')) return mark as Mark;
  const cause = version > VERSION ? 'was written by a later release of Rowline' : 'is not one of cdcsource';
  throw new RowlineError('config', 'BAD_POSITION', `the checkpoint ${cause}`);
}

export function tablesOf({ pages: [page] = [] }: Position): TableStates {
  if (!page) throw new RowlineError('config', 'BAD_POSITION', 'the checkpoint has lost its list of tables');
  return new Map(JSON.parse(Buffer.from(page).toString()));
}
