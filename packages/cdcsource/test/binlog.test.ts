import { cdcSource } from '@rowline/cdcsource';
import { warningsOnly } from '@rowline/core';
import fc from 'fast-check';
import { expect, onTestFinished, test, vi } from 'vitest';
import { describeEveryLog } from './every-log';
import { login, onLoggingServer, pair, run } from './support';

const ITEMS =
  "CREATE TABLE items (id int PRIMARY KEY, name varchar(20), n int);\nINSERT INTO items VALUES (1, 'a', 1)";
const context = { log: warningsOnly, signal: new AbortController().signal };

const TYPES = {
  year: ['2155', '0', '1901'],
  int: ['-2147483648', '-1'],
  'tinyint unsigned': ['255'],
  'bit(10)': ["b'1000000001'"],
  'smallint unsigned': ['65535'],
  mediumint: ['-8388608'],
  'mediumint unsigned': ['16777215'],
  'int unsigned': ['4294967295'],
  bigint: ['-9223372036854775808', '-5'],
  'bigint unsigned': ['18446744073709551615', '5'],
  'bit(64)': ['18446744073709551615', '0'],
  float: ['1.2345678', '-3.4e38'],
  'float(10,6)': ['126.752251'],
  double: ['0.1', '1e-300'],
  'decimal(65,30)': ['-12345678901234567890123456789012345.000000000100000000000000000001', '0', '0.5'],
  'decimal(9,0)': ['-999999999', '7'],
  'decimal(4,4) zerofill': ['0.0001'],
  date: ["'0000-00-00'", "'9999-12-31'", "'2026-00-01'"],
  time: ["'-838:59:59'", "'00:00:00'"],
  'time(1)': ["'-00:00:00.1'", "'-01:02:03.9'"],
  'time(4)': ["'-00:00:01.0001'", "'100:00:00.5'"],
  'time(6)': ["'-12:00:00.000001'", "'838:59:58.999999'"],
  datetime: ["'0000-00-00 00:00:00'", "'1000-01-01 23:59:59'"],
  'datetime(3)': ["'2026-03-29 02:30:00.120'"],
  'timestamp(6) NULL': ["'2038-01-19 03:14:07.999999'", "'0000-00-00 00:00:00'"],
  'char(3)': ["'a  '", "''"],
  'char(255)': ["repeat('😀', 255)"],
  geometry: ["ST_GeomFromText('POINT(1 2)')"],
  'varchar(9) CHARACTER SET latin1': ["'é€'", "X'81'", "'plain '"],
  'varchar(9) CHARACTER SET gbk': ["'中文'", "'a'"],
  'text CHARACTER SET utf16': ["'😀a'", "''"],
  'char(4) CHARACTER SET utf32': ["'é '"],
  'tinytext CHARACTER SET sjis': ["'ソ~'"],
  longtext: ["repeat('x', 70000)"],
  'binary(16)': ["X'01020000'", "X''"],
  'varbinary(300)': ["X'00ff00'"],
  mediumblob: ["X'00'"],
  "enum('é,b', 'ü') CHARACTER SET latin1": ["'é,b'", "'ü'", "''"],
  "set('α', 'b', 'c', 'd', 'e', 'f', 'g', 'h', 'i')": ["'i,α'", "''"],
  json: [`'{"b": [1, 2.0, null, "é\\\\n"], "a": {"n": 18446744073709551615}}'`, "'null'"],
  'int AS (id * 2) VIRTUAL': ['DEFAULT'],
  'int AS (id * 3) STORED': ['DEFAULT'],
  'int INVISIBLE': ['4'],
};
const OWN_TYPES = {
  mariadb: {
    uuid: ["'123e4567-e89b-12d3-a456-426655440000'", "'0190b3a4-0000-7000-8000-000000000000'"],
    inet6: ["'::ffff:1.2.3.4'", "'2001:db8::'"],
    'text UNIQUE': [],
  },
  mysql: {},
};

/** The records of a table as a first load gives them, and as the log gives the same again. */
async function loadedAndLogged(source, count, write) {
  await write();
  const records = [];
  for await (const { record } of cdcSource(login(source))) {
    if (records.push(record) === count) await write();
    if (records.length === 2 * count) break;
  }
  return [records.slice(0, count), records.slice(count)];
}

for (const kind of ['mariadb', 'mysql']) {
  const isMariadb = kind === 'mariadb';
  onLoggingServer(kind, (home) => {
    describeEveryLog(home, kind);

    test('values equal those of a first load, and find their row in a table with no key', async () => {
      // MariaDB has UUID from 10.7.
      const lacksUuid = process.env.ROWLINE_TEST_MARIADB_RELEASE === '10.5';
      const types = Object.entries({ ...TYPES, ...OWN_TYPES[kind] }).filter(
        ([type]) => !(lacksUuid && type === 'uuid'),
      );
      const schema = `CREATE TABLE cells (id int, ${types.map(([type], at) => `c${at} ${type}`)})`;
      const { source, write, catchUp, expectEqual } = await pair(home, schema, { targetSchema: schema });
      const cell = ([type, values], row) => values[row] ?? (type.includes(' AS ') ? 'DEFAULT' : 'NULL');
      const rows = [0, 1, 2, 3].map((row) => `(${row}, ${types.map((type) => cell(type, row))})`);
      const insert = `SET sql_mode = '', time_zone = '+00:00';\nINSERT INTO cells (id, ${types.map((_, at) => `c${at}`)}) VALUES ${rows}`;
      const [loaded, logged] = await loadedAndLogged(source, 4, () => write(insert));
      expect(logged).toEqual(loaded);
      // The other rows have values that a strict session refuses.
      await write('DELETE FROM cells WHERE id IN (0, 2)');
      await write('UPDATE cells SET c17 = NULL, c22 = NULL, c24 = NULL');
      await catchUp();
      await write('UPDATE cells SET id = id + 10;\nDELETE FROM cells WHERE id = 11 LIMIT 1');
      await catchUp();
      await expectEqual('cells');
    });

    test.runIf(!isMariadb)('binary JSON gives the text of a SELECT', async () => {
      const { source, catchUp, expectEqual } = await pair(home, 'CREATE TABLE docs (doc json)', {
        targetSchema: 'CREATE TABLE docs (doc longtext)',
      });
      await catchUp();
      const doubles = [
        ...fc.sample(fc.double({ noNaN: true, noDefaultInfinity: true }), { seed: 1, numRuns: 200 }),
        ...Array.from({ length: 40 }, (_, at) => [
          10 ** (at - 20),
          1.2345678901234567 * 10 ** (at - 20),
        ]).flat(),
      ];
      const texts = [
        ...fc.sample(fc.json({ stringUnit: 'binary' }), { seed: 1, numRuns: 100 }),
        JSON.stringify({ large: new Array(20_000).fill(70_000) }),
      ];
      const documents = [
        ...doubles.map((value) => `JSON_ARRAY(${value.toExponential()})`),
        ...texts.map((text) => `CONVERT(X'${Buffer.from(text).toString('hex')}' USING utf8mb4)`),
        "JSON_ARRAY(-1.50, DATE '2026-01-02', TIMESTAMP '2026-01-02 03:04:05.5', TIME '-100:00:01', CAST(repeat('ab', 60) AS BINARY), b'101', -9223372036854775808)",
      ];
      await source.query(`INSERT INTO docs VALUES (${documents.join('), (')})`);
      await catchUp();
      await expectEqual('SELECT CAST(doc AS CHAR) FROM docs');
    });

    test.runIf(isMariadb)('a first load does not hold up an ALTER TABLE for good', async () => {
      const { source, follow, untilEqual } = await pair(
        home,
        `${ITEMS};\nINSERT INTO items SELECT seq, 'a', 1 FROM seq_2_to_5000`,
      );
      const session = await source.connect();
      const { job } = follow();
      for (let n = 0; job.progress().written === 0; n++)
        await session.query(`ALTER TABLE items COMMENT '${n}'`);
      await untilEqual('SELECT count(*) FROM items');
    });

    test('a key that ends in zero bytes finds its row', async () => {
      const schema = 'CREATE TABLE t (id binary(16) PRIMARY KEY, n int)';
      const { write, catchUp, target } = await pair(
        home,
        `${schema};\nINSERT INTO t VALUES (X'01', 1), (X'02', 2)`,
        { to: 'postgres' },
      );
      await catchUp();
      await write('UPDATE t SET n = 5 WHERE n = 1;\nDELETE FROM t WHERE n = 2');
      await catchUp();
      expect(await target.rows('SELECT length(id), n FROM t')).toEqual([['16', '5']]);
    });

    test('values reach their columns and labels when those are put in another order', async () => {
      const { write, catchUp, expectEqual } = await pair(
        home,
        "CREATE TABLE t (id int PRIMARY KEY, e enum('a', 'b'))",
        { to: 'postgres' },
      );
      await catchUp();
      await write(
        `INSERT INTO t VALUES (1, 'a');\nALTER TABLE t ADD first int FIRST;\nINSERT INTO t VALUES (7, 2, 'a')`,
      );
      await catchUp();
      await write(`ALTER TABLE t MODIFY e enum('b', 'a');\nINSERT INTO t VALUES (8, 3, 'a')`);
      await catchUp();
      await expectEqual('SELECT id, e, first FROM t');
    });

    test.for([
      [kind, true],
      ['postgres', false],
    ])('cascades happen in %s, whether or not they are logged', async ([to, hasForeignKeys]) => {
      const schema = `CREATE TABLE a (id int PRIMARY KEY, code int UNIQUE, boss int, FOREIGN KEY (boss) REFERENCES a (id) ON DELETE CASCADE);
        CREATE TABLE b (a int, n int, PRIMARY KEY (a, n), FOREIGN KEY (a) REFERENCES a (id) ON DELETE CASCADE ON UPDATE CASCADE);
        CREATE TABLE c (id int PRIMARY KEY, a int, n int, FOREIGN KEY (a, n) REFERENCES b (a, n) ON DELETE SET NULL ON UPDATE CASCADE);
        CREATE TABLE d (id int PRIMARY KEY, code int, FOREIGN KEY (code) REFERENCES a (code) ON DELETE CASCADE ON UPDATE SET NULL)`;
      const { source, write, catchUp, expectEqual } = await pair(home, schema, {
        to,
        targetSchema: hasForeignKeys ? schema : '',
      });
      await catchUp();
      await write(`INSERT INTO a VALUES (1, 10, NULL), (2, 20, ${isMariadb ? 1 : 'NULL'}), (3, 30, ${isMariadb ? 2 : 'NULL'}), (4, 40, NULL), (5, 50, NULL), (6, 60, NULL);
        INSERT INTO b SELECT id, 1 FROM a;\nINSERT INTO c SELECT id, id, 1 FROM a;\nINSERT INTO d SELECT id, code FROM a;
        DELETE FROM a WHERE id = 1;\nINSERT INTO a VALUES (1, 10, NULL);
        UPDATE a SET id = 14 WHERE id = 4;\nUPDATE a SET code = 51 WHERE id = 5;
        SET foreign_key_checks = 0;\nDELETE FROM a WHERE id = 6;\nSET foreign_key_checks = 1`);
      await catchUp();
      await expectEqual('a', 'b', 'c', 'd');
      if (!isMariadb) return;
      await expect(catchUp({ exclude: 'a' })).rejects.toThrow(/follow .*"a" too/);
      await expect(cdcSource(login(source))[Symbol.asyncIterator]().next()).rejects.toThrow(/ignoreCascades/);
    });

    test.for([
      ['ROLLBACK', true],
      ['COMMIT', true],
      ['ROLLBACK', false],
      ['COMMIT', false],
    ])('the rows of an XA transaction wait for its %s (job restarted: %s)', async ([end, restarts]) => {
      const { write, catchUp, expectEqual, target, loads } = await pair(home, ITEMS);
      await catchUp();
      await write("XA START 'x';\nINSERT INTO items VALUES (2, 'b', 2);\nXA END 'x';\nXA PREPARE 'x'");
      if (restarts) await catchUp();
      expect(await target.rows('SELECT id FROM items')).toEqual([['1']]);
      await write(
        `XA ${end} 'x';\nXA START 'y';\nINSERT INTO items VALUES (3, 'c', 3);\nXA END 'y';\nXA COMMIT 'y' ONE PHASE`,
      );
      await catchUp();
      await expectEqual('items');
      expect(loads('items')).toBe(restarts && end === 'COMMIT' ? 2 : 1);
    });

    // With its default GTIDs, MySQL refuses a transaction that would log such rows.
    test.runIf(isMariadb)('rows that were rolled back to a savepoint never arrive', async () => {
      const { write, catchUp, expectEqual, loads } = await pair(
        home,
        `${ITEMS};\nCREATE TABLE plain (n int) ENGINE = MyISAM`,
      );
      await expect(catchUp()).rejects.toThrow(/ENGINE = InnoDB/);
      await catchUp({ exclude: 'plain' });
      await write(`BEGIN;\nINSERT INTO items VALUES (2, 'b', 2);\nSAVEPOINT s;\nINSERT INTO items VALUES (3, 'c', 3);
        INSERT INTO plain VALUES (1);\nROLLBACK TO s;\nINSERT INTO items VALUES (4, 'd', 4);\nCOMMIT;
        BEGIN;\nSAVEPOINT s;\nINSERT INTO items VALUES (5, 'e', 5);\nINSERT INTO plain VALUES (1);\nROLLBACK TO s;\nCOMMIT`);
      await catchUp({ exclude: 'plain' });
      await expectEqual('items');
      expect(loads('items')).toBeLessThan(3);
    });

    test('a session with a minimal row image loses no value', async () => {
      const { write, catchUp, expectEqual, loads } = await pair(
        home,
        `${ITEMS};\nCREATE TABLE notes (a int, b int DEFAULT 3);\nINSERT INTO notes VALUES (1, NULL)`,
      );
      await catchUp();
      await write(
        'SET binlog_row_image = MINIMAL;\nUPDATE items SET n = 2;\nUPDATE items SET id = 5;\nUPDATE notes SET a = 2',
      );
      await catchUp();
      await expectEqual('items', 'notes');
      expect(loads('items') + loads('notes')).toBe(2);
      await write('INSERT INTO notes (a) VALUES (7)');
      await catchUp();
      await expectEqual('notes');
    });

    test('a statement in place of rows stops the job only if it may touch a table that is followed', async () => {
      const { write, catchUp, expectEqual } = await pair(
        home,
        `${ITEMS};\nCREATE TABLE heartbeat (n int);\nCREATE VIEW seen AS SELECT * FROM items`,
        { source: { tables: 'items' } },
      );
      await catchUp();
      await write('SET binlog_format = STATEMENT;\nINSERT INTO heartbeat SELECT n FROM items');
      await catchUp();
      for (const table of ['items', 'seen']) {
        await write(`UPDATE /* a note */ \`${table}\` SET n = n + 1`);
        await expect(catchUp()).rejects.toThrow(/binlog_format was not ROW/);
        await catchUp({ reload: 'items' });
        await expectEqual('items');
      }
    });

    test('a table that is swapped for its shadow is followed by its name', async () => {
      const { write, catchUp, expectEqual, target } = await pair(home, ITEMS, {
        source: { tables: 'items' },
      });
      await catchUp();
      await write(`CREATE TABLE shadow LIKE items;\nALTER TABLE shadow ADD extra int DEFAULT 4;\nINSERT INTO shadow (id) VALUES (8);
        RENAME TABLE items TO old, shadow TO items;\nINSERT INTO items (id) VALUES (9);\nINSERT INTO old (id) VALUES (10)`);
      await catchUp();
      await expectEqual('items');
      expect(await target.rows("SHOW TABLES LIKE 'shadow'")).toEqual([]);
    });

    test('changes of definition that leave the rows alone reload nothing', async () => {
      const { write, catchUp, loads } = await pair(home, ITEMS);
      await catchUp();
      await write(`CREATE TABLE IF NOT EXISTS items (id int);\nCREATE INDEX i ON items (n);\nANALYZE TABLE items;\nOPTIMIZE TABLE items;
        ALTER TABLE items DROP INDEX i, ADD KEY (name), ADD more decimal(5, 2) DEFAULT NULL, ALTER n SET DEFAULT 1, COMMENT 'x'`);
      await catchUp();
      expect(loads('items')).toBe(1);
    });

    test.runIf(isMariadb)('compressed events are decoded', async () => {
      const { source, write, catchUp, expectEqual, loads } = await pair(home, ITEMS);
      await catchUp();
      await source.query('SET GLOBAL log_bin_compress = ON, GLOBAL log_bin_compress_min_len = 10');
      onTestFinished(() => source.query('SET GLOBAL log_bin_compress = OFF'));
      await write(
        "TRUNCATE TABLE items;\nINSERT INTO items VALUES (2, repeat('b', 20), 2), (3, repeat('c', 20), 3);\nUPDATE items SET n = 9;\nDELETE FROM items WHERE id = 2",
      );
      await catchUp();
      await expectEqual('items');
      expect(loads('items')).toBe(1);
    });

    test
      .runIf(!isMariadb)
      .for(['binlog_transaction_compression = ON', 'binlog_row_value_options = PARTIAL_JSON'])(
      'a session with %s stops the job',
      async (setting) => {
        const { write, catchUp, expectEqual } = await pair(
          home,
          `CREATE TABLE t (id int PRIMARY KEY, doc json);\nINSERT INTO t VALUES (1, JSON_OBJECT('a', 1, 'b', repeat('x', 500)))`,
        );
        await catchUp();
        await write(`SET ${setting};\nUPDATE t SET doc = JSON_SET(doc, '$.a', 2)`);
        await expect(catchUp()).rejects.toThrow(setting);
        await catchUp({ reload: 't' });
        await expectEqual('t');
      },
    );

    test('check prints the settings and grants that are missing, and rows without names stop the job', async () => {
      const { source, write, catchUp, expectEqual } = await pair(home, ITEMS);
      await catchUp();
      const credentials = await source.createUser({ grants: [`SELECT ON ${source.database}.*`] });
      await source.query('SET GLOBAL binlog_row_metadata = MINIMAL');
      await write("INSERT INTO items VALUES (2, 'b', 2)");
      const { problems } = await cdcSource({ ...login(source), credentials }).check(context);
      expect(problems).toHaveLength(2);
      for (const { message } of problems) await source.query(/; run (.*?)(?:, and |$)/.exec(message)[1]);
      await expect(catchUp({ credentials })).rejects.toThrow(/binlog_row_metadata was not FULL/);
      await catchUp({ credentials, reload: 'items' });
      await expectEqual('items');
    });

    test('the checkpoint follows a log that only other tables write, and a purge past it stops the job', async () => {
      const { source, write, catchUp, expectEqual } = await pair(
        home,
        `${ITEMS};\nCREATE TABLE other (n int)`,
        { source: { tables: 'items' } },
      );
      const rotate = () => write('INSERT INTO other VALUES (1);\nFLUSH BINARY LOGS');
      const purge = () =>
        vi.waitUntil(async () => {
          const [last] = (await source.rows('SHOW BINARY LOGS')).at(-1);
          await source.query(`PURGE BINARY LOGS TO '${last}'`).catch(() => {});
          return (await source.rows('SHOW BINARY LOGS')).length === 1;
        }, 30_000);
      await catchUp();
      await rotate();
      await catchUp();
      await purge();
      await catchUp();
      await write('DELETE FROM items');
      await rotate();
      await purge();
      await expect(catchUp()).rejects.toMatchObject({ code: 'LOG_LOST' });
      await catchUp({ reload: '*' });
      await expectEqual('items');
    });

    test("another server's file of the same name stops the job", async () => {
      const { source, catchUp } = await pair(home, ITEMS);
      const reset = (id) =>
        run(source, `SET GLOBAL server_id = ${id};\nRESET ${isMariadb ? 'MASTER' : 'BINARY LOGS AND GTIDS'}`);
      await vi.waitFor(() => reset(2), 30_000);
      await catchUp();
      await vi.waitFor(() => reset(3), 30_000);
      await expect(catchUp()).rejects.toThrow(/another server/);
    });
  });
}
