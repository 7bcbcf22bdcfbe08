import { stableText } from '@rowline/core/internal';
import { jdbcSink } from '@rowline/jdbcsink';
import { jdbcSource } from '@rowline/jdbcsource';
import { pipe } from '@rowline/runner';
import { canStartServers, createTestDatabase, hasServer, runInRoot } from '@rowline/testkit/servers';
import { describe, expect, onTestFinished, test } from 'vitest';

/** A database whose sessions have this `lc_monetary`. The test is skipped if the server cannot have it. */
async function databaseIn(locale, context) {
  const db = await createTestDatabase('postgres');
  onTestFinished(() => db.drop());
  const name = locale === 'C' ? locale : `${locale}.UTF-8`;
  const use = () =>
    db.query(`SET lc_monetary = '${name}'; ALTER DATABASE ${db.database} SET lc_monetary = '${name}'`);
  if (locale !== 'C' && canStartServers()) {
    const make = '[ -d "/usr/lib/locale/$2" ] || localedef --no-archive -i "$1" -f UTF-8 "$2"';
    await runInRoot('sh', ['-c', make, 'sh', locale, `${locale}.utf8`]);
  }
  await use().catch(() => context.skip(`the server lacks the locale ${name}`));
  return { db, login: { jdbcUrl: db.jdbcUrl, credentials: db.credentials } };
}

describe.skipIf(!hasServer('postgres'))('money', () => {
  test.for([
    ['C', ['1234.56', '-0.05', '92233720368547758.07']],
    ['de_DE', ['1234.56', '-1234567.80', '0.00']],
    ['de_CH', ['1234.56', '-1234567.80']],
    ['ja_JP', ['1234', '-1234567']],
    ['ar_KW', ['1234.567', '-1.000']],
  ])('is a decimal in both directions under the locale %s', async ([locale, amounts], context) => {
    const { db, login } = await databaseIn(locale, context);
    const values = amounts.map((amount, id) => `(${id}, ${amount}::numeric, ARRAY[${amount}::numeric])`);
    await db.query(`CREATE TABLE prices (id int PRIMARY KEY, v money, list money[]);
      INSERT INTO prices VALUES ${values}; CREATE TABLE copies (LIKE prices INCLUDING ALL)`);
    const source = jdbcSource({ ...login, query: 'SELECT * FROM prices ORDER BY id' });
    const spelled = await db.rows('SELECT v, to_json(list) FROM prices ORDER BY id');

    const sets = [];
    for await (const data of source.rowSets()) sets.push(data);
    const [rows, { columns }] = [sets[0].rows(), sets[0]];
    expect(rows).toEqual(amounts.map((amount, id) => [id, amount, [amount]]));
    // Checkpoints hash the server's spelling.
    expect(
      rows.map(([, v, list]) => [stableText(v, columns[1].type), stableText(list, columns[2].type)]),
    ).toEqual(spelled);

    const asServerWrote = spelled.map(([v], id) => ({ id, v, list: `{${amounts[id]}}` }));
    for (const writeMode of ['INSERT', 'UPSERT']) {
      const sink = jdbcSink({ ...login, tableName: 'copies', writeMode });
      for (const write of [() => pipe(source, sink), () => sink.write(asServerWrote)]) {
        await write();
        expect(await db.rows('SELECT v, to_json(list) FROM copies ORDER BY id')).toEqual(spelled);
        await db.query('DELETE FROM copies');
      }
      await sink.close();
    }
  });

  test('can be a watermark and a partition column', async (context) => {
    const { db, login } = await databaseIn('de_DE', context);
    await db.query(
      `CREATE TABLE bids (v money); CREATE TABLE seen (v numeric); CREATE TABLE parts (v numeric)`,
    );
    const query = 'SELECT v FROM bids WHERE v > :watermark ORDER BY v';
    for (const amount of ['1.5', '2.25']) {
      await db.query(`INSERT INTO bids VALUES (${amount})`);
      const source = jdbcSource({ ...login, query, watermarkColumn: 'v' });
      await pipe(source, jdbcSink({ ...login, tableName: 'seen' }), { once: true });
    }
    const split = jdbcSource({ ...login, query: 'SELECT v FROM bids', partitionColumn: 'v', partitions: 2 });
    await pipe(split, jdbcSink({ ...login, tableName: 'parts' }));
    for (const table of ['seen', 'parts']) {
      expect(await db.rows(`SELECT v FROM ${table} ORDER BY v`)).toEqual([['1.50'], ['2.25']]);
    }
  });
});
