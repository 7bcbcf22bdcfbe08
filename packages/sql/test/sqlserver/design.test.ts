import { listTables } from '@rowline/sql';
import { readSchema } from '@rowline/sql/design';
import { createTestDatabase, hasServer } from '@rowline/testkit/servers';
import { describe, expect, it, onTestFinished } from 'vitest';
import { Cascades } from '../../src/dialects/sqlserver/schema/copy/cascades';
import { indexFilter } from '../../src/dialects/sqlserver/schema/copy/index-filter';
import { nativeSql } from '../../src/dialects/sqlserver/schema/copy/native-sql';
import { AWKWARD_SCHEMA, designCopy } from '../support/designs';
import { connect } from '../support/sessions';

it('lets actions pass along foreign keys only while no table can be reached twice', () => {
  const cascades = new Cascades();
  const links = ['ab', 'bc', 'ac', 'ca', 'aa', 'ad', 'dc', 'ec', 'ab'];
  expect(links.filter(([parent, child]) => cascades.add(parent, child))).toEqual(['ab', 'bc', 'ad', 'ec']);
});

it.each([
  ['("gone" IS NULL)', '("gone" IS NULL)'],
  ['((NOT ("a" IS NULL)) AND ("b" >= -1.5))', '(("a" IS NOT NULL) AND ("b" >= -1.5))'],
  [`("a" IN ('x OR', N'é'))`, `("a" IN ('x OR', N'é'))`],
  ['(("a" = 1) OR ("b" = 1))', undefined],
  ['("a" = "b")', undefined],
  [`(LOWER("a") = 'x')`, undefined],
  ['(NOT ("a" = 1))', undefined],
])('takes %s as the filter of an index if SQL Server would', (condition, filter) => {
  expect(indexFilter(condition)).toBe(filter);
});

it("tells a user's function from a built-in one", () => {
  expect(nativeSql('([dbo].[tax]([price]))').needs).toHaveLength(1);
  expect(nativeSql(`(isnull([price],(0))+len('[a].[b]('))`).needs).toBeUndefined();
});

describe.skipIf(!hasServer('sqlserver'))('definitions on SQL Server', () => {
  async function open(kind) {
    const db = await createTestDatabase(kind);
    onTestFinished(() => db.drop());
    return { db, session: await connect(db) };
  }

  async function copy(from, kind) {
    const to = await open(kind);
    const design = await designCopy(from.session, to.session);
    await to.session.run((connection) => design.ddl.run(connection, design.statements));
    return { ...to, design };
  }

  async function fromPostgres() {
    const source = await open('postgres');
    await source.db.query(AWKWARD_SCHEMA);
    return copy(source, 'sqlserver');
  }

  it("keeps a PostgreSQL schema's rules, and names those that it cannot", async () => {
    const { db, design } = await fromPostgres();
    expect(design.leftOut.map(({ name }) => name).sort()).toEqual([
      '"staff_lower" of "public"."staff"',
      '"store_manager_fkey" of "public"."store"',
      '"store_note" of "public"."store"',
    ]);
    await db.query('INSERT INTO store (code) VALUES (NULL), (NULL)');
    await db.query(`INSERT INTO staff (email, gone, pay) VALUES ('a', NULL, 2), ('a', '2020-01-01', 3)`);
    await expect(db.query(`INSERT INTO staff (email) VALUES ('a')`)).rejects.toThrow(/duplicate/i);
    await expect(db.query('INSERT INTO staff (store) VALUES (9)')).rejects.toThrow(/foreign key/i);
    expect(await db.query('SELECT id, note FROM store ORDER BY id')).toEqual([
      { id: '1', note: "it's" },
      { id: '2', note: "it's" },
    ]);
  });

  it.each([[[]], [[5]]])('gives the next row the number that is set, after the rows %j', async (ids) => {
    const { db, session, design } = await fromPostgres();
    for (const id of ids)
      await db.query(
        `SET IDENTITY_INSERT store ON; INSERT INTO store (id) VALUES (${id}); SET IDENTITY_INSERT store OFF`,
      );
    const store = { schema: 'dbo', name: 'store' };
    await session.query(design.ddl.restartCounter(store, 'id', { next: 40n, increment: 1n }));
    await db.query(`INSERT INTO store (code) VALUES ('new')`);
    expect(await db.query(`SELECT id FROM store WHERE code = 'new'`)).toEqual([{ id: '40' }]);
    expect((await readSchema(session, [store])).tables[0].columns[0].counter.next).toBe(41n);
  });

  it('makes the same tables in another database', async () => {
    const first = await fromPostgres();
    const second = await copy(first, 'sqlserver');
    const shapeOf = async ({ session }) =>
      (await readSchema(session, (await listTables(session)).tables)).tables.map((table) => ({
        name: table.name,
        columns: table.columns.map(({ name, declaration, nullable, comment }) => [
          name,
          declaration,
          nullable,
          comment,
        ]),
        indexes: table.indexes.map(({ role, parts }) => [role, parts]),
        foreignKeys: table.foreignKeys.map(({ definition }) => definition),
      }));
    expect(await shapeOf(second)).toEqual(await shapeOf(first));
  });

  it('gives PostgreSQL its keys back', async () => {
    const { db } = await copy(await fromPostgres(), 'postgres');
    await db.query(`INSERT INTO store (code) VALUES ('a')`);
    await expect(db.query('INSERT INTO staff (store) VALUES (9)')).rejects.toThrow(/foreign key/);
    await expect(db.query(`INSERT INTO store (code) VALUES ('a')`)).rejects.toThrow(/duplicate/);
  });
});
