import type { Reference } from '../../../dialect';
import type { Table } from '../../../table';
import { referencesIn } from '../../../tables/references';
import type { MysqlConnection } from '../connection/connection';

const REFERENCES = `SELECT k.TABLE_SCHEMA, k.TABLE_NAME, k.CONSTRAINT_NAME, k.COLUMN_NAME, k.REFERENCED_COLUMN_NAME,
    COALESCE((SELECT r.DELETE_RULE NOT IN ('RESTRICT', 'NO ACTION') FROM information_schema.REFERENTIAL_CONSTRAINTS r
      WHERE r.CONSTRAINT_SCHEMA = k.TABLE_SCHEMA AND r.TABLE_NAME = k.TABLE_NAME AND r.CONSTRAINT_NAME = k.CONSTRAINT_NAME), 1)
  FROM information_schema.KEY_COLUMN_USAGE k
  WHERE k.REFERENCED_TABLE_SCHEMA = ? AND k.REFERENCED_TABLE_NAME = ?
  ORDER BY k.ORDINAL_POSITION`;

export async function references(connection: MysqlConnection, table: Table): Promise<Reference[]> {
  return referencesIn(await connection.query(REFERENCES, [table.schema ?? null, table.name]));
}
