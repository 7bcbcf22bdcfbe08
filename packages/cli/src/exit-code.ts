import { isRowlineError } from '@rowline/core';
import type { JobReport } from '@rowline/runner';

export const EXIT = { ok: 0, failed: 1, badUsage: 2, deadLetters: 3 } as const;
export type ExitCode = (typeof EXIT)[keyof typeof EXIT];

export function jobExitCode({ flows, read, rejected }: JobReport): ExitCode {
  // Exit code 2 promises that nothing was written.
  if (read === 0 && flows.some(({ error }) => isRowlineError(error, 'config'))) return EXIT.badUsage;
  if (flows.some(({ status }) => status !== 'done')) return EXIT.failed;
  return rejected > 0 ? EXIT.deadLetters : EXIT.ok;
}
