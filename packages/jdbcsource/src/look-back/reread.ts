import { quoted, type Row, RowlineError, rowSet } from '@rowline/core';
import type { Delivery, Poll } from '../poll/poll';
import type { Totals } from '../poll/poll-queries';
import { type HashPages, hashCount } from '../record/hash-pages';
import { limitsOf, type Slice } from '../record/slice';
import { hashMatcher, idMatcher, type Matcher, survey } from './matchers';
import { noteFormerNulls } from './null-watermarks';

interface Options {
  /** What the server counted just before. */
  readonly totals?: Totals;
  /** Hash the rows of a slice that has no hashes. */
  readonly remember?: boolean;
}

/** One read of a slice, which delivers the rows that a matcher calls new. */
class Pass {
  /** The slice as the record has it now. */
  slice: Slice;
  /** The same range as new slices, if that was asked for. */
  readonly pieces: Slice[] = [];
  readonly counts = { delivered: 0, new: 0, unsure: 0 };
  /** The sum of the watermarks that were read, where the slice has ids. */
  idSum = 0n;
  /** The last new rows, which are in the record but are yielded only with all else that the read has shown. */
  last: Delivery | undefined;
  readonly #poll: Poll;

  constructor(poll: Poll, slice: Slice) {
    this.#poll = poll;
    this.slice = slice;
  }

  async *run(matcher: Matcher, cut: { remember: boolean } | undefined): AsyncGenerator<Delivery> {
    const { queries, record, slicer } = this.#poll;
    for await (const data of queries.rows(record.rangesOf(this.slice))) {
      const rows = data.rows();
      const verdicts = matcher.judge(rows);
      for (const verdict of verdicts) this.counts[verdict]++;
      if (this.slice.ids) this.idSum += slicer.idSumOf(rows);
      if (cut) slicer.extend(this.pieces, rowSet(data.columns, rows, data.bytes), { ...cut, goesOn: true });
      const fresh = rows.filter((_, index) => verdicts[index] === 'new');
      if (fresh.length === 0) continue;
      if (this.last) yield { ...this.last, continues: this.#splitsTie(this.last, fresh[0] as Row) };
      this.update(slicer.withRows(this.slice, fresh));
      this.last = { rows: rowSet(data.columns, fresh) };
    }
  }

  update(slice: Slice): void {
    this.#poll.record.replace(this.slice, [slice]);
    this.slice = slice;
  }

  /** Ids alone cannot say that only some rows of a watermark were delivered. */
  #splitsTie({ rows }: Delivery, next: Row): boolean {
    const { slicer } = this.#poll;
    return !this.slice.hashes && slicer.watermarkOf(rows.rows().at(-1) as Row) === slicer.watermarkOf(next);
  }
}

/** Reads a slice, delivers what it lacks, and brings its record up to date. */
export function reread(poll: Poll, slice: Slice, options: Options = {}): AsyncGenerator<Delivery> {
  return slice.hashes
    ? rereadHashed(poll, slice, slice.hashes, options)
    : rereadCounted(poll, slice, options);
}

async function* rereadHashed(
  poll: Poll,
  slice: Slice,
  pages: HashPages,
  { totals }: Options,
): AsyncGenerator<Delivery> {
  const { record, slicer } = poll;
  const isNulls = slice === record.nulls;
  const { by } = slicer.hashes.identity;
  const pass = new Pass(poll, slice);
  // Rows that land below one dated far ahead would otherwise make its slice grow without end.
  const isTooLarge = !isNulls && (totals?.count ?? 0) > 2 * limitsOf(record.slices).hashed;
  const cut = isTooLarge ? { remember: true } : undefined;
  let count: number;
  let gone: readonly number[] = [];
  let hasRead = true;
  if (by === 'both' && hashCount(pages) > 0) {
    const found = await survey(poll, slice, pages);
    ({ count, gone } = found);
    if (found.pages !== pages) pass.update({ ...slice, hashes: found.pages, count, checksum: undefined });
    hasRead = found.matcher !== undefined;
    if (found.matcher) yield* pass.run(found.matcher, cut);
    if (hasRead) count = pass.counts.delivered + pass.counts.new;
  } else {
    const matcher = hashCount(pages) > 0 ? hashMatcher(poll, pages) : EVERY_ROW;
    yield* pass.run(matcher, cut);
    count = pass.counts.delivered + pass.counts.new;
    // A key that is gone stays on record, so that its row is not sent again if it comes back into a filter.
    const removal = by === 'key' && !isNulls ? undefined : matcher.removeGone?.(pass.slice.hashes ?? []);
    if (removal?.removed.length) pass.update({ ...pass.slice, hashes: removal.kept });
    gone = removal?.removed ?? [];
  }
  if (isNulls) noteFormerNulls(poll, gone);

  const isWhole = pass.counts.unsure === 0;
  const checksum = isWhole && totals?.count === count ? totals.sum : undefined;
  const idSum = slice.ids && hasRead ? `${pass.idSum}` : pass.slice.idSum;
  if (isWhole && pass.pieces.length > 1) record.replace(pass.slice, endingAt(pass.pieces, slice.to));
  else if (count !== pass.slice.count || checksum !== pass.slice.checksum || idSum !== pass.slice.idSum)
    pass.update({
      ...pass.slice,
      count,
      checksum,
      idSum,
      changedAt: isWhole ? pass.slice.changedAt : Date.now(),
    });
  if (pass.last) yield pass.last;
}

const EVERY_ROW: Matcher = { judge: (rows) => rows.map(() => 'new') };

async function* rereadCounted(
  poll: Poll,
  slice: Slice,
  { totals, remember }: Options,
): AsyncGenerator<Delivery> {
  const { record, shape, slicer } = poll;
  const isExact = shape.isUnique && slice.ids !== undefined;
  const isTooLarge = (totals?.count ?? 0) > 2 * limitsOf(record.slices).counted;
  const hashesRows = remember || !isExact;
  const pass = new Pass(poll, slice);
  yield* pass.run(idMatcher(poll, slice), hashesRows || isTooLarge ? { remember: hashesRows } : undefined);
  const { delivered } = pass.counts;
  const missed = isExact ? 0 : delivered - slice.count;
  if (missed > 0) {
    if (pass.last) yield pass.last;
    return yield* recoverMissed(poll, pass, missed);
  }
  // Where one late row has come, more may follow, so the slice is remembered again.
  const isActive = remember || pass.counts.new > 0;
  if (isActive && pass.pieces.length > 0) record.replace(pass.slice, endingAt(pass.pieces, slice.to));
  else {
    const count = delivered + pass.counts.new;
    const hashes = remember && !slicer.idsSuffice ? [] : undefined;
    pass.update({ ...pass.slice, count, hashes, idSum: slice.ids && `${pass.idSum}` });
  }
  if (pass.last) yield pass.last;
}

/** A slice has more rows than were delivered from it, and it no longer knows which. */
async function* recoverMissed(poll: Poll, pass: Pass, missed: number): AsyncGenerator<Delivery> {
  const { record, queries, slicer, settings, shape, log } = poll;
  const { slice } = pass;
  const { after, to } = record.boundsOf(slice);
  const lower = after === undefined ? '' : `above ${quoted(after)} and `;
  const place =
    slice === record.nulls
      ? `NULL in ${quoted(shape.watermark.name)}`
      : `${quoted(shape.watermark.name)} ${lower}up to ${quoted(to as string)}`;
  const fact = `${missed} ${missed === 1 ? 'row' : 'rows'} with ${place} came too late to be told from those already delivered`;
  let { pieces } = pass;
  if (poll.repeats !== 'never') {
    log.warn({ missed }, `${fact}, so that range is sent again`);
    pieces = [];
    for await (const rows of queries.rows(record.rangesOf(slice))) {
      slicer.extend(pieces, rows, { goesOn: true, remember: true });
      yield { rows };
    }
  } else if (settings.onRewind === 'WARN') log.warn({ missed }, `${fact}, and the target lacks them`);
  else {
    const remedy =
      'Copy the rows of that range that the target lacks, and run once with onRewind: WARN; or write with UPSERT or INSERT_IGNORE, which take the range again. A longer lookback prevents this';
    throw new RowlineError('fatal', 'ROWS_MISSED', `${fact}. ${remedy}`);
  }
  if (pieces.length > 0) record.replace(slice, endingAt(pieces, slice.to));
}

/** The range stays the same even if its highest row is gone. */
function endingAt(pieces: readonly Slice[], to: string): Slice[] {
  return pieces.with(-1, { ...(pieces.at(-1) as Slice), to });
}
