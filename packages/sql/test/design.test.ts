import { warningsOnly } from '@rowline/core';
import { listTables, openDatabase } from '@rowline/sql';
import { openSnapshot, readSchema } from '@rowline/sql/design';
import { createTestDatabase, hasServer } from '@rowline/testkit/servers';
import { describe, expect, it, onTestFinished } from 'vitest';
import { connect } from './support/sessions';

const context = { log: warningsOnly, signal: new AbortController().signal };

describe.for(['postgres', 'mariadb', 'mysql'] as const)('the schema roles of %s', (kind) => {
  async function shop() {
    const db = await createTestDatabase(kind);
    onTestFinished(() => db.drop());
    await db.query('CREATE TABLE parent (id int PRIMARY KEY, code varchar(9) NOT NULL UNIQUE)');
    await db.query(`CREATE TABLE child (id int PRIMARY KEY, parent_id int,
      CONSTRAINT to_parent FOREIGN KEY (parent_id) REFERENCES parent (id) ON DELETE CASCADE)`);
    await db.query(`INSERT INTO parent VALUES (1, 'a')`);
    const session = await connect(db);
    return { db, session, tables: (await listTables(session)).tables };
  }

  it.skipIf(!hasServer(kind))('read keys and foreign keys', async () => {
    const { session, tables } = await shop();
    const [child, parent] = (await readSchema(session, tables)).tables;
    expect(parent.indexes).toMatchObject([
      { role: 'primary', parts: [{ column: 'id' }] },
      { role: 'unique', parts: [{ column: 'code' }] },
    ]);
    expect(child.foreignKeys).toMatchObject([
      { name: 'to_parent', columns: ['parent_id'], parent: { name: 'parent' }, onDelete: 'CASCADE' },
    ]);
  });

  it.skipIf(!hasServer(kind) || kind === 'postgres')(
    'fall back on one reader without the right to lock',
    async () => {
      const { db, tables } = await shop();
      const credentials = await db.createUser({ grants: [`SELECT ON ${db.database}.*`] });
      const snapshot = await openSnapshot(await openDatabase({ ...db, credentials }), context, {
        tables,
        readers: 2,
      });
      onTestFinished(() => snapshot.close());
      expect(snapshot).toMatchObject({ readers: 1, caveats: [expect.stringContaining('one after another')] });
    },
  );

  it.skipIf(!hasServer(kind))('show every reader one moment, also after reads that stop early', async () => {
    const { db, tables } = await shop();
    const snapshot = await openSnapshot(await openDatabase(db), context, { tables, readers: 2 });
    onTestFinished(() => snapshot.close());
    await db.query(`INSERT INTO parent VALUES (2, 'b')`);
    const firstRows = async () => {
      for await (const set of snapshot.read('SELECT id FROM parent')) return set.rows();
    };
    expect(await Promise.all(Array.from({ length: 5 }, firstRows))).toEqual(Array(5).fill([[1]]));
  });
});
