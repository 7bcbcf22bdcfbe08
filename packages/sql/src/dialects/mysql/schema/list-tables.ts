import { RowlineError } from '@rowline/core';
import type { TableList } from '../../../dialect';
import { listedTables } from '../../../tables/listed-table';
import type { MysqlConnection } from '../connection/connection';
import { syntax } from '../syntax';

const TABLES = `SELECT TABLE_SCHEMA, TABLE_NAME, TABLE_ROWS, DATA_LENGTH FROM information_schema.TABLES
  WHERE TABLE_SCHEMA = ? AND TABLE_TYPE IN ('BASE TABLE', 'SYSTEM VERSIONED')
    AND COALESCE(ENGINE, '') NOT LIKE 'MRG%'`;

export async function listTables(connection: MysqlConnection, schema?: string): Promise<TableList> {
  const defaultSchema = schema ?? connection.server.database;
  if (defaultSchema === undefined) {
    throw new RowlineError('config', 'NO_DATABASE', 'the URL names no database', { option: 'jdbcUrl' });
  }
  return {
    defaultSchema,
    hasSchemas: false,
    longestName: { length: 64, unit: 'characters' },
    tables: listedTables(syntax, await connection.query(TABLES, [defaultSchema])),
  };
}
