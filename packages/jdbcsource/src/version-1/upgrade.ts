import { type Batch, insertBatch, type Position, quoted, type RowSet } from '@rowline/core';
import { noNulls } from '../look-back/null-watermarks';
import type { Poll } from '../poll/poll';
import { reportReplaced } from '../poll/rewind';
import { sampleRows } from '../poll/samples';
import { isMeasurable } from '../poll/scale';
import type { Bounds } from '../record/bounds';
import { compact, type Slice, withoutHashes } from '../record/slice';
import { recheck, remember } from './recheck';
import { SeenRows, type StoredRows } from './seen-rows';

/** The value of a position of version 1. Every row below its window counts as delivered. */
interface Stored {
  readonly window?: {
    readonly from?: string;
    readonly to: string;
    /** Absent after `rowline state set`. */
    readonly seen?: StoredRows;
  };
  readonly nulls?: StoredRows;
  readonly fellTo?: string | null;
  readonly generation?: string;
}

/**
 * Fills an empty record from a position of version 1. It delivers the rows of the old window that the position
 * lacks, with positions of that same version, so an upgrade that is cut short just starts again.
 */
export async function* upgrade(
  poll: Poll,
  position: Position,
  settledBelow: (highest: string) => Promise<string | undefined>,
): AsyncGenerator<Batch> {
  const { record, queries, slicer, log, repeats } = poll;
  const stored = position.value as Stored;
  const { window } = stored;
  const seen = window?.seen && SeenRows.from(window.seen);
  const nulls = stored.nulls && SeenRows.from(stored.nulls);
  const batchOf = (rows: RowSet): Batch => {
    const value = { ...stored, window: window && { ...window, seen: seen?.store() }, nulls: nulls?.store() };
    return insertBatch(rows, { ...position, value });
  };

  if (window && seen) {
    await refuseReplaced(poll, stored, window, seen);
    if (window.from !== undefined) await adopt(poll, window.from, settledBelow);
    let pieces: Slice[] = [];
    // The last read of the window shows only rows that are delivered by its end.
    async function* read(): AsyncGenerator<RowSet> {
      pieces = [];
      for await (const data of queries.rows([window as Bounds])) {
        slicer.extend(pieces, data, { goesOn: true, remember: true });
        sampleRows(poll, data);
        yield data;
      }
    }
    const label = `with a watermark up to ${quoted(window.to)}`;
    const remedy = 'move past them with "rowline state set"';
    for await (const rows of recheck({ label, remedy, log, read }, seen, repeats)) {
      if (rows.length > 0) yield batchOf(rows);
    }
    const top = pieces.pop() ?? noNulls();
    record.slices = compact([...record.slices, ...pieces, { ...top, to: window.to }]);
  } else if (window) record.note({ start: window.to });

  if (nulls) {
    async function* read(): AsyncGenerator<RowSet> {
      record.nulls = noNulls();
      for await (const data of queries.rows('null')) {
        record.nulls = slicer.withRows(record.nulls, data.rows());
        yield data;
      }
    }
    const range = {
      label: 'whose watermark is NULL',
      remedy: 'leave them out with nullWatermarks: SKIP',
      log,
      read,
    };
    if (poll.settings.nullWatermarks === 'READ') {
      for await (const rows of recheck(range, nulls, repeats)) if (rows.length > 0) yield batchOf(rows);
    }
  }
  record.note({ fellTo: stored.fellTo });
  record.isUnsaved = true;
}

/** Records the rows below the old window as delivered, so that one that lands among them later is noticed. */
async function adopt(
  poll: Poll,
  before: string,
  settledBelow: (highest: string) => Promise<string | undefined>,
): Promise<void> {
  const { record, queries, slicer, shape } = poll;
  const highest = await queries.highest({ before });
  const settled = highest === undefined ? undefined : await settledBelow(highest);
  if (settled !== undefined) {
    const counter = slicer.forWatermarksAlone(shape.watermark);
    for await (const data of queries.watermarks({ to: settled, before })) {
      if (data.length > 0) counter.extend(record.slices, data, { goesOn: true, remember: false });
      record.slices = compact(record.slices);
    }
    record.slices = record.slices.map(withoutHashes);
  }
  let goesOn = false;
  for await (const data of queries.rows([{ after: record.top, before }])) {
    slicer.extend(record.slices, data, { goesOn, remember: true });
    record.slices = compact(record.slices);
    sampleRows(poll, data);
    goesOn = true;
  }
}

/** A table that was only rewritten has the rows of the window as they were. */
async function refuseReplaced(
  poll: Poll,
  { generation }: Stored,
  window: Bounds,
  seen: SeenRows,
): Promise<void> {
  const { shape, span, queries } = poll;
  if (!generation || generation === shape.table?.generation) return;
  if (!isMeasurable(shape.watermark.type) || span.ticksPerMs !== undefined) return;
  const now = new SeenRows(seen.identity);
  for await (const data of queries.rows([window])) remember(now, data);
  if (now.count > 0 && !now.matches(seen, true)) reportReplaced(poll, window.to);
}
