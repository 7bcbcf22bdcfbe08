import { hasServer, startProxy } from '@rowline/testkit/servers';
import { describe, expect, it, onTestFinished } from 'vitest';
import { expectedOf, jsonLines } from '../../timebase/test/support/recordings';
import { bytes, int, schemaXml, TICKS, tick, upTo } from '../../timebase/test/support/wire';
import { until, useRig } from './rig';

/** Messages of three symbols, forty to a millisecond. */
const crowd = (count) => upTo(count).map((n) => tick(n, Math.floor(n / 40), 'ABC'[n % 3]));

describe.skipIf(!hasServer('timescale'))('resuming', () => {
  const rig = useRig();

  /** A table as the Java replicator leaves it. */
  async function javaTable(columns, rows) {
    await rig.db.query(
      `CREATE TABLE ${rig.key} (${columns}, id SERIAL, eventtime TIMESTAMP, symbol VARCHAR, PRIMARY KEY (id, eventtime));
       SELECT create_hypertable('${rig.key}', 'eventtime', chunk_time_interval => INTERVAL '1 day');
       INSERT INTO ${rig.key} SELECT * FROM json_populate_recordset(NULL::${rig.key}, '${JSON.stringify(rows)}');
       SELECT setval('${rig.key}_id_seq', ${rows.length})`,
    );
  }

  function javaColumns(table) {
    return jsonLines('java-replicator/columns.jsonl')
      .filter((it) => it.table === table && !['id', 'eventtime', 'symbol'].includes(it.column))
      .map(({ column, type }) => `${column} ${type}`);
  }

  /** The first messages of same_millisecond, cut to milliseconds. */
  const javaTicks = (count) =>
    expectedOf('same_millisecond')
      .slice(0, count)
      .map(({ timestampNs, symbol, fields }, index) => {
        return { id: index + 1, eventtime: new Date(Number(timestampNs.slice(0, -6))), symbol, ...fields };
      });

  it('carries on from the rows of the Java replicator', async () => {
    const rows = jsonLines('java-replicator/trades_bbo.rows.jsonl');
    await javaTable(javaColumns('trades_bbo'), rows);
    rig.server.addRecorded('trades_bbo', rig.key);
    await rig.once();
    const sequences = await rig.db.rows(`SELECT sequence FROM ${rig.key} ORDER BY 1`);
    expect(sequences.map(Number)).toEqual(upTo(5000));
    expect(await rig.db.rows(`SELECT id FROM ${rig.key} WHERE sequence = 1`)).toEqual([['1']]);
    expect(rig.log.changes()).toEqual([]);
  });

  it.each(['false', 'true'])(
    'completes the last millisecond in one transaction (mirror: %s)',
    async (mirror) => {
      await javaTable(javaColumns('same_millisecond'), javaTicks(7));
      rig.server.addRecorded('same_millisecond', rig.key);
      await rig.db.query(
        `CREATE FUNCTION ${rig.key}() RETURNS trigger LANGUAGE plpgsql AS $$
         BEGIN RAISE 'not now' USING ERRCODE = 'insufficient_privilege'; END $$;
       CREATE TRIGGER refuse BEFORE INSERT ON ${rig.key} FOR EACH ROW WHEN (NEW.n = 8) EXECUTE FUNCTION ${rig.key}()`,
      );
      const env = { TIMEBASE_BATCH_SIZE: '2', TIMEBASE_MIRROR_DELETES: mirror };
      const [{ error }] = await rig.run(env, { once: true });
      expect(error.message).toContain('not now');
      expect((await rig.db.rows(`SELECT id FROM ${rig.key} ORDER BY id`)).map(Number)).toEqual(upTo(7));
      expect(await rig.tracked()).toEqual([['-1', 'false']]);

      await rig.db.query(`DROP TRIGGER refuse ON ${rig.key}`);
      await rig.once(env);
      expect(await rig.numbers()).toEqual([0, ...upTo(12)]);
      expect(await rig.db.rows(`SELECT count(*) FROM ${rig.key} WHERE id <= 7`)).toEqual([['5']]);
      expect(await rig.tracked()).toEqual([['-1', 'true']]);
    },
  );

  it('does not delete a last millisecond that the stream can no longer give', async () => {
    await javaTable('n integer', javaTicks(4));
    rig.server.add(rig.key, { schema: TICKS, messages: [tick(0, 0), tick(4, 1)] });
    await rig.once();
    expect([await rig.numbers(), rig.log.changes()]).toEqual([[0, 1, 2, 3, 4], ['erased']]);
  });

  it('does not delete the values of a field that is gone, and makes an unused array column JSON', async () => {
    await javaTable('n integer, note varchar, list integer', [{ ...javaTicks(1)[0], note: 'kept' }]);
    const schema = schemaXml({ Tick: { n: 'INTEGER INT32', list: 'array INTEGER INT8' } });
    rig.server.add(rig.key, {
      schema,
      messages: [tick(0), { ...tick(1), body: bytes(int(1, 4), '020107') }],
    });
    await rig.once();
    expect(await rig.db.rows(`SELECT note, list -> 0 FROM ${rig.key} ORDER BY n`)).toEqual([
      ['kept', null],
      [null, '7'],
    ]);
  });

  it.each([
    ['lost its last rows', (table) => `DELETE FROM ${table} WHERE n > 50`],
    ['was dropped', (table) => `DROP TABLE ${table}`],
    ['was truncated', (table) => `TRUNCATE ${table}`],
    ['lost all its rows', (table) => `DELETE FROM ${table}`],
    [
      'was filled further by another program',
      (table) => `INSERT INTO ${table} (n, eventtime, symbol) VALUES (101, '2023-11-14 22:13:20.002', 'C')`,
    ],
  ])('trusts the table over the checkpoint if it %s', async (_name, change) => {
    const stream = rig.server.add(rig.key, { schema: TICKS, messages: crowd(100) });
    await rig.once();
    await rig.db.query(change(rig.key));
    stream.messages = crowd(130);
    await rig.once();
    expect(await rig.numbers()).toEqual(upTo(130));
  });

  it.each(['false', 'true'])('leaves expired rows gone (mirror: %s)', async (mirror) => {
    const env = { TIMEBASE_MIRROR_DELETES: mirror };
    const stream = rig.server.add(rig.key, { schema: TICKS, messages: crowd(100) });
    await rig.once(env);
    await rig.db.query(`SELECT drop_chunks('${rig.key}', INTERVAL '30 days')`);
    expect(await rig.once(env)).toMatchObject([{ written: 0 }]);
    stream.write(tick(101, 5000));
    await rig.once(env);
    await rig.db.query(`DELETE FROM rowline_checkpoints WHERE job = 'timebase:${rig.key}'`);
    await rig.once(env);
    expect(await rig.numbers()).toEqual([101]);
  });

  it('copies what a lagging writer adds during a stop, with no warning', async () => {
    const stream = rig.server.add(rig.key, { schema: TICKS, messages: [tick(1, 0, 'B'), tick(2, 60_000)] });
    await rig.once();
    stream.write(tick(3, 3000, 'B'));
    await rig.once();
    expect([await rig.numbers(), rig.log.lines.filter(({ level }) => level === 'warn')]).toEqual([
      upTo(3),
      [],
    ]);
  });

  it('does not take a row that a constraint refused for a missing one', async () => {
    const stream = rig.server.add(rig.key, { schema: TICKS, messages: [tick(1)] });
    await rig.once();
    await rig.db.query(`ALTER TABLE ${rig.key} ADD CHECK (n % 2 = 1)`);
    stream.write(tick(2, 2, 'a"\\b'), tick(3), tick(4));
    await rig.once();
    await rig.once();
    await rig.db.query(`DELETE FROM rowline_checkpoints WHERE job = 'timebase:${rig.key}'`);
    await rig.once();
    expect([await rig.numbers(), (await rig.deadLetters()).length]).toEqual([[1, 3], 2]);
  });

  it("waits for a locked table past the database's statement_timeout", async () => {
    rig.server.add(rig.key, { schema: TICKS, messages: [tick(1)] });
    await rig.once();
    const holder = await rig.db.connect();
    onTestFinished(() => holder.close());
    await rig.db.query(`ALTER DATABASE ${rig.db.database} SET statement_timeout = '2s'`);
    onTestFinished(() => rig.db.query(`ALTER DATABASE ${rig.db.database} RESET statement_timeout`));
    await holder.query(`BEGIN; LOCK TABLE ${rig.key}`);
    const running = rig.run({}, { once: true });
    const waiting = `SELECT 1 FROM pg_stat_activity WHERE datname = current_database()
      AND wait_event_type = 'Lock' AND query_start < clock_timestamp() - INTERVAL '2.2 s'`;
    await until(async () => expect(await rig.db.rows(waiting)).toHaveLength(1));
    await holder.query('COMMIT');
    expect(await running).toMatchObject([{ error: undefined }]);
  });

  it('gets through a TimeBase that keeps hanging up, since progress resets the count', async () => {
    const stream = rig.server.add(rig.key, { schema: TICKS, messages: crowd(160) });
    // Each cursor gets further than the one before, and is cut in the middle of a message.
    const selects = () => rig.server.requests.filter((root) => root === 'select').length;
    Object.defineProperty(stream, 'cutAfter', { get: () => 300 * selects() + 7 });
    await rig.run({ RETRY_ATTEMPT: '2' }, { once: true, retryDelayMs: 100 });
    expect(await rig.numbers()).toEqual(upTo(160));
    expect(rig.log.lines.filter(({ code }) => code === 'CONNECTION_LOST').length).toBeGreaterThan(3);
  });

  it('writes each message once when replies to COMMIT are lost', async () => {
    const proxy = await startProxy(rig.db);
    onTestFinished(() => proxy.close());
    const stream = rig.server.add(rig.key, { schema: TICKS, messages: crowd(10) });
    rig.start({ POSTGRES_HOST: proxy.host, POSTGRES_PORT: `${proxy.port}`, TIMEBASE_BATCH_SIZE: '7' });
    await rig.reaches(upTo(10));
    const cut = proxy.cutAfterCommit({ skip: 1 });
    stream.write(...crowd(60).slice(10));
    await cut;
    await rig.reaches(upTo(60));
    proxy.cut();
    stream.write(...crowd(90).slice(60));
    await rig.reaches(upTo(90));
  });

  it('gives up once the database has been away for all its retries', async () => {
    const proxy = await startProxy(rig.db);
    const stream = rig.server.add(rig.key, { schema: TICKS, messages: [tick(1)] });
    const env = { POSTGRES_HOST: proxy.host, POSTGRES_PORT: `${proxy.port}`, RETRY_ATTEMPTS: '2' };
    const { result } = rig.start(env);
    await rig.reaches([1]);
    await proxy.close();
    stream.write(tick(2));
    expect((await result)[0].error.message).toContain('gave up after 2 retries');
    await rig.once();
    expect(await rig.numbers()).toEqual([1, 2]);
  });

  it('lets two copies run without a repeat', async () => {
    const stream = rig.server.add(rig.key, { schema: TICKS });
    const copies = [rig.start({ TIMEBASE_BATCH_SIZE: '10' }), rig.start({ TIMEBASE_BATCH_SIZE: '10' })];
    await until(() => expect(stream.cursors.size).toBe(2));
    stream.write(...crowd(100));
    await rig.reaches(upTo(100));
    const reports = await Promise.all(copies.map(({ stop }) => stop()));
    expect(reports.flat().map(({ error }) => error)).toEqual([undefined, undefined]);
    expect([await rig.numbers(), await rig.tracked()]).toEqual([upTo(100), [['-1', 'true']]]);
  });

  it('writes no wrong row from corrupt bytes, and gives up', async () => {
    const broken = { ...tick(3), body: bytes('0003') };
    rig.server.add(rig.key, { schema: TICKS, messages: [tick(1), tick(2), broken, tick(4)] });
    const [{ error }] = await rig.start({ RETRY_ATTEMPTS: '1' }).result;
    expect(error.message).toMatch(/ends in the middle of a value \(gave up after 1 retries\)/);
    expect(await rig.numbers()).toEqual([1, 2]);
  });
});
