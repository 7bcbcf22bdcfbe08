import { isRowlineError, messageOf, quoted } from '@rowline/core';
import { EXIT, jsonLogger } from '@rowline/runner';
import { type Config, configFrom, environmentSchema, type LogLevel } from './config';
import { replicate } from './replicate';

const USAGE = `Usage: timebase-replicator [--once]

Replicates TimeBase streams to TimescaleDB hypertables until it is stopped.

  --once  copy what the streams hold now, then exit

It is configured by these environment variables:

${Object.keys(environmentSchema.shape)
  .map((name) => `  ${name}`)
  .join('\n')}
`;

/** Runs the command, and gives its exit code. */
export async function run(
  args: readonly string[],
  env: NodeJS.ProcessEnv,
  signal: AbortSignal,
): Promise<number> {
  if (args.includes('--help') || args.includes('-h')) {
    process.stdout.write(USAGE);
    return EXIT.ok;
  }
  const unknown = args.find((arg) => arg !== '--once');
  if (unknown !== undefined)
    return refuse(`timebase-replicator: unknown argument ${quoted(unknown)}; try --help`);
  let config: Config;
  try {
    config = configFrom(env);
  } catch (error) {
    return refuse(messageOf(error));
  }

  const once = args.includes('--once');
  const logs = { app: await logger(config.logLevels.app), root: await logger(config.logLevels.root) };
  try {
    const reports = await replicate(config, { signal, once, logs });
    const failed = reports.filter(({ error }) => error).map(({ stream }) => stream);
    if (failed.length > 0) {
      logs.app.fatal({ failed }, `${failed.length} of ${reports.length} streams failed`);
      return EXIT.failed;
    }
    if (!once) return EXIT.ok;
    if (signal.aborted) return EXIT.failed;
    return reports.some(({ rejected }) => rejected > 0) ? EXIT.deadLetters : EXIT.ok;
  } catch (error) {
    logs.app.fatal({}, messageOf(error));
    return isRowlineError(error, 'config') ? EXIT.badUsage : EXIT.failed;
  }
}

function refuse(message: string): number {
  process.stderr.write(`${message}\n`);
  return EXIT.badUsage;
}

function logger(level: LogLevel): ReturnType<typeof jsonLogger> {
  return jsonLogger(level === 'off' ? 'silent' : level);
}
