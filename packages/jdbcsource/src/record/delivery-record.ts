import { type Position, RowlineError } from '@rowline/core';
import type { ServerIdentity } from '@rowline/sql';
import type { Bounds, Ranges } from './bounds';
import type { RowIdentity } from './row-identity';
import type { Slice } from './slice';

const VERSION = 2;

/** A few delivered rows, by which a table that was rewritten is told from one that started again. */
export interface Sample {
  /** How many columns the hashes cover. */
  readonly width: number;
  readonly rows: readonly (readonly [watermark: string, hash: number])[];
}

/** Where the rows were read from. */
export interface Origin extends ServerIdentity {
  readonly address: string;
}

/** The small facts of a record, which are saved as they are. */
interface Notes {
  identity?: RowIdentity;
  origin?: Origin;
  /** Set by `rowline state set`: no row at or below it is ever looked at. */
  start?: string;
  /** The first load has not reached its end. */
  isLoading?: boolean;
  /** The writers that were in flight at a time, while some of them may not have ended. */
  barrier?: { readonly noted: string; readonly at: number };
  /** Set while the source's highest watermark is below the position: that value, or null if it has no rows. */
  fellTo?: string | null;
  /** That of the watermark's table, when it was last found to hold what was delivered. */
  generation?: string;
  generatorEpoch?: string;
  /** The table's count of writes, as of the last run that ended after one poll. */
  activity?: string;
  oldest?: Sample;
  newest?: Sample;
}

/** A slice with the places of its pages instead of their bytes. */
interface StoredSlice extends Omit<Slice, 'hashes' | 'ids' | 'checkedAt'> {
  readonly hashes?: readonly number[];
  readonly ids?: number;
}

interface StoredRecord extends Notes {
  readonly slices: readonly StoredSlice[];
  readonly nulls?: StoredSlice;
  readonly formerNulls?: StoredSlice;
}

/** The value of a position, for whatever server the next read finds. */
export function withoutOrigin({ value }: Pick<Position, 'value'>): unknown {
  return { ...(value as StoredRecord), origin: undefined, generation: undefined };
}

/** All that a streaming read has delivered. It is saved as the read's position. */
export class DeliveryRecord {
  notes: Readonly<Notes> = {};
  /** Something has changed since the last position was made. */
  isUnsaved = false;
  /** In the order of their watermarks, with no room between them. Nothing above the last was delivered. */
  slices: Slice[] = [];
  /** The delivered rows whose watermark is NULL. */
  nulls: Slice | undefined;
  /** Rows that were delivered with a NULL watermark and have since left, perhaps to come back with a value. */
  formerNulls: Slice | undefined;

  static from({ version, value, pages = [] }: Position): DeliveryRecord {
    if (version !== VERSION) {
      const message = `the checkpoint has format ${version}, which needs a newer release of @rowline/jdbcsource`;
      throw new RowlineError('fatal', 'NEWER_CHECKPOINT', message);
    }
    const pageAt = (place: number): Uint8Array => {
      const page = pages[place];
      if (page instanceof Uint8Array) return page;
      throw new RowlineError('fatal', 'BAD_CHECKPOINT', 'the position has lost some of its pages');
    };
    const load = ({ hashes, ids, ...rest }: StoredSlice): Slice => ({
      ...rest,
      hashes: hashes?.map(pageAt),
      ids: ids === undefined ? undefined : pageAt(ids),
    });
    const { slices, nulls, formerNulls, ...notes } = value as StoredRecord;
    const record = new DeliveryRecord();
    record.notes = notes;
    record.slices = slices.map(load);
    record.nulls = nulls && load(nulls);
    record.formerNulls = formerNulls && load(formerNulls);
    return record;
  }

  /** Every row above this watermark is new. */
  get top(): string | undefined {
    return this.slices.at(-1)?.to ?? this.notes.start;
  }

  /** The watermark that a slice starts just above. */
  below(index: number): string | undefined {
    return this.slices[index - 1]?.to ?? this.notes.start;
  }

  boundsOf(slice: Slice): Bounds {
    return { after: this.below(this.slices.indexOf(slice)), to: slice.to };
  }

  rangesOf(slice: Slice): Ranges {
    return slice === this.nulls ? 'null' : [this.boundsOf(slice)];
  }

  note(notes: Notes): void {
    const merged = { ...this.notes, ...notes };
    this.isUnsaved ||= JSON.stringify(merged) !== JSON.stringify(this.notes);
    this.notes = merged;
  }

  /** Puts slices of the same range in the place of one. */
  replace(slice: Slice, pieces: readonly Slice[]): void {
    this.isUnsaved = true;
    if (slice === this.nulls) this.nulls = pieces[0];
    else {
      const index = this.slices.indexOf(slice);
      if (index < 0) throw new Error('the slice is no longer in the record');
      this.slices = [...this.slices.slice(0, index), ...pieces, ...this.slices.slice(index + 1)];
    }
  }

  setFormerNulls(slice: Slice | undefined): void {
    this.isUnsaved = true;
    this.formerNulls = slice;
  }

  /** Never looks again at the slices before this one. */
  dropBelow(index: number): void {
    if (index <= 0) return;
    this.note({ start: this.below(index) });
    this.slices = this.slices.slice(index);
  }

  /** Of a backlog's many positions only a few are saved, so each is spelled out at the first need. */
  position(): Position {
    this.isUnsaved = false;
    const { notes, nulls, formerNulls } = this;
    const slices = [...this.slices];
    let stored: Stored | undefined;
    const store = (): Stored => {
      stored ??= storedForm(notes, slices, nulls, formerNulls);
      return stored;
    };
    return {
      version: VERSION,
      label: this.top ?? 'the start',
      bytes: slices.length * 8,
      get value() {
        return store().value;
      },
      get pages() {
        return store().pages;
      },
    };
  }
}

interface Stored {
  readonly value: StoredRecord;
  readonly pages: readonly Uint8Array[];
}

function storedForm(notes: Notes, slices: readonly Slice[], nulls?: Slice, formerNulls?: Slice): Stored {
  const pages: Uint8Array[] = [];
  const place = (page: Uint8Array): number => pages.push(page) - 1;
  const store = ({ to, count, hashes, checksum, ids, idSum, changedAt }: Slice): StoredSlice => ({
    to,
    count,
    hashes: hashes?.map(place),
    checksum,
    ids: ids && place(ids),
    idSum,
    changedAt,
  });
  const value = {
    ...notes,
    slices: slices.map(store),
    nulls: nulls && store(nulls),
    formerNulls: formerNulls && store(formerNulls),
  };
  return { value, pages };
}
