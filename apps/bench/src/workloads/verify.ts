import { type Dataset, readings } from '../datasets';
import { rowline } from '../entrants/rowline';
import { type Comparison, pgComparator, verify } from '../entrants/verify';
import { type Group, times, type Workload } from '../workload';
import { copy } from './headline';

const MOST_MB = 200;

const within: Comparison = { from: 'postgres' };
const far: Comparison = { ...within, link: { bytesPerSecond: 5e6 } };
const keyless: Dataset = { ...readings, name: 'keyless', key: undefined };
/** Its keys start with a letter in either case, so two collations put most of them far apart. */
const worded: Dataset = {
  name: 'worded',
  key: 'id',
  postgres: {
    ...readings.postgres,
    id: ['text COLLATE "C"', `concat(chr(65 + (i % 26 + i / 26 % 2 * 32)::int), '-', i)`],
  },
};

function large(name: string, title: string, comparison: Comparison): Workload {
  return { name, title, rows: times(10), repeats: 1, subject: verify(comparison), maxMb: MOST_MB };
}

export const verification: Group = {
  name: 'verify',
  repeats: 3,
  workloads: [
    {
      name: 'verify-pg-pg',
      title: 'PostgreSQL against PostgreSQL, ten rows differ',
      subject: verify(within),
      rivals: [{ entrant: pgComparator(within), faster: 1.5 }],
      maxMb: MOST_MB,
    },
    {
      name: 'verify-mariadb-pg',
      title: 'MariaDB against PostgreSQL, ten rows differ',
      subject: verify({ from: 'mariadb' }),
      rivals: [{ entrant: rowline({ ...copy, from: 'mariadb' }, 'copying the rows'), within: 1 }],
      maxMb: MOST_MB,
    },
    {
      name: 'verify-slow-link',
      title: 'Over links of 5 MB/s, ten rows differ',
      repeats: 1,
      subject: verify(far),
      rivals: [{ entrant: verify(far, 'reading both sides', ['--method', 'rows']), faster: 5 }],
    },
    large('verify-all-differ', 'Every row differs', { ...within, allDiffer: true }),
    large('verify-collations', 'Text keys in different collations', {
      ...within,
      data: worded,
      alter: 'ALTER id TYPE text COLLATE "und-x-icu"',
    }),
    large('verify-no-key', 'No key, and the rows in opposite orders', {
      ...within,
      data: keyless,
      orderBy: 'i DESC',
    }),
  ],
};
