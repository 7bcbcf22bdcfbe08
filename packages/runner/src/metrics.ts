import { once } from 'node:events';
import type { AddressInfo } from 'node:net';
import { messageOf, quoted, RowlineError } from '@rowline/core';
import type { FlowReport, MetricsOptions, MetricsServer, RunningJob } from './api';

const LABELS = ['job_id', 'source', 'sink'];
const BUCKETS = [0.001, 0.005, 0.025, 0.1, 0.25, 0.5, 1, 2.5, 10, 60];

const LAGS = [
  ['lag_seconds', "Time since the source's log was where the checkpoint is.", 'seconds'],
  ['lag_bytes', "Size of the source's log after the checkpoint.", 'bytes'],
  ['retained_log_bytes', 'Size of the log that the source keeps for this flow.', 'retainedBytes'],
] as const;

const COUNTERS: readonly (readonly [string, string, (flow: FlowReport) => number])[] = [
  ['rows_read_total', 'Rows that were written, skipped or rejected.', (flow) => flow.read],
  ['rows_written_total', 'Rows committed to the sink.', (flow) => flow.written],
  ['rows_skipped_total', 'Rows that the sink left out by design.', (flow) => flow.skipped],
  ['rows_rejected_total', 'Records that became dead letters.', (flow) => flow.rejected],
  ['retries_total', 'Reads and writes that were tried again.', (flow) => flow.retries],
  ['blocked_seconds_total', 'Time spent waiting for parent rows.', (flow) => flow.blockedMs / 1000],
];

/**
 * Serves Prometheus metrics at `/metrics`, and at `/health` a 200 unless a flow has failed.
 *
 * @example
 * ```ts
 * import { type Graph, runJob, serveMetrics } from '@rowline/runner';
 *
 * declare const graph: Graph;
 *
 * const metrics = await serveMetrics({ port: 9464 });
 * await runJob(graph, { metrics });
 * await metrics.close();
 * ```
 */
export async function serveMetrics(options: MetricsOptions): Promise<MetricsServer> {
  const { port, host = '127.0.0.1', tags = {} } = options;
  const [{ Counter, Gauge, Histogram, Registry }, { createServer }] = await Promise.all([
    import('prom-client'),
    import('node:http'),
  ]);
  const registry = new Registry();
  registry.setDefaultLabels(labelsFrom(tags));
  const metric = (name: string, help: string) => ({
    name: `rowline_${name}`,
    help,
    labelNames: LABELS,
    registers: [registry],
  });
  const counters = COUNTERS.map(([name, help, valueIn]) => ({
    counter: new Counter(metric(name, help)),
    valueIn,
  }));
  const behind = new Gauge(
    metric('seconds_since_caught_up', 'Time since the sink had every row of the source.'),
  );
  const failed = new Gauge(metric('failed', '1 if the flow has failed, and 0 otherwise.'));
  const lags = LAGS.map(([name, help, field]) => ({ gauge: new Gauge(metric(name, help)), field }));
  const batchTime = new Histogram({
    ...metric('batch_seconds', 'Time taken by a transaction.'),
    buckets: BUCKETS,
  });

  /** Each running job, with its flows as they were last counted. */
  const jobs = new Map<RunningJob, readonly FlowReport[]>();
  const latest = new Map<string, FlowReport>();
  const count = (job: RunningJob): void => {
    const { flows } = job.progress();
    for (const [index, flow] of flows.entries()) {
      const labels = labelsOf(flow);
      const before = jobs.get(job)?.[index];
      for (const { counter, valueIn } of counters) {
        counter.inc(labels, Math.max(0, valueIn(flow) - (before ? valueIn(before) : 0)));
      }
      behind.set(labels, flow.behindMs / 1000);
      failed.set(labels, flow.status === 'failed' ? 1 : 0);
      latest.set(JSON.stringify(labels), flow);
    }
    jobs.set(job, flows);
  };

  /** A source that cannot be reached has no lag to show, which is better than an old one. */
  const measureLags = async (): Promise<void> => {
    const measured = await Promise.all(
      [...jobs].map(async ([job, flows]) => ({ flows, found: await job.lags() })),
    );
    for (const { gauge, field } of lags) {
      gauge.reset();
      for (const { flows, found } of measured) {
        for (const [index, flow] of flows.entries()) {
          const value = found[index]?.[field];
          if (value !== undefined) gauge.set(labelsOf(flow), value);
        }
      }
    }
  };

  const answer = async (path: string | undefined): Promise<[number, string, string]> => {
    for (const job of jobs.keys()) count(job);
    if (path === '/metrics') await measureLags();
    if (path === '/metrics') return [200, registry.contentType, await registry.metrics()];
    if (path !== '/health') return [404, 'text/plain', 'Try /metrics or /health.\n'];
    const flows = [...latest.values()].map(({ job, source, sink, status }) => ({
      job,
      source,
      sink,
      status,
    }));
    const healthy = flows.every(({ status }) => status !== 'failed');
    return [healthy ? 200 : 503, 'application/json', `${JSON.stringify({ healthy, flows })}\n`];
  };
  const server = createServer(async (request, response) => {
    const [status, type, body] = await answer(request.url?.split('?')[0]);
    response.writeHead(status, { 'content-type': type }).end(body);
  });
  try {
    await once(server.listen(port, host), 'listening');
  } catch (cause) {
    const message = `cannot serve metrics on ${host}:${port}: ${messageOf(cause)}`;
    throw new RowlineError('config', 'METRICS_PORT', message, { cause });
  }

  return {
    port: (server.address() as AddressInfo).port,
    watch: (job) => {
      count(job);
      void job.result.then(() => {
        count(job);
        jobs.delete(job);
      });
    },
    committed: (flow, seconds) => batchTime.observe(labelsOf(flow), seconds),
    close: async () => {
      const closed = new Promise((resolve) => server.close(resolve));
      server.closeAllConnections();
      await closed;
    },
  };
}

function labelsOf({
  job,
  source,
  sink,
}: Pick<FlowReport, 'job' | 'source' | 'sink'>): Record<string, string> {
  return { job_id: job, source, sink };
}

/** A label's name holds only letters, digits and underscores, so `team.name` becomes `team_name`. */
function labelsFrom(tags: Readonly<Record<string, string>>): Record<string, string> {
  const labels = new Map<string, string>();
  for (const [tag, value] of Object.entries(tags)) {
    const name = tag.replace(/\W|^(?=\d|$)/g, '_');
    if (labels.has(name) || LABELS.includes(name) || name === 'le' || name.startsWith('__')) {
      const message = `metricTags: ${quoted(tag)} would be the label ${quoted(name)}, which is taken or reserved`;
      throw new RowlineError('config', 'BAD_OPTIONS', message, { option: 'metricTags' });
    }
    labels.set(name, value);
  }
  return Object.fromEntries(labels);
}
