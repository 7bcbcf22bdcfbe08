import type { BaseLogger, Level } from 'pino';

/** The exit codes of every Rowline command. */
export const EXIT = { ok: 0, failed: 1, badUsage: 2, deadLetters: 3, different: 4 } as const;

/**
 * A logger that writes JSON lines to standard error, as the commands do.
 *
 * @example
 * ```ts
 * import { jsonLogger } from '@rowline/runner';
 *
 * const log = await jsonLogger('info');
 * log.info({ table: 'readings' }, 'starting');
 * ```
 */
export async function jsonLogger(level: Level | 'silent'): Promise<BaseLogger> {
  const { default: pino } = await import('pino');
  return pino<never>(
    {
      level,
      base: undefined,
      timestamp: pino.stdTimeFunctions.isoTime,
      formatters: { level: (label) => ({ level: label }) },
    },
    process.stderr,
  );
}
