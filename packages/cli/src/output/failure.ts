import { isRowlineError, messageOf } from '@rowline/core';
import { DagError, placeOf } from '../dag/problems';
import { EXIT, type ExitCode, exitCodeOf } from '../exit-code';
import type { Output } from './log';
import { hideUrlPasswords } from './text';

/** Says in one message why a command ended, and gives its exit code. */
export function reportFailure(output: Output, error: unknown): ExitCode {
  if (error instanceof DagError) {
    const file = error.file && hideUrlPasswords(error.file);
    for (const { line, message } of error.findings) {
      output.say('error', { code: 'BAD_DAG', file, line }, `${placeOf(file, line)}${message}`);
    }
    return EXIT.badUsage;
  }
  output.say('error', { code: codeOf(error) }, messageOf(error));
  traceIfUnexpected(output, error);
  return exitCodeOf({ errors: [error], wroteNothing: true });
}

export function codeOf(error: unknown): string {
  return isRowlineError(error) ? error.code : 'UNEXPECTED';
}

/** A bug report needs the stack, so `--log-level debug` shows it. */
export function traceIfUnexpected(output: Output, error: unknown): void {
  if (error instanceof Error && !isRowlineError(error)) output.say('debug', {}, String(error.stack));
}
