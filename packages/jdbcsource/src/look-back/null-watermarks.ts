import { type Row, type RowSet, rowSet } from '@rowline/core';
import type { Poll } from '../poll/poll';
import {
  HashBag,
  type HashPages,
  hashCount,
  joinPages,
  packHashes,
  removeRows,
  unpackHashes,
} from '../record/hash-pages';
import type { Slice } from '../record/slice';

/** Sorting a large record again for each batch would cost more than all else. */
const bags = new WeakMap<HashPages, HashBag>();

export function noNulls(): Slice {
  return { to: '', count: 0, hashes: [], changedAt: 0 };
}

/** Keeps the hashes of rows that no longer have a NULL watermark, until they show up with a value. */
export function noteFormerNulls({ record, repeats }: Poll, gone: readonly number[]): void {
  if (gone.length === 0 || repeats === 'wanted') return;
  const hashes = joinPages(record.formerNulls?.hashes ?? [], packHashes(gone));
  record.setFormerNulls({ ...noNulls(), hashes, changedAt: Date.now() });
}

/** Leaves out the rows that were delivered while their watermark was NULL, unless the sink can update them. */
export function withoutFormerNulls(poll: Poll, data: RowSet): RowSet {
  const { record, slicer, repeats } = poll;
  const { identity } = slicer.hashes;
  // Only a whole key shows that a row is the same one while its NULL version may still be there.
  const holders = [record.formerNulls, identity.by === 'key' ? record.nulls : undefined].filter(
    (slice): slice is Slice => slice?.hashes !== undefined && hashCount(slice.hashes) > 0,
  );
  if (repeats === 'wanted' || holders.length === 0 || data.length === 0) return data;
  const place = identity.watermark[1];
  // Rows without a watermark are read by themselves.
  if (data.slice(0, 1).rows()[0]?.[place] === null) return data;
  const which = identity.isKeyed ? 'first' : 'last';
  const offset = which === 'first' ? 0 : slicer.hashes.width - 1;
  let rows = data.rows();
  for (const slice of holders) {
    const pages = slice.hashes as HashPages;
    const bag = bags.get(pages) ?? new HashBag(slicer.hashes.pick(unpackHashes(pages), which));
    const asNull = slicer.hashes.of(rows.map((row): Row => row.with(place, null)));
    const hashes = slicer.hashes.pick(asNull, which);
    const matched: number[] = [];
    rows = rows.filter((_, index) => {
      const isMatched = bag.take(hashes[index] as number);
      if (isMatched) matched.push(hashes[index] as number);
      return !isMatched;
    });
    bags.set(pages, bag);
    if (matched.length === 0) continue;
    const leaving = new HashBag(matched);
    const { kept } = removeRows(pages, slicer.hashes.width, (row, at) =>
      leaving.take(row[at + offset] as number),
    );
    bags.delete(pages);
    bags.set(kept, bag);
    const rest = {
      ...slice,
      hashes: kept,
      count: Math.max(0, slice.count - matched.length),
      checksum: undefined,
    };
    if (slice === record.nulls) record.replace(slice, [rest]);
    else record.setFormerNulls(rest);
  }
  return rows.length === data.length ? data : rowSet(data.columns, rows);
}
