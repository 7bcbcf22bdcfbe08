import { fork } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { check, EMBEDDED, type ExampleContext, readAll } from '../example';

const EVENTS = 20_000;

/** Runs the job in a process of its own, and kills it once it has committed `killAfter` rows. */
async function runWorker(jdbcUrl: string, context: ExampleContext, killAfter = Infinity): Promise<string> {
  const worker = fork(new URL('./resume-worker.js', import.meta.url), [jdbcUrl, `${EVENTS}`], {
    cwd: context.folder,
    signal: context.signal,
  });
  worker.on('message', (written: number) => {
    if (written >= killAfter && !worker.killed && worker.kill('SIGKILL')) {
      console.log(`kill -9 ${worker.pid}, after it reported ${written} rows`);
    }
  });
  const [code, signal] = await once(worker, 'exit');
  return signal ?? `exit ${code}`;
}

/** The target has no key, so only the checkpoint keeps a row from being written twice. */
export async function resume(context: ExampleContext): Promise<void> {
  const jdbcUrl = `${EMBEDDED}${join(context.folder, 'database')}`;
  console.log(`Copying ${EVENTS} events to a table that has no key.`);
  const endings = [await runWorker(jdbcUrl, context, EVENTS / 5)];
  console.log('Starting the same job again.');
  endings.push(await runWorker(jdbcUrl, context));
  check('the first run was killed and the second finished', endings, ['SIGKILL', 'exit 0']);

  // A PGlite folder belongs to one process at a time, so this one opens it last.
  const rowsOf = (table: string): Promise<object[]> =>
    readAll({ jdbcUrl, query: `TABLE ${table} ORDER BY id` });
  const copied = await rowsOf('copied');
  check(`all ${copied.length} events arrived once each`, copied, await rowsOf('events'));
}
