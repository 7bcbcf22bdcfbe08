import { isRowlineError } from '@rowline/core';
import { EXIT } from '@rowline/runner';

export { EXIT };
export type ExitCode = (typeof EXIT)[keyof typeof EXIT];

export interface Outcome {
  readonly errors: readonly unknown[];
  readonly wroteNothing: boolean;
  readonly interrupted?: boolean;
  readonly deadLetters?: boolean;
}

export function exitCodeOf({ errors, wroteNothing, interrupted, deadLetters }: Outcome): ExitCode {
  // A branch that was not run only echoes the failure before it.
  const causes = errors.filter((error) => !isRowlineError(error) || error.code !== 'NOT_RUN');
  if (causes.length === 0 && !interrupted) return deadLetters ? EXIT.deadLetters : EXIT.ok;
  const badDag = causes.length > 0 && causes.every((error) => isRowlineError(error, 'config'));
  return badDag && wroteNothing ? EXIT.badUsage : EXIT.failed;
}
