import { startProxy } from '@rowline/testkit/servers';
import { verify } from '@rowline/verify';
import { expect, onTestFinished, test } from 'vitest';
import { between, brief, login, series, silent } from './support';

const statuses = ({ tables }) => tables.map(({ target, status }) => `${target.split('.')[1]} ${status}`);

between([['mariadb', 'postgres']], (ends) => {
  test('reports the tables and columns that one side lacks, under the names that sync gives', async () => {
    const long = 'c'.repeat(64);
    await ends.source.query(
      `CREATE TABLE Both_Sides (ID int PRIMARY KEY, ${long} int, gone int); CREATE TABLE only_here (n int)`,
    );
    await ends.target.query(
      `CREATE TABLE both_sides (added int, ${'c'.repeat(54)}_52b6419d int, id int); CREATE TABLE only_there (n int)`,
    );
    const report = await ends.verify(undefined);
    expect(statuses(report)).toEqual(['only_here missing', 'both_sides different', 'only_there extra']);
    expect(report.tables[1]).toMatchObject({
      key: ['id'],
      missingColumns: ['gone'],
      extraColumns: ['added'],
    });
    const narrowed = await ends.verify(undefined, {
      exclude: 'only_here,only_there',
      ignoreColumns: 'gone, both_sides.added',
    });
    expect(narrowed.equal).toBe(true);
    await expect(ends.verify(undefined, { ignoreColumns: 'addded', repair: true })).rejects.toThrow(
      '"addded"',
    );
  });

  test('needs only the right to SELECT, and fails a table that it may not read', async () => {
    await ends.both('CREATE TABLE r_open (id int PRIMARY KEY)', 'CREATE TABLE r_shut (id int)');
    await ends.source.query('INSERT INTO r_open VALUES (1)');
    const [from, to] = await Promise.all([
      ends.source.createUser({ grants: ['SELECT ON r_open', 'SELECT ON r_shut'] }),
      ends.target.createUser({ grants: ['SELECT ON r_open'] }),
    ]);
    const options = {
      from: { ...login(ends.source), credentials: from },
      to: { ...login(ends.target), credentials: to },
    };
    for (const method of ['rows', 'checksums']) {
      const report = await ends.verify('r_*', { ...options, method });
      expect(statuses(report)).toEqual(['r_open different', 'r_shut failed']);
    }
    const repair = await ends.table('r_open', { ...options, repair: true });
    expect(repair.error.message).toContain('permission denied');
  });

  test('takes the options that the copy was made with', async () => {
    await ends.source.query(`SET sql_mode = ''; CREATE TABLE zoned (id int PRIMARY KEY, at datetime);
      INSERT INTO zoned VALUES (1, '2026-07-01 12:00:00'), (2, '0000-00-00')`);
    await ends.target.query('CREATE TABLE zoned (id int PRIMARY KEY, at timestamptz)');
    const options = { timeZone: 'Europe/Paris', zeroDates: 'NULL' };
    await ends.copy('zoned', options);
    expect(brief(await ends.table('zoned', { ...options, method: 'checksums' }))).toEqual([]);
    expect(brief(await ends.table('zoned'))).toEqual(['changed 1 at', 'changed 2 at']);
  });

  test('counts every difference, lists a few, and hands all to onDifference', async () => {
    await ends.both('CREATE TABLE many (id int PRIMARY KEY)');
    await ends.source.query(`INSERT INTO many SELECT seq FROM ${series('mariadb', 2500)}`);
    const seen = new Set();
    const steps = [];
    const table = await ends.table('many', {
      show: 2,
      onProgress: (progress) => steps.push(progress),
      onDifference: ({ key }) => void seen.add(key.id),
    });
    expect([table.missing, brief(table), seen.size]).toEqual([2500, ['missing 1', 'missing 2'], 2500]);
    expect(steps.at(-1)).toEqual({ tables: 1, compared: 1, rows: 2500 });
  });
});

between([['postgres', 'postgres']], (ends) => {
  const through = async (db) => {
    const proxy = await startProxy(db);
    onTestFinished(() => proxy.close());
    return { proxy, login: { ...login(db), jdbcUrl: db.jdbcUrlVia(proxy) } };
  };

  test('takes checksums by itself on a slow link, and reads a table again after a lost connection', async () => {
    await ends.both(`CREATE TABLE far AS SELECT seq AS id, repeat('x', 200) AS text FROM ${series('postgres', 40_000)};
      ALTER TABLE far ADD PRIMARY KEY (id); ANALYZE far`);
    await ends.target.query(`UPDATE far SET text = '' WHERE id = 31000`);
    const { proxy, login: to } = await through(ends.target);
    proxy.throttle(5e6);
    const table = await ends.table('far', { to });
    expect([table.method, table.targetRows, brief(table)]).toEqual([
      'checksums',
      40_000,
      ['changed 31000 text'],
    ]);
    expect(proxy.bytesFromServer).toBeLessThan(2e6);

    const before = proxy.bytesFromServer;
    const watch = setInterval(() => {
      if (proxy.bytesFromServer < before + 2e5) return;
      clearInterval(watch);
      proxy.cut();
      proxy.throttle(Number.POSITIVE_INFINITY);
    }, 1);
    const warnings = [];
    const logger = { ...silent, warn: (_, message) => warnings.push(message) };
    expect(await ends.table('far', { to, method: 'rows', logger })).toMatchObject({
      changed: 1,
      targetRows: 40_000,
    });
    expect(warnings).toEqual([expect.stringContaining('trying again')]);
  });

  test('is not misled by the zones of the servers, and sees the scale of a plain numeric', async () => {
    await ends.source.query(`ALTER DATABASE ${ends.source.database} SET timezone = 'Asia/Kolkata'`);
    await ends.both(`CREATE TYPE stay AS (at timestamptz, note text);
      CREATE TABLE odd (id int PRIMARY KEY, during tstzrange, stay stay, list timestamptz[], n numeric, pad char(4), span interval);
      INSERT INTO odd SELECT seq, '[2026-01-01 10:00Z,2026-07-01 10:00Z)', '("2026-01-01 10:00Z",a)', '[0:0]={"2026-01-01 10:00Z"}', 1.0, 'a', '1 day'
      FROM ${series('postgres', 5)}`);
    await ends.target.query(`UPDATE odd SET n = 1.00 WHERE id = 1; UPDATE odd SET stay.note = NULL WHERE id = 2;
      UPDATE odd SET during = '[2026-01-01 10:00Z,2026-07-01 10:00Z]' WHERE id = 3; UPDATE odd SET span = '24 hours' WHERE id = 4`);
    expect(brief(await ends.table('odd'))).toEqual([
      'changed 1 n',
      'changed 2 stay',
      'changed 3 during',
      'changed 4 span',
    ]);
  });

  test('does not call tables equal of which a policy hides rows', async () => {
    await ends.both('CREATE TABLE guarded (id int); ALTER TABLE guarded ENABLE ROW LEVEL SECURITY');
    await ends.both('INSERT INTO guarded VALUES (1)');
    const credentials = await ends.source.createUser({ grants: ['SELECT ON guarded'] });
    const table = await ends.table('guarded', { from: { ...login(ends.source), credentials }, repair: true });
    expect(table).toMatchObject({
      status: 'failed',
      error: { message: expect.stringMatching(/row.*security/i) },
    });
    expect(await ends.target.rows('SELECT * FROM guarded')).toEqual([['1']]);
  });

  test('refuses to compare a table with itself', async () => {
    await ends.source.query('CREATE TABLE same (id int)');
    const { login: to } = await through(ends.source);
    await expect(verify({ from: login(ends.source), to, tables: 'same' })).rejects.toThrow('with itself');
  });
});
