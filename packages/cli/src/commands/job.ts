import type { Shard } from '@rowline/core';
import { type JobIdentity, serveMetrics, startJob } from '@rowline/runner';
import type { Dag } from '../dag/load';
import type { ExitCode } from '../exit-code';
import type { Output } from '../output/log';
import { reportSummary } from '../output/summary';

export interface Invocation {
  readonly output: Output;
  readonly signal: AbortSignal;
}

export interface IdentityFlags {
  readonly jobId?: string;
  readonly stateDir?: string;
  readonly shard?: Shard;
}

export interface RunFlags extends IdentityFlags {
  readonly once?: boolean;
  readonly metricsPort?: number;
  readonly metricsHost?: string;
}

export function identityOf(
  { context }: Dag,
  flags: IdentityFlags,
  { output, signal }: Invocation,
): JobIdentity {
  const { jobId = context.jobId, stateDir, shard } = flags;
  return { jobId, stateDir, shard, dlqConfig: context.dlqConfig, log: output.log, signal };
}

export async function runDag(dag: Dag, flags: RunFlags, invocation: Invocation): Promise<ExitCode> {
  const { output } = invocation;
  const { once, metricsPort: port, metricsHost: host } = flags;
  const { maxParallel, maxConnections, metricTags: tags } = dag.context;
  const pool = maxConnections === undefined ? undefined : { maxSize: maxConnections, minIdle: 1 };
  const metrics = port === undefined ? undefined : await serveMetrics({ port, host, tags });
  if (metrics)
    output.say('info', { event: 'metrics', port: metrics.port }, `metrics on port ${metrics.port}`);
  try {
    const job = startJob(dag.nodes, {
      ...identityOf(dag, flags, invocation),
      once,
      maxParallel,
      pool,
      metrics,
    });
    if (!sharesTerminal(dag)) output.follow?.(job);
    return reportSummary(output, await job.result, once);
  } finally {
    await metrics?.close();
  }
}

/** A progress line would run into rows that are printed to the terminal, or typed at it. */
function sharesTerminal({ nodes }: Dag): boolean {
  return nodes.some(
    ({ command }) =>
      (command === 'stdout' && process.stdout.isTTY) || (command === 'stdin' && process.stdin.isTTY),
  );
}
