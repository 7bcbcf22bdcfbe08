import {
  cellText,
  isRowlineError,
  type NodeContext,
  type Position,
  type Problem,
  quoted,
  type SourceCheck,
} from '@rowline/core';
import { displayName, openDatabase, type Session, trimStatement } from '@rowline/sql';
import type { SourceSettings } from './options';
import { refusePlaceholder } from './plan';
import { describeStreaming, type PollShape, pollShape } from './poll/poll-shape';
import { refuseRandomDefault } from './poll/random-watermark';
import { cellFromText } from './poll/scale';
import { badOption, refuseRepeatedNames, resultColumn } from './query/result-columns';
import { WatermarkQuery } from './query/watermark-query';
import { DeliveryRecord } from './record/delivery-record';

async function withSession<Result>(
  settings: SourceSettings,
  context: NodeContext,
  use: (session: Session) => Promise<Result>,
): Promise<Result> {
  const session = await (await openDatabase(settings)).connect(context);
  try {
    return await use(session);
  } finally {
    await session.close();
  }
}

async function shapeOf(
  session: Session,
  settings: SourceSettings,
  onColumns?: (columns: PollShape['columns']) => void,
): Promise<PollShape> {
  const query = new WatermarkQuery(settings.query, session.dialect.syntax.lexicon, settings);
  const columns = await describeStreaming(session, query);
  onColumns?.(columns);
  const shape = await pollShape(session, columns, query, settings);
  await refuseRandomDefault(session, shape);
  return shape;
}

export async function positionAfter(
  settings: SourceSettings,
  context: NodeContext,
  text: string,
): Promise<Position> {
  const { type, name } = (await withSession(settings, context, (session) => shapeOf(session, settings)))
    .watermark;
  try {
    const record = new DeliveryRecord();
    record.note({ start: cellText(cellFromText(text, type), type) });
    return record.position();
  } catch (error) {
    if (!isRowlineError(error, 'row')) throw error;
    throw badOption(
      'watermarkColumn',
      'BAD_WATERMARK',
      `that is no value of ${quoted(name)}: ${error.message}`,
    );
  }
}

/** Reports all that would go wrong in reading, and reads no rows. */
export async function checkSource(settings: SourceSettings, context: NodeContext): Promise<SourceCheck> {
  const problems: Problem[] = [];
  let columns: PollShape['columns'] | undefined;
  const noting = (option: string, step: () => Promise<unknown>): Promise<unknown> =>
    step().catch((error) => {
      if (!isRowlineError(error)) throw error;
      problems.push({ severity: 'error', message: error.message, option: error.details.option ?? option });
    });
  const inspect = async (session: Session): Promise<void> => {
    if (settings.watermarkColumn === undefined) {
      refusePlaceholder(session.database, settings);
      columns = await session.describe(trimStatement(settings.query, session.dialect.syntax.lexicon));
      return refuseRepeatedNames(columns);
    }
    const { table, watermark } = await shapeOf(session, settings, (described) => {
      columns = described;
    });
    if (table && !table.isView && !table.indexedColumns.includes(watermark.origin?.column ?? '')) {
      const message = `no index of ${displayName(table)} starts with the watermark column ${quoted(watermark.name)}, so every poll scans the table`;
      problems.push({ severity: 'warning', message, option: 'watermarkColumn' });
    }
  };
  // Describing a query does not check the right to run it.
  const checkRights = async (session: Session): Promise<void> => {
    const names = new Map(
      columns?.flatMap(({ origin }) => (origin ? [[displayName(origin.table), origin.table] as const] : [])),
    );
    for (const [label, name] of names) {
      if (!(await session.table(name))?.deniedRights?.includes('SELECT')) continue;
      problems.push({ severity: 'error', message: `the role lacks SELECT on ${label}`, option: 'query' });
    }
  };
  await noting('jdbcUrl', () =>
    withSession(settings, context, async (session) => {
      await noting('query', () => inspect(session));
      await noting('query', () => checkRights(session));
    }),
  );
  const { partitionColumn } = settings;
  await noting(
    'partitionColumn',
    async () => columns && partitionColumn && resultColumn(columns, partitionColumn, 'partitionColumn'),
  );
  return { problems, columns };
}
