import { jdbcSink } from '@rowline/jdbcsink';
import { jdbcSource } from '@rowline/jdbcsource';
import { createTestDatabase, hasServer } from '@rowline/testkit/servers';
import { describe, expect, onTestFinished, test } from 'vitest';
import { syntax } from '../../src/dialects/postgres/syntax';

// A role that may not call md5() meets what every role does on a server in FIPS mode.
describe.skipIf(!hasServer('postgres'))('a server that refuses md5()', () => {
  test('is written to, and puts each value in the bucket that md5() gives it', async () => {
    const db = await createTestDatabase('postgres');
    onTestFinished(() => db.drop());
    await db.query(
      'CREATE TABLE names (v text); REVOKE EXECUTE ON FUNCTION md5(text), md5(bytea) FROM PUBLIC',
    );
    const credentials = await db.createUser({ grants: ['SELECT, INSERT ON names'] });
    const login = { jdbcUrl: db.jdbcUrl, credentials };

    // Every length across two ends of a 64-byte block.
    const names = Array.from(
      { length: 135 },
      (_, length) => 'é'.repeat(length >> 1) + 'x'.repeat(length & 1),
    );
    const sink = jdbcSink({ ...login, tableName: 'names' });
    await sink.write(names.map((v) => ({ v })));
    await sink.close();

    const query = `SELECT v, ${syntax.bucket('v', { kind: 'text' }, 2 ** 28)} AS bucket FROM names ORDER BY v`;
    const found = [];
    for await (const { v, bucket } of jdbcSource({ ...login, query })) found.push([v, `${bucket}`]);
    expect(found).toHaveLength(names.length);
    expect(found).toEqual(
      await db.rows("SELECT v, ('x' || left(md5(v), 7))::bit(28)::int FROM names ORDER BY v"),
    );
  });
});
