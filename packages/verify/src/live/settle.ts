import { sleep } from '@rowline/core/internal';
import { forEachTable, type TableCheck, type Workspace } from '../table-check';

const FIRST_PAUSE_MS = 100;
const LONGEST_PAUSE_MS = 2000;

/**
 * Reads the rows that differ again and again, until none is left or nothing has moved for `settleMs`. A job
 * delivers changes in order, so while it is behind, some row keeps coming right or its place in the log advances.
 */
export async function settle(checks: readonly TableCheck[], workspace: Workspace): Promise<void> {
  const { settleMs, context, followers, logs } = workspace;
  const left = (): number => checks.reduce((total, check) => total + check.differing, 0);
  if (left() === 0) return;
  await logs.mark(followers, context);
  if (settleMs === 0) return;
  const wait = `waiting until nothing has moved for ${settleMs / 1000} s; --settle changes that`;
  context.log.info({ rows: left() }, `some rows differ, and a job may be about to deliver them; ${wait}`);
  let quietSince = Date.now();
  for (let pauseMs = FIRST_PAUSE_MS; left() > 0; pauseMs = Math.min(pauseMs * 2, LONGEST_PAUSE_MS)) {
    await sleep(Math.max(0, Math.min(pauseMs, quietSince + settleMs - Date.now())), context.signal);
    const isLastLook = Date.now() - quietSince >= settleMs;
    const before = left();
    const isCatchingUp = await logs.isCatchingUp(context);
    await forEachTable(checks, (check) => check.recheck());
    if (isCatchingUp || left() < before) quietSince = Date.now();
    else if (isLastLook) break;
  }
  if (left() === 0 || !logs.isBehind) return;
  context.log.warn(
    {},
    'a job that follows the log is behind, and has stopped or is in a long transaction; it may yet deliver rows that differ',
  );
}
