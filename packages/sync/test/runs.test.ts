import { planSync, sync } from '@rowline/sync';
import { describe, expect, it, onTestFinished } from 'vitest';
import { column, database, ends, errorOf, lacks, synced } from './support';

const FAMILY = `CREATE TABLE parent (id int PRIMARY KEY, name varchar(9));
  CREATE TABLE child (id int PRIMARY KEY, parent_id int,
    CONSTRAINT to_parent FOREIGN KEY (parent_id) REFERENCES parent (id) ON DELETE CASCADE);`;
const ROWS = `INSERT INTO parent VALUES (1, 'a'), (2, 'b'); INSERT INTO child VALUES (10, 1), (20, 2);`;
const IDS = 'SELECT id FROM parent UNION ALL SELECT id FROM child ORDER BY 1';
const actions = ({ tables }) => Object.fromEntries(tables.map(({ target, action }) => [target.name, action]));

async function planned(from, to, options = {}) {
  const run = await planSync(ends(from, to, options));
  onTestFinished(() => run.close());
  return run;
}

describe.for(['postgres', 'mariadb', 'mysql'])('on %s', (kind) => {
  const test = it.skipIf(lacks(kind));
  const isPostgres = kind === 'postgres';
  const trigger = isPostgres
    ? `CREATE FUNCTION shout() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN NEW.name = upper(NEW.name); RETURN NEW; END';
       CREATE TRIGGER shout BEFORE INSERT ON parent FOR EACH ROW EXECUTE FUNCTION shout()`
    : `CREATE TRIGGER shout BEFORE INSERT ON parent FOR EACH ROW SET NEW.name = upper(NEW.name)`;

  async function expectGuards(to) {
    await expect(to.query('INSERT INTO child VALUES (99, 99)')).rejects.toThrow(/to_parent/);
    await to.query(`INSERT INTO parent (id, name) VALUES (9, 'z')`);
    expect(await column(to, 'SELECT name FROM parent WHERE id = 9')).toEqual(['Z']);
  }

  test('a table that gains columns during the plan is not refused', async () => {
    const [from, to] = await Promise.all([database(kind, FAMILY), database(kind)]);
    let isAltering = true;
    async function alter() {
      for (let at = 0; at < 100; at++) await from.query(`ALTER TABLE parent ADD extra_${at} int`);
    }
    async function plan() {
      while (isAltering) {
        const run = await planSync(ends(from, to));
        await run.close();
        expect(actions(run.plan)).toEqual({ parent: 'load', child: 'load' });
      }
    }
    await Promise.all([plan(), alter().finally(() => (isAltering = false))]);
  });

  test('reads every table at one moment', async () => {
    const [from, to] = [await database(kind, FAMILY + ROWS), await database(kind)];
    const run = await planned(from, to);
    const snapshot = await run.snapshot();
    await from.query(
      `DELETE FROM parent WHERE id = 1; INSERT INTO parent VALUES (3, 'c'); INSERT INTO child VALUES (30, 3)`,
    );
    await run.create();
    await run.load(snapshot).finally(() => snapshot.close());
    await run.build();
    expect(await column(to, IDS)).toEqual(['1', '2', '10', '20']);
  });

  test('keeps the SQL that it owes apart from the checkpoints of jobs, and does not copy it on', async () => {
    const { to } = await synced(kind, kind, FAMILY + ROWS);
    expect(await column(to, 'SELECT count(*) FROM rowline_sync')).toEqual(['2']);
    await expect(to.query('SELECT 1 FROM rowline_checkpoints')).rejects.toThrow(/exist/);
    const { plan } = await planned(to, await database(kind));
    expect(actions(plan)).toEqual({ child: 'load', parent: 'load' });
  });

  test('writes nothing for a plan, whose script makes the same tables', async () => {
    const [from, to] = [await database(kind, FAMILY + ROWS), await database(kind)];
    const script = (await planned(from, to)).plan.script().join('\n');
    const schema = isPostgres ? 'current_schema()' : 'database()';
    expect(await to.rows(`SELECT 1 FROM information_schema.tables WHERE table_schema = ${schema}`)).toEqual(
      [],
    );
    await to.query(script);
    await sync(ends(from, to));
    expect(await column(to, IDS)).toEqual(['1', '2', '10', '20']);
  });

  test("loads into the user's schema by name, past its triggers, and leaves it as it was", async () => {
    const from = await database(
      kind,
      `${FAMILY} ${ROWS} CREATE TABLE sums (n int, twice int); INSERT INTO sums VALUES (2, 0)`,
    );
    const to = await database(
      kind,
      `${FAMILY.replace('id int PRIMARY KEY, name varchar(9)', 'name varchar(9), id int PRIMARY KEY')}
       CREATE TABLE sums (twice int GENERATED ALWAYS AS (n * 2) STORED, n int); ${trigger}`,
    );
    await sync(ends(from, to));
    expect(await to.rows('SELECT id, name FROM parent ORDER BY 1')).toEqual([
      ['1', 'a'],
      ['2', 'b'],
    ]);
    expect(await to.rows('SELECT n, twice FROM sums')).toEqual([['2', '4']]);
    await expectGuards(to);
  });

  test('puts back triggers and foreign keys that a crash or an early end left suspended', async () => {
    const from = await database(kind, FAMILY + ROWS);
    const [crashed, ended] = [await database(kind, FAMILY + trigger), await database(kind, FAMILY + trigger)];
    await (await planned(from, crashed)).create();
    await sync(ends(from, crashed));
    await expectGuards(crashed);

    const run = await planSync(ends(from, ended));
    await run.create();
    await run.close();
    await expectGuards(ended);
  });

  test('loads parents first for a role that may not drop foreign keys', async () => {
    const from = await database(kind, FAMILY + ROWS);
    const to = await database(kind, FAMILY);
    const grants = isPostgres
      ? ['SELECT, INSERT, DELETE ON parent, child', 'CREATE ON SCHEMA public']
      : [`SELECT, INSERT, UPDATE, DELETE, CREATE ON ${to.database}.*`];
    const limited = { jdbcUrl: to.jdbcUrl, credentials: await to.createUser({ grants }) };
    await sync(ends(from, limited));
    await from.query('DELETE FROM parent WHERE id = 1');
    await sync(ends(from, limited, { overwrite: true }));
    expect(await column(to, IDS)).toEqual(['2', '20']);

    await expect(sync(ends(from, limited, { overwrite: true, tables: 'parent' }))).rejects.toThrow(
      /cannot drop/,
    );
    expect(await column(to, IDS)).toEqual(['2', '20']);
  });

  test('refuses rows that it did not load, and with overwrite replaces only those of its tables', async () => {
    const from = await database(kind, `${FAMILY} INSERT INTO parent VALUES (1, 'new'), (2, 'new')`);
    const to = await database(kind, FAMILY + ROWS);
    const { problems } = await errorOf(sync(ends(from, to)));
    expect(problems).toEqual([
      expect.stringMatching(/"child" has rows/),
      expect.stringMatching(/"parent" has rows/),
    ]);
    await sync(ends(from, to, { tables: 'parent', overwrite: true }));
    expect(await column(to, 'SELECT name FROM parent')).toEqual(['new', 'new']);
    expect(await column(to, IDS)).toEqual(['1', '2', '10', '20']);
  });

  test('refuses the tables that another source filled, and a target that is the source', async () => {
    const { from, to } = await synced(kind, kind, FAMILY + ROWS);
    await expect(sync(ends(await database(kind, FAMILY), to))).rejects.toThrow(
      /did not load from this source/,
    );
    const again = { ...from, jdbcUrl: from.jdbcUrlVia({ host: 'localhost', port: from.port }) };
    await expect(sync(ends(from, again, { overwrite: true }))).rejects.toThrow(/the target is the source/);
  });

  test('finishes in a second run only the table that failed', async () => {
    const digits = `(SELECT ${[...Array(10).keys()].map((digit) => `${digit} AS d`).join(' UNION SELECT ')})`;
    const from = await database(
      kind,
      `${FAMILY} ${ROWS} CREATE TABLE big (n int);
       INSERT INTO big SELECT 1 FROM ${['a', 'b', 'c', 'e', 'f'].map((name) => `${digits} ${name}`)}; INSERT INTO big VALUES (99999)`,
    );
    const to = await database(kind, 'CREATE TABLE big (n smallint)');
    const { report } = await errorOf(sync(ends(from, to)));
    expect(report.failures).toMatchObject([{ error: { message: expect.stringContaining('row 100001') } }]);
    expect(Number(await column(to, 'SELECT count(*) FROM big'))).toBeGreaterThan(0);

    await from.query('DELETE FROM big WHERE n > 1');
    expect(actions(await sync(ends(from, to)))).toEqual({ big: 'replace', child: 'keep', parent: 'keep' });
    expect(await column(to, 'SELECT count(*) FROM big')).toEqual(['100000']);
  });

  test('lets only one of two runs load a table', async () => {
    const from = await database(kind, 'CREATE TABLE t (n int); INSERT INTO t VALUES (1)');
    const to = await database(kind, 'CREATE TABLE t (n int)');
    const first = await planned(from, to);
    await first.create();
    await sync(ends(from, to));
    const snapshot = await first.snapshot();
    await first.load(snapshot).finally(() => snapshot.close());
    expect(first.report().failures).toMatchObject([{ error: { kind: 'conflict' } }]);
    expect(await column(to, 'SELECT n FROM t')).toEqual(['1']);
  });

  test('lets its caller write the rows, and add the foreign keys later', async () => {
    const [from, to] = [await database(kind, FAMILY), await database(kind)];
    const run = await planned(from, to);
    await run.create();
    await run.markLoaded();
    await run.build({ foreignKeys: false });
    await to.query(`INSERT INTO child VALUES (10, 1); INSERT INTO parent VALUES (1, 'a')`);
    const later = await planned(from, to);
    await later.build();
    expect(actions(later.report())).toEqual({ child: 'keep', parent: 'keep' });
    await expect(to.query('INSERT INTO child VALUES (99, 99)')).rejects.toThrow(/to_parent/);
  });
});
