import { type Position, RowlineError } from '@rowline/core';
import { SeenRows, type StoredRows } from './seen-rows';

const VERSION = 1;

/** The range of watermarks that the next poll reads again, to catch late ties. All below it is delivered. */
export interface Window {
  /** Absent if a lookback reaches below the type's lowest value. */
  readonly from?: string;
  /** The highest watermark delivered. */
  readonly to: string;
  /** Absent after `rowline state set`: whatever is in the range counts as delivered. */
  readonly seen?: SeenRows;
}

interface StoredProgress {
  readonly window?: Omit<Window, 'seen'> & { readonly seen?: StoredRows };
  readonly nulls?: StoredRows;
  readonly fellTo?: string | null;
  readonly generation?: string;
}

/** How far a streaming read has come. Watermarks are held as their canonical text. */
export class Progress {
  window: Window | undefined;
  /** The delivered rows whose watermark is NULL. */
  nulls: SeenRows | undefined;
  /** Set while the source's highest watermark is below the window: that value, or null if it has no rows. */
  fellTo: string | null | undefined;
  /** That of the watermark's table, when it was last found to hold what was delivered. */
  generation: string | undefined;

  static from(position: Position | undefined): Progress {
    const progress = new Progress();
    if (!position) return progress;
    if (position.version !== VERSION) {
      const message = `the checkpoint has format ${position.version}, which needs a newer release of @rowline/jdbcsource`;
      throw new RowlineError('fatal', 'NEWER_CHECKPOINT', message);
    }
    const { window, nulls, fellTo, generation } = position.value as StoredProgress;
    progress.window = window && { ...window, seen: window.seen && SeenRows.from(window.seen) };
    progress.nulls = nulls && SeenRows.from(nulls);
    progress.fellTo = fellTo;
    progress.generation = generation;
    return progress;
  }

  position(): Position {
    const { window, nulls, fellTo, generation } = this;
    const value: StoredProgress = {
      window: window && { ...window, seen: window.seen?.store() },
      nulls: nulls?.count ? nulls.store() : undefined,
      fellTo,
      generation,
    };
    return { version: VERSION, value, label: window?.to ?? 'the start' };
  }
}
