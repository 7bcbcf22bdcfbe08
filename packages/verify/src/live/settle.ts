import type { NodeContext } from '@rowline/core';
import { sleep } from '@rowline/core/internal';
import { forEachTable, type TableCheck } from '../table-check';

const FIRST_PAUSE_MS = 100;
const LONGEST_PAUSE_MS = 2000;

/**
 * Reads the rows that differ again and again, until none is left or none has come right for `settleMs`. A job
 * delivers changes in order, so while it is behind, some row keeps coming right.
 */
export async function settle(
  checks: readonly TableCheck[],
  settleMs: number,
  context: NodeContext,
): Promise<void> {
  const left = (): number => checks.reduce((total, check) => total + check.differing, 0);
  if (settleMs === 0 || left() === 0) return;
  context.log.info(
    { rows: left() },
    'some rows differ, and a job may be about to deliver them; reading them again',
  );
  let quietSince = Date.now();
  for (let pauseMs = FIRST_PAUSE_MS; left() > 0; pauseMs = Math.min(pauseMs * 2, LONGEST_PAUSE_MS)) {
    await sleep(Math.max(0, Math.min(pauseMs, quietSince + settleMs - Date.now())), context.signal);
    const isLastLook = Date.now() - quietSince >= settleMs;
    const before = left();
    await forEachTable(checks, (check) => check.recheck());
    if (left() < before) quietSince = Date.now();
    else if (isLastLook) return;
  }
}
