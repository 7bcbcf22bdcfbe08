import { type Batch, insertBatch, type NodeContext, type RowSet, rowSet } from '@rowline/core';
import { type Database, type ReadOptions, trimStatement } from '@rowline/sql';
import { refuseRepeatedNames } from './query/result-columns';
import type { MomentReader } from './shared-moment';

/** Runs a query once, on a connection of its own unless it is read at a shared moment. */
export async function* readOnce(
  database: Database,
  context: NodeContext,
  query: string,
  options: ReadOptions,
  atMoment?: MomentReader,
): AsyncGenerator<Batch> {
  const sql = trimStatement(query, database.dialect.syntax.lexicon);
  const session = await database.connect(context);
  try {
    const cost = await session.run(async (connection) => database.dialect.reader.isolate?.(connection));
    if (cost) context.log.warn({}, cost);
    const afresh = (): AsyncIterable<RowSet> => session.read(sql, options);
    let isEmpty = true;
    for await (const data of atMoment?.(sql, options.batchRows, context, afresh) ?? afresh()) {
      if (isEmpty) refuseRepeatedNames(data.columns);
      isEmpty = false;
      yield insertBatch(data);
    }
    // Even with no rows, a sink may want to make its table from the columns.
    if (isEmpty) yield insertBatch(rowSet(await session.describe(sql), []));
  } finally {
    await session.close();
  }
}
