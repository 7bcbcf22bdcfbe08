import {
  isRowlineError,
  type NodeContext,
  type Problem,
  type SourceCheck,
  type SourcePart,
  type SourcePlan,
} from '@rowline/core';
import { openDatabase } from '@rowline/sql';
import { checkSource } from '../inspect';
import type { TablesSettings } from '../options';
import { keepPolling } from '../poll/follow';
import { pollingQuery } from './followed-table';
import { readTables, sourceTables } from './read-tables';
import { TablesPoller } from './tables-poller';

export async function planTables(settings: TablesSettings, context: NodeContext): Promise<SourcePlan> {
  const database = await openDatabase(settings);
  const { tables = '*', exclude = [], watermarkColumn } = settings;
  const identity = { database: database.endpoint.database, tables: `${tables}`, exclude: `${exclude}` };
  if (watermarkColumn === undefined) {
    const described = await sourceTables(database, settings, context);
    const read: SourcePart['read'] = (readContext, request) =>
      readTables(database, described, readContext, request);
    return { identity, parts: [{ id: '', read }] };
  }
  const read: SourcePart['read'] = (readContext, request) =>
    keepPolling(database, settings, readContext, request, (pool) => {
      const poller = new TablesPoller(database, pool, settings, readContext, request);
      return (isThorough) => poller.poll(isThorough);
    });
  return { identity: { ...identity, watermarkColumn }, parts: [{ id: '', read }] };
}

export async function checkTables(settings: TablesSettings, context: NodeContext): Promise<SourceCheck> {
  try {
    const database = await openDatabase(settings);
    const problems: Problem[] = [];
    for (const table of await sourceTables(database, settings, context)) {
      const query =
        settings.watermarkColumn === undefined ? table.sql : pollingQuery(database, table, settings);
      const found = (await checkSource({ ...settings, query }, context)).problems;
      problems.push(
        ...found.map((problem) => ({
          ...problem,
          option: problem.option === 'query' ? 'tables' : problem.option,
        })),
      );
    }
    return { problems };
  } catch (error) {
    if (!isRowlineError(error)) throw error;
    return {
      problems: [{ severity: 'error', message: error.message, option: error.details.option ?? 'jdbcUrl' }],
    };
  }
}
