import {
  documents,
  keyedMetrics,
  misspeltReadings,
  ONE_IN_A_HUNDRED,
  readings,
  sparseReadings,
  twoHundredColumns,
  worldText,
} from '../datasets';
import { jdbc } from '../entrants/jdbc';
import { libraryRead, libraryWrite } from '../entrants/library';
import { loader } from '../entrants/loader';
import { rowline } from '../entrants/rowline';
import type { Job } from '../job';
import { type Group, times, type Workload } from '../workload';
import { copy } from './headline';

const load: Job = { data: readings, from: 'json', to: 'postgres' };
const quarter = times(0.25);

/** A job beside Rowline's own time for a plainer one. */
function variant(
  name: string,
  title: string,
  plain: Job,
  change: Partial<Job>,
  label: string,
  within?: number,
): Workload {
  const rivals = [{ entrant: rowline(plain, label), within }];
  return { name, title, rows: quarter, subject: rowline({ ...plain, ...change }), rivals };
}

function besideLoader(name: string, title: string, job: Job, rows = quarter, within?: number): Workload {
  return { name, title, rows, subject: rowline(job), rivals: [{ entrant: loader(job), within }] };
}

const linked = (delayMs: number): Job => ({ ...copy, sourceLink: { delayMs }, sinkLink: { delayMs } });

export const wide: Group = {
  name: 'wide',
  repeats: 1,
  workloads: [
    {
      name: 'library-read',
      title: 'Library: `for await`',
      rows: quarter,
      subject: libraryRead({ label: 'Rowline', program: 'rowline-read' }),
      rivals: [
        { entrant: libraryRead({ label: 'pg-query-stream', program: 'query-stream-read', isPeer: true }) },
      ],
    },
    ...[
      { name: 'library-write', title: 'Library: `sink.write`, 1,000 a call', program: 'rowline-write' },
      {
        name: 'library-write-all',
        title: 'Library: `sink.write`, all in one call',
        program: 'rowline-write-all',
      },
    ].map(({ name, title, program }) => ({
      name,
      title,
      rows: quarter,
      subject: libraryWrite({ label: 'Rowline', program }),
      rivals: [
        { entrant: libraryWrite({ label: 'kysely', program: 'kysely-write', isPeer: true }), faster: 3 },
      ],
    })),
    {
      name: 'streaming',
      title: 'Streaming first load, with checkpoints',
      repeats: 5,
      subject: rowline({ ...copy, watermark: 'id' }),
      rivals: [{ entrant: rowline(copy, 'batch mode'), within: 1.15 }],
    },
    {
      name: 'batch-1000',
      title: '`batchSize: 1000`',
      subject: rowline({ ...copy, sink: { batchSize: 1000 } }),
      rivals: [{ entrant: jdbc(copy), faster: 2.5 }, { entrant: rowline(copy, 'unset') }],
    },
    variant(
      'upsert-hypertable',
      'UPSERT, JSON lines → hypertable',
      { data: keyedMetrics, from: 'json', to: 'timescale' },
      { upsert: true },
      'INSERT',
    ),
    variant(
      'upsert-mariadb',
      'UPSERT, PostgreSQL → MariaDB',
      { ...copy, to: 'mariadb' },
      { upsert: true },
      'INSERT',
    ),
    besideLoader('csv', 'CSV → PostgreSQL', { ...load, from: 'csv' }),
    besideLoader(
      'columns-200',
      '200 columns, PostgreSQL → PostgreSQL',
      { ...copy, data: twoHundredColumns },
      times(0.02),
    ),
    besideLoader(
      'columns-200-json',
      '200 columns, JSON lines → PostgreSQL',
      { ...load, data: twoHundredColumns },
      times(0.02),
      1.5,
    ),
    besideLoader(
      'json-heavy',
      'Nested documents, JSON lines → `jsonb`',
      { ...load, data: documents },
      times(0.05),
    ),
    besideLoader(
      'non-ascii',
      'Non-ASCII text, JSON lines → PostgreSQL',
      { ...load, data: worldText },
      quarter,
      1.5,
    ),
    variant('mixed-shapes', 'JSON lines of 16 shapes', load, { data: sparseReadings }, 'one shape'),
    variant(
      'bad-values',
      '1% of rows fail conversion',
      load,
      { data: misspeltReadings, bad: { where: ONE_IN_A_HUNDRED } },
      'no bad rows',
    ),
    variant(
      'bad-constraint',
      '1% of rows break a constraint',
      copy,
      { bad: { where: ONE_IN_A_HUNDRED, constraint: true } },
      'no bad rows',
      2.5,
    ),
    variant('fan-out', 'Fan-out to two tables', copy, { copies: 2 }, 'one table'),
    {
      ...variant('link-20ms', '20 ms round trip to both servers', linked(0), linked(10), 'no delay', 1.3),
      rows: times(1),
    },
  ],
};
