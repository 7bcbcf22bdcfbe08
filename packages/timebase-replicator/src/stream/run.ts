import { type Logger, messageOf, type NodeContext, quoted, RowlineError } from '@rowline/core';
import { sleep } from '@rowline/core/internal';
import { type FlowReport, type JobObserver, runJob, scoped } from '@rowline/runner';
import { fitName, type StreamInfo, type TimebaseClient, unfold } from '@rowline/timebase';
import type { Config } from '../config';
import { retryLimits, throwRetryable } from '../retries';
import type { Admin } from '../table/admin';
import { DEAD_LETTERS_TABLE, DeadLetters } from '../table/dead-letters';
import { Replica } from '../table/replica';
import { TRACKER_TABLE, track } from '../table/tracker';
import { replicaSink } from './sink';
import { type Prepared, ReplicaSource } from './source';

const OWN_TABLES = [TRACKER_TABLE, 'rowline_checkpoints', DEAD_LETTERS_TABLE];
const TRACKER_TIMEOUT_MS = 10_000;

export interface Pace {
  /** How often a quiet stream is checked for changes. */
  readonly pollIntervalMs: number;
  /** The pause before the first retry. It doubles with each further one. */
  readonly retryDelayMs: number;
}

/** What the streams of one replicator share. */
export interface Shared extends Pace {
  readonly config: Config;
  readonly client: TimebaseClient;
  readonly admin: Admin;
  readonly logs: { readonly app: Logger; readonly root: Logger };
  readonly signal: AbortSignal;
  readonly once?: boolean;
  readonly metrics?: JobObserver;
}

export interface StreamReport {
  readonly stream: string;
  readonly written: number;
  /** Messages that became dead letters. */
  readonly rejected: number;
  /** Why it was given up. */
  readonly error?: Error;
}

/** Replicates one stream until it is stopped, given up or, with `once`, caught up. It never rejects. */
export async function replicateStream(
  shared: Shared,
  stream: string,
  info?: StreamInfo,
): Promise<StreamReport> {
  const { config, client, signal, once, metrics, pollIntervalMs } = shared;
  const log = scoped(shared.logs.app, { stream });
  const { maxRetries, ...timing } = retryLimits(config.retries, shared.retryDelayMs);
  let prepared: Prepared | undefined;
  const prepare = async (context: NodeContext): Promise<Prepared> => {
    prepared ??= await prepareTable(shared, { ...context, log }, stream, info).catch(throwRetryable);
    return prepared;
  };
  const { mirrorDeletes } = config;
  const source = new ReplicaSource({ client, prepare, mirrorDeletes, pollIntervalMs, log });
  const graph = [
    { id: 'source', node: source, outputs: ['sink'] },
    {
      id: 'sink',
      node: replicaSink(config, stream, async (context) => (await prepare(context)).replica.name),
    },
  ];
  const options = {
    jobId: jobIdOf(stream),
    log: scoped(shared.logs.root, { stream }),
    timing,
    maxRetries,
    pool: config.pool,
    signal,
    once,
    metrics,
  };

  let report: StreamReport = { stream, written: 0, rejected: 0 };
  do {
    const { written, rejected, error } = (await runJob(graph, options)).flows[0] as FlowReport;
    report = { stream, written: report.written + written, rejected: report.rejected + rejected, error };
    if (error || !source.mustRestart) break;
    await sleep(shared.retryDelayMs, signal).catch(() => {});
  } while (!signal.aborted);

  if (report.error) {
    log.error({}, `the stream is given up: ${report.error.message}`);
    const context = { log, signal: AbortSignal.timeout(TRACKER_TIMEOUT_MS) };
    await track(shared.admin, context, stream, 'failed').catch((error: unknown) => {
      log.error({}, `the failure could not be noted in the tracker: ${messageOf(error)}`);
    });
  } else log.info({ written: report.written, rejected: report.rejected }, 'replication has ended');
  return report;
}

async function prepareTable(
  { client, admin }: Shared,
  context: NodeContext,
  stream: string,
  known: StreamInfo | undefined,
): Promise<Prepared> {
  const schema = await client.schema(stream, context.signal);
  const info = known ?? (await client.describeStreams(context.signal)).find(({ key }) => key === stream);
  if (!info) throw new RowlineError('config', 'UNKNOWN_STREAM', `TimeBase does not list ${quoted(stream)}`);
  const name = fitName(info.name);
  if (OWN_TABLES.includes(name)) {
    throw new RowlineError(
      'config',
      'TABLE_TAKEN',
      `the table ${quoted(name)} belongs to the replicator itself`,
    );
  }
  const replica = new Replica(admin, stream, name);
  await replica.fit(context, unfold(schema));
  context.log.info({ table: name }, 'replicating');
  return { info, replica, deadLetters: new DeadLetters(admin, jobIdOf(stream)) };
}

function jobIdOf(stream: string): string {
  return `timebase:${stream}`;
}
