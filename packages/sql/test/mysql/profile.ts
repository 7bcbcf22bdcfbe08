import { createTestDatabase, type DialectProfile, hasServer, type TypeProfile } from '@rowline/testkit';
import { versionOf } from './harness';

const quote = (name) => `\`${name.replaceAll('`', '``')}\``;
const integer = (sql, bits, unsigned, edge): TypeProfile => ({
  sql,
  holds: { kind: 'integer', bits, unsigned },
  literals: [[`${edge}`, edge]],
});
const isNegativeZero = (cell) => Object.is(cell, -0);

const shared: TypeProfile[] = [
  integer('TINYINT(1)', 8, false, 2),
  integer('TINYINT UNSIGNED', 8, true, 255),
  integer('SMALLINT', 16, false, -32768),
  integer('MEDIUMINT', 24, false, -8388608),
  integer('INT UNSIGNED', 32, true, 4294967295),
  integer('BIGINT', 64, false, -9223372036854775808n),
  integer('BIGINT UNSIGNED', 64, true, 18446744073709551615n),
  {
    sql: 'YEAR',
    holds: { kind: 'integer', bits: 16 },
    literals: [
      ['2155', 2155],
      ['0', 0],
    ],
    onlyLiterals: true,
    refuses: [24, 1900],
  },
  {
    sql: 'DECIMAL(65,30)',
    holds: { kind: 'decimal', precision: 65, scale: 30, finiteOnly: true },
    literals: [['-0.123456789012345678901234567891', '-0.123456789012345678901234567891']],
  },
  {
    sql: 'DECIMAL(8,2) ZEROFILL',
    holds: { kind: 'decimal', precision: 8, scale: 2, finiteOnly: true },
    literals: [['1.25', '1.25']],
    onlyLiterals: true,
    refuses: ['-1'],
  },
  {
    sql: 'FLOAT',
    holds: { kind: 'float', bits: 32, finiteOnly: true },
    literals: [
      ['1.2345678', 1.2345678],
      ['3.4028234663852886e38', 3.4028235e38],
    ],
    lacks: isNegativeZero,
  },
  {
    sql: 'DOUBLE',
    holds: { kind: 'float', bits: 64, finiteOnly: true },
    literals: [
      ['0.30000000000000004e0', 0.1 + 0.2],
      ['5e-324', 5e-324],
    ],
    lacks: isNegativeZero,
  },
  {
    sql: 'LONGTEXT',
    holds: { kind: 'text' },
    literals: [
      ["'a\\tb\\n\\\\N\\0''😀'", "a\tb\n\\N\0'😀"],
      ["'\\\\N'", '\\N'],
      ["'NULL'", 'NULL'],
    ],
  },
  { sql: 'VARCHAR(12)', holds: { kind: 'text', length: 12 }, literals: [["''", '']] },
  {
    sql: 'VARCHAR(12) CHARACTER SET latin1',
    holds: { kind: 'text', length: 12 },
    literals: [["'é€'", 'é€']],
    onlyLiterals: true,
    refuses: ['日本'],
  },
  {
    sql: "ENUM('calm','it''s, \\\\ é','2')",
    holds: { kind: 'text' },
    literals: [
      ["'it''s, \\\\ é'", "it's, \\ é"],
      ["'2'", '2'],
    ],
    onlyLiterals: true,
    refuses: ['glad', 'CALM', '1', ''],
  },
  {
    sql: "SET('a','b')",
    holds: { kind: 'text' },
    literals: [
      ["'a,b'", 'a,b'],
      ["''", ''],
    ],
    onlyLiterals: true,
    refuses: ['c', '3'],
  },
  { sql: 'LONGBLOB', holds: { kind: 'binary' }, literals: [["X'00ff5c0a'", Buffer.from([0, 255, 92, 10])]] },
  {
    sql: 'BINARY(3)',
    holds: { kind: 'binary', length: 3, fixed: true },
    literals: [["X'200000'", Buffer.from([32, 0, 0])]],
  },
  {
    sql: 'POINT',
    holds: { kind: 'binary' },
    literals: [['POINT(1, 2)', Buffer.from('000000000101000000000000000000f03f0000000000000040', 'hex')]],
    onlyLiterals: true,
    refuses: [Buffer.from([1])],
  },
  {
    sql: 'BIT(11)',
    holds: { kind: 'bits', length: 11, fixed: true },
    literals: [["b'100000001'", '00100000001']],
  },
  { sql: 'BIT(64)', holds: { kind: 'bits', length: 64, fixed: true }, literals: [['~0', '1'.repeat(64)]] },
  { sql: 'DATE', holds: { kind: 'date' }, literals: [["'1582-10-10'", '1582-10-10']] },
  {
    sql: 'TIME(6)',
    holds: { kind: 'time', precision: 6, range: 'lenient' },
    literals: [
      ["'838:59:59'", '838:59:59'],
      ["'-00:00:00.5'", '-00:00:00.5'],
      ["'00:00:00'", '00:00:00'],
    ],
    refuses: ['839:00:00'],
  },
  {
    sql: 'DATETIME(6)',
    holds: { kind: 'timestamp', precision: 6 },
    literals: [
      ["'2026-03-29 02:30:00.000001'", '2026-03-29T02:30:00.000001'],
      ["'2026-03-29'", '2026-03-29T00:00:00'],
    ],
  },
  {
    sql: 'TIMESTAMP(6) NULL',
    holds: { kind: 'timestamptz', precision: 6 },
    literals: [['FROM_UNIXTIME(1784815331.123456)', '2026-07-23T14:02:11.123456Z']],
    years: [1971, 2037],
    refuses: ['1969-12-31T23:00:00Z'],
  },
];

const mariadbTypes: TypeProfile[] = [
  {
    sql: 'JSON',
    holds: { kind: 'json' },
    literals: [[`'{"n":123456789012345678901234567890}'`, '{"n":123456789012345678901234567890}']],
  },
  {
    sql: 'UUID',
    holds: { kind: 'uuid' },
    literals: [["'00112233-4455-4677-8899-AABBCCDDEEFF'", '00112233-4455-4677-8899-aabbccddeeff']],
    // The server refuses these, as it could not tell them from the ones whose bytes it swaps.
    lacks: (cell) => /^.{14}[89a-f].{4}[0-8]/.test(cell as string),
  },
  { sql: 'INET6', holds: { kind: 'other' }, literals: [["'2001:DB8::1'", '2001:db8::1']], refuses: ['soon'] },
];

const mysqlTypes: TypeProfile[] = [
  {
    sql: 'JSON',
    holds: { kind: 'json' },
    literals: [
      [`'{"n":9007199254740993}'`, '{"n": 9007199254740993}'],
      ["'null'", 'null'],
    ],
    onlyLiterals: true,
    refuses: [[123456789012345678901234567890n]],
  },
];

/** Settings that change how SQL is read, and how values are checked and spelled, must change no value. */
const awkward = "sessionVariables=time_zone='-03:30',sql_mode='ANSI_QUOTES,NO_BACKSLASH_ESCAPES'";

function profileOf(kind: 'mariadb' | 'mysql', name: string, types: TypeProfile[]): DialectProfile {
  return {
    name,
    available: hasServer(kind),
    async createDatabase() {
      const db = await createTestDatabase(kind);
      return { ...db, jdbcUrl: `${db.jdbcUrl}?${awkward}` };
    },
    quote,
    ddl: {
      integer: 'INT',
      bigint: 'BIGINT',
      decimal: 'DECIMAL(24,4)',
      text: 'VARCHAR(40)',
      date: 'DATE',
      timestamp: 'DATETIME(6)',
      identity: 'INT AUTO_INCREMENT PRIMARY KEY',
      stamped: 'TIMESTAMP(6) DEFAULT CURRENT_TIMESTAMP(6)',
    },
    auditTrigger: (table, audit) => [
      `CREATE TRIGGER ${quote(audit)} AFTER INSERT ON ${quote(table)} FOR EACH ROW
       INSERT INTO ${quote(audit)} (id) VALUES (NEW.id)`,
    ],
    allowsName: (text) => text.length <= 64 && !/[\0\u{10000}-\u{10ffff}]| $/u.test(text),
    types: [...shared, ...types],
  };
}

const hasUuid = (await versionOf('mariadb')) >= 100_700;

export const profiles = [
  profileOf(
    'mariadb',
    'MariaDB',
    mariadbTypes.filter(({ sql }) => hasUuid || sql !== 'UUID'),
  ),
  profileOf('mysql', 'MySQL', mysqlTypes),
];
