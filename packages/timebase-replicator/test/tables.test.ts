import { parseJson } from '@rowline/core';
import { createTestDatabase, hasServer } from '@rowline/testkit/servers';
import { describe, expect, it, onTestFinished } from 'vitest';
import { exactly, expectedOf, jsonLines, STREAMS } from '../../timebase/test/support/recordings';
import { bytes, decimal64, int, schemaXml, str, T0, TICKS, tick } from '../../timebase/test/support/wire';
import { useRig } from './rig';

const RENAMED = { id: 'id_2' };
/** The messages that a column cannot hold, by one of their values. */
const DEAD = {
  floats: [
    '0.0000000000000000001',
    '1000000000000000000',
    '9.999999999999999e384',
    '1e-398',
    'Infinity',
    '-Infinity',
  ],
  text: ['nul\0inside'],
};
const isDead = (stream, { fields }) => DEAD[stream]?.includes(fields.d64 ?? fields.utf8);

/** An object of expected.jsonl as the columns that are not null. */
function unfolded({ $type, ...fields }, prefix = '') {
  const entries = Object.entries(fields).flatMap(([name, value]) => {
    const column = prefix + (RENAMED[name] ?? name.toLowerCase());
    if (value?.$type) return Object.entries(unfolded(value, `${column}_`));
    return value === null ? [] : [[column, value]];
  });
  return { [`${prefix}descriptor_name`]: $type, ...Object.fromEntries(entries) };
}

/** Makes JSON from the table, and an array of expected.jsonl, comparable. */
function plainJson(value, key) {
  if (Array.isArray(value)) return value.map((element) => plainJson(element));
  if (value === null) return null;
  if (typeof value !== 'object' || value.isLosslessNumber)
    return key === 'blob' ? 'bytes' : exactly(`${value}`);
  const { $type, objectClassName, ...fields } = value;
  return [
    $type ?? objectClassName.name,
    Object.entries(fields).map(([name, it]) => [name, plainJson(it, name)]),
  ];
}

/** For each type: SQL that shows a column as expected.jsonl would, and what makes the two comparable. */
const VIEWS = {
  'timestamp without time zone': [(column) => `extract(epoch FROM ${column}) * 1000`, exactly],
  'time without time zone': [(column) => `extract(epoch FROM ${column}) * 1000`, exactly],
  numeric: [(column) => column, (text) => Number(text) + 0],
  'numeric(36,18)': [(column) => column, exactly],
  bytea: [(column) => `encode(${column}, 'hex')`, String],
  boolean: [(column) => `${column}::text`, String],
  json: [(column) => column, (value) => plainJson(typeof value === 'string' ? parseJson(value) : value)],
};

describe.skipIf(!hasServer('timescale'))('tables', () => {
  const rig = useRig();
  const only = (streams) => ({ TIMEBASE_STREAMS_FOR_REPLICATION: streams });

  it.each(STREAMS)('hold every value of the recording of %s', async (stream) => {
    rig.server.addRecorded(stream);
    await rig.once(only(stream));
    const { id, ...types } = await rig.columns(stream);
    const view = (name) => VIEWS[types[name]] ?? [(column) => column, String];
    const comparable = (row) =>
      Object.fromEntries(
        Object.entries(row).flatMap(([name, value]) => {
          if (value === null) return [];
          return [
            [name, /^(f32|b32|fbase|frel)$/.test(name) ? Math.fround(value) + 0 : view(name)[1](value)],
          ];
        }),
      );
    const list = Object.keys(types).map((name) => `${view(name)[0](`"${name}"`)} AS "${name}"`);
    const rows = await rig.db.query(`SELECT ${list} FROM ${stream} ORDER BY id`);
    const expected = expectedOf(stream)
      .filter((message) => !isDead(stream, message))
      .map(({ timestampNs, symbol, type, fields }) => {
        return {
          eventtime: `${timestampNs.slice(0, -3)}e-3`,
          symbol,
          ...unfolded({ $type: type, ...fields }),
        };
      });
    expect(rows.map(comparable)).toEqual(expected.map(comparable));
    expect(await rig.deadLetters(stream)).toHaveLength(DEAD[stream]?.length ?? 0);
  });

  it('have the columns that the Java replicator makes, with a 64-bit id', async () => {
    const java = jsonLines('java-replicator/columns.jsonl');
    for (const table of ['bars', 'objects', 'same_millisecond', 'trades_bbo', 'migrations_tracker']) {
      const isTracker = table === 'migrations_tracker';
      if (!isTracker) {
        rig.server.addRecorded(table);
        await rig.once(only(table));
      }
      const types = java.filter((it) => it.table === table).map(({ column, type }) => [column, type]);
      expect(await rig.columns(table)).toEqual({
        ...Object.fromEntries(types),
        id: isTracker ? 'integer' : 'bigint',
      });
    }
    expect(await rig.tracked('bars')).toEqual([['-1', 'true']]);
  });

  it('are hypertables, named as the stream is shown and keyed by id and eventtime', async () => {
    rig.server.addRecorded('awkward_names', 'Mixed Case.key-é').name = `It's "Shown"`;
    await rig.once(only('Mixed Case.key-é'));
    expect(
      await rig.db.rows(
        `SELECT column_name, time_interval::text, pg_get_constraintdef(oid)
         FROM timescaledb_information.dimensions JOIN pg_constraint ON conrelid = quote_ident(hypertable_name)::regclass
         WHERE hypertable_name = 'It''s "Shown"' AND contype = 'p'`,
      ),
    ).toEqual([['eventtime', '1 day', 'PRIMARY KEY (id, eventtime)']]);
    expect(await rig.tracked('Mixed Case.key-é')).toEqual([['-1', 'true']]);
  });

  it('hold real decimals and Base64 in JSON, and the shortest digits of a float', async () => {
    rig.server.addRecorded('arrays', rig.key);
    const schema = schemaXml({ Tick: { n: 'FLOAT IEEE32', big: 'FLOAT IEEE32' } });
    rig.server.add('singles', { schema, messages: [{ ...tick(1), body: bytes('3dcccccd4b800000') }] });
    await rig.once(only(`${rig.key}, singles`));
    const [[d64s, entries]] = await rig.db.rows(
      `SELECT d64s, entries -> 0 FROM ${rig.key} ORDER BY id LIMIT 1`,
    );
    expect(d64s).toBe('[0.1,null,9999999999999999]');
    expect(entries).toBe(
      '{"objectClassName":{"name":"demo.Reset"},"side":"BUY","at":1700000000000,"blob":"yv4="}',
    );
    expect(await rig.db.rows('SELECT n, big FROM singles')).toEqual([['0.1', '16777216']]);
  });

  it('give a value that does not fit a dead letter, once, with all its digits', async () => {
    const schema = schemaXml({
      Tick: { n: 'INTEGER INT32', price: 'FLOAT DECIMAL64', at: 'dateTime', tod: 'timeOfDay' },
    });
    const message = (n, ...fields) => ({ ...tick(n, 0), body: bytes(int(n, 4), ...fields) });
    const one = decimal64(1n, 0);
    const messages = [
      message(1, decimal64(10n, -19)),
      message(2, decimal64(-15n, -19)),
      message(3, one, int(2n ** 62n, 8)),
      message(4, one, int(0, 8), int(90_000_000, 4)),
    ];
    rig.server.add(rig.key, { schema, messages });
    expect(await rig.once()).toMatchObject([{ written: 1, rejected: 3 }]);
    await rig.once();
    expect(await rig.numbers()).toEqual([1]);
    const letters = await rig.deadLetters();
    expect(letters.map(({ record }) => JSON.parse(record).n).sort()).toEqual([2, 3, 4]);
    expect(letters).toContainEqual({
      record: expect.stringContaining('"price":-0.0000000000000000015,'),
      error: expect.stringContaining('more than 18 digits after the point'),
    });
    expect(rig.log.changes()).toEqual([]);
  });

  it('keep a column that the user has widened, and fill it', async () => {
    const stream = rig.server.add(rig.key, { schema: schemaXml({ Tick: { n: 'FLOAT DECIMAL64' } }) });
    await rig.once();
    await rig.db.query(`ALTER TABLE ${rig.key} ALTER n TYPE numeric`);
    stream.write({ ...tick(1), body: decimal64(1n, -19) });
    await rig.once();
    expect(await rig.db.rows(`SELECT n FROM ${rig.key}`)).toEqual([['0.0000000000000000001']]);
  });

  it('are not made without TimescaleDB', async () => {
    const plain = await createTestDatabase('timescale');
    onTestFinished(() => plain.drop());
    await plain.query('DROP EXTENSION timescaledb');
    rig.server.add(rig.key, { schema: TICKS });
    const [{ error }] = await rig.run({ POSTGRES_DATABASE: plain.database }, { once: true });
    expect(error.message).toContain('run: CREATE EXTENSION timescaledb');
    expect(await plain.rows(`SELECT to_regclass('${rig.key}')`)).toEqual([[null]]);
  });

  it('take messages from before 1970', async () => {
    const stream = rig.server.add(rig.key, {
      schema: TICKS,
      messages: [{ ...tick(1, -T0 - 1), nanos: 999_999 }],
    });
    await rig.once();
    stream.write({ ...tick(2, -T0 - 1), nanos: 999_999 });
    await rig.once();
    const time = '1969-12-31 23:59:59.999999';
    expect(await rig.db.rows(`SELECT eventtime::text FROM ${rig.key}`)).toEqual([[time], [time]]);
  });

  it('are widened for a schema that changed while it was stopped, and lose nothing', async () => {
    const before = {
      a: 'INTEGER INT32',
      b: 'FLOAT DECIMAL64',
      c: 'char',
      d: 'dateTime',
      e: 'BINARY',
      Gone: 'boolean',
    };
    const body = bytes(int(7, 4), decimal64(15n, -1), '0020', int(1500, 8), '0002cafe', '01');
    const stream = rig.server.add(rig.key, {
      schema: schemaXml({ Tick: before }),
      messages: [{ ...tick(1), body }],
    });
    await rig.once();
    const text = 'VARCHAR UTF8';
    stream.schema = schemaXml({
      Tick: { a: 'INTEGER INT64', b: 'FLOAT IEEE64', c: text, d: text, e: text, gone: text },
    });
    const later = bytes(int(2n ** 40n, 8), '3fb999999999999a', ...['c', 'd', 'e', 'new'].map(str));
    stream.messages = [
      { ...tick(1), body: bytes() },
      { ...tick(2), body: later },
    ];
    await rig.once();
    expect(
      await rig.db.rows(`SELECT a, trim_scale(b), c, d, e, gone::text, gone_2 FROM ${rig.key} ORDER BY id`),
    ).toEqual([
      ['7', '1.5', ' ', '1970-01-01T00:00:01.5', 'yv4=', 'true', null],
      ['1099511627776', '0.1', 'c', 'd', 'e', null, 'new'],
    ]);
    expect(await rig.columns()).toMatchObject({ a: 'bigint', b: 'numeric', c: 'character varying' });
  });

  it('are refused if they are not replicas, or belong to another stream', async () => {
    await rig.db.query('CREATE TABLE customers (id int, name text)');
    for (const key of ['customers', 'migrations_tracker', 'twin1', 'twin2']) {
      rig.server.add(key, { schema: TICKS, name: key.replace(/\d/, '') });
    }
    const reports = await rig.run(only('*'), { once: true });
    expect(reports.map(({ error }) => error?.code).sort()).toEqual([
      'FOREIGN_TABLE',
      'TABLE_TAKEN',
      'TABLE_TAKEN',
      undefined,
    ]);
    expect(await rig.columns('customers')).toEqual({ id: 'integer', name: 'text' });
  });
});
