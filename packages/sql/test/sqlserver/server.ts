import { createTestDatabase, hasServer } from '@rowline/testkit/servers';

async function version() {
  const db = await createTestDatabase('sqlserver');
  try {
    return String(await db.rows('SELECT @@VERSION AS version'));
  } finally {
    await db.drop();
  }
}

/** The server under test is Babelfish, standing in for SQL Server. */
export const isBabelfish = hasServer('sqlserver') && (await version()).includes('Babelfish');
