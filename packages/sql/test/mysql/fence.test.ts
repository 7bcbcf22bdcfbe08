import { expect, it, vi } from 'vitest';
import { onEachServer } from './harness';

onEachServer((test) => {
  let tables = 0;

  async function fenced(columns, column, { grants = [], knowsTable = true } = {}) {
    const name = `f${tables++}`;
    await test.db.query(`CREATE TABLE ${name} (${columns})`);
    const user = await test.db.createUser({ grants: [`SELECT ON ${name}`, ...grants] });
    const session = await test.open('sslMode=REQUIRED', user);
    const [watermark] = await session.describe(`SELECT ${column} FROM ${name}`);
    const table = knowsTable ? await session.table({ name }) : undefined;
    const fence = await session.run((connection) => session.dialect.fence(connection, { watermark, table }));
    const all = await session.describe(`SELECT * FROM ${name}`);
    const checksum = session.dialect.polling.checksum(
      all.map(({ name, type }) => ({ expression: name, type })),
    );
    const raise = (highest, noted) =>
      fence.raise(`SELECT ${column}, ${checksum} FROM ${name} WHERE ${column} <= ${highest}`, noted);
    return { name, fence, raise, session };
  }

  async function begin(sql) {
    const writer = await test.db.connect();
    await writer.query(`BEGIN; ${sql}`);
    return writer;
  }

  it.each([
    ['COMMIT', 'id INT AUTO_INCREMENT PRIMARY KEY', true],
    ['ROLLBACK', 'id INT AUTO_INCREMENT PRIMARY KEY', true],
    ['COMMIT', 'id INT', true],
    ['COMMIT', 'id INT', false],
  ])('waits with SELECT alone for a %s (%s, table known: %s)', async (end, columns, knowsTable) => {
    const { name, raise, session, fence } = await fenced(columns, 'id', { knowsTable });
    expect(fence.guarantee).toContain('grant PROCESS');
    const late = await begin(`INSERT INTO ${name} VALUES (1)`);
    await test.db.query(`INSERT INTO ${name} VALUES (2)`);
    await begin(`INSERT INTO ${name} VALUES (3)`);
    const barrier = await raise(2);
    expect(await barrier.blockers()).toEqual([expect.stringContaining('an uncommitted row')]);
    expect(await barrier.blockers()).toHaveLength(1);
    expect((await session.query(`SELECT id FROM ${name}`)).rows).toEqual([['2']]);
    await late.query(end);
    expect(await barrier.blockers()).toEqual([]);
  });

  it('sees a row that arrives at a value as another moves away from it', async () => {
    const { name, raise } = await fenced('id INT PRIMARY KEY, rev INT, INDEX (rev)', 'rev');
    await test.db.query(`INSERT INTO ${name} VALUES (1, 5), (2, 1), (3, 6)`);
    await begin(`UPDATE ${name} SET rev = 9 WHERE id = 1`);
    expect(await (await raise(6)).blockers()).toEqual([]);
    await begin(`UPDATE ${name} SET rev = 5 WHERE id = 2`);
    expect(await (await raise(6)).blockers()).toHaveLength(1);
  });

  it('waits for a second update within one tick, but not for the writer after it', async () => {
    const { name, raise } = await fenced('id INT PRIMARY KEY, at TIMESTAMP NULL, v INT', 'at');
    await test.db.query(`INSERT INTO ${name} VALUES (1, '2020-01-01', 0), (2, '2020-01-02', 0)`);
    const writer = await begin(`UPDATE ${name} SET v = 1 WHERE id = 1`);
    const barrier = await raise("'2020-01-02'");
    expect(await barrier.blockers()).toHaveLength(1);
    await writer.query(`UPDATE ${name} SET v = 2 WHERE id = 1`);
    expect(await barrier.blockers()).toHaveLength(1);
    await writer.query(`COMMIT; BEGIN; UPDATE ${name} SET v = 3 WHERE id = 2`);
    expect(await (await raise("'2020-01-02'", barrier.noted)).blockers()).toEqual([]);
  });

  it('does not hold an id back for other tables', async () => {
    const { name, raise } = await fenced('id INT AUTO_INCREMENT PRIMARY KEY, v INT', 'id', {
      grants: ['PROCESS ON *.*'],
    });
    await test.db.query(`INSERT INTO ${name} VALUES (1, 0); CREATE TABLE other (id INT PRIMARY KEY)`);
    const writer = await begin('INSERT INTO other VALUES (1)');
    const waiting = begin('INSERT INTO other VALUES (1)');
    await untilRunning('INSERT INTO other');
    expect(await (await raise(1)).blockers()).toEqual([]);
    await writer.query('ROLLBACK');
    await waiting;
  });

  it('with PROCESS, waits for a statement that has its time and no row yet, and names it', async () => {
    const columns = 'id INT PRIMARY KEY, at DATETIME(6) DEFAULT NOW(6) ON UPDATE NOW(6), v INT';
    const { name, raise } = await fenced(columns, 'at', { grants: ['PROCESS ON *.*'] });
    await test.db.query(`INSERT INTO ${name} (id) VALUES (1)`);
    const holder = await begin(`SELECT * FROM ${name} WHERE id = 1 FOR UPDATE`);
    const late = await begin('DO 0');
    const [{ id }] = await late.query('SELECT CONNECTION_ID() AS id');
    const updating = late.query(`UPDATE ${name} SET v = 1 WHERE id = 1`);
    await untilRunning(`UPDATE ${name}`);
    await test.db.query(`INSERT INTO ${name} (id) VALUES (2)`);
    const barrier = await raise('NOW(6)');
    expect(await barrier.blockers()).toEqual([expect.stringContaining(`connection ${id} `)]);
    await holder.query('COMMIT');
    await updating;
    expect(await barrier.blockers()).toEqual([expect.stringContaining('an uncommitted row')]);
    await late.query('COMMIT');
    expect(await barrier.blockers()).toEqual([]);
  });

  it('does not wait for a long read', async () => {
    const { raise } = await fenced('at DATETIME', 'at', { grants: ['PROCESS ON *.*'] });
    await test.db.query('DO GET_LOCK(DATABASE(), 0)');
    const reading = (await test.db.connect()).query('/* a */ -- report\nSELECT GET_LOCK(DATABASE(), 60)');
    await untilRunning('/* a */');
    expect(await (await raise('NOW()')).blockers()).toEqual([]);
    await test.db.query('DO RELEASE_LOCK(DATABASE())');
    await reading;
  });

  function untilRunning(start) {
    const sql = `SELECT 1 FROM information_schema.PROCESSLIST WHERE DB = DATABASE() AND INFO LIKE '${start}%'`;
    return vi.waitUntil(async () => (await test.db.rows(sql)).length > 0, { timeout: 10_000 });
  }
});
