import { defineSource } from '@rowline/core';
import { jdbcSink } from '@rowline/jdbcsink';
import { jdbcSource } from '@rowline/jdbcsource';
import { pipe, transform } from '@rowline/runner';
import { timescaleDbSink } from '@rowline/timescaledbsink';
import { verifyFlows } from '@rowline/verify';
import { expect, test } from 'vitest';
import { between, brief, login, silent } from './support';

between([['mariadb', 'timescale']], (ends) => {
  const query = (sql) => jdbcSource({ ...login(ends.source), query: sql });
  const into = (tableName, options = {}) => jdbcSink({ ...login(ends.target), tableName, ...options });
  const table = async (flows, options) =>
    (await verifyFlows(flows, { logger: silent, ...options })).tables[0];
  const run = ({ source, sink }) => pipe(source, sink, { log: silent });

  test('takes the sources of one table together, and leaves its own columns alone', async () => {
    await ends.target.query('CREATE TABLE merged (serial serial PRIMARY KEY, n int, "Word" text)');
    const flows = [1, 2].map((n) => ({
      source: query(`SELECT ${n} AS n, 'x' AS word`),
      sink: into('merged'),
    }));
    for (const flow of flows) await run(flow);
    expect(await table(flows)).toMatchObject({ status: 'equal', key: [], sourceRows: 2 });
    await ends.target.query('INSERT INTO merged (n) VALUES (3)');
    expect(await table(flows, { repair: true })).toMatchObject({ status: 'equal', repair: { deleted: 1 } });
    expect(await ends.target.rows('SELECT serial, n FROM merged ORDER BY 1')).toEqual([
      ['1', '1'],
      ['2', '2'],
    ]);
  });

  test.for([
    ['UPSERT', '3'],
    ['INSERT_IGNORE', '1'],
  ])('knows which of the rows with one key %s keeps', async ([writeMode, kept]) => {
    const name = writeMode.toLowerCase();
    await ends.target.query(`CREATE TABLE ${name} (serial serial PRIMARY KEY, sku int UNIQUE, n int)`);
    const sink = into(name, { writeMode, upsertKeyColumns: 'sku' });
    const flow = { source: query('SELECT 7 AS sku, seq AS n FROM seq_1_to_3'), sink };
    await run(flow);
    expect(await table([flow])).toMatchObject({ status: 'equal', key: ['sku'] });
    await ends.target.query(`UPDATE ${name} SET n = 2`);
    expect((await table([flow])).differences[0].columns).toEqual([{ name: 'n', source: kept, target: '2' }]);
    expect(await table([flow], { repair: true })).toMatchObject({ status: 'equal', repair: { updated: 1 } });
  });

  test("converts records with the sink's own options, and reports one that it refused", async () => {
    await ends.target.query(
      `CREATE TABLE readings (ts timestamptz NOT NULL PRIMARY KEY, level int, unit text DEFAULT 'C')`,
    );
    const records = [
      { ts: 1e9, level: 1 },
      { ts: 2e9, level: 'high' },
      { ts: 1.5e9, unit: 'F' },
    ];
    const source = defineSource({
      async *read() {
        yield { records };
      },
      repeatable: true,
    })();
    const sink = timescaleDbSink({
      ...login(ends.target),
      tableName: 'readings',
      timeColumn: 'ts',
      timeUnit: 'SECONDS',
    });
    await sink.write(records.filter(({ level }) => level !== 'high'));
    await sink.close();
    const report = await table([{ source, sink }], { repair: true });
    expect([brief(report), report.refusal]).toEqual([
      ['missing 2033-05-18T03:33:20Z'],
      '"high" is not a number',
    ]);
  });

  test('follows whole tables to a sink that names none', async () => {
    await ends.source.query(`CREATE TABLE whole_a (id int PRIMARY KEY); CREATE TABLE whole_b (id int);
      INSERT INTO whole_a VALUES (1), (2)`);
    await ends.target.query(
      'CREATE TABLE whole_a (id int PRIMARY KEY, own int); INSERT INTO whole_a VALUES (2)',
    );
    const flow = { source: { ...login(ends.source), tables: 'whole_*' }, sink: into(undefined) };
    expect((await verifyFlows([flow])).tables).toMatchObject([
      { target: 'whole_b', status: 'missing' },
      { target: 'public.whole_a', missing: 1, extraColumns: [] },
    ]);
    const even = transform((record) => (record.id % 2 === 0 ? record : null));
    expect((await verifyFlows([{ ...flow, transforms: [even] }])).tables[1].status).toBe('equal');
  });
});
