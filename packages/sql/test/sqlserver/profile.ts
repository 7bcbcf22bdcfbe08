import { createTestDatabase, type DialectProfile, hasServer } from '@rowline/testkit';
import { isBabelfish } from './server';

const quote = (name) => `"${name.replaceAll('"', '""')}"`;
const text = { kind: 'text', lengthUnit: 'utf16' } as const;
const decimal = (precision, scale) => ({ kind: 'decimal', precision, scale, finiteOnly: true }) as const;
const lacksNul = (cell) => isBabelfish && cell.includes('\0');
const isNegativeZero = (cell) => Object.is(cell, -0);
/** Babelfish keeps microseconds. */
const precision = isBabelfish ? 6 : 7;
const fraction = '1234567'.slice(0, precision);

export const profile: DialectProfile = {
  name: isBabelfish ? 'SQL Server (on Babelfish)' : 'SQL Server',
  available: hasServer('sqlserver'),
  createDatabase: () => createTestDatabase('sqlserver'),
  quote,
  begin: 'BEGIN TRANSACTION',
  ddl: {
    integer: 'int',
    bigint: 'bigint',
    decimal: 'decimal(24,4)',
    text: 'nvarchar(40)',
    date: 'date',
    timestamp: 'datetime2(6)',
    identity: 'int IDENTITY PRIMARY KEY',
    stamped: 'datetime2 DEFAULT SYSUTCDATETIME()',
  },
  auditTrigger: (table, audit) => [
    `CREATE TRIGGER ${quote(`${audit}_trigger`)} ON ${quote(table)} AFTER INSERT
       AS INSERT INTO ${quote(audit)} (id) SELECT id FROM inserted`,
  ],
  // Babelfish's OBJECT_ID cannot find such a table.
  allowsName: (name) => !(isBabelfish && name.includes('"')),
  lacks: isBabelfish ? { lateCommits: 'Babelfish shows no locks, and its reads do not wait' } : {},
  types: [
    {
      sql: 'bit',
      holds: { kind: 'boolean' },
      literals: [
        ['1', true],
        ['0', false],
      ],
    },
    { sql: 'tinyint', holds: { kind: 'integer', bits: 8, unsigned: true }, literals: [['255', 255]] },
    { sql: 'smallint', holds: { kind: 'integer', bits: 16 }, literals: [['-32768', -32768]] },
    { sql: 'int', holds: { kind: 'integer', bits: 32 }, literals: [['2147483647', 2147483647]] },
    {
      sql: 'bigint',
      holds: { kind: 'integer', bits: 64 },
      literals: [['9007199254740993', 9007199254740993n]],
    },
    {
      sql: 'decimal(38,20)',
      holds: decimal(38, 20),
      literals: [
        ['0.12345678901234567891', '0.12345678901234567891'],
        ['500', '500'],
      ],
    },
    {
      sql: 'numeric(21,2)',
      holds: decimal(21, 2),
      literals: [['1234567890123456789.01', '1234567890123456789.01']],
    },
    { sql: 'decimal(15,7)', holds: decimal(15, 7), literals: [['-99999999.9999999', '-99999999.9999999']] },
    {
      sql: 'money',
      holds: decimal(19, 4),
      literals: [
        ['922337203685477.5807', '922337203685477.5807'],
        ['-0.0001', '-0.0001'],
      ],
      onlyLiterals: true,
      refuses: ['922337203685478'],
    },
    {
      sql: 'smallmoney',
      holds: decimal(10, 4),
      literals: [['-214748.3648', '-214748.3648']],
      onlyLiterals: true,
      refuses: ['214749'],
    },
    {
      sql: 'real',
      holds: { kind: 'float', bits: 32, finiteOnly: true },
      literals: [['0.1', 0.1]],
      lacks: isNegativeZero,
    },
    {
      sql: 'float',
      holds: { kind: 'float', bits: 64, finiteOnly: true },
      literals: [['0.30000000000000004', 0.1 + 0.2]],
      lacks: isNegativeZero,
    },
    { sql: 'nvarchar(max)', holds: text, literals: [["N'a\tb\\N😀'", 'a\tb\\N😀']], lacks: lacksNul },
    { sql: 'nvarchar(12)', holds: { ...text, length: 12 }, literals: [["N''", '']], lacks: lacksNul },
    {
      sql: 'nchar(4)',
      holds: { ...text, length: 4, fixed: true },
      literals: [["N'ab'", 'ab  ']],
      onlyLiterals: true,
    },
    {
      sql: 'varchar(12)',
      holds: { kind: 'text', length: 12 },
      literals: [["N'é€ '", 'é€ ']],
      onlyLiterals: true,
      refuses: isBabelfish ? [] : ['Ā', '語'],
    },
    { sql: 'ntext', holds: text, literals: [["N'語'", '語']], onlyLiterals: true },
    {
      sql: 'xml',
      holds: { kind: 'other' },
      literals: [[`N'<a b="1">語</a>'`, '<a b="1">語</a>']],
      refuses: isBabelfish ? [] : ['<a>'],
    },
    { sql: 'varbinary(max)', holds: { kind: 'binary' }, literals: [['0x00ff5c', Buffer.from([0, 255, 92])]] },
    {
      sql: 'binary(3)',
      holds: { kind: 'binary', length: 3, fixed: true },
      literals: [['0x010000', Buffer.from([1, 0, 0])]],
    },
    { sql: 'date', holds: { kind: 'date' }, literals: [["'1582-10-10'", '1582-10-10']] },
    {
      sql: `time(${precision})`,
      holds: { kind: 'time', precision },
      literals: [["'14:02:11.500'", '14:02:11.5']],
    },
    {
      sql: `datetime2(${precision})`,
      holds: { kind: 'timestamp', precision },
      literals: [[`'2026-03-29 02:30:00.${fraction}'`, `2026-03-29T02:30:00.${fraction}`]],
    },
    {
      sql: `datetimeoffset(${precision})`,
      holds: { kind: 'timestamptz', precision },
      literals: [[`'2026-07-23 16:02:11.${fraction} +02:00'`, `2026-07-23T14:02:11.${fraction}Z`]],
    },
    {
      sql: 'datetime',
      holds: { kind: 'timestamp', precision: 3 },
      literals: [
        ["'1753-01-01T00:00:00.003'", '1753-01-01T00:00:00.003'],
        ["'2026-07-23T23:59:59.997'", '2026-07-23T23:59:59.997'],
      ],
      onlyLiterals: true,
      refuses: ['1752-12-31T00:00:00'],
    },
    {
      sql: 'smalldatetime',
      holds: { kind: 'timestamp', precision: 0 },
      literals: [["'2079-06-06T23:59:00'", '2079-06-06T23:59:00']],
      onlyLiterals: true,
      refuses: ['2080-01-01T00:00:00'],
    },
    {
      sql: 'uniqueidentifier',
      holds: { kind: 'uuid' },
      literals: [["'00112233-4455-6677-8899-AABBCCDDEEFF'", '00112233-4455-6677-8899-aabbccddeeff']],
    },
  ],
};
