import { quoted, type Row, RowlineError } from '@rowline/core';
import type { Poll } from '../poll/poll';
import {
  HashBag,
  type HashPages,
  joinPages,
  packHashes,
  removeRows,
  unpackHashes,
} from '../record/hash-pages';
import { includes, unpackRanges } from '../record/id-ranges';
import type { Slice } from '../record/slice';
import { idOf } from '../record/slicer';

/** `unsure`: it is left for the next check, as it came or changed while this one was under way. */
type Verdict = 'delivered' | 'new' | 'unsure';

/** Tells the delivered rows of a slice from the others, during one read of it. */
export interface Matcher {
  judge(rows: readonly Row[]): Verdict[];
  /** After the read: takes the rows that it did not show out of these pages. */
  removeGone?(pages: HashPages): { kept: HashPages; removed: number[] };
}

/** For a slice that knows only its watermarks, or not even those. */
export function idMatcher({ slicer }: Poll, { ids }: Slice): Matcher {
  const ranges = ids && unpackRanges(ids);
  const isNew = (row: Row): boolean =>
    ranges !== undefined && !includes(ranges, idOf(slicer.watermarkOf(row)));
  return { judge: (rows) => rows.map((row) => (isNew(row) ? 'new' : 'delivered')) };
}

/** For a slice whose rows have one hash each. */
export function hashMatcher({ slicer }: Poll, pages: HashPages): Matcher {
  const delivered = new HashBag(unpackHashes(pages));
  return {
    judge: (rows) =>
      Array.from(slicer.hashes.of(rows), (hash) => (delivered.take(hash) ? 'delivered' : 'new')),
    removeGone: (current) =>
      delivered.size === 0
        ? { kept: current, removed: [] }
        : removeRows(current, 1, (hashes, at) => delivered.take(hashes[at] as number)),
  };
}

export interface Survey {
  readonly count: number;
  /** The slice's hashes, with changed rows as they are now and without those that are gone. */
  readonly pages: HashPages;
  readonly gone: readonly number[];
  /** For a second read, if there are new rows. */
  readonly matcher: Matcher | undefined;
}

/**
 * With no whole key, whether a row is new or has changed can depend on the rows after it. So a first read only
 * looks: a row that is not known has changed if another with its watermark and partial key is gone.
 */
export async function survey(poll: Poll, slice: Slice, pages: HashPages): Promise<Survey> {
  const { hashes } = poll.slicer;
  const stored = unpackHashes(pages);
  const contents = new HashBag(hashes.pick(stored, 'last'));
  const unknown: [identity: number, content: number][] = [];
  let count = 0;
  for await (const data of poll.queries.rows(poll.record.rangesOf(slice))) {
    const read = hashes.of(data.rows());
    count += data.length;
    for (let at = 0; at < read.length; at += 2) {
      if (!contents.take(read[at + 1] as number)) unknown.push([read[at] as number, read[at + 1] as number]);
    }
  }
  if (unknown.length === 0 && contents.size === 0) return { count, pages, gone: [], matcher: undefined };

  const { kept, removed } = removeRows(pages, 2, (row, at) => contents.take(row[at + 1] as number));
  const vacated = new HashBag(removed.filter((_, at) => at % 2 === 0));
  const identities = new HashBag(hashes.pick(stored, 'first'));
  const arrivals = new HashBag(unknown.map(([identity]) => identity));
  const isChange = (identity: number): boolean => {
    if (!vacated.take(identity)) return false;
    if (hashes.identity.isKeyed) return true;
    if (isPrecise(poll, slice) && identities.copies(identity) === 1 && arrivals.copies(identity) === 1)
      return true;
    if (poll.repeats === 'never') throw inDoubt(poll, slice);
    return false;
  };
  const changed: number[] = [];
  const added: number[] = [];
  for (const [identity, content] of unknown) {
    if (isChange(identity)) changed.push(identity, content);
    else added.push(content);
  }
  const updated = joinPages(kept, packHashes(changed));
  const gone = removeRows(packHashes(removed), 2, (row, at) => vacated.take(row[at] as number)).removed;
  const matcher =
    added.length > 0 ? surveyedMatcher(poll, updated, identities, new HashBag(added)) : undefined;
  return { count: count - added.length, pages: updated, gone, matcher };
}

function surveyedMatcher({ slicer }: Poll, pages: HashPages, identities: HashBag, added: HashBag): Matcher {
  const delivered = new HashBag(slicer.hashes.pick(unpackHashes(pages), 'last'));
  return {
    judge(rows) {
      const read = slicer.hashes.of(rows);
      return rows.map((_, index): Verdict => {
        const identity = read[index * 2] as number;
        const content = read[index * 2 + 1] as number;
        if (delivered.take(content)) return 'delivered';
        return added.take(content) || identities.copies(identity) === 0 ? 'new' : 'unsure';
      });
    },
  };
}

/** Below the top, a late row is most unlikely to have the very watermark that one other row has just given up. */
function isPrecise({ record, shape }: Poll, slice: Slice): boolean {
  const { type } = shape.watermark;
  const isCoarse = type.kind === 'date' || ('precision' in type && type.precision === 0);
  return !isCoarse && slice !== record.nulls && slice !== record.slices.at(-1);
}

function inDoubt({ record }: Poll, slice: Slice): RowlineError {
  const place =
    slice === record.nulls ? 'whose watermark is NULL' : `with a watermark up to ${quoted(slice.to)}`;
  const problem =
    'some have gone and others have come, and with no key in the result Rowline cannot tell new rows from changed ones';
  const message = `stopping, so as not to skip or repeat a row ${place}: ${problem}. Select the table's primary key, or set keyColumns`;
  return new RowlineError('fatal', 'ROWS_IN_DOUBT', message);
}
