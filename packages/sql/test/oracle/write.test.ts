import { converter } from '@rowline/core';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { dialect } from '../../src/dialects/oracle/index';
import { catalogueOf, column, ScriptedServer, serverError, textRows } from './scripted-server';
import { connect, everyType, openWriter } from './support';

const WRITES = /^(INSERT|MERGE)/;
const duplicate = (name) => `ORA-00001: unique constraint (APP.${name}) violated`;
const upsert = { mode: 'UPSERT', key: ['ID'] };

async function setUp(options, server = new ScriptedServer()) {
  catalogueOf(server, [everyType]);
  const write = await openWriter(await connect(), 'devices', options);
  return { server, write, sent: () => server.callsTo(WRITES).flatMap(({ binds }) => binds) };
}

describe('the catalogue', () => {
  const lookUp = async (tables, name) => {
    const server = catalogueOf(new ScriptedServer(), tables);
    server.on(/all_synonyms/, ({ binds: [[, other, , folded]] }) =>
      textRows(other === 'PUBLIC' && folded === 'GADGETS' ? [['APP', 'DEVICES', null]] : []),
    );
    return dialect.catalogue.table(await connect(), name);
  };

  it('finds a table created unquoted, a quoted one first, and one behind a synonym', async () => {
    expect(await lookUp([everyType], { schema: 'app', name: 'devices' })).toMatchObject({
      schema: 'APP',
      name: 'DEVICES',
      foldsCase: true,
    });
    expect((await lookUp([everyType, { name: 'devices' }], { name: 'devices' })).name).toBe('devices');
    expect((await lookUp([everyType], { name: 'gadgets' })).name).toBe('DEVICES');
    expect(await lookUp([everyType], { name: 'nothing' })).toBeUndefined();
  });

  it("notices that it may not read another schema's table", async () => {
    const server = catalogueOf(new ScriptedServer(), [{ owner: 'OTHER', name: 'T' }]);
    const denied = async () =>
      (await dialect.catalogue.table(await connect(), { schema: 'other', name: 't' })).deniedRights;
    expect(await denied()).toEqual([]);
    server.on(/FROM "OTHER"."T"/, serverError('ORA-01031: insufficient privileges'));
    expect(await denied()).toEqual(['SELECT']);
  });

  it('lists keys over whole columns, the primary key first, and what fills a column', async () => {
    const table = await lookUp([everyType], { name: 'DEVICES' });
    const names = (test) => table.columns.filter(test).map(({ name }) => name);
    expect(table.uniqueKeys).toEqual([['ID'], ['CODE', 'PRICE']]);
    expect(table.indexedColumns).toEqual(['CODE', 'AT', 'ID']);
    expect(names(({ generated }) => generated)).toEqual(['TOTAL']);
    expect(names(({ hasDefault }) => hasDefault)).toEqual(['ID', 'NAME', 'TOTAL']);
  });

  it.each([
    ['NAME', '', /empty string/],
    ['BYTES', Buffer.alloc(0), /no bytes/],
    ['CODE', 'ééé', /6 bytes/],
    ['BIG', 1.5, /whole number/],
    ['N', Number.NaN, /NaN/],
    ['PRICE', 1e10, /10 digits/],
  ])('types %s so that %j is a bad row', async (name, value, reason) => {
    const { type } = (await lookUp([everyType], { name: 'DEVICES' })).columns.find(
      (each) => each.name === name,
    );
    expect(() => converter({ kind: 'dynamic' }, type, {})(value)).toThrow(reason);
  });
});

describe("values, through the driver's codecs", () => {
  it('sends numbers and times as text, and floats and national text in their own types', async () => {
    const { server, write, sent } = await setUp();
    const names = ['BIG', 'PRICE', 'F', 'D', 'LOCAL', 'BYTES', 'DAY', 'AT', 'ZONED'];
    const times = ['2026-07-23T00:00:00', '0001-01-01T00:00:00.123456789', '9999-12-31T23:59:59.5Z[-03:30]'];
    const row = [10n ** 38n - 1n, '-0.50', -Infinity, Number.NaN, '表😀', Buffer.from([0, 255]), ...times];
    await write(names, [row, row.map(() => null)]);
    expect(sent()).toEqual([
      [
        '9'.repeat(38),
        '-0.50',
        -Infinity,
        Number.NaN,
        row[5],
        '2026-07-23 00:00:00.0',
        '0001-01-01 00:00:00.123456789',
        '9999-12-31 20:29:59.5 -03:30',
        '表😀',
      ],
      row.map(() => null),
    ]);
    expect(server.callsTo(WRITES)).toMatchObject([{ autoCommit: false }]);
  });

  it('delivers text of any size, in order, and empty LOBs as such', async () => {
    const sizes = fc.constantFrom(0, 1, 250, 251, 1000, 1001, 9000);
    const text = fc.option(
      fc.tuple(fc.constantFrom('a', '😀'), sizes).map(([unit, size]) => unit.repeat(size)),
    );
    const chunks = fc.array(fc.array(fc.tuple(text, text), { minLength: 1, maxLength: 4 }), { maxLength: 3 });
    await fc.assert(
      fc.asyncProperty(fc.constantFrom({}, upsert), chunks, async (options, pairs) => {
        const { server, write } = await setUp(options);
        let id = 0;
        const rows = pairs.map((chunk) => chunk.map(([body, national]) => [body, `${id++}`, national]));
        await write(['BODY', 'ID', 'NBODY'], ...rows);
        const received = server.callsTo(WRITES).flatMap(({ sql, binds }) =>
          binds.map((values) => {
            const [key, body, national] = sql.match(/:\d|EMPTY_CLOB/g).map((part) => {
              const value = part === 'EMPTY_CLOB' ? '' : values[part.slice(1) - 1];
              return value?.lob ?? value;
            });
            return [body, key, national];
          }),
        );
        expect(received).toEqual(rows.flat());
      }),
      { seed: 6, numRuns: 40 },
    );
  });

  it('uses a temporary LOB only for a long value in a MERGE', async () => {
    const rows = [
      [1, 'a'],
      [2, 'a'.repeat(4001)],
      [3, 'a'],
      [4, null],
    ];
    const typesFor = async (options) => {
      const { server, write } = await setUp(options);
      await write(['ID', 'BODY'], rows.slice(0, 3), rows.slice(3));
      return server.callsTo(WRITES).map(({ types, binds }) => `${binds.length} ${types[1]}`);
    };
    expect(await typesFor({})).toEqual(['4 VARCHAR2']);
    expect(await typesFor(upsert)).toEqual(['1 VARCHAR2', '1 CLOB', '2 VARCHAR2']);
  });

  it.each([
    ['N', '1'.repeat(41)],
    ['N', `1.${'1'.repeat(39)}`],
    ['N', `1${'0'.repeat(126)}`],
    ['N', `0.${'0'.repeat(130)}1`],
    ['DOC', `{"a":[${'7'.repeat(41)}]}`],
    ['DOC', '[1e400]'],
    ['AT', '1582-10-10T00:00:00'],
    ['SPAN', ''],
  ])('refuses for %s what Oracle would change (%#)', async (name, value) => {
    const { write } = await setUp();
    await expect(write([name], [[null], [value]])).rejects.toMatchObject({
      kind: 'row',
      details: { column: name, row: 1 },
    });
  });

  it('takes the widest and the smallest NUMBER, and digits inside a JSON string', async () => {
    const { write, sent } = await setUp();
    const doc = `["\\"${'7'.repeat(50)}",1e5]`;
    await write(
      ['N', 'DOC'],
      [
        ['1'.repeat(40), doc],
        [`-0.${'0'.repeat(129)}1`, 'null'],
        [`9${'0'.repeat(125)}`, null],
      ],
    );
    expect(sent()).toEqual([
      [`${'1'.repeat(40)}E0`, doc],
      ['-1E-130', 'null'],
      ['9E125', null],
    ]);
  });

  it('refuses a character that a database outside Unicode would replace', async () => {
    const latin = new ScriptedServer()
      .on(/CURRENT_SCHEMA/, textRows([['APP', '1', 'WE8ISO8859P1']]))
      .on(/:text/, ({ binds: [[text]] }) => textRows([[text.replace(/[^ -ÿ]/gu, '¿')]]));
    const { server, write } = await setUp({}, latin);
    await write(['NAME', 'LOCAL'], [['café ¿', '表']]);
    await expect(write(['ID', 'BODY'], [[1, 'é']], [[2, 'é表']])).rejects.toMatchObject({
      details: { column: 'BODY', row: 1 },
    });
    expect(server.callsTo(/:text/).map(({ binds }) => binds[0][0])).toEqual(['é,¿', '表']);
  });
});

describe('modes', () => {
  const rows = [
    [1, 'a'],
    [2, 'b'],
    [3, 'c'],
  ];

  it('merges on the named key alone, as its columns store it', async () => {
    const { server, write } = await setUp({ mode: 'UPSERT', key: ['CODE', 'PRICE'] });
    await write(['PRICE', 'CODE', 'NAME'], [['1.005', 'a', 'b']]);
    await write(['PRICE', 'CODE'], [['1', 'a']]);
    const [full, keyOnly] = server.callsTo(WRITES).map(({ sql }) => sql.split('\n').slice(2));
    expect(full).toEqual([
      `ON (t."PRICE" = ROUND(s.c0, 2) AND t."CODE" = s.c1 || RPAD(' ', 5 - LENGTHB(s.c1)))`,
      'WHEN MATCHED THEN UPDATE SET t."NAME" = s.c2',
      'WHEN NOT MATCHED THEN INSERT ("PRICE", "CODE", "NAME") VALUES (s.c0, s.c1, s.c2)',
    ]);
    expect(keyOnly.join()).not.toContain('UPDATE');
  });

  it('writes rows of nothing but defaults', async () => {
    const { server, write } = await setUp();
    await write([], [[], []]);
    expect(server.calls.at(-1)).toMatchObject({
      sql: 'INSERT INTO "APP"."DEVICES" ("ID") VALUES (DEFAULT)',
      binds: [[], []],
    });
  });

  it('names the culprit row and column, counted over all chunks and runs', async () => {
    const { server, write } = await setUp();
    const refusal = 'ORA-12899: value too large for column "APP"."DEVICES"."CODE" (actual: 6, maximum: 5)';
    server.on(/:2\)/, { failures: { 1: refusal } });
    const error = await write(['ID', 'BODY'], [[0, '']], rows).catch((thrown) => thrown);
    expect(dialect.classify(error)).toEqual({
      kind: 'row',
      code: 'ORA-12899',
      message: refusal,
      column: 'CODE',
      row: 2,
    });
  });

  it('does not blame a row when another failure is the server’s', async () => {
    const { server, write } = await setUp();
    server.on(WRITES, { failures: { 0: duplicate('DEVICES_PK'), 2: 'ORA-00060: deadlock detected' } });
    expect(dialect.classify(await write(['ID', 'NAME'], rows).catch((error) => error)).kind).toBe(
      'transient',
    );
  });

  it('merges again from the top after losing a race for a key', async () => {
    const { server, write } = await setUp(upsert);
    const answers = [
      { failures: { 1: duplicate('DEVICES_PK') } },
      { failures: { 2: duplicate('DEVICES_PK') } },
      {},
    ];
    server.on(WRITES, () => answers.shift());
    expect(await write(['ID', 'NAME'], rows)).toBe(0);
    const steps = server.calls.slice(-6).map(({ sql, binds }) => `${sql.split(' ')[0]} ${binds.length}`);
    expect(steps).toEqual(['SAVEPOINT 1', 'MERGE 3', 'ROLLBACK 1', 'MERGE 3', 'ROLLBACK 1', 'MERGE 3']);
  });

  it.each(['UPSERT', 'INSERT_IGNORE'])(
    '%s refuses a clash on another key after one more try',
    async (mode) => {
      const { server, write } = await setUp({ mode, key: ['ID'] });
      server.on(WRITES, { failures: { 1: duplicate('BY_CODE') } });
      await expect(write(['ID', 'NAME'], rows)).rejects.toMatchObject({ row: 1 });
      expect(server.callsTo(WRITES)).toHaveLength(2);
    },
  );

  it('counts what INSERT_IGNORE skips by its key', async () => {
    const { server, write } = await setUp({ mode: 'INSERT_IGNORE', key: ['ID'] });
    server.on(WRITES, { affected: 1 });
    expect(await write(['ID', 'NAME'], rows)).toBe(2);
    expect(server.calls.at(-1).sql).not.toContain('UPDATE');
  });

  it("with no key, skips only duplicates in the table's own keys, and accounts for every row", async () => {
    const { server, write } = await setUp({ mode: 'INSERT_IGNORE' });
    server.on(WRITES, { failures: { 0: duplicate('DEVICES_PK'), 2: duplicate('BY_UPPER_NAME') } });
    expect(await write(['ID', 'NAME'], rows)).toBe(2);
    server.on(WRITES, { failures: { 0: duplicate('DEVICES_PK'), 1: duplicate('AUDIT_PK') } });
    await expect(write(['ID', 'NAME'], rows)).rejects.toMatchObject({ row: 1 });
    server.on(WRITES, { failures: { 0: duplicate('DEVICES_PK') }, affected: 1 });
    await expect(write(['ID', 'NAME'], rows)).rejects.toMatchObject({ code: 'WRITE_CUT_SHORT' });
  });
});

describe('identity and tables that are refused', () => {
  const identityTable = (details) => ({ name: 'T', columns: [column('ID', 'NUMBER', details)] });

  it('says how to keep ids in a column that is GENERATED ALWAYS', async () => {
    catalogueOf(new ScriptedServer(), [identityTable({ identity: 'ALWAYS' })]);
    await expect(openWriter(await connect(), 't', { keepIdentity: true })).rejects.toThrow(
      'ALTER TABLE "APP"."T" MODIFY ("ID" GENERATED BY DEFAULT AS IDENTITY)',
    );
  });

  it('refuses a temporary table', async () => {
    catalogueOf(new ScriptedServer(), [{ ...identityTable({}), temporary: 'Y' }]);
    await expect(openWriter(await connect(), 't')).rejects.toThrow(/temporary table/);
  });

  it('moves a sequence only when it is behind, and never inside a transaction', async () => {
    const server = catalogueOf(new ScriptedServer(), [
      identityTable({ identity: 'BY DEFAULT', onNull: 'YES' }),
    ]);
    const connection = await connect();
    const table = await dialect.catalogue.table(connection, { name: 't' });
    const advance = () => dialect.catalogue.advanceIdentity(connection, table);
    await advance();
    expect(server.callsTo(/^ALTER TABLE/)).toEqual([]);
    server.on(/all_sequences/, textRows([['1']]));
    await advance();
    expect(server.calls.at(-1).sql).toContain('BY DEFAULT ON NULL AS IDENTITY (START WITH LIMIT VALUE)');
    await dialect.transactions.begin(connection, table);
    await expect(advance()).rejects.toThrow(/would commit/);
  });
});
