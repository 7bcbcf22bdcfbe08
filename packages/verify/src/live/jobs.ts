import type { NodeContext } from '@rowline/core';
import { findByName, qualifiedName } from '@rowline/sql';
import type { End } from '../ends/end';

const CHECKPOINTS = 'rowline_checkpoints';
/** Its checkpoints only note how far a load has come. */
const LOAD_JOB = 'rowline sync';

/** Whether a job that follows a source keeps its checkpoint in the target, and so may be writing to it now. */
export function isFollowed(target: End, schema: string | undefined, context: NodeContext): Promise<boolean> {
  return target.use(context, async (session) => {
    const { syntax } = session.dialect;
    for (const place of new Set([schema, undefined])) {
      const table = await session.table({ schema: place, name: CHECKPOINTS });
      if (!table) continue;
      const job = findByName(table.columns, 'job', true);
      if (!job || table.deniedRights?.includes('SELECT')) return true;
      const { rows } = await session.query(
        `SELECT ${syntax.quote(job.name)} FROM ${qualifiedName(syntax, table)}`,
      );
      if (rows.some(([name]) => name !== LOAD_JOB)) return true;
    }
    return false;
  });
}
