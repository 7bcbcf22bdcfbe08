import { onTestFinished } from 'vitest';
import { age, poller } from './support';

/** More rows than a record keeps whatever their age. */
export const CROWD = 15_000;

const SQL = {
  postgres: {
    columns: `id serial PRIMARY KEY, at timestamptz NOT NULL DEFAULT now() - interval '1 day', v int`,
    crowd: `now() - interval '1 day' + seq * interval '1 second', 0 FROM generate_series(1, ${CROWD}) seq`,
  },
  mariadb: {
    columns:
      'id int AUTO_INCREMENT PRIMARY KEY, at timestamp(6) NOT NULL DEFAULT (now(6) - INTERVAL 1 DAY), v int',
    crowd: `now(6) - INTERVAL 1 DAY + INTERVAL seq SECOND, 0 FROM seq_1_to_${CROWD}`,
  },
};

let tables = 0;

/** A table whose clock is a day slow, so that its rows are past any lookback, and a source that follows it. */
export async function crowdedTable(db, watermarkColumn, options = {}, how = {}) {
  const table = `t${++tables}`;
  await db.query(
    `CREATE TABLE ${table} (${SQL[db.kind].columns}); CREATE INDEX ${table}_at ON ${table} (at)`,
  );
  const credentials = await db.createUser({ grants: [`SELECT ON ${table}`] });
  const query = `SELECT * FROM ${table} WHERE ${watermarkColumn} > :watermark`;
  const slow = await db.connect();
  onTestFinished(() => slow.close());
  return {
    table,
    slow,
    insert: `INSERT INTO ${table} (v) VALUES (1)`,
    crowd: () => db.query(`INSERT INTO ${table} (at, v) SELECT ${SQL[db.kind].crowd}`),
    source: poller(db, { credentials, query, watermarkColumn, ...options }, how),
  };
}

/** Polls twice, each time after more than the lookback. */
export async function forgetWhatCanBe(source) {
  for (let polls = 0; polls < 2; polls++) {
    age(11);
    await source.poll();
  }
}
