import { jdbcSink } from '@rowline/jdbcsink';
import { jdbcSource } from '@rowline/jdbcsource';
import { pipe } from '@rowline/runner';
import { createTestDatabase, hasServer } from '@rowline/testkit/servers';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';

// Each value is made by the source server from its own literal, and judged by the target server's own text.

const POSTGRES_TYPES = `CREATE EXTENSION hstore; CREATE EXTENSION citext;
  CREATE TYPE mood AS ENUM ('calm', '2');
  CREATE TYPE visit AS (day date, at timestamptz, note text);
  CREATE TYPE local_visit AS (note text, at timestamp, day date);
  CREATE TYPE tag AS (a int, b text);
  CREATE TYPE basket AS (price money, ok bool, days date[], tag tag, bytes bytea, doc jsonb)`;

const POINT = 'ST_AsText(v)';
const WITH_SRID = "CONCAT(ST_SRID(v), ' ', ST_Longitude(v), ' ', ST_Latitude(v))";
const SQUARE = 'POLYGON((0 0,0 2,2 2,2 0,0 0))';
const COLLECTION = 'GEOMETRYCOLLECTION(POINT(1 2),LINESTRING(0 0,1e-7 1),MULTIPOLYGON(((0 0,0 1,1 1,0 0))))';

/** From, its type, a literal; to, its type, what it shows or why it refuses, and how it is shown. */
const CASES = [
  ...['mariadb', 'mysql'].flatMap((my) => [
    [my, 'FLOAT(10,6)', '126.752251', 'postgres', 'numeric(11,8)', '126.75225100'],
    [my, 'FLOAT(10,6)', '126.752251', 'postgres', 'new', '126.752251'],
    [my, 'FLOAT(10,6)', '126.752251', my, 'FLOAT(10,6)', '126.752251'],
    [my, 'DOUBLE(10,2)', '1.14', 'postgres', 'numeric', '1.14'],
    [my, 'POINT', 'POINT(1.5, 2)', 'postgres', 'point', '(1.5,2)'],
    [my, 'POINT', 'POINT(0, 0)', 'postgres', 'text', 'POINT(0 0)'],
    [my, 'POINT', 'POINT(1.5, 2)', 'postgres', 'jsonb', '{"type": "Point", "coordinates": [1.5, 2]}'],
    [my, 'POINT', 'POINT(1.5, 2)', 'postgres', 'polygon', /a polygon column cannot hold this Point/],
    [my, 'POINT', 'POINT(1.5, 2)', my, 'new', 'POINT(1.5 2)', POINT],
    [my, 'POLYGON', `ST_GeomFromText('${SQUARE}')`, 'postgres', 'polygon', '((0,0),(0,2),(2,2),(2,0))'],
    [my, 'POLYGON', `ST_GeomFromText('${SQUARE}')`, 'postgres', 'box', '(2,2),(0,0)'],
    [my, 'GEOMETRY', `ST_GeomFromText('${COLLECTION}')`, 'postgres', 'new', COLLECTION],
    ['postgres', 'text', `'${COLLECTION}'`, my, 'GEOMETRY', '1', `v = ST_GeomFromText('${COLLECTION}')`],
    ['postgres', 'point', "'(1.5,2)'", my, 'POINT', 'POINT(1.5 2)', POINT],
    ['postgres', 'box', "'(2,2),(0,0)'", my, 'POLYGON', SQUARE, POINT],
    ['postgres', 'path', "'((0,0),(1,1),(2,0))'", my, 'LINESTRING', 'LINESTRING(0 0,1 1,2 0,0 0)', POINT],
    ['postgres', 'circle', "'<(0,0),1>'", my, 'GEOMETRY', /is not a geometry/],
    ['postgres', 'text', "'POINT Z (1 2 3)'", my, 'POINT', /has heights or measures/],
    [my, "SET('a','b c')", "'a,b c'", 'postgres', 'text[]', '{a,"b c"}'],
    [my, "SET('a','b')", "''", 'postgres', 'jsonb', '[]'],
    ['postgres', 'text[]', "'{b,a}'", my, "SET('a','b')", 'a,b'],
    ['postgres', 'text[]', `'{"a,b"}'`, my, "SET('a','b')", /cannot be a member/],
    [my, "ENUM('calm','2')", "'2'", 'postgres', 'jsonb', '"2"'],
    [my, 'YEAR', '2026', 'postgres', 'int', '2026'],
    [my, 'BIT(8)', '1', 'postgres', 'bool', 'true'],
    [my, 'BIT(3)', '5', 'postgres', 'bit(8)', '00000101'],
    [my, 'BIT(9)', '257', 'postgres', 'bytea', '\\x0101'],
    ['postgres', 'bytea', "'\\x05'", my, 'BIT(3)', '5', 'v + 0'],
    [my, 'TIME(1)', "'-838:59:58.5'", 'postgres', 'interval', '-838:59:58.5'],
    ['postgres', 'interval', "'1 day 02:03:04.5'", my, 'TIME(1)', '26:03:04.5'],
    ['postgres', 'interval', "'1 month'", my, 'TIME', /has months or years/],
    ['postgres', 'timetz', "'01:30:00+02'", my, 'TIME', '23:30:00'],
    ['postgres', 'money', '1234.56', my, 'DECIMAL(19,2)', '1234.56'],
    [
      my,
      'JSON',
      `'{"a":"x\\\\"y","b":null,"c":1}'`,
      'postgres',
      'hstore',
      '"a"=>"x\\"y", "b"=>NULL, "c"=>"1"',
    ],
    [my, 'VECTOR(2)', "X'0000c03fcdcccc3d'", 'postgres', 'real[]', '{1.5,0.1}'],
    [my, 'VECTOR(2)', "X'0000c03fcdcccc3d'", 'postgres', 'text', '[1.5,0.1]'],
    [my, 'VECTOR(2)', "X'0000c03fcdcccc3d'", 'postgres', 'vector(2)', '[1.5,0.1]'],
    ['postgres', 'text', "'[1.5,.1]'", my, 'VECTOR(2)', '0000C03FCDCCCC3D', 'HEX(v)'],
    ['postgres', 'float8[]', "'{1.5,0.1}'", my, 'VECTOR(2)', '0000C03FCDCCCC3D', 'HEX(v)'],
    ['postgres', 'vector', "'[1.5,0.1]'", my, 'VECTOR(2)', '0000C03FCDCCCC3D', 'HEX(v)'],
    [
      my,
      'GEOMETRY',
      `ST_GeomFromText('${SQUARE}', 3857)`,
      'postgres',
      'geometry',
      `SRID=3857;${SQUARE}`,
      'ST_AsEWKT(v)',
    ],
    ['postgres', 'geometry', `'${COLLECTION}'`, my, 'GEOMETRY', '1', `v = ST_GeomFromText('${COLLECTION}')`],
  ]),
  ['postgres', 'float8', "'-0'", 'mariadb', 'DOUBLE', '0'],
  ['postgres', 'float8', "'-0'", 'mysql', 'DOUBLE', '-0'],
  ['postgres', 'inet', "'2001:db8::1'", 'mariadb', 'INET6', '2001:db8::1'],
  ['mariadb', 'INET6', "'2001:db8::1'", 'postgres', 'inet', '2001:db8::1/128'],
  ['postgres', 'point', "'(139.7,35.7)'", 'mysql', 'POINT SRID 4326', '4326 139.7 35.7', WITH_SRID],
  ['postgres', 'geography', "'POINT(139.7 35.7)'", 'mysql', 'POINT', '4326 139.7 35.7', WITH_SRID],
  [
    'mysql',
    'POINT',
    "ST_GeomFromText('POINT(35.7 139.7)', 4326)",
    'postgres',
    'text',
    'SRID=4326;POINT(139.7 35.7)',
  ],
  ...[
    ['money', "'-1234.56'", 'decimal(19,2)', '-1234.56'],
    ['money[]', "'{1234.56,NULL}'", 'jsonb', '[1234.56, null]'],
    ['text', "'-$1,234.56'", 'money', '-1234.56', 'v::numeric'],
    ['interval', "'1 year 2 mons -3 days 04:05:06.5'", 'jsonb', '"P1Y2M-3DT4H5M6.5S"'],
    ['text', "'-01 02:03:04.500000'", 'interval', '-1 days -02:03:04.5'],
    ['text', "'3 weeks ago'", 'interval', '-21 days'],
    ['interval', "'1 day 02:00'", 'interval day', /has a part below a day/],
    ['interval', "'-14 months'", 'interval year to month', '-1 years -2 mons'],
    ['interval', "'1 day'", 'new', 'interval', 'pg_typeof(v)'],
    ['inet[]', "'{10.0.0.1}'", 'new', 'inet[]', 'pg_typeof(v)'],
    ['tstzrange', "'empty'", 'new', 'tstzrange', 'pg_typeof(v)'],
    ['time', "'12:00'", 'timetz', '12:00:00+00'],
    ['timestamp', "'2026-01-02 12:00'", 'timetz', /is not a time/],
    ['tstzrange', "'[2026-01-02 10:00Z,)'", 'tsrange', '["2026-01-02 10:00:00",)'],
    ['tsrange', `'["0044-03-15 10:00 BC",)'`, 'tstzrange', 'true', `v = '["0044-03-15 10:00Z BC",)'`],
    ['tsrange', "'[2026-01-02 10:00,)'", 'daterange', /has a time of day/],
    ['hstore', `'a=>"x\\"y", b=>NULL, c=>"NULL"'`, 'jsonb', '{"a": "x\\"y", "b": null, "c": "NULL"}'],
    ['hstore', "'b=>x, a=>1'", 'tag', '(1,x)'],
    ['tag', "'(1,)'", 'hstore', '"a"=>"1", "b"=>NULL'],
    ['tag[]', `'{"(1,x)",NULL}'`, 'jsonb', '[{"a": 1, "b": "x"}, null]'],
    ['jsonb', `'[{"a":1,"b":"x"}]'`, 'tag[]', '{"(1,x)"}'],
    ['citext', "'Ab'", 'varchar(2)', 'Ab'],
    ['mood', "'2'", 'jsonb', '"2"'],
    ['jsonb', `'"calm"'`, 'mood', 'calm'],
    ['jsonb', `'"2026-01-02"'`, 'date', '2026-01-02'],
    ['xml', "'<a>é</a>'", 'bytea', '<a>é</a>', "convert_from(v, 'UTF8')"],
    ['bytea', "'<a>é</a>'", 'xml', '<a>é</a>'],
    ['text', "'(03/04/2026,,)'", 'visit', /could have the day or the month first/],
    [
      'text',
      `'(13/04/2026,2026-01-02 10:00,"")'`,
      'visit',
      'true',
      `v = '(2026-04-13,2026-01-02 10:00Z,"")'::visit`,
    ],
    [
      'visit',
      `'(2026-01-02,2026-01-02 10:00Z,"a""b\\\\")'`,
      'local_visit',
      '("a""b\\\\","2026-01-02 10:00:00",2026-01-02)',
    ],
    ['jsonb', `'{"b":"x,y","a":1}'`, 'tag', '(1,"x,y")'],
    ['jsonb', `'{"c":1}'`, 'tag', /has no field "c"/],
    [
      'basket',
      `ROW(1234.5, true, '{{0044-03-15 BC,NULL}}', ROW(1, 'a "b"'), '\\x00ff', '{"n":1}')`,
      'json',
      '{"price":1234.50,"ok":true,"days":[["-000043-03-15",null]],"tag":{"a":1,"b":"a \\"b\\""},"bytes":"AP8=","doc":{"n": 1}}',
    ],
    ['box', "'(2,2),(0,0)'", 'polygon', '((0,0),(0,2),(2,2),(2,0))'],
    ['point', "'(1.5,2)'", 'geometry(Point,4326)', 'SRID=4326;POINT(1.5 2)', 'ST_AsEWKT(v)'],
    ['geometry', "'SRID=4326;POINT(1.5 2)'", 'point', '(1.5,2)'],
    [
      'geometry',
      "'SRID=3857;POINT(1 2 3)'",
      'json',
      'SRID=3857;POINT(1 2 3)',
      'ST_AsEWKT(ST_GeomFromGeoJSON(v))',
    ],
    [
      'geometry',
      "'CIRCULARSTRING(0 0,1 1,2 0)'",
      'geometry(Geometry,4326)',
      'CIRCULARSTRING(0 0,1 1,2 0)',
      POINT,
    ],
    ['geometry', "'CIRCULARSTRING(0 0,1 1,2 0)'", 'path', /has curves/],
    ['vector', "'[1.5,0]'", 'sparsevec', '{1:1.5}/2'],
    ['sparsevec', "'{2:1.5}/3'", 'real[]', '{0,1.5,0}'],
    ['halfvec', "'[1.5,2]'", 'jsonb', '[1.5, 2]'],
  ].map(([type, literal, ...target]) => ['postgres', type, literal, 'postgres', ...target]),
];

/** Types that a server has only with an extension, or from some release on. */
const OPTIONAL_TYPE = /^(?:geometry|geography|vector|halfvec|sparsevec|VECTOR)/;

describe.skipIf(!hasServer('postgres'))('a value arrives with its meaning', () => {
  const databases = {};
  let tables = 0;

  beforeAll(async () => {
    for (const kind of ['postgres', 'mariadb', 'mysql'] as const) {
      if (hasServer(kind)) databases[kind] = await createTestDatabase(kind);
    }
    const { postgres } = databases;
    await postgres.query(
      `${POSTGRES_TYPES}; ALTER DATABASE ${postgres.database} SET timezone = 'Asia/Kathmandu'`,
    );
    const extensions = "SELECT name FROM pg_available_extensions WHERE name IN ('postgis', 'vector')";
    for (const [name] of await postgres.rows(extensions)) await postgres.query(`CREATE EXTENSION ${name}`);
  }, 120_000);
  afterAll(() => Promise.all(Object.values(databases).map((db) => db.drop())));

  async function tableOf(context, db, type) {
    const name = `t${++tables}`;
    if (type === 'new') return name;
    await db.query(`CREATE TABLE ${name} (v ${type})`).catch((error) => {
      if (OPTIONAL_TYPE.test(type)) context.skip(`the server lacks ${type}`);
      throw error;
    });
    return name;
  }

  for (const [from, fromType, literal, to, toType, expected, shown = 'v'] of CASES) {
    const title = `${from} ${fromType} ${literal.slice(0, 30)} into ${to} ${toType}`;
    test.skipIf(!hasServer(from) || !hasServer(to))(title, async (context) => {
      const [source, target] = [databases[from], databases[to]];
      const sourceTable = await tableOf(context, source, fromType);
      const tableName = await tableOf(context, target, toType);
      await source.query(`INSERT INTO ${sourceTable} VALUES (${literal})`);
      const copying = pipe(
        jdbcSource({
          jdbcUrl: source.jdbcUrl,
          credentials: source.credentials,
          query: `SELECT v FROM ${sourceTable}`,
        }),
        jdbcSink({ jdbcUrl: target.jdbcUrl, credentials: target.credentials, tableName, createTable: true }),
      );
      if (expected instanceof RegExp) return expect(copying).rejects.toThrow(expected);
      await copying;
      const asText = to === 'postgres' ? `(${shown})::text` : `CONCAT(${shown})`;
      expect(await target.rows(`SELECT ${asText} FROM ${tableName}`)).toEqual([[expected]]);
    });
  }
});
