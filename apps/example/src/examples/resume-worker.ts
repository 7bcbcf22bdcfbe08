import { jdbcSink } from '@rowline/jdbcsink';
import { jdbcSource } from '@rowline/jdbcsource';
import { pipe } from '@rowline/runner';
import { execute } from '../example';

const [jdbcUrl, events] = process.argv.slice(2) as [string, string];

await execute(
  jdbcUrl,
  `CREATE TABLE IF NOT EXISTS events AS SELECT id, md5(id::text) AS body FROM generate_series(1, ${events}) id`,
  'CREATE UNIQUE INDEX IF NOT EXISTS events_id ON events (id)',
);

// The job has no code for resuming: its position is saved in the transactions that write its rows.
let rowsSoFar = (): number => 0;
const { written } = await pipe(
  jdbcSource({
    jdbcUrl,
    query: 'SELECT * FROM events WHERE id > :watermark ORDER BY id',
    watermarkColumn: 'id',
  }),
  jdbcSink({ jdbcUrl, tableName: 'copied', createTable: true, batchSize: 200 }),
  {
    once: true,
    metrics: {
      watch: (job) => {
        rowsSoFar = () => job.progress().written;
      },
      committed: () => process.send?.(rowsSoFar()),
    },
  },
);
console.log(`This run wrote the remaining ${written} rows.`);
