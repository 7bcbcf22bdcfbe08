import { metrics, readings } from '../datasets';
import { jdbc } from '../entrants/jdbc';
import { loader } from '../entrants/loader';
import { rowline } from '../entrants/rowline';
import type { Job } from '../job';
import { FLAT_MEMORY_MB, type Group, type Workload } from '../workload';

export const copy = { data: readings, from: 'postgres', to: 'postgres' } as const satisfies Job;

function race(name: string, title: string, job: Job, faster: number, within?: number): Workload {
  const rivals = [
    { entrant: jdbc(job), faster },
    { entrant: loader(job), within },
  ];
  return { name, title, subject: rowline(job), rivals, maxMb: FLAT_MEMORY_MB };
}

export const headline: Group = {
  name: 'headline',
  repeats: 3,
  workloads: [
    race('pg-pg', 'PostgreSQL → PostgreSQL', copy, 3.5, 1.15),
    race(
      'json-hypertable',
      'JSON lines → hypertable',
      { data: metrics, from: 'json', to: 'timescale' },
      3,
      1.15,
    ),
    race('upsert', 'UPSERT, half the keys present', { ...copy, upsert: true }, 2, 1.15),
    race('pg-mariadb', 'PostgreSQL → MariaDB', { ...copy, to: 'mariadb' }, 2),
    race('mariadb-pg', 'MariaDB → PostgreSQL', { ...copy, from: 'mariadb' }, 3),
    race('pg-json', 'PostgreSQL → JSON lines', { ...copy, to: 'json' }, 2.5),
  ],
};
