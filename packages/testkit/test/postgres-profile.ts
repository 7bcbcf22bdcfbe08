import { createTestDatabase, type DialectProfile, hasServer } from '@rowline/testkit';

const quote = (name) => `"${name.replaceAll('"', '""')}"`;
const text = { kind: 'text', refusesNul: true } as const;

async function holdsInfiniteNumerics() {
  const db = await createTestDatabase('postgres');
  const [[version]] = await db.rows('SHOW server_version_num');
  await db.drop();
  return Number(version) >= 140_000;
}
const finiteOnly = hasServer('postgres') && !(await holdsInfiniteNumerics());

export const profile: DialectProfile = {
  name: 'PostgreSQL',
  available: hasServer('postgres'),
  async createDatabase() {
    const db = await createTestDatabase('postgres');
    // Settings that change how values are spelled must change no value.
    await db.query(`
      CREATE TYPE mood AS ENUM ('calm', 'très, "cross"');
      ALTER DATABASE ${db.database} SET timezone = 'Asia/Kathmandu';
      ALTER DATABASE ${db.database} SET datestyle = 'SQL, DMY';
      ALTER DATABASE ${db.database} SET extra_float_digits = 0;
      ALTER DATABASE ${db.database} SET bytea_output = 'escape'`);
    return db;
  },
  quote,
  ddl: {
    integer: 'int',
    bigint: 'bigint',
    decimal: 'numeric(24,4)',
    text: 'varchar(40)',
    date: 'date',
    timestamp: 'timestamp',
    identity: 'int GENERATED ALWAYS AS IDENTITY PRIMARY KEY',
    stamped: 'timestamptz DEFAULT now()',
  },
  auditTrigger: (table, audit) => [
    `CREATE FUNCTION ${quote(audit)}() RETURNS trigger LANGUAGE plpgsql
       AS 'BEGIN INSERT INTO ${quote(audit)} (id) VALUES (NEW.id); RETURN NEW; END'`,
    `CREATE TRIGGER audit AFTER INSERT ON ${quote(table)} FOR EACH ROW EXECUTE FUNCTION ${quote(audit)}()`,
  ],
  types: [
    {
      sql: 'boolean',
      holds: { kind: 'boolean' },
      literals: [
        ['true', true],
        ['false', false],
      ],
    },
    { sql: 'smallint', holds: { kind: 'integer', bits: 16 }, literals: [['-32768', -32768]] },
    { sql: 'int', holds: { kind: 'integer', bits: 32 }, literals: [['2147483647', 2147483647]] },
    {
      sql: 'bigint',
      holds: { kind: 'integer', bits: 64 },
      literals: [['9007199254740993', 9007199254740993n]],
    },
    {
      sql: 'numeric(38,20)',
      holds: { kind: 'decimal', precision: 38, scale: 20, finiteOnly: true },
      literals: [
        ['0.12345678901234567891', '0.12345678901234567891'],
        ['500', '500'],
        ["'NaN'", 'NaN'],
      ],
    },
    {
      sql: 'numeric',
      holds: { kind: 'decimal', finiteOnly },
      literals: [['-1e-30', `-0.${'0'.repeat(29)}1`]],
    },
    { sql: 'real', holds: { kind: 'float', bits: 32 }, literals: [['0.1', 0.1]] },
    { sql: 'float8', holds: { kind: 'float', bits: 64 }, literals: [['0.30000000000000004', 0.1 + 0.2]] },
    { sql: 'text', holds: text, literals: [["E'a\\tb\\\\N😀'", 'a\tb\\N😀']] },
    { sql: 'varchar(12)', holds: { ...text, length: 12 }, literals: [["''", '']] },
    { sql: 'char(4)', holds: { ...text, length: 4, fixed: true }, literals: [["'ab'", 'ab  ']] },
    { sql: 'bytea', holds: { kind: 'binary' }, literals: [["'\\x00ff5c'", Buffer.from([0, 255, 92])]] },
    {
      sql: 'bit(11)',
      holds: { kind: 'bits', length: 11, fixed: true },
      literals: [["B'00100000001'", '00100000001']],
    },
    { sql: 'varbit(20)', holds: { kind: 'bits', length: 20 }, literals: [["B'010'", '010']] },
    {
      sql: 'date',
      holds: { kind: 'date', range: 'wide' },
      literals: [
        ["'1582-10-10'", '1582-10-10'],
        ["'0044-03-15 BC'", '-000043-03-15'],
        ["'infinity'", 'infinity'],
      ],
    },
    {
      sql: 'time',
      holds: { kind: 'time', precision: 6, range: 'wide' },
      literals: [
        ["'14:02:11.500'", '14:02:11.5'],
        ["'24:00'", '24:00:00'],
      ],
    },
    {
      sql: 'timestamp',
      holds: { kind: 'timestamp', precision: 6, range: 'wide' },
      literals: [
        ["'2026-03-29 02:30:00.000001'", '2026-03-29T02:30:00.000001'],
        ["'12345-01-01'", '+012345-01-01T00:00:00'],
      ],
    },
    {
      sql: 'timestamptz',
      holds: { kind: 'timestamptz', precision: 6, range: 'wide' },
      literals: [
        ["'2026-07-23 16:02:11.123456+02'", '2026-07-23T14:02:11.123456Z'],
        ["'-infinity'", '-infinity'],
      ],
    },
    {
      sql: 'uuid',
      holds: { kind: 'uuid' },
      literals: [["'00112233-4455-6677-8899-AABBCCDDEEFF'", '00112233-4455-6677-8899-aabbccddeeff']],
    },
    {
      sql: 'json',
      holds: { kind: 'json' },
      literals: [[`'{"n":9007199254740993}'`, '{"n":9007199254740993}']],
    },
    {
      sql: 'jsonb',
      holds: { kind: 'json' },
      literals: [
        ["'null'", 'null'],
        [`'"5"'`, '"5"'],
      ],
    },
    {
      sql: 'bigint[]',
      holds: { kind: 'array', element: { kind: 'integer', bits: 64 } },
      literals: [
        [
          "'{{1,NULL},{3,9007199254740993}}'",
          [
            [1, null],
            [3, 9007199254740993n],
          ],
        ],
      ],
    },
    {
      sql: 'text[]',
      holds: { kind: 'array', element: text },
      literals: [[`'{NULL,"NULL","","a,b"}'`, [null, 'NULL', '', 'a,b']]],
    },
    {
      sql: 'timestamptz[]',
      holds: { kind: 'array', element: { kind: 'timestamptz', precision: 6, range: 'wide' } },
      literals: [[`'{"2026-07-23 16:02:11.5+02"}'`, ['2026-07-23T14:02:11.5Z']]],
    },
    {
      sql: 'mood',
      holds: text,
      literals: [[`'très, "cross"'`, 'très, "cross"']],
      onlyLiterals: true,
      refuses: ['glad'],
    },
    {
      sql: 'interval',
      holds: { kind: 'other' },
      literals: [["'14 months -3 days 0.000001 s'", '1 year 2 mons -3 days +00:00:00.000001']],
      refuses: ['soon'],
    },
    {
      sql: 'inet',
      holds: { kind: 'other' },
      literals: [["'192.0.2.1/24'", '192.0.2.1/24']],
      refuses: ['1.2.3.4.5'],
    },
    { sql: 'int4range', holds: { kind: 'other' }, literals: [["'[1,5]'", '[1,6)']] },
  ],
};
