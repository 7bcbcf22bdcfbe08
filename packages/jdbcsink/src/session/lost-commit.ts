import { type NodeContext, RowlineError } from '@rowline/core';
import { RetryPolicy } from '@rowline/core/internal';
import type { Pool } from '@rowline/sql';

/** How long to keep asking. */
const DEADLINE_MS = 60_000;

export function outcomeUnknown(rows: number, advice: string): RowlineError {
  const message = `the connection was lost during COMMIT, so the outcome is unknown for the last ${rows} rows`;
  return new RowlineError('unknown-outcome', 'OUTCOME_UNKNOWN', `${message}; ${advice}`);
}

/** Asks the database what became of a transaction whose COMMIT got no reply. Never throws. */
export async function outcomeOf(
  pool: Pool,
  context: NodeContext,
  id: string | undefined,
): Promise<'committed' | 'rolled-back' | 'unknown'> {
  if (id === undefined) return 'unknown';
  const ask = async () => {
    const outcome = await pool.use(context, (session) =>
      session.run(async (connection) => session.dialect.transactions.outcome?.(connection, id)),
    );
    if (outcome !== 'running') return outcome ?? 'unknown';
    throw new RowlineError('transient', 'STILL_RUNNING', 'a COMMIT whose reply was lost has not ended yet');
  };
  return new RetryPolicy(context, { connected: true, outageMs: DEADLINE_MS }).run(ask).catch(() => 'unknown');
}
