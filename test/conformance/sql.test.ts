import { jdbcSink } from '@rowline/jdbcsink';
import { jdbcSource } from '@rowline/jdbcsource';
import { createTestDatabase, describeSink, describeSource, hasServer } from '@rowline/testkit';
import { timescaleDbSink } from '@rowline/timescaledbsink';
import { afterAll } from 'vitest';

const databases = new Map();
let tables = 0;
afterAll(() => Promise.all([...databases.values()].map((db) => db.drop())));

async function newTable(kind, columns) {
  if (!databases.has(kind)) databases.set(kind, await createTestDatabase(kind));
  const db = databases.get(kind);
  const name = `notes_${++tables}`;
  await db.query(`CREATE TABLE ${name} (${columns})`);
  return { db, name, login: { jdbcUrl: db.jdbcUrl, credentials: db.credentials } };
}

function sourceOf(kind, optionsFor) {
  return async (ids) => {
    const { db, name, login } = await newTable(kind, 'id int PRIMARY KEY');
    const add = (more) => db.query(`INSERT INTO ${name} VALUES ${more.map((id) => `(${id})`)}`);
    if (ids.length > 0) await add(ids);
    return { source: () => jdbcSource({ ...login, ...optionsFor(name) }), add };
  };
}

function sinkOf(kind, columns, make) {
  return async () => {
    const { db, name, login } = await newTable(kind, columns);
    return {
      table: { name },
      sink: () => make(login, name),
      read: () => db.query(`SELECT id, note FROM ${name}`),
    };
  };
}

describeSource({
  name: 'a query of MariaDB',
  available: hasServer('mariadb'),
  create: sourceOf('mariadb', (table) => ({ query: `SELECT id FROM ${table}` })),
});

describeSource({
  name: 'a polled query of PostgreSQL',
  available: hasServer('postgres'),
  create: sourceOf('postgres', (table) => ({
    query: `SELECT id FROM ${table} WHERE id > :watermark ORDER BY id`,
    watermarkColumn: 'id',
    pollIntervalMs: 20,
  })),
});

describeSink({
  name: 'a table of MariaDB',
  available: hasServer('mariadb'),
  transactional: true,
  create: sinkOf('mariadb', 'id int PRIMARY KEY, note text, at datetime', (login, tableName) =>
    jdbcSink({ ...login, tableName }),
  ),
});

describeSink({
  name: 'a database of PostgreSQL',
  available: hasServer('postgres'),
  transactional: true,
  create: sinkOf('postgres', 'id int PRIMARY KEY, note text, at timestamptz', (login) => jdbcSink(login)),
});

describeSink({
  name: 'a hypertable',
  available: hasServer('timescale'),
  key: ['id', 'at'],
  transactional: true,
  create: sinkOf('timescale', 'id int, note text, at timestamptz, PRIMARY KEY (id, at)', (login, tableName) =>
    timescaleDbSink({ ...login, tableName, timeColumn: 'at' }),
  ),
});
