import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { messageOf } from '@rowline/core';
import type { Example, ExampleContext } from './example';
import { compose } from './examples/compose';
import { dag } from './examples/dag';
import { resume } from './examples/resume';
import { sensors } from './examples/sensors';
import { sync } from './examples/sync';

const EXAMPLES = new Map<string, Example>(Object.entries({ sensors, compose, dag, sync, resume }));

const USAGE = `Usage: pnpm demo [example | URL]

  sensors   Readings go in through a sink, and a streaming source follows them (the default)
  compose   A source, a transform and two sinks, composed in code
  dag       DAG files, run by the rowline command
  sync      A table kept in step across databases, from PGlite to SQLite
  resume    A job is killed with SIGKILL, and resumes with no row lost or repeated
  URL       sensors, on TimescaleDB: 'jdbc:postgresql://host:5432/database?user=me&password=secret'`;

async function run(example: Example): Promise<void> {
  const stopping = new AbortController();
  for (const name of ['SIGINT', 'SIGTERM']) process.on(name, () => stopping.abort(new Error('interrupted')));
  const folder = await mkdtemp(join(tmpdir(), 'rowline-demo-'));
  try {
    await example({ folder, signal: stopping.signal });
  } catch (error) {
    console.error(`The demo failed: ${messageOf(stopping.signal.reason ?? error)}`);
    process.exitCode = 1;
  } finally {
    await rm(folder, { recursive: true, force: true, maxRetries: 3 });
  }
}

const [choice = 'sensors', ...extra] = process.argv.slice(2);
const example = choice.startsWith('jdbc:postgresql:')
  ? (context: ExampleContext) => sensors(context, choice)
  : EXAMPLES.get(choice);

if (choice === '--help') console.log(USAGE);
else if (example && extra.length === 0) await run(example);
else {
  console.error(USAGE);
  process.exitCode = 2;
}
