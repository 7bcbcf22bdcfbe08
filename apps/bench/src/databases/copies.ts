import { createTestDatabase, type TestDatabase } from '@rowline/testkit/servers';
import type { Family } from '../datasets';
import { expectSame } from '../fixtures';
import type { Lab } from '../lab';
import type { Layout } from './layouts';

export interface Migration {
  readonly layout: Layout;
  readonly from: Family;
  readonly to: Family;
}

/** Gives `copy` the source and an empty database, and checks the rows, indexes and foreign keys afterwards. */
export async function intoDatabase<T>(
  lab: Lab,
  { layout, from, to }: Migration,
  rows: number,
  copy: (source: TestDatabase, target: TestDatabase) => Promise<T>,
): Promise<T> {
  const source = await filled(lab, layout, from, rows);
  const reference = await filled(lab, layout, to, rows);
  const expected = await lab.once(`checksums of ${reference.database}`, () =>
    checksums(reference, layout, to, rows),
  );
  const target = await createTestDatabase(to);
  try {
    const result = await copy(source, target);
    expectSame(await checksums(target, layout, to, rows), expected);
    expectSame(await target.rows(STRUCTURE[to]), [layout.indexes(rows), layout.foreignKeys]);
    return result;
  } finally {
    await target.drop();
  }
}

const STRUCTURE: Record<Family, string> = {
  postgres: `SELECT (SELECT count(*) FROM pg_indexes WHERE schemaname <> 'pg_catalog' AND tablename !~ '^rowline_') AS indexes,
    (SELECT count(*) FROM pg_constraint WHERE contype = 'f' AND convalidated) AS keys`,
  mariadb: `SELECT (SELECT count(*) FROM information_schema.STATISTICS
      WHERE TABLE_SCHEMA = DATABASE() AND SEQ_IN_INDEX = 1 AND TABLE_NAME NOT LIKE 'rowline%') AS indexes,
    (SELECT count(*) FROM information_schema.REFERENTIAL_CONSTRAINTS WHERE CONSTRAINT_SCHEMA = DATABASE()) AS \`keys\``,
};

function filled(lab: Lab, layout: Layout, family: Family, rows: number): Promise<TestDatabase> {
  return lab.once(`${family} ${layout.name} ${rows}`, async () => {
    const database = await createTestDatabase(family);
    lab.atEnd(() => database.drop());
    for (const sql of layout.statements(family, rows)) await database.query(sql);
    const tables = Object.keys(layout.tables(family, rows));
    await database.query(
      family === 'postgres' ? 'VACUUM (FREEZE, ANALYZE)' : `ANALYZE TABLE ${tables.join()}`,
    );
    return database;
  });
}

async function checksums(
  database: TestDatabase,
  layout: Layout,
  family: Family,
  rows: number,
): Promise<unknown[]> {
  // pgloader puts the tables in a schema named after their source.
  if (family === 'postgres') {
    await database.query(
      `SELECT set_config('search_path', string_agg(nspname, ','), false) FROM pg_namespace WHERE nspname !~ '^pg_'`,
    );
  }
  const sums = [];
  for (const [table, values] of Object.entries(layout.tables(family, rows))) {
    const hash = `${family === 'postgres' ? 'hashtext' : 'CRC32'}(CONCAT_WS('|', ${values}))`;
    sums.push(await database.rows(`SELECT count(*) AS n, sum(${hash}) AS digest FROM ${table}`));
  }
  return sums;
}
