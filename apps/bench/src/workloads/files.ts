import { readings } from '../datasets';
import { fileExport, fileLoad, psqlExport, psqlLoad } from '../entrants/files';
import type { Entrant } from '../job';
import type { Group, Workload } from '../workload';

const MOST_MB = 200;

function race(name: string, title: string, subject: Entrant, entrant: Entrant, within: number): Workload {
  return { name, title, subject, rivals: [{ entrant, within }], maxMb: MOST_MB };
}

export const files: Group = {
  name: 'files',
  repeats: 2,
  workloads: [
    race('csv-pg', 'CSV file → PostgreSQL', fileLoad(readings, 'csv'), psqlLoad(readings, 'csv'), 1.25),
    race(
      'gzip-pg',
      'Gzipped CSV → PostgreSQL',
      fileLoad(readings, 'csv.gz'),
      psqlLoad(readings, 'csv.gz'),
      1.25,
    ),
    race(
      'parquet-pg',
      'Parquet → PostgreSQL',
      fileLoad(readings, 'parquet'),
      fileLoad(readings, 'csv', 'CSV'),
      1,
    ),
    race('pg-csv', 'PostgreSQL → CSV file', fileExport(readings, 'csv'), psqlExport(readings), 1.25),
    race(
      'pg-parquet',
      'PostgreSQL → Parquet',
      fileExport(readings, 'parquet'),
      fileExport(readings, 'csv', 'CSV'),
      2,
    ),
  ],
};
