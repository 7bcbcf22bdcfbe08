import type { Batch, NodeContext, PlanRequest, ReadRequest, SourcePart, SourcePlan } from '@rowline/core';
import { type Database, openDatabase, tokenize, trimStatement } from '@rowline/sql';
import { readOnce } from './batch-read';
import { withOrigins } from './column-origins';
import type { SourceSettings } from './options';
import { badOption } from './query/result-columns';
import { hasPlaceholder, WatermarkQuery } from './query/watermark-query';
import type { MomentReader } from './shared-moment';
import { splitBatchQuery } from './split/batch-split';
import { type Share, sharesOf } from './split/share';

const idOf = ({ index, count }: Share): string => (count > 1 ? `${index}/${count}` : '');

export async function planRead(
  settings: SourceSettings,
  context: NodeContext,
  request: PlanRequest = {},
): Promise<SourcePlan> {
  const database = await openDatabase(settings);
  const { partitionColumn, watermarkColumn } = settings;
  if (request.shard && partitionColumn === undefined) {
    throw badOption('partitionColumn', 'NO_PARTITION_COLUMN', 'a shard needs a partitionColumn to split on');
  }
  const shard = { column: partitionColumn ?? '', ...(request.shard ?? { index: 0, count: 1 }) };
  const shares = sharesOf(shard.column, shard, request.ordered ? 1 : settings.partitions);
  const { lexicon } = database.dialect.syntax;
  const words = tokenize(trimStatement(settings.query, lexicon), lexicon);
  const identity = {
    database: database.endpoint.database,
    // Laying the query out anew does not make it another query.
    query: words
      .map((token, index) =>
        token.kind !== 'blank' ? token.text : words[index - 1]?.kind === 'blank' ? '' : ' ',
      )
      .join('')
      .trim(),
    ...(watermarkColumn === undefined ? {} : { watermarkColumn }),
    ...(shares.some(idOf) ? { partitionColumn: shard.column } : {}),
  };
  if (watermarkColumn !== undefined) return { identity, parts: streamingParts(database, settings, shares) };
  refusePlaceholder(database, settings);
  const { moment } = request;
  const atMoment =
    moment && (await (await import('./shared-moment')).momentReader(moment, database, settings, context));
  const { parts, close } = await batchParts(database, settings, context, shard, shares, atMoment);
  return { identity, parts: parts.map((part) => withOrigins(part, database, settings.query, false)), close };
}

export function refusePlaceholder({ dialect }: Pick<Database, 'dialect'>, { query }: SourceSettings): void {
  if (!hasPlaceholder(query, dialect.syntax.lexicon)) return;
  throw badOption(
    'watermarkColumn',
    'NO_WATERMARK_COLUMN',
    'the query has :watermark, so watermarkColumn must name the column that fills it',
  );
}

function streamingParts(
  database: Database,
  settings: SourceSettings,
  shares: readonly Share[],
): SourcePart[] {
  const query = new WatermarkQuery(settings.query, database.dialect.syntax.lexicon, settings);
  const { withClause, body } = query.unbounded('NULL');
  const parts = shares.map((share) => ({
    id: idOf(share),
    async *read(context: NodeContext, request: ReadRequest): AsyncGenerator<Batch> {
      const { follow } = await import('./poll/follow');
      yield* follow(
        database,
        { query, settings, share: share.count > 1 ? share : undefined },
        context,
        request,
      );
    },
  }));
  return parts.map((part) => withOrigins(part, database, withClause + body, true));
}

async function batchParts(
  database: Database,
  { query, fetchSize }: SourceSettings,
  context: NodeContext,
  shard: Share,
  shares: readonly Share[],
  atMoment: MomentReader | undefined,
): Promise<Omit<SourcePlan, 'identity'>> {
  const part = (id: string, sql: string, shared?: string): SourcePart => {
    let isFirstTry = true;
    return {
      id,
      read(readContext, { batchRows }) {
        // A second try follows an outage, which the snapshot will not have survived.
        if (!isFirstTry) return readOnce(database, readContext, sql, { batchRows, fetchSize });
        isFirstTry = false;
        return readOnce(database, readContext, sql, { batchRows, fetchSize, snapshot: shared }, atMoment);
      },
    };
  };
  if (!shares.some(idOf)) return { parts: [part('', query)] };
  const session = await database.connect(context);
  try {
    const queries = await splitBatchQuery(session, query, shard, shares.length);
    // With one snapshot, a row that moves between parts meanwhile is still read exactly once.
    const { reader } = database.dialect;
    const snapshot =
      shares.length > 1 && !atMoment
        ? await session.run(async (connection) => reader.shareSnapshot?.(connection))
        : undefined;
    if (snapshot === undefined) await session.close();
    return {
      parts: shares.map((share, index) => part(idOf(share), queries[index] as string, snapshot)),
      close: () => session.close(),
    };
  } catch (error) {
    await session.close();
    throw error;
  }
}
