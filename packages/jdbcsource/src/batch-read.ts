import { type Batch, insertBatch, type NodeContext, rowSet } from '@rowline/core';
import { type Database, type ReadOptions, trimStatement } from '@rowline/sql';
import { refuseRepeatedNames } from './query/result-columns';

/** Runs a query once, on a connection of its own. */
export async function* readOnce(
  database: Database,
  context: NodeContext,
  query: string,
  options: ReadOptions,
): AsyncGenerator<Batch> {
  const sql = trimStatement(query, database.dialect.syntax.lexicon);
  const session = await database.connect(context);
  try {
    let isEmpty = true;
    for await (const data of session.read(sql, options)) {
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
