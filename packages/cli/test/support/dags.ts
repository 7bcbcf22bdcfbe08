import { createTestDatabase, type ServerKind, type TestDatabase } from '@rowline/testkit/servers';
import { afterAll, beforeAll } from 'vitest';

/** A database that lasts for the enclosing suite, with makers of nodes that use it. */
export function suiteDatabase(kind: ServerKind) {
  const db = {} as TestDatabase;
  beforeAll(async () => {
    Object.assign(db, await createTestDatabase(kind));
  });
  afterAll(() => db.drop());
  const node = (id: string, commandName: string, config: object) => ({
    id,
    commandName,
    config: { jdbcUrl: db.jdbcUrl, credentialId: kind, ...config },
  });
  return Object.assign(db, {
    source: (id: string, config: object, ...outputs: string[]) => ({
      ...node(id, 'jdbcsource', config),
      outputs,
    }),
    sink: (tableName: string, config = {}, command = 'jdbcsink') =>
      node(tableName, command, { tableName, ...config }),
    count: async (table: string) => Number((await db.rows(`SELECT count(*) FROM ${table}`))[0]?.[0]),
  });
}

/** Makes DAGs that have the credentials of these databases, each under its kind. */
export function dagMaker(...databases: TestDatabase[]) {
  return (dag: object[], jobContext = {}) => {
    const otherProperties = Object.fromEntries(databases.map((db) => [db.kind, db.credentials]));
    return { jobContext: { otherProperties, ...jobContext }, dag };
  };
}

/** An ordinary URL, with the login in it. */
export function plainUrl({ kind, host, port, database, credentials }: TestDatabase): string {
  const login = [credentials.username, credentials.password].map(encodeURIComponent).join(':');
  return `${kind === 'mariadb' ? 'mysql' : 'postgres'}://${login}@${host}:${port}/${database}`;
}

export const stdin = (...outputs: string[]) => ({ id: 'in', commandName: 'stdin', outputs });
export const stdout = { id: 'out', commandName: 'stdout' };
export const jsonLines = (...records: object[]) =>
  records.map((each) => `${JSON.stringify(each)}\n`).join('');

/** The options of a source that follows a table by its `id`. */
export function following(table: string) {
  const query = `SELECT * FROM ${table} WHERE id > :watermark ORDER BY id`;
  return { query, watermarkColumn: 'id', pollIntervalMs: 50 };
}

/** The options of a PostgreSQL source of the ids from `first` to `last`. */
export function series(first: number, last: number) {
  return { query: `SELECT generate_series(${first}, ${last}) AS id` };
}
