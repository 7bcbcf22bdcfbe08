import { isRowlineError, messageOf, quoted } from '@rowline/core';
import { destination, pino, stdTimeFunctions } from 'pino';
import { type Config, configFrom, environmentSchema, type LogLevel } from './config';
import { replicate } from './replicate';

const EXIT = { ok: 0, failed: 1, usage: 2, deadLetters: 3 } as const;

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
  const logs = { app: logger(config.logLevels.app), root: logger(config.logLevels.root) };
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
    return isRowlineError(error, 'config') ? EXIT.usage : EXIT.failed;
  }
}

function refuse(message: string): number {
  process.stderr.write(`${message}\n`);
  return EXIT.usage;
}

function logger(level: LogLevel) {
  return pino(
    {
      level: level === 'off' ? 'silent' : level,
      base: undefined,
      timestamp: stdTimeFunctions.isoTime,
      formatters: { level: (label) => ({ level: label }) },
    },
    destination({ fd: process.stderr.fd, sync: true }),
  );
}
