import { jdbcSink } from '@rowline/jdbcsink';
import { jdbcSource } from '@rowline/jdbcsource';
import { pipe } from '@rowline/runner';
import { dialect } from '../../src/dialects/oracle/index';
import { catalogueOf, column, field, ScriptedServer, textRows } from './scripted-server';
import { connect, everyType, jdbcUrl, openWriter, readAll } from './support';

const { syntax, transactions } = dialect;

/** A cell for each kind of column. */
export const samples = [
  [{ kind: 'boolean' }, true],
  [{ kind: 'integer', bits: 64, unsigned: true }, 2n ** 64n - 1n],
  [{ kind: 'decimal', precision: 12, scale: 2 }, '-1.50'],
  [{ kind: 'decimal' }, '1'],
  [{ kind: 'float', bits: 32 }, -Infinity],
  [{ kind: 'float', bits: 64 }, 1e300],
  [{ kind: 'text' }, "it's :a -- q'[x"],
  [{ kind: 'text', length: 9, lengthUnit: 'utf16' }, "\\表'😀"],
  [{ kind: 'binary' }, Buffer.from([0, 255])],
  [{ kind: 'binary', length: 16 }, Buffer.from([1])],
  [{ kind: 'bits', length: 3 }, '010'],
  [{ kind: 'date' }, '2026-07-23'],
  [{ kind: 'time' }, '14:02:11.5'],
  [{ kind: 'timestamp', precision: 0 }, '-000043-03-15T00:00:00'],
  [{ kind: 'timestamp' }, '2026-07-23T14:02:11.123456789'],
  [{ kind: 'timestamptz', precision: 6 }, '2026-07-23T14:02:11Z'],
  [{ kind: 'uuid' }, '00112233-4455-6677-8899-aabbccddeeff'],
  [{ kind: 'json' }, '{"a":1}'],
  [{ kind: 'array', element: { kind: 'text' } }, ['a']],
  [{ kind: 'other' }, '+01 00:00:00'],
];

/** Takes the dialect down every path that sends SQL, and gives each distinct statement. */
export async function dialectStatements() {
  const view = { name: 'V', type: 'VIEW', sources: [['APP', 'DEVICES', null]] };
  const server = catalogueOf(new ScriptedServer(), [everyType, view]);
  server.on(/all_sequences/, textRows([['1']])).on(/WAIT_ON/, { out: { taken: '1' } });
  const connection = await connect();
  await connection.isServing(connection);
  await dialect.catalogue.advanceIdentity(connection, await dialect.catalogue.table(connection, everyType));

  const types =
    'NUMBER DATE TIMESTAMP TIMESTAMP_TZ TIMESTAMP_LTZ INTERVAL_DS INTERVAL_YM CLOB BLOB JSON VECTOR';
  server.on(/FROM few/, { fields: types.split(' ').map((type) => field(type, type)) });
  await readAll(connection, 'WITH few AS (SELECT * FROM devices) SELECT * FROM few ORDER BY 1 -- last');

  for (const query of ['SELECT * FROM v', 'SELECT * FROM unseen']) {
    await (await (await dialect.fence(connection, { query })).raise(query)).blockers();
  }

  const names = everyType.columns.map(([name]) => name).filter((name) => name !== 'TOTAL');
  const modes = [{}, { mode: 'UPSERT', key: ['CODE', 'PRICE'] }, { mode: 'INSERT_IGNORE', key: ['ID'] }];
  const empties = { BODY: '', IMAGE: Buffer.alloc(0) };
  for (const options of modes) {
    const write = await openWriter(connection, 'devices', options);
    await write(names, [names.map(() => null), names.map((name) => empties[name] ?? null)]);
    await write(options.key ?? [], [(options.key ?? []).map(() => '1')]);
  }
  await transactions.savepoint(connection, true);
  await transactions.rollbackToSavepoint(connection);

  for (const [type, cell] of samples) {
    const condition = `a > 1 -${syntax.literal(cell, type)} AND ${syntax.bucket('a', type, 4)} = 0`;
    await connection.query(syntax.limit(`SELECT a FROM t WHERE ${condition} ORDER BY a`, 1));
    const [a, b] = [true, false].map((key) => syntax.typeName(type, key));
    await connection.query(`CREATE TABLE t (a ${a}, b ${b}, PRIMARY KEY (a))`);
  }
  return [...new Set(server.calls.map(({ sql }) => sql))];
}

const quiet = { debug() {}, info() {}, warn() {}, error() {} };

/** Runs a streaming job with a bad row and a split batch job, each into a table that it has to make. */
export async function connectorStatements(stateDir) {
  const source = {
    name: 'EVENTS',
    columns: [column('ID', 'NUMBER'), column('AT', 'TIMESTAMP(6)'), column('NOTE', 'CLOB')],
  };
  const tables = [source];
  const server = catalogueOf(new ScriptedServer(), tables);
  const id = field('ID', 'NUMBER', { precision: 9 });
  const [at, note] = [field('AT', 'TIMESTAMP', { scale: 6 }), field('NOTE', 'CLOB')];
  const time = ' 2026-07-23 14:02:11.500000000';
  server
    .on(/FROM events/, { fields: [id, at, note] })
    .on(/^SELECT q."ID" FROM/, ({ sql }) => ({ fields: [id], rows: [[sql.includes('DESC') ? '9' : '1']] }))
    .on(/SELECT q."AT" FROM/, { fields: [at] })
    .on(/^SELECT TO_CHAR\(q."AT"/, textRows([[time]]))
    .on(/^SELECT q."ID" AS c0/, ({ sql }) => ({
      fields: [id, field('AT', 'VARCHAR'), note, field('L', 'NUMBER')],
      rows: sql.includes('"AT" IS NULL')
        ? []
        : [
            ['1', time, 'a', '1'],
            ['2', time, 'b', '1'],
          ],
    }))
    .on(/WAIT_ON/, { out: { ended: 'Y', taken: '1' } })
    .on(/^MERGE/, ({ binds }) => {
      const row = binds.findIndex(([key]) => key === '2');
      return row < 0 ? {} : { failures: { [row]: 'ORA-02290: check constraint (APP.C) violated' } };
    })
    .on(/^CREATE TABLE/, ({ sql }) => {
      const [, name, list] = /"(\w+)" \((.*)\)$/.exec(sql);
      const columns = [...list.matchAll(/"(\w+)" (\w+(?:\(\d\) WITH TIME ZONE)?)/g)].map(([, each, type]) =>
        column(each, type),
      );
      tables.push({ name, columns, constraints: [['PK', 'ID']] });
      return {};
    });
  const from = { jdbcUrl, partitionColumn: 'id' };
  const query = 'WITH e AS (SELECT * FROM events WHERE at > :watermark) SELECT * FROM e ORDER BY at';
  const upsert = { writeMode: 'UPSERT', upsertKeyColumns: 'ID', onRowError: 'REJECT_ROW' };
  const options = { stateDir, log: quiet, once: true };
  await pipe(
    jdbcSource({ jdbcUrl, query, watermarkColumn: 'at' }),
    jdbcSink({ jdbcUrl, tableName: 'latest', createTable: true, ...upsert }),
    options,
  );
  await pipe(
    jdbcSource({ ...from, query: 'SELECT * FROM events;', partitions: 2 }),
    jdbcSink({ jdbcUrl, tableName: 'copy', createTable: true }),
    options,
  );
  return server.calls;
}
