import { type Column, type Logger, quoted, RowlineError } from '@rowline/core';
import { isTemporal } from '@rowline/core/internal';
import type { SourceSettings } from '../options';
import type { PollQueries } from './poll-queries';
import type { Progress, Window } from './progress';
import { remember } from './recheck';
import { ticksOf } from './scale';
import { SeenRows } from './seen-rows';
import { compare } from './window';

export interface Lookout {
  readonly watermark: Column;
  readonly queries: PollQueries;
  readonly onRewind: SourceSettings['onRewind'];
  readonly log: Logger;
}

const REMEDY = '"rowline state reset" reads everything again, and "rowline state set" moves the position';

function report(fact: string, isSure: boolean, { onRewind, log }: Lookout): void {
  if (isSure && onRewind === 'STOP') {
    const message = `${fact}, so the source has gone back and its new rows would be skipped; ${REMEDY}`;
    throw new RowlineError(
      'fatal',
      'SOURCE_WENT_BACK',
      `${message}. If it has no such rows, set onRewind: WARN`,
    );
  }
  log.warn({}, `${fact}. If it was restored or restarted, its new rows are being skipped; ${REMEDY}`);
}

/**
 * The source has no row at or above the window. Deleting the newest rows does that and loses nothing. A table
 * that was restored or restarted does it too. The signs of that are a highest value that rises again down
 * there, and a number that has fallen by half, unless the table is known to be the same one.
 */
export async function noteFall(
  progress: Progress,
  window: Window,
  isSameTable: boolean,
  lookout: Lookout,
): Promise<void> {
  const { name, type } = lookout.watermark;
  const { fellTo } = progress;
  const highest = await lookout.queries.highest({ to: window.to });
  // A row may have come into the window since the poll looked.
  if ((await lookout.queries.highest({ from: window.from, to: window.to })) !== undefined) return;
  if (highest !== undefined && highest !== fellTo) {
    const position = isTemporal(type) ? 0n : (ticksOf(window.to, type) ?? 0n);
    const hasHalved = !isSameTable && position > 0n && (ticksOf(highest, type) ?? position) * 2n < position;
    const hasRisen = fellTo === null || (fellTo !== undefined && (compare(highest, fellTo, type) ?? 0) > 0);
    const fact = `the highest ${quoted(name)} in the source is ${quoted(highest)}, which is below the checkpoint at ${quoted(window.to)}`;
    if (fellTo === undefined || hasHalved || hasRisen) report(fact, hasHalved || hasRisen, lookout);
  }
  progress.fellTo = highest ?? null;
}

/** The table was truncated, recreated or rewritten. A rewrite leaves the rows of the window as they were. */
export async function noteNewGeneration(window: Window, seen: SeenRows, lookout: Lookout): Promise<void> {
  const now = new SeenRows(seen.identity);
  for await (const data of lookout.queries.rows(window)) remember(now, data);
  if (now.matches(seen, true) || (await lookout.queries.highest({ to: window.to })) === undefined) return;
  const fact = `the source's table was truncated or replaced, and has other rows up to the checkpoint at ${quoted(window.to)}`;
  report(fact, !isTemporal(lookout.watermark.type), lookout);
}

const CLOCK_SKEW_MS = 5 * 60 * 1000;
/** More than any zone is ahead of UTC. */
const ZONE_MS = 15 * 60 * 60 * 1000;

/** One row dated far ahead takes the position with it, and the rows of today then fall below it. */
export function warnOfFuture(highest: string, { watermark: { name, type }, log }: Lookout): void {
  if (!isTemporal(type)) return;
  const horizon = BigInt(Date.now() + (type.kind === 'timestamptz' ? CLOCK_SKEW_MS : ZONE_MS)) * 1_000_000n;
  if (highest !== 'infinity' && (ticksOf(highest, type) ?? 0n) < horizon) return;
  const effect =
    'rows that arrive later with an earlier value will be skipped; leave such rows out of the query';
  log.warn(
    { highest },
    `the highest ${quoted(name)} in the source, ${quoted(highest)}, lies in the future, so ${effect}`,
  );
}
