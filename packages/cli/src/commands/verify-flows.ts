import { quoted, RowlineError, type Sink, type Source } from '@rowline/core';
import type { TableSink } from '@rowline/jdbcsink';
import { allRoutes } from '@rowline/runner';
import type { Flow } from '@rowline/verify';
import type { Dag } from '../dag/load';
import { optionsOf } from '../dag/node';
import type { Output } from '../output/log';

/** What `jdbcsource` takes unless it is told otherwise. */
const POLL_INTERVAL_MS = 60_000;

/** Every way from a source of the DAG to a table of a database. */
export function flowsOf({ nodes }: Dag, output: Output): Flow[] {
  const flows = allRoutes(nodes).flatMap(({ source, sink: { id, node: sink }, paths }) => {
    if (!isTableSink(sink)) {
      output.say('info', { sink: id }, `node ${quoted(id)} writes to no database, so it is not verified`);
      return [];
    }
    const from = {
      name: source.id,
      source: tablesOr(source.node),
      pollIntervalMs: pollIntervalOf(source.node),
    };
    return paths.map((path) => ({ ...from, transforms: path.map(({ node }) => node), sink }));
  });
  if (flows.length > 0) return flows;
  throw new RowlineError(
    'config',
    'BAD_DAG',
    'no node of the DAG writes to a database, so there is nothing to verify',
  );
}

function isTableSink(sink: Sink): sink is TableSink {
  return 'settings' in sink && 'write' in sink;
}

/** To read a source of whole tables from its start could make a replication slot, so its tables are read instead. */
function tablesOr(source: Source): Flow['source'] {
  const options = optionsOf(source);
  return source.namesTables && typeof options.jdbcUrl === 'string'
    ? { ...options, jdbcUrl: options.jdbcUrl }
    : source;
}

function pollIntervalOf(source: Source): number {
  const { watermarkColumn, pollIntervalMs = POLL_INTERVAL_MS } = optionsOf(source);
  return watermarkColumn === undefined ? 0 : Number(pollIntervalMs);
}
