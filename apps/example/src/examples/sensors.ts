import { randomBytes } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { formatTimestamp } from '@rowline/core/internal';
import { jdbcSink, type TableSink } from '@rowline/jdbcsink';
import { jdbcSource } from '@rowline/jdbcsource';
import { startJob } from '@rowline/runner';
import { timescaleDbSink } from '@rowline/timescaledbsink';
import { verifyFlows } from '@rowline/verify';
import { check, EMBEDDED, type ExampleContext, execute, readAll } from '../example';

const ROUNDS = 5;
const READINGS_PER_ROUND = 400;
const DEVICES = ['boiler', 'cellar', 'freezer', 'roof'];

/** Its time has microseconds and its energy has 20 digits: more than a Date and a number can hold. */
function reading(index: number, startSeconds: number): object {
  return {
    ts: `${formatTimestamp(startSeconds + index, 123_456_000)}Z`,
    device_id: DEVICES[index % DEVICES.length],
    celsius: Math.round(180 + 50 * Math.sin(index / 7)) / 10,
    energy_wh: `${123_456_789_000 + index}.00000001`,
  };
}

/** Readings go in through a sink, while a streaming source follows them into a second table. */
export async function sensors({ signal }: ExampleContext, timescaleUrl?: string): Promise<void> {
  const jdbcUrl = timescaleUrl ?? EMBEDDED;
  // Everything, the checkpoint included, goes in a new schema, so nothing else in the database is touched.
  const schemaName = `rowline_demo_${randomBytes(4).toString('hex')}`;
  console.log(
    timescaleUrl ? `Using TimescaleDB, in the new schema ${schemaName}.` : 'Using embedded PGlite.',
  );

  const table = { jdbcUrl, schemaName, tableName: 'readings' };
  const sink = timescaleUrl ? timescaleDbSink({ ...table, timeColumn: 'ts' }) : jdbcSink(table);
  await execute(jdbcUrl, `CREATE SCHEMA ${schemaName}`);
  try {
    await execute(
      jdbcUrl,
      `CREATE TABLE ${schemaName}.readings (ts timestamptz NOT NULL, device_id text NOT NULL,
         celsius double precision, energy_wh numeric(20, 8), PRIMARY KEY (ts, device_id))`,
    );
    const sent = await sendAndFollow(sink, jdbcUrl, schemaName, signal);
    const arrived = await readAll({ jdbcUrl, query: `SELECT * FROM ${schemaName}.archive ORDER BY ts` });
    console.log('\nThe last rows of archive:');
    console.table(arrived.slice(-DEVICES.length));
    check(`all ${sent.length} readings arrived once each, with every digit`, arrived, sent);
    if (timescaleUrl) {
      const query = `SELECT hypertable_name::text AS name FROM timescaledb_information.hypertables
        WHERE hypertable_schema = '${schemaName}'`;
      check('readings is a hypertable', await readAll({ jdbcUrl, query }), [{ name: 'readings' }]);
    }
    await verifyArchive(jdbcUrl, schemaName, signal);
  } finally {
    await sink.close();
    await execute(jdbcUrl, `DROP SCHEMA ${schemaName} CASCADE`);
  }
}

async function sendAndFollow(
  sink: TableSink,
  jdbcUrl: string,
  schemaName: string,
  signal: AbortSignal,
): Promise<object[]> {
  const source = jdbcSource({
    jdbcUrl,
    query: `SELECT * FROM ${schemaName}.readings WHERE ts > :watermark ORDER BY ts`,
    watermarkColumn: 'ts',
    pollIntervalMs: 100,
  });
  const archive = jdbcSink({ jdbcUrl, schemaName, tableName: 'archive', createTable: true });
  const finished = new AbortController();
  const job = startJob(
    [
      { id: 'follow', node: source, outputs: ['archive'] },
      { id: 'archive', node: archive },
    ],
    { signal: finished.signal },
  );

  const sent: object[] = [];
  const startSeconds = Math.floor(Date.now() / 1000) - ROUNDS * READINGS_PER_ROUND;
  try {
    for (let round = 0; round < ROUNDS; round++) {
      const batch = Array.from({ length: READINGS_PER_ROUND }, (_, index) =>
        reading(sent.length + index, startSeconds),
      );
      await sink.write(batch);
      sent.push(...batch);
      while (job.progress().written < sent.length) {
        const failure = job.progress().flows[0]?.error;
        if (failure) throw failure;
        await sleep(20, undefined, { signal });
      }
      const { written, position } = job.progress().flows[0] ?? {};
      console.log(`readings: ${sent.length} written  ->  archive: ${written} arrived, up to ${position}`);
    }
    return sent;
  } finally {
    finished.abort();
    await job.result;
  }
}

/** Spoils one digit of the copy, so that `verify` has something to find and to repair. */
async function verifyArchive(jdbcUrl: string, schemaName: string, signal: AbortSignal): Promise<void> {
  const source = jdbcSource({ jdbcUrl, query: `SELECT * FROM ${schemaName}.readings` });
  const flows = [{ source, sink: jdbcSink({ jdbcUrl, schemaName, tableName: 'archive' }) }];
  // The job has ended, so no row is on its way.
  const options = { settleMs: 0, signal };
  await execute(
    jdbcUrl,
    `UPDATE ${schemaName}.archive SET energy_wh = energy_wh + 0.00000001
     WHERE ts = (SELECT min(ts) FROM ${schemaName}.archive)`,
  );
  const [spoiled] = (await verifyFlows(flows, options)).tables;
  console.log('\nAfter one digit of archive was changed, verify found:');
  console.table(spoiled?.differences.map(({ kind, key }) => ({ kind, ...key })));
  const { equal } = await verifyFlows(flows, { ...options, repair: true });
  const outcome = [spoiled?.missing, spoiled?.extra, equal];
  check('verify found that one row, and archive now equals readings', outcome, [1, 1, true]);
}
