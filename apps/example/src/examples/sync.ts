import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { jdbcSink } from '@rowline/jdbcsink';
import { jdbcSource } from '@rowline/jdbcsource';
import { pipe } from '@rowline/runner';
import { check, EMBEDDED, type ExampleContext, execute, readAll } from '../example';

/** Keeps a SQLite table in step with a PostgreSQL one. Each run moves only what changed since the last. */
export async function sync({ folder, signal }: ExampleContext): Promise<void> {
  const sqlite = {
    jdbcUrl: `jdbc:sqlite:${join(folder, 'copy.db')}`,
    driverClassName: fileURLToPath(new URL('./sqlite.js', import.meta.url)),
  };
  const catchUp = async (label: string): Promise<number> => {
    const { written, position } = await pipe(
      jdbcSource({
        jdbcUrl: EMBEDDED,
        query: 'SELECT * FROM accounts WHERE version > :watermark ORDER BY version',
        watermarkColumn: 'version',
      }),
      jdbcSink({
        ...sqlite,
        tableName: 'accounts',
        createTable: true,
        writeMode: 'UPSERT',
        upsertKeyColumns: 'name',
      }),
      { once: true, stateDir: folder, signal },
    );
    console.log(`PGlite -> SQLite, ${label}: ${written} written, up to version ${position}`);
    return written;
  };

  await execute(
    EMBEDDED,
    'CREATE TABLE accounts (name text PRIMARY KEY, balance numeric(24, 4), version bigserial UNIQUE)',
    "INSERT INTO accounts VALUES ('Ada', 12345678901234567890.0001), ('Bo', -0.5), ('Zoë', NULL)",
  );
  const first = await catchUp('first run');
  await execute(
    EMBEDDED,
    "UPDATE accounts SET balance = balance + 0.0001, version = DEFAULT WHERE name = 'Ada'",
    "INSERT INTO accounts VALUES ('Cy', 7)",
  );
  const second = await catchUp('after an update and an insert');
  const third = await catchUp('after no change');

  const query = 'SELECT * FROM accounts ORDER BY version';
  const copy = await readAll({ ...sqlite, query });
  console.table(copy);
  check('each run moved only what had changed', [first, second, third], [3, 2, 0]);
  check('both databases hold the same rows', copy, await readAll({ jdbcUrl: EMBEDDED, query }));
}
