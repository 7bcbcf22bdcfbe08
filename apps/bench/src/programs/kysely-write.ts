import { Kysely, PostgresDialect } from 'kysely';
import pg from 'pg';
import { readingBatches, readSettings } from '../readings-in-code';

const settings = readSettings();
const dialect = new PostgresDialect({ pool: new pg.Pool(settings.pg) });
const database = new Kysely<Record<string, Record<string, unknown>>>({ dialect });
for (const records of readingBatches(settings.rows)) {
  await database.insertInto(settings.table).values(records).execute();
}
await database.destroy();
