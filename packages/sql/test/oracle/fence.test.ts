import { describe, expect, it } from 'vitest';
import { dialect } from '../../src/dialects/oracle/index';
import { tablesOf } from '../../src/dialects/oracle/read/query-tables';
import { catalogueOf, ScriptedServer, serverError, textRows } from './scripted-server';
import { connect } from './support';

const WAIT = /WAIT_ON_PENDING_DML/;
const SESSIONS = /gv\$transaction/;
const denied = serverError('ORA-00942: table or view does not exist');
const writer = (id) => [id, '12', '345', '1', 'APP', 'sqlplus'];

function setUp() {
  return catalogueOf(new ScriptedServer(), [
    { name: 'ORDERS' },
    { name: 'LINES' },
    {
      name: 'SALES',
      type: 'VIEW',
      sources: [
        ['APP', 'ORDERS', null],
        ['APP', 'LINES', null],
      ],
    },
    { name: 'SHARED', type: 'VIEW', sources: [['HIDDEN', 'ORDERS', null]] },
  ]);
}

const fenceFor = async (query) =>
  dialect.fence(await connect(), {
    watermark: { name: 'ID', type: { kind: 'integer', bits: 64 } },
    table: undefined,
    query,
  });

it.each([
  ['SELECT a, b FROM orders o, "app"."Lines" l WHERE x IN (1, y) ORDER BY a, b', ['ORDERS', 'app.Lines']],
  [
    'SELECT * FROM (a JOIN b#1 ON f(x, y) = 1) LEFT JOIN (SELECT p, q FROM s . c) z ON 1 = 1, d',
    ['A', 'B#1', 'S.C', 'D'],
  ],
  [
    "WITH w AS (SELECT q'[from x]' FROM a), v AS (SELECT 1 FROM w) SELECT /* FROM y */ * FROM v",
    ['A', 'W', 'V'],
  ],
  ['SELECT * FROM a@remote, s.b@remote UNION ALL SELECT x, y FROM c', ['C']],
])('finds the tables of %s', (query, expected) => {
  expect(tablesOf(query).map(({ table: { schema, name } }) => (schema ? `${schema}.${name}` : name))).toEqual(
    expected,
  );
});

describe('a fence on tables', () => {
  it('waits for writers that began before it was raised, and names them if it may', async () => {
    const server = setUp()
      .on(WAIT, { out: { taken: '900' } })
      .on(SESSIONS, textRows([writer('0A')]));
    const fence = await fenceFor('SELECT * FROM sales');
    expect(fence.guarantee).toMatch(/writing to "APP"."ORDERS", "APP"."LINES"$/);
    const barrier = await fence.raise('');
    expect(await barrier.blockers()).toEqual(['session 12,345,@1 (user "APP", program "sqlplus")']);
    server.on(SESSIONS, denied);
    expect(await barrier.blockers()).toEqual([expect.stringContaining('began before SCN 900')]);
    server.on(WAIT, { out: { ended: 'Y', taken: '900' } });
    expect(await barrier.blockers()).toEqual([]);
    const names = '"APP"."ORDERS","APP"."LINES"';
    expect(server.callsTo(WAIT).map(({ binds }) => binds[0].slice(0, 2))).toEqual([
      [null, names],
      ...Array(3).fill(['900', names]),
    ]);
  });

  it('names the right that it lacks', async () => {
    setUp().on(
      WAIT,
      serverError("ORA-06550: line 4, column 6:\nPLS-00201: identifier 'SYS.DBMS_UTILITY' must be declared"),
    );
    await expect((await fenceFor('SELECT * FROM orders')).raise('')).rejects.toThrow(/GRANT EXECUTE/);
  });
});

describe('where the tables are out of sight', () => {
  it('waits for the noted transactions of the database, and not for later ones', async () => {
    const server = setUp().on(SESSIONS, textRows([writer('0A')]));
    const barrier = await (await fenceFor('SELECT * FROM shared')).raise('');
    server.on(SESSIONS, textRows([writer('0A'), writer('0B')]));
    expect(await barrier.blockers()).toHaveLength(1);
    server.on(SESSIONS, textRows([writer('0B')]));
    expect(await barrier.blockers()).toEqual([]);
  });

  it('says what it does not cover', async () => {
    const server = setUp().on(SESSIONS, denied);
    expect((await fenceFor('SELECT * FROM shared')).guarantee).toMatch(/^none.*cannot see/);
    expect((await fenceFor('SELECT * FROM shared, orders')).guarantee).toMatch(/"ORDERS", but no others/);
    server.on(/DATABASE_ROLE/, textRows([['PHYSICAL STANDBY']]));
    expect((await fenceFor('SELECT * FROM orders')).guarantee).toMatch(/^none.*standby/);
  });
});
