import { type Batch, type Logger, rowChanges, type SourcePart } from '@rowline/core';
import { type Database, noteOrigins, type OriginReader, trimStatement } from '@rowline/sql';

/**
 * Gives a part's rows the way to ask about their columns. Only a sink that makes a table does, so most jobs never
 * pay for it. `repeatsRows` says that a row may come again, so that the source's key does not tell the rows apart.
 */
export function withOrigins(
  part: SourcePart,
  database: Database,
  sql: string,
  repeatsRows: boolean,
): SourcePart {
  return {
    ...part,
    async *read(context, request): AsyncGenerator<Batch> {
      const read = originReader(database, context.log, sql, repeatsRows);
      for await (const batch of part.read(context, request)) {
        for (const { rows } of rowChanges(batch)) noteOrigins(rows.columns, read);
        yield batch;
      }
    },
  };
}

export function originReader(
  database: Database,
  log: Logger,
  query: string,
  repeatsRows: boolean,
): OriginReader {
  return async () => {
    const { queryOrigins } = await import('@rowline/sql/design');
    // The read may have ended, and its signal with it, by the time that the sink asks.
    const session = await database.connect({ log, signal: new AbortController().signal });
    try {
      const origins = await queryOrigins(session, trimStatement(query, database.dialect.syntax.lexicon));
      return origins && repeatsRows ? { ...origins, key: undefined } : origins;
    } finally {
      await session.close();
    }
  };
}
