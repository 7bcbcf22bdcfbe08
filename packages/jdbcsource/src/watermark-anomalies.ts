import { type Column, isTemporal, type Logger, quoted, RowlineError } from '@rowline/core';
import type { SourceSettings } from './options';
import type { Progress } from './progress';
import { ticksOf } from './scale';
import { compare } from './window';

/**
 * The source's highest watermark is below the position. Deleting the newest rows does that and loses nothing.
 * A table that was restored or restarted does it too, and its new rows would be skipped. The signs of that
 * are a number that has fallen by half or more, and a highest value that rises again down there.
 */
export function noteRewind(
  progress: Progress,
  highest: string | undefined,
  { name, type }: Column,
  { onRewind }: SourceSettings,
  log: Logger,
): void {
  const { fellTo, window } = progress;
  progress.fellTo = highest ?? null;
  if (highest === undefined || highest === fellTo || !window) return;
  const position = isTemporal(type) ? undefined : ticksOf(window.to, type);
  const hasHalved =
    position !== undefined && position > 0n && (ticksOf(highest, type) ?? position) * 2n < position;
  const hasRisen = fellTo === null || (fellTo !== undefined && (compare(highest, fellTo, type) ?? 0) > 0);
  const fact = `the highest ${quoted(name)} in the source is ${quoted(highest)}, which is below the checkpoint at ${quoted(window.to)}`;
  const remedy = '"rowline state reset" reads everything again, and "rowline state set" moves the position';
  if ((hasHalved || hasRisen) && onRewind === 'STOP') {
    const message = `${fact}, so the source has gone back and its new rows would be skipped; ${remedy}`;
    throw new RowlineError(
      'fatal',
      'SOURCE_WENT_BACK',
      `${message}. If rows were only deleted, set onRewind: WARN`,
    );
  }
  if (fellTo === undefined || hasRisen) {
    log.warn(
      { highest, position: window.to },
      `${fact}. If it was restored or restarted, its new rows are being skipped; ${remedy}`,
    );
  }
}

/** More than any zone is ahead of UTC. */
const FUTURE_MS = 24 * 60 * 60 * 1000;

/** One row dated far ahead takes the position with it, and the rows of today then fall below it. */
export function warnOfFuture(highest: string, { name, type }: Column, log: Logger): void {
  if (!isTemporal(type)) return;
  const ticks = ticksOf(highest, type);
  if (highest !== 'infinity' && (ticks ?? 0n) < BigInt(Date.now() + FUTURE_MS) * 1_000_000n) return;
  const effect =
    'rows that arrive later with an earlier value will be skipped; leave such rows out of the query';
  log.warn(
    { highest },
    `the highest ${quoted(name)} in the source, ${quoted(highest)}, lies in the future, so ${effect}`,
  );
}
