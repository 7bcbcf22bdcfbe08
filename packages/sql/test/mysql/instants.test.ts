import { beforeAll, expect, it } from 'vitest';
import { onEachServer, readRows } from './harness';

const QUERIES = [
  'SELECT * FROM a WHERE id > 0 ORDER BY 2 DESC, 1',
  'SELECT DISTINCT at FROM a WHERE id > 0 ORDER BY at',
  'SELECT at AS id, id AS at, EXTRACT(DAY FROM at) FROM a a ORDER BY a.id LIMIT 3;',
  'SELECT id, MAX(at) FROM a GROUP BY id ORDER BY id',
  'SELECT at, COUNT(*) FROM a WHERE id < 9 GROUP BY at WITH ROLLUP',
  'SELECT id, LAG(at) OVER (ORDER BY id), at FROM a ORDER BY id',
  'SELECT (SELECT at FROM b WHERE b.id = a.id), a.at FROM a ORDER BY id',
  'SELECT * FROM a RIGHT JOIN b USING (at) ORDER BY b.id',
  'SELECT x.at, y.at FROM a x LEFT JOIN b y ON x.id = y.id ORDER BY x.id',
  'SELECT at FROM a WHERE id = 1 UNION ALL SELECT at FROM b',
  '(SELECT at FROM a WHERE id = 1)',
  'SELECT * FROM v ORDER BY id',
  'SELECT w.moment AS id, w.id AS moment FROM v w ORDER BY w.id',
  'SELECT * FROM materialised ORDER BY id',
  'SELECT x AS at FROM (SELECT id, at AS x, at + INTERVAL 1 DAY AS at FROM a) d ORDER BY id',
  'SELECT x FROM (SELECT id, at AS x FROM a UNION SELECT id + 9, at FROM b) d ORDER BY id',
  'WITH c AS (SELECT id, MAX(at) AS at FROM a GROUP BY id) SELECT * FROM c ORDER BY id',
  'SELECT q.* FROM (SELECT id, at AS x FROM a WHERE id > 0) q WHERE q.id < 4 ORDER BY q.id',
  'SELECT q.* FROM (SELECT id, at FROM a WHERE id > 0) q JOIN b ON b.id = q.id',
  'SELECT q.* FROM (SELECT id, at FROM a WHERE id = 1) q WHERE 1 UNION ALL SELECT * FROM b',
];

onEachServer((test) => {
  beforeAll(() =>
    test.db.query(`SET sql_mode = ''; CREATE TABLE a (id INT, at TIMESTAMP(6) NULL); CREATE TABLE b LIKE a;
      INSERT INTO a VALUES (1, '2026-01-02 03:04:05.000001'), (2, '2026-07-01'), (3, NULL), (4, '0000-00-00');
      INSERT INTO b VALUES (1, '2026-07-01'), (5, '2030-01-01');
      CREATE VIEW v AS SELECT id, at AS moment FROM a;
      CREATE ALGORITHM = TEMPTABLE VIEW materialised AS SELECT id, at AS moment FROM a`),
  );

  it.each(QUERIES)('reads the same instants as Unix times as in a pinned session: %s', async (sql) => {
    const [pinned, shifting] = [await test.open(), await test.open()];
    // A zone with seasons needs the server's zone tables, which a shared server may lack.
    await shifting.run(async ({ zone }) => Object.assign(zone, { mayShift: true }));
    expect(await readRows(shifting, sql)).toEqual(await readRows(pinned, sql));
  });
});
