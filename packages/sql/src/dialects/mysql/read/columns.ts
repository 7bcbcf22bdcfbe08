import type { ResultColumn } from '../../../dialect';
import type { MysqlConnection } from '../connection/connection';
import { type Field, resultType, VECTOR, WIRE } from '../schema/types';

const DERIVED_TABLE = /\b(?:from|join|as|lateral)\s*\([\s(]*(?:select|with)\b/i;
const FIRST_MARIADB_WITH_VECTORS = 110_700;

export function hasDerivedTable(sql: string): boolean {
  return DERIVED_TABLE.test(sql);
}

const labelOf = ({ schema, orgTable, orgName }: Field): string => JSON.stringify([schema, orgTable, orgName]);

/** MariaDB sends a VECTOR column as VARBINARY, so only the catalogue can tell the two apart. */
export async function findVectors(
  connection: MysqlConnection,
  fields: readonly Field[],
): Promise<Set<string>> {
  const { isMariadb, version } = connection.server;
  const vectors = new Set<string>();
  if (!isMariadb || version < FIRST_MARIADB_WITH_VECTORS) return vectors;
  for (const field of fields) {
    const { schema, orgTable, orgName } = field;
    const isVarbinary = field.columnType === WIRE.varString && resultType(field).kind === 'binary';
    if (!isVarbinary || !schema || !orgTable) continue;
    const { rows } = await connection.query(
      `SELECT 1 FROM information_schema.COLUMNS
       WHERE TABLE_SCHEMA = ? AND TABLE_NAME = ? AND COLUMN_NAME = ? AND DATA_TYPE = 'vector'`,
      [schema, orgTable, orgName],
    );
    if (rows.length > 0) vectors.add(labelOf(field));
  }
  return vectors;
}

export function resultColumns(
  fields: readonly Field[],
  sql: string,
  vectors: ReadonlySet<string>,
): ResultColumn[] {
  // For a column of a derived table, the server may give the name of one table and a column name from another.
  const namesOrigins = !hasDerivedTable(sql);
  return fields.map((field) => {
    const { name, schema, orgTable, orgName } = field;
    const isPlain = namesOrigins && schema && orgTable && orgName;
    const origin = isPlain ? { table: { schema, name: orgTable }, column: orgName } : undefined;
    return { name, type: vectors.has(labelOf(field)) ? VECTOR : resultType(field), origin };
  });
}
