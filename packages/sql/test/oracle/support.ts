import { warningsOnly } from '@rowline/core';
import { dialect } from '../../src/dialects/oracle/index';
import { column } from './scripted-server';

export const jdbcUrl = 'jdbc:oracle:thin:app/secret@//127.0.0.1/shop';

export const connect = () => dialect.endpoint(jdbcUrl, undefined).connect(warningsOnly);

export async function readAll(connection, sql, options = {}) {
  const sets = [];
  for await (const set of dialect.reader.read(connection, sql, {
    batchRows: 1000,
    fetchSize: 1000,
    ...options,
  })) {
    sets.push(set);
  }
  return { sets, rows: sets.flatMap((set) => set.rows()) };
}

/** Opens a transaction, and gives a function that writes chunks of rows to the named columns. */
export async function openWriter(connection, name, { mode = 'INSERT', key = [], keepIdentity = false } = {}) {
  const table = await dialect.catalogue.table(connection, { name });
  const pick = (names) => names.map((each) => table.columns.find((candidate) => candidate.name === each));
  const writer = await dialect.writer(connection, { table, mode, key: pick(key), keepIdentity });
  await dialect.transactions.begin(connection, table);
  return async (names, ...chunks) =>
    writer.write(
      pick(names),
      chunks.map((rows) => writer.encode(pick(names), rows)),
    );
}

/** A table with a column of every type. */
export const everyType = {
  name: 'DEVICES',
  columns: [
    column('ID', 'NUMBER', { precision: 10, scale: 0, nullable: 'N', identity: 'BY DEFAULT' }),
    column('BODY', 'CLOB'),
    column('BIG', 'NUMBER', { scale: 0 }),
    column('PRICE', 'NUMBER', { precision: 12, scale: 2 }),
    column('N', 'NUMBER'),
    column('F', 'BINARY_FLOAT'),
    column('D', 'BINARY_DOUBLE'),
    column('FLAG', 'BOOLEAN'),
    column('CODE', 'CHAR', { chars: 5, unit: 'B' }),
    column('NAME', 'VARCHAR2', { chars: 4000, unit: 'C', defaultLength: 5 }),
    column('LOCAL', 'NVARCHAR2', { chars: 2000, unit: 'C' }),
    column('NBODY', 'NCLOB'),
    column('BYTES', 'RAW', { bytes: 16 }),
    column('IMAGE', 'BLOB'),
    column('DAY', 'DATE'),
    column('AT', 'TIMESTAMP(9)', { scale: 9 }),
    column('ZONED', 'TIMESTAMP(6) WITH TIME ZONE', { scale: 6 }),
    column('INSTANT', 'TIMESTAMP(6) WITH LOCAL TIME ZONE', { scale: 6 }),
    column('SPAN', 'INTERVAL DAY(2) TO SECOND(6)', { precision: 2, scale: 6 }),
    column('AGE', 'INTERVAL YEAR(2) TO MONTH', { precision: 2, scale: 0 }),
    column('DOC', 'JSON'),
    column('EMBEDDING', 'VECTOR'),
    column('MARKUP', 'XMLTYPE', { virtual: 'YES' }),
    column('TOTAL', 'NUMBER', { virtual: 'YES', defaultLength: 9 }),
  ],
  constraints: [['DEVICES_PK', 'ID']],
  indexes: [
    ['BY_CODE', 'CODE', 'UNIQUE'],
    ['BY_CODE', 'PRICE', 'UNIQUE'],
    ['BY_TIME', 'AT', 'NONUNIQUE'],
    ['BY_UPPER_NAME', 'SYS_NC00025$', 'UNIQUE'],
    ['DEVICES_PK', 'ID', 'UNIQUE'],
  ],
};
