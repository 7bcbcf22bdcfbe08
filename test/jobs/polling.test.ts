import { jdbcSink } from '@rowline/jdbcsink';
import { jdbcSource } from '@rowline/jdbcsource';
import { pipe } from '@rowline/runner';
import { expect, onTestFinished, test, vi } from 'vitest';
import { setting } from '../../packages/runner/test/support/memory';
import { followers } from './followers';
import { census, following, login, onEachServer, series } from './support';

const TYPES = {
  postgres: { time: 'timestamp(6)', now: 'now()', serial: 'serial', random: 'gen_random_uuid()' },
  mariadb: { time: 'datetime(6)', now: 'now(6)', serial: 'int AUTO_INCREMENT', random: 'uuid_v4()' },
};

const MINUTE = 60_000;
const timeAt = (ms) => `'${new Date(ms).toISOString().slice(0, -1).replace('T', ' ')}'`;

onEachServer((databases) => {
  const { kind } = databases;
  const { time, now, serial, random } = TYPES[kind];

  async function table(name, type, options = {}) {
    const { source } = databases;
    const columns = `id bigint, w ${type}, v int`;
    await source.query(
      `CREATE TABLE ${name} (${columns}, PRIMARY KEY (id)); CREATE INDEX ${name}_w ON ${name} (w)`,
    );
    const insert = (...rows) =>
      source.query(`INSERT INTO ${name} VALUES ${rows.map((row) => `(${row}, 0)`)}`);
    return { source, insert, ...(await followers(databases, name, columns, options)) };
  }

  test('rows that keep changing arrive, beside a reader that stays open', async () => {
    const { source, catchUp, expectAllRows, targets } = await table('hot', time);
    await source.query(`INSERT INTO hot SELECT seq, ${now}, 0 FROM ${series(source, 100)}`);
    const [reader, writer] = [await source.connect(), await source.connect()];
    await reader.query('START TRANSACTION READ ONLY; SELECT count(*) FROM hot');
    onTestFinished(() => reader.close());
    let isBusy = true;
    const writing = (async () => {
      while (isBusy) await writer.query(`UPDATE hot SET w = ${now}, v = v + 1`);
    })();
    await catchUp().finally(() => {
      isBusy = false;
    });
    await writing;
    for (const name of targets.slice(0, 2)) expect((await census(databases.target, name))[1]).toBe(100);
    await expectAllRows();
  });

  const hex = (ms) => ms.toString(16).padStart(12, '0');
  test.each([
    ['stamp', time, timeAt],
    ['seconds', 'bigint', (ms) => Math.floor(ms / 1000)],
    ['millis', 'bigint', (ms) => ms],
    ['fraction', 'decimal(20,6)', (ms) => ms / 1000],
    ['snowflake', 'bigint', (ms) => BigInt(ms - 1_288_834_974_657) << 22n],
    ['sortable', 'varchar(30)', (ms) => `'ord_${hex(ms)}'`],
    ['uuid7', 'uuid', (ms) => `'${hex(ms).replace(/^.{8}/, '$&-')}-7000-8000-000000000000'`],
  ])("a %s from an application's clock may be nine minutes late", async (name, type, valueAt) => {
    const { insert, expectAllRows } = await table(`late_${name}`, type);
    const ago = (minutes) => valueAt(Date.now() - minutes * MINUTE);
    await insert([1, ago(30)], [2, ago(5)], [3, ago(0)]);
    await expectAllRows();
    await insert([4, ago(9)], [5, ago(0.01)], [6, ago(-0.1)]);
    expect(await expectAllRows()).toEqual([3, 3]);
  });

  test('ids that come in blocks fill their gaps, however many rows have come since', async () => {
    const { source, insert, expectAllRows } = await table('blocks', 'int', { watermark: 'id' });
    await insert([1, 0], [51, 0]);
    await source.query(`INSERT INTO blocks SELECT 100 + 2 * seq, 0, 0 FROM ${series(source, 12_000)}`);
    await expectAllRows();
    await insert([2, 0], [52, 0], [103, 0], [-7, 0]);
    expect(await expectAllRows()).toEqual([4, 4]);
  });

  test('local times that go back an hour, after many rows', async () => {
    const { source, insert, expectAllRows } = await table('summer', time);
    const start = Date.now() - 59 * MINUTE;
    const later = kind === 'postgres' ? `+ seq * interval '250 ms'` : '+ INTERVAL seq * 250000 MICROSECOND';
    await source.query(
      `INSERT INTO summer SELECT seq, TIMESTAMP ${timeAt(start)} ${later}, 0 FROM ${series(source, 14_000)}`,
    );
    await expectAllRows();
    await insert([20_001, timeAt(start + 100)], [20_002, timeAt(start + MINUTE)]);
    expect(await expectAllRows()).toEqual([2, 2]);
  });

  test('a row dated two hours ahead hides none that follow', async () => {
    const { source, insert, expectAllRows } = await table('ahead', time);
    await insert([0, timeAt(Date.now() + 120 * MINUTE)]);
    await expectAllRows();
    for (const first of [0, 6000]) {
      await source.query(`INSERT INTO ahead SELECT ${first} + seq, ${now}, 0 FROM ${series(source, 6000)}`);
      expect(await expectAllRows()).toEqual([6000, 6000]);
    }
  });

  test('an update that waits for a lock while a later one commits', async () => {
    const { source, insert, expectAllRows } = await table('locked', time);
    await insert([1, now], [2, now]);
    const [holder, waiter] = [await source.connect(), await source.connect()];
    await holder.query('BEGIN; SELECT * FROM locked WHERE id = 1 FOR UPDATE');
    const waiting = waiter.query(`UPDATE locked SET w = ${now}, v = 1 WHERE id = 1`);
    const running =
      kind === 'postgres' ? 'pg_stat_activity WHERE query' : 'information_schema.PROCESSLIST WHERE INFO';
    await vi.waitUntil(
      async () => (await source.rows(`SELECT 1 FROM ${running} LIKE 'UPDATE locked%'`)).length,
      10_000,
    );
    await source.query(`UPDATE locked SET w = ${now}, v = 1 WHERE id = 2`);
    await expectAllRows();
    await holder.query('COMMIT');
    await waiting;
    expect(await expectAllRows()).toEqual([1, 1]);
  });

  test.each([
    ['tied', now, [1, 1], [0, 1]],
    ['blank', 'NULL', [0, 1], [0, 1]],
  ])('of many %s rows, only the one that changes is sent', async (name, value, moved, edited) => {
    const { source, catchUp } = await table(name, time);
    await source.query(`INSERT INTO ${name} SELECT seq, ${value}, 0 FROM ${series(source, 12_000)}`);
    const written = async () => (await catchUp()).map((report) => report.written);
    expect(await written()).toEqual([12_000, 12_000]);
    await source.query(`UPDATE ${name} SET w = ${now} WHERE id = 77`);
    expect(await written()).toEqual(moved);
    await source.query(`UPDATE ${name} SET v = 1 WHERE id = 78`);
    expect(await written()).toEqual(edited);
  });

  test('a late row of a view over a join', async () => {
    const { source } = databases;
    await source.query(`CREATE TABLE sale (id int PRIMARY KEY, w ${time}, buyer int);
      CREATE TABLE buyer (id int PRIMARY KEY, v int); INSERT INTO buyer VALUES (1, 1);
      CREATE VIEW sales AS SELECT s.id, s.w, b.v FROM sale s JOIN buyer b ON b.id = s.buyer;
      INSERT INTO sale VALUES (1, ${now}, 2); INSERT INTO sale VALUES (2, ${now}, 1)`);
    const { expectAllRows } = await followers(databases, 'sales', `id int, w ${time}, v int`);
    await expectAllRows();
    await source.query(
      `INSERT INTO buyer VALUES (2, 2); INSERT INTO sale VALUES (3, ${timeAt(Date.now() - MINUTE)}, 1)`,
    );
    expect(await expectAllRows()).toEqual([2, 2]);
  });

  test('a key that is renamed, and a watermark that is widened, repeat nothing', async () => {
    const { source, target } = databases;
    const { catchUp, targets } = await table('renamed', 'int');
    await source.query(`INSERT INTO renamed SELECT seq, 1, 0 FROM ${series(source, 500)}`);
    await catchUp();
    await source.query(
      'ALTER TABLE renamed RENAME COLUMN id TO code; INSERT INTO renamed VALUES (501, 1, 0)',
    );
    await source.query(`ALTER TABLE renamed ${kind === 'postgres' ? 'ALTER w TYPE' : 'MODIFY w'} bigint`);
    for (const name of targets) await target.query(`ALTER TABLE ${name} RENAME COLUMN id TO code`);
    expect(await catchUp()).toMatchObject([{ written: 1 }, { written: 1 }]);
  });

  test('a table that is rewritten is not taken for one that started again', async () => {
    const { source } = databases;
    await source.query(
      `CREATE TABLE packed (id ${serial} PRIMARY KEY, v int); INSERT INTO packed (v) VALUES (0)`,
    );
    const { catchUp } = await followers(databases, 'packed', 'id int, v int', { watermark: 'id' });
    await catchUp();
    await source.query('UPDATE packed SET v = 1');
    await source.query(kind === 'postgres' ? 'VACUUM FULL packed' : 'OPTIMIZE TABLE packed');
    await source.query('INSERT INTO packed (v) VALUES (2)');
    expect(await catchUp()).toMatchObject([{ written: 1 }, { written: 2 }]);
  });

  test('a row that is later than the lookback stops INSERT, and is sent to UPSERT with its range', async () => {
    const { source, target } = databases;
    const { insert, targets } = await table('stale', time);
    const later = kind === 'postgres' ? `+ seq * interval '1 s'` : '+ INTERVAL seq SECOND';
    await source.query(
      `INSERT INTO stale SELECT seq, TIMESTAMP '2020-01-01 00:00:00' ${later}, 0 FROM ${series(source, 12_000)}`,
    );
    const from = jdbcSource({ ...login(source), ...following('stale', 'w') });
    const run = (index, writeMode) =>
      pipe(
        from,
        jdbcSink({ ...login(target), tableName: targets[index], writeMode }),
        setting({ once: true }),
      );
    await run(0, 'INSERT');
    await run(1, 'UPSERT');
    await insert([0, "'2020-01-01 00:00:30.5'"]);
    await expect(run(0, 'INSERT')).rejects.toThrow(/^1 row with "w" up to .* came too late.*UPSERT/);
    await run(1, 'UPSERT');
    expect(await census(target, targets[1])).toEqual([12_001, 12_001]);
  });

  test.each([
    ['drawn', `uuid DEFAULT ${random}`, undefined],
    ['given', 'varchar(36)', "'f47ac10b-58cc-4372-a567-0e02b2c3d479'"],
  ])('a watermark of random ids is refused when they are %s', async (name, type, value) => {
    const { insert, catchUp } = await table(name, type);
    if (value) await insert([1, value]);
    await expect(catchUp()).rejects.toThrow(/random values, which do not rise/);
  });
});
