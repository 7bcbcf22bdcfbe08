import type { Migration } from '../databases/copies';
import { oneTable, SHOP_SCALE, shop, smallTables } from '../databases/layouts';
import { pgcopydb, pgDump, pgloader, rowlineSync } from '../entrants/migration';
import { type Group, times } from '../workload';

const MOST_MB = 200;

const within: Migration = { layout: shop, from: 'postgres', to: 'postgres' };
const fromMariadb: Migration = { ...within, from: 'mariadb' };
const manyTables: Migration = { ...within, layout: smallTables };
const largeTable: Migration = { ...within, layout: oneTable };

export const databases: Group = {
  name: 'databases',
  repeats: 3,
  workloads: [
    {
      name: 'sync-pg-pg',
      title: 'A shop of 45 tables, PostgreSQL to PostgreSQL',
      rows: times(SHOP_SCALE),
      subject: rowlineSync(within),
      rivals: [
        { entrant: pgcopydb(within), faster: 1.5 },
        { entrant: pgDump(within), faster: 1 },
      ],
      maxMb: MOST_MB,
    },
    {
      name: 'sync-maria-pg',
      title: 'The shop, MariaDB to PostgreSQL',
      rows: times(SHOP_SCALE),
      subject: rowlineSync(fromMariadb),
      rivals: [{ entrant: pgloader(fromMariadb), faster: 2 }],
      maxMb: MOST_MB,
    },
    {
      name: 'sync-pg-maria',
      title: 'The shop, PostgreSQL to MariaDB',
      rows: times(SHOP_SCALE),
      subject: rowlineSync({ ...within, to: 'mariadb' }),
      maxMb: MOST_MB,
    },
    {
      name: 'sync-small-tables',
      title: 'Tables of 50 rows each',
      rows: times(0.1),
      repeats: 1,
      subject: rowlineSync(manyTables),
      rivals: [{ entrant: pgDump(manyTables) }],
      maxMb: MOST_MB,
    },
    {
      name: 'sync-large-table',
      title: 'One table, of ten times the rows',
      rows: times(10),
      repeats: 1,
      subject: rowlineSync(largeTable),
      rivals: [{ entrant: pgDump(largeTable) }],
      maxMb: MOST_MB,
    },
  ],
};
