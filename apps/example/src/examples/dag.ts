import { execFile } from 'node:child_process';
import { readFile } from 'node:fs/promises';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { check, EMBEDDED, type ExampleContext } from '../example';

/** This module runs from the app's `dist` folder. */
const inApp = (path: string): string => fileURLToPath(new URL(`../${path}`, import.meta.url));

/** The files in `dags`, run by the `rowline` command on a PGlite folder. */
export async function dag({ folder, signal }: ExampleContext): Promise<void> {
  const rowlineRun = async (file: string, input = ''): Promise<string> => {
    signal.throwIfAborted();
    const running = promisify(execFile)(
      process.execPath,
      [inApp('node_modules/@rowline/cli/bin/rowline.js'), 'run', inApp(file)],
      { cwd: folder, env: { ...process.env, DATABASE_URL: `${EMBEDDED}shop` } },
    );
    running.child.stdin?.end(input);
    return (await running).stdout;
  };

  const prices = await readFile(inApp('dags/prices.csv'), 'utf8');
  console.log(`$ cat dags/prices.csv\n${prices}\n$ rowline run dags/load.yaml < dags/prices.csv`);
  await rowlineRun('dags/load.yaml', prices);

  console.log('$ rowline run dags/report.yaml');
  const report = await rowlineRun('dags/report.yaml');
  console.log(report);
  check(
    'the later price of a repeated sku won, and the sums are exact',
    report,
    '{"aisle":"bakery","total":3.50}\n{"aisle":"drinks","total":0.30}\n',
  );
}
