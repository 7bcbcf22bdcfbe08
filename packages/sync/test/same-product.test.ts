import { planSync, sync } from '@rowline/sync';
import { describe, expect, it, onTestFinished } from 'vitest';
import { column, database, ends, lacks, leftOutOf, synced } from './support';

const DEFINITIONS = `WITH r AS (SELECT oid, relname, relkind, relpartbound, relreplident FROM pg_class
    WHERE oid >= 16384 AND relname !~ '^(rowline|pg_toast)')
  SELECT concat_ws(' ', r.oid::regclass, attname, format_type(atttypid, atttypmod), attcollation::regcollation, attnotnull,
    attidentity, attgenerated, attstorage, pg_get_expr(adbin, adrelid), col_description(r.oid, attnum))
  FROM r JOIN pg_attribute ON attrelid = r.oid AND attnum > 0 AND NOT attisdropped AND relkind IN ('r', 'p', 'c')
  LEFT JOIN pg_attrdef ON adrelid = r.oid AND adnum = attnum
  UNION ALL SELECT concat_ws(' ', oid::regclass, relkind, relreplident, pg_get_partkeydef(oid), pg_get_expr(relpartbound, oid)) FROM r
  UNION ALL SELECT pg_get_indexdef(oid) FROM r WHERE relkind IN ('i', 'I')
  UNION ALL SELECT concat_ws(' ', conname, pg_get_constraintdef(oid)) FROM pg_constraint WHERE oid >= 16384 AND conname !~ '^rowline'
  UNION ALL SELECT concat_ws(' ', inhrelid::regclass, inhparent::regclass) FROM pg_inherits
  UNION ALL SELECT concat_ws(' ', sequencename, data_type, start_value, increment_by, max_value, cycle) FROM pg_sequences
  UNION ALL SELECT extname::text FROM pg_extension
  UNION ALL SELECT concat_ws(' ', enumtypid::regtype, enumlabel) FROM pg_enum ORDER BY 1`;

describe.skipIf(lacks('postgres'))('within PostgreSQL', () => {
  it('makes the same definitions, and each row once, also over a second run', async () => {
    const { from, to, report } = await synced(
      'postgres',
      'postgres',
      `CREATE EXTENSION citext; CREATE EXTENSION btree_gist; CREATE EXTENSION unaccent; CREATE SCHEMA "Sales dept";
       CREATE TYPE mood AS ENUM ('sad', 'it''s ok'); CREATE TYPE unused AS ENUM ('x'); CREATE TYPE pair AS (m mood, n int);
       CREATE DOMAIN positive AS int CHECK (VALUE > 0); CREATE SEQUENCE tickets START 10 INCREMENT 5;
       CREATE TABLE "Sales dept"."a ""b" (id bigint GENERATED ALWAYS AS IDENTITY (START 7) PRIMARY KEY, gone int,
         email citext UNIQUE DEFERRABLE, name text COLLATE "C", moods mood[], p pair, n positive DEFAULT nextval('tickets'),
         price money, twice int GENERATED ALWAYS AS (n * 2) STORED, during tsrange, EXCLUDE USING gist (n WITH =, during WITH &&));
       ALTER TABLE "Sales dept"."a ""b" DROP gone, ALTER name SET STORAGE EXTERNAL, REPLICA IDENTITY FULL;
       INSERT INTO "Sales dept"."a ""b" (email, moods, p, price) VALUES ('A@b', '{sad}', ('sad', 1), 1.5);
       ALTER TABLE "Sales dept"."a ""b" ADD CHECK (price > 2::money) NOT VALID;
       COMMENT ON COLUMN "Sales dept"."a ""b".name IS 'it''s a \\';
       CREATE INDEX by_name ON "Sales dept"."a ""b" (lower(name) DESC NULLS LAST) INCLUDE (n) WHERE n > 1;
       CREATE TABLE log (id serial, day date, owner bigint REFERENCES "Sales dept"."a ""b", PRIMARY KEY (id, day)) PARTITION BY RANGE (day);
       CREATE TABLE log_old PARTITION OF log DEFAULT;
       CREATE TABLE log_new PARTITION OF log FOR VALUES FROM ('2026-01-01') TO (MAXVALUE) PARTITION BY HASH (id);
       CREATE TABLE log_all PARTITION OF log_new FOR VALUES WITH (MODULUS 1, REMAINDER 0); CREATE INDEX ON log_old (owner);
       INSERT INTO log (day, owner) VALUES ('2020-01-01', 7), ('2026-05-05', 7);
       CREATE TABLE note (id int, day date, FOREIGN KEY (id, day) REFERENCES log); INSERT INTO note VALUES (1, '2020-01-01');
       CREATE TABLE city (name text CHECK (name <> '')); CREATE TABLE capital (state text) INHERITS (city);
       INSERT INTO city VALUES ('York'); INSERT INTO capital VALUES ('Rome', 'IT');
       CREATE TABLE nothing (); INSERT INTO nothing DEFAULT VALUES`,
    );
    expect(report.leftOut).toEqual([]);
    const contents = `SELECT t::text FROM "Sales dept"."a ""b" t UNION ALL SELECT tableoid::regclass || t::text FROM log t
      UNION ALL SELECT name FROM city UNION ALL SELECT count(*)::text FROM nothing ORDER BY 1`;
    for (const options of [{}, { overwrite: true }]) {
      await sync(ends(from, to, options));
      expect(await column(to, DEFINITIONS)).toEqual(await column(from, DEFINITIONS));
      expect(await column(to, contents)).toEqual(await column(from, contents));
    }
    expect(await column(to, `SELECT nextval('tickets')`)).toEqual(['15']);
  });

  it('copies into another schema of the same database, and lists what needs a function of its own', async () => {
    const db = await database(
      'postgres',
      `CREATE FUNCTION one() RETURNS int LANGUAGE sql AS 'SELECT 1'; CREATE VIEW v AS SELECT 1;
       CREATE TABLE t (id serial PRIMARY KEY, n int DEFAULT one()); INSERT INTO t DEFAULT VALUES`,
    );
    const report = await sync(ends(db, await database('postgres')));
    expect(leftOutOf(report)).toBe('default "public"."t"."n"\nview public.v\nfunction public.one');
    await sync(ends(db, db, { toSchema: 'Copy', tables: 'public.*' }));
    expect(await db.rows('INSERT INTO "Copy".t DEFAULT VALUES RETURNING *')).toEqual([['2', '1']]);
    expect(await column(db, `SELECT nextval('t_id_seq')`)).toEqual(['2']);
  });

  it('numbers on from the highest value if the role may not read a sequence', async () => {
    const from = await database('postgres', 'CREATE TABLE t (id serial); INSERT INTO t VALUES (41)');
    const to = await database('postgres');
    const credentials = await from.createUser({ grants: ['SELECT ON t'] });
    const { notes } = await sync(ends({ ...from, credentials }, to));
    expect(notes).toEqual([expect.stringContaining('may not read the sequence')]);
    expect(await column(to, 'INSERT INTO t DEFAULT VALUES RETURNING id')).toEqual(['42']);
  });

  it('refuses a table whose rows the role cannot all see', async () => {
    const from = await database(
      'postgres',
      'CREATE TABLE t (n int); ALTER TABLE t ENABLE ROW LEVEL SECURITY',
    );
    const credentials = await from.createUser({ grants: ['SELECT ON t'] });
    await expect(sync(ends({ ...from, credentials }, await database('postgres')))).rejects.toThrow(
      /row security/,
    );
  });

  it("fails a table that loses its rows to DDL after the snapshot, and keeps the target's", async () => {
    const { from, to } = await synced(
      'postgres',
      'postgres',
      `CREATE TABLE emptied AS SELECT 1 AS n; CREATE TABLE swapped AS SELECT 1 AS n; CREATE TABLE fine (n int);
       CREATE TABLE split (n int) PARTITION BY LIST (n); CREATE TABLE piece PARTITION OF split DEFAULT; INSERT INTO split VALUES (1)`,
    );
    const run = await planSync(ends(from, to, { overwrite: true }));
    onTestFinished(() => run.close());
    const snapshot = await run.snapshot();
    await from.query(`TRUNCATE emptied; ALTER TABLE swapped RENAME TO old; CREATE TABLE swapped AS TABLE old;
      ALTER TABLE split DETACH PARTITION piece`);
    await run.create();
    await run.load(snapshot).finally(() => snapshot.close());
    const failed = run.report().tables.filter(({ status }) => status === 'failed');
    expect(failed.map(({ target }) => target.name).sort()).toEqual(['emptied', 'split', 'swapped']);
    expect(await column(to, 'TABLE emptied UNION ALL TABLE swapped UNION ALL TABLE split')).toEqual([
      '1',
      '1',
      '1',
    ]);
  });
});

describe.skipIf(lacks('timescale', 'postgres'))('a hypertable', () => {
  const READINGS = `CREATE TABLE device (id int PRIMARY KEY); INSERT INTO device VALUES (1);
    CREATE TABLE readings (ts timestamptz NOT NULL, device int REFERENCES device, PRIMARY KEY (device, ts));
    SELECT create_hypertable('readings', 'ts', chunk_time_interval => interval '1 day');
    INSERT INTO readings SELECT timestamptz '2026-01-01 00:00Z' + n * interval '1 hour', 1 FROM generate_series(0, 71) n`;

  it('stays one where the target has TimescaleDB', async () => {
    const { to } = await synced('timescale', 'timescale', READINGS);
    expect(await to.rows(`SELECT count(*) AS n, count(DISTINCT tableoid) AS chunks FROM readings`)).toEqual([
      ['72', '3'],
    ]);
    await expect(to.query('INSERT INTO readings VALUES (now(), 2)')).rejects.toThrow(/foreign key/);
  });

  it('becomes a plain table elsewhere', async () => {
    const { to, report } = await synced('timescale', 'postgres', READINGS);
    expect(await column(to, 'SELECT count(*) FROM ONLY readings')).toEqual(['72']);
    expect(leftOutOf(report)).toContain('chunking');
  });
});

describe.for(['mariadb', 'mysql'])('within %s', (kind) => {
  it.skipIf(lacks(kind))('makes the same definitions', async () => {
    const { from, to, report } = await synced(
      kind,
      kind,
      `SET sql_mode = 'NO_AUTO_VALUE_ON_ZERO';
       CREATE TABLE \`a, (b\` (id int unsigned AUTO_INCREMENT PRIMARY KEY, \`DEFAULT\` varchar(20) CHARACTER SET latin1 DEFAULT 'ON, (é''\\\\' COMMENT 'a ''CHECK''',
         at timestamp(3) NULL DEFAULT current_timestamp(3) ON UPDATE current_timestamp(3), since timestamp NULL DEFAULT '2020-02-02 02:02:02',
         flags bit(3) DEFAULT b'101', raw varbinary(4) DEFAULT 0x00ff, ratio float(7,2), n int(5) zerofill, doc json, body text,
         hidden int INVISIBLE, half int AS (n DIV 2) VIRTUAL, place point NOT NULL, size enum('a,b', '') DEFAULT '',
         UNIQUE KEY u (\`DEFAULT\`(5), n DESC), KEY k (body(10)) COMMENT 'x', FULLTEXT f (body), SPATIAL s (place),
         CONSTRAINT c CHECK (n <> 3)) COMMENT 'AUTO_INCREMENT=9';
       INSERT INTO \`a, (b\` (id, ratio, n, hidden, place) VALUES (0, 1.25, 4, 5, POINT(1, 2)), (41, NULL, NULL, NULL, POINT(0, 0));
       CREATE TABLE split (n int) PARTITION BY RANGE (n) (PARTITION low VALUES LESS THAN (5), PARTITION high VALUES LESS THAN MAXVALUE);
       INSERT INTO split VALUES (1), (9)`,
    );
    expect(report.leftOut).toEqual([]);
    for (const table of ['`a, (b`', 'split']) {
      // MySQL repeats a collation that was given, even if it is the table's own.
      const definition = async (db) =>
        (await db.rows(`SHOW CREATE TABLE ${table}`))[0][1].replaceAll(
          ' CHARACTER SET utf8mb4 COLLATE utf8mb4_0900_ai_ci',
          '',
        );
      expect(await definition(to)).toEqual(await definition(from));
      expect(await to.rows(`SELECT * FROM ${table}`)).toEqual(await from.rows(`SELECT * FROM ${table}`));
    }
    expect(await column(to, 'SELECT hidden FROM `a, (b`')).toEqual(['5', null]);
  });
});

it.skipIf(lacks('mariadb', 'postgres'))(
  "carries MariaDB's sequences, and says that MyISAM has no snapshot",
  async () => {
    const from = await database(
      'mariadb',
      `CREATE SEQUENCE s START 5 NOCACHE; CREATE TABLE t (id bigint DEFAULT nextval(s)) ENGINE = MyISAM; INSERT INTO t VALUES ()`,
    );
    for (const kind of ['mariadb', 'postgres']) {
      const to = await database(kind);
      const warnings = [];
      const logger = { debug() {}, info() {}, error() {}, warn: (_, message) => warnings.push(message) };
      await sync(ends(from, to, { logger }));
      expect(await column(to, 'INSERT INTO t VALUES (DEFAULT) RETURNING id')).toEqual(['6']);
      expect(warnings).toEqual([expect.stringMatching(/no transactions.*"t"/)]);
    }
  },
);
