import { quoted, RowlineError } from '@rowline/core';
import type { Sample } from '../record/delivery-record';
import { includes, unpackRanges } from '../record/id-ranges';
import type { Slice } from '../record/slice';
import type { Poll } from './poll';
import { findSample, findSamples } from './samples';
import { isMeasurable, ticksOf } from './scale';

const REMEDY = '"rowline state reset" reads everything again, and "rowline state set" moves the position';

/**
 * Stops a job whose source gives out numbers again that were delivered before. A time needs no such check, as
 * a source that starts again goes on with the clock.
 */
export async function checkForRewind(poll: Poll, hasTopRow: boolean): Promise<void> {
  const { record, session, shape, span } = poll;
  const { table, watermark } = shape;
  if (!isMeasurable(watermark.type) || span.ticksPerMs !== undefined) return;
  const generation = table?.generation && (await session.table(table))?.generation;
  const before = record.notes.generation;
  const hasDelivered = record.slices.length > 0;
  if (hasDelivered && !hasTopRow) return noteFall(poll, generation !== undefined && generation === before);
  const { fellTo, newest } = record.notes;
  if (fellTo !== undefined && shape.isUnique && shape.isUnfiltered && newest) {
    const hadGone = ([text]: Sample['rows'][number]): boolean =>
      fellTo === null || ticks(poll, text) > ticks(poll, fellTo);
    const gone = { ...newest, rows: newest.rows.filter(hadGone) };
    if ((await findSample(poll, gone)) === 'different')
      report(
        poll,
        `the source has other rows in place of those that were deleted up to ${quoted(record.top ?? '')}`,
        true,
      );
  }
  record.note({ fellTo: undefined });
  if (!table || generation === before) return;
  const generatorEpoch = await session.run(async (connection) =>
    session.dialect.polling?.generatorEpoch?.(connection, table, watermark.origin?.column ?? ''),
  );
  const hasKeptCounting = generatorEpoch !== undefined && generatorEpoch === record.notes.generatorEpoch;
  // A table that was only rewritten still has some of the sampled rows as they were.
  if (hasDelivered && before && !hasKeptCounting && (await findSamples(poll)) !== 'same')
    reportReplaced(poll);
  record.note({ generation, generatorEpoch });
}

export function reportReplaced(poll: Poll, top = poll.record.top ?? ''): void {
  const fact = `the source's table was truncated or replaced, and has other rows up to the checkpoint at ${quoted(top)}`;
  report(poll, fact, true);
}

/**
 * The source has no row at or above the position. Deleting the newest rows does that and loses nothing. A
 * table that was restored or restarted does it too. The signs of that are a highest value that rises again to
 * one that was delivered, and most rows being gone, unless the table is known to be the same one.
 */
async function noteFall(poll: Poll, isSameTable: boolean): Promise<void> {
  const { record, queries, shape } = poll;
  const { name } = shape.watermark;
  const { fellTo } = record.notes;
  const top = record.top as string;
  const highest = await queries.highest({ to: top });
  // The row may have come since the poll looked.
  if (highest === top) return;
  if (highest !== undefined && highest !== fellTo) {
    const slice = record.slices.find(({ to }) => ticks(poll, to) >= ticks(poll, highest));
    const wasDelivered = !slice?.ids || includes(unpackRanges(slice.ids), Number(highest));
    const hasRisen =
      wasDelivered &&
      (fellTo === null || (fellTo !== undefined && ticks(poll, highest) > ticks(poll, fellTo)));
    const hasHalved =
      !isSameTable &&
      ticks(poll, top) > 0n &&
      ticks(poll, highest) * 2n < ticks(poll, top) &&
      isMostAbove(record.slices, highest);
    const fact = `the highest ${quoted(name)} in the source is ${quoted(highest)}, which is below the checkpoint at ${quoted(top)}`;
    if (fellTo === undefined || hasHalved || hasRisen) report(poll, fact, hasHalved || hasRisen);
  }
  record.note({ fellTo: highest ?? null });
}

/** One stray id far above the others can be deleted without the table having started again. */
function isMostAbove(slices: readonly Slice[], watermark: string): boolean {
  const id = Number(watermark);
  let balance = 0;
  for (const { ids, to, count } of slices) {
    const ranges = ids ? unpackRanges(ids) : [];
    if (!ids) balance += Number(to) > id ? count : -count;
    for (let at = 0; at < ranges.length; at += 2) {
      const first = ranges[at] as number;
      const last = ranges[at + 1] as number;
      const above = Math.max(0, last - Math.max(first - 1, id));
      balance += above - (last - first + 1 - above);
    }
  }
  return balance > 0;
}

function report({ settings, log }: Poll, fact: string, isSure: boolean): void {
  if (isSure && settings.onRewind === 'STOP') {
    const message = `${fact}, so the source has gone back and its new rows would be skipped; ${REMEDY}`;
    throw new RowlineError(
      'fatal',
      'SOURCE_WENT_BACK',
      `${message}. If it has no such rows, set onRewind: WARN`,
    );
  }
  const outlook = isSure
    ? `New rows with values that were delivered before are skipped, as onRewind says; ${REMEDY}`
    : 'Deleting the newest rows does that. If the source gives those values out again, the job stops';
  log.warn({}, `${fact}. ${outlook}`);
}

function ticks({ shape }: Poll, watermark: string): bigint {
  return ticksOf(watermark, shape.watermark.type) ?? 0n;
}
