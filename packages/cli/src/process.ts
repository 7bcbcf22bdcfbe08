import { Console } from 'node:console';
import { RowlineError } from '@rowline/core';
import { EXIT, type ExitCode } from './exit-code';
import type { Output } from './output/log';

/** Aborts at the first SIGINT or SIGTERM. The second ends the process at once. */
export function stopSignal(output: Output): AbortSignal {
  const stopping = new AbortController();
  const onSignal = (signal: NodeJS.Signals): void => {
    if (stopping.signal.aborted) {
      output.say('error', { signal }, 'stopped at once; a batch that had not committed is rolled back');
      process.exit(EXIT.failed);
    }
    output.say('info', { signal }, `${signal}: finishing the batch in hand; a second signal exits at once`);
    stopping.abort();
  };
  process.on('SIGINT', onSignal).on('SIGTERM', onSignal);
  return stopping.signal;
}

/** A user's module runs in this process. It must not spoil the rows on stdout, or end the job unseen. */
export function guardAgainstModules(fail: (error: unknown) => void): void {
  globalThis.console = new Console(process.stderr);
  process.on('uncaughtException', fail);
  // With nothing left to wait for, Node would exit with 0.
  process.once('beforeExit', () => {
    fail(
      new RowlineError(
        'fatal',
        'STALLED',
        'the job cannot finish: it waits for a promise that never settles',
      ),
    );
  });
}

/** Ends the process even if a user's module keeps a timer or socket, but not before its output is out. */
export async function exitWhenFlushed(code: ExitCode): Promise<never> {
  const streams = [process.stdout, process.stderr];
  await Promise.all(streams.map((stream) => new Promise((resolve) => stream.write('', resolve))));
  process.exit(code);
}
