import { RowlineError } from '@rowline/core';
import type { Catalogue } from '../../../dialect';
import type { Table, TableName } from '../../../table';
import type { MysqlConnection } from '../connection/connection';
import { errorNumber } from '../errors';
import { quote } from '../syntax';
import { listTables } from './list-tables';
import { references } from './references';
import { declaredType, type MysqlColumn } from './types';
import { widening } from './widening';

const OF_TABLE = 'TABLE_SCHEMA = ? AND TABLE_NAME = ?';
const TABLE_ACCESS_DENIED = 1142;

export interface MysqlTable extends Table {
  readonly schema: string;
  readonly columns: readonly MysqlColumn[];
  /** Counting those that `uniqueKeys` leaves out: over a prefix or an expression, or hidden from the role. */
  readonly hasOneUniqueIndex: boolean;
  /** A CHECK or a computed column may refuse one value because of another. */
  readonly mayHaveChecks: boolean;
}

type Lookup = (sql: string) => Promise<readonly (readonly (string | null)[])[]>;

function lookupFor(connection: MysqlConnection, schema: string, name: string): Lookup {
  return async (sql) => (await connection.query(sql, [schema, name])).rows;
}

async function table(connection: MysqlConnection, wanted: TableName): Promise<MysqlTable | undefined> {
  const inSchema = wanted.schema ?? connection.server.database;
  if (inSchema === undefined) {
    const message = 'jdbcUrl names no database, and no schema is given for the table';
    throw new RowlineError('config', 'NO_DATABASE', message, { option: 'jdbcUrl' });
  }
  const lookup = lookupFor(connection, inSchema, wanted.name);
  const [[schema, name, kind] = []] = await lookup(
    `SELECT TABLE_SCHEMA, TABLE_NAME, TABLE_TYPE FROM information_schema.TABLES WHERE ${OF_TABLE}`,
  );
  if (!schema || !name) return undefined;
  const definition = connection.server.isMariadb ? await definitionOf(connection, schema, name) : '';
  const { columns, rights } = await readColumns(connection, lookup, definition ?? '');
  const indexes = await readIndexes(lookup);
  const unique = indexes.filter((index) => index.unique);
  return {
    schema,
    name,
    columns,
    uniqueKeys: unique.filter((index) => index.whole).map((index) => index.columns),
    hasOneUniqueIndex: unique.length === 1 && definition !== undefined,
    mayHaveChecks: !definition || /CHECK \((?!json_valid)|GENERATED ALWAYS/.test(definition),
    indexedColumns: indexes.flatMap((index) => index.columns.slice(0, 1)),
    isView: kind === 'VIEW',
    hasSideEffects: await hasSideEffects(lookup),
    foldsCase: true,
    deniedRights: [
      ...(['SELECT', 'INSERT', 'UPDATE'] as const).filter((right) => !rights.includes(right)),
      ...((await isCreateDenied(connection, schema)) ? (['CREATE'] as const) : []),
    ],
  };
}

/** The server checks rights when it prepares a statement, which is then never run. */
export async function isCreateDenied(connection: MysqlConnection, schema: string): Promise<boolean> {
  try {
    (await connection.prepare(`CREATE TABLE ${quote(schema)}.rowline_checkpoints (id INT)`)).close();
    return false;
  } catch (error) {
    if (errorNumber(error) === undefined) throw error;
    return errorNumber(error) === TABLE_ACCESS_DENIED;
  }
}

/** `undefined` for a role with rights on single columns, from which MariaDB also hides the others' indexes. */
async function definitionOf(
  connection: MysqlConnection,
  schema: string,
  name: string,
): Promise<string | undefined> {
  try {
    const { rows } = await connection.query(
      `SET STATEMENT sql_mode = 'STRICT_ALL_TABLES', sql_quote_show_create = 1 FOR SHOW CREATE TABLE ${quote(schema)}.${quote(name)}`,
    );
    return rows[0]?.[1] ?? undefined;
  } catch (error) {
    if (errorNumber(error) === TABLE_ACCESS_DENIED) return undefined;
    throw error;
  }
}

async function readColumns(
  connection: MysqlConnection,
  lookup: Lookup,
  definition: string,
): Promise<{ columns: MysqlColumn[]; rights: string }> {
  const { isMariadb } = connection.server;
  const rows = await lookup(
    `SELECT PRIVILEGES, COLUMN_NAME, DATA_TYPE, COLUMN_TYPE, IS_NULLABLE, COLUMN_DEFAULT, EXTRA, CHARACTER_SET_NAME,
       COLLATION_NAME, COLUMN_COMMENT, CHARACTER_MAXIMUM_LENGTH, CHARACTER_OCTET_LENGTH, NUMERIC_PRECISION, NUMERIC_SCALE,
       DATETIME_PRECISION, ${isMariadb ? 'NULL' : 'SRS_ID'}
     FROM information_schema.COLUMNS WHERE ${OF_TABLE} ORDER BY ORDINAL_POSITION`,
  );
  // MariaDB's JSON is LONGTEXT with a check.
  const isJson = (name: string): boolean => definition.includes(`CHECK (json_valid(${quote(name)}))`);

  const columns = rows.map((row): MysqlColumn => {
    const [
      ,
      name = '',
      declared = '',
      columnType = '',
      nullable,
      initial,
      extra = '',
      charset,
      collation,
      comment,
      ...sizes
    ] = row.map((cell) => cell ?? undefined);
    const [characters = 0, bytes = 0, digits = 0, scale = 0, timePrecision = 0, srid = 0] = sizes.map(
      (size) => Number(size ?? 0),
    );
    const dataType = declared === 'longtext' && isJson(name) ? 'json' : declared;
    const isIdentity = extra.includes('auto_increment');
    const declaration = {
      dataType,
      columnType,
      charset,
      characters,
      bytes,
      digits,
      scale,
      timePrecision,
      srid,
    };
    return {
      name,
      type: declaredType(declaration, connection.server),
      nativeType: dataType === 'json' ? dataType : columnType,
      dataType,
      charset,
      collation,
      comment,
      nullable: nullable === 'YES',
      // MariaDB shows defaults as SQL, so a bare NULL there is no text.
      hasDefault: isIdentity || (initial !== undefined && !(isMariadb && initial === 'NULL')),
      identity: isIdentity ? 'by-default' : undefined,
      stampsUpdates: /on update/i.test(extra),
      generated: /(?:VIRTUAL|STORED) GENERATED/.test(extra),
    };
  });
  return { columns, rights: rows.map(([rights]) => rights?.toUpperCase()).join() };
}

interface Index {
  readonly unique: boolean;
  readonly columns: string[];
  whole: boolean;
}

async function readIndexes(lookup: Lookup): Promise<Index[]> {
  const indexes = new Map<unknown, Index>();
  const rows = await lookup(
    `SELECT INDEX_NAME, NON_UNIQUE, COLUMN_NAME, SUB_PART FROM information_schema.STATISTICS WHERE ${OF_TABLE}
     ORDER BY INDEX_NAME <> 'PRIMARY', INDEX_NAME, SEQ_IN_INDEX`,
  );
  for (const [name, repeats, column, prefix] of rows) {
    const index = indexes.get(name) ?? { unique: repeats === '0', columns: [], whole: true };
    indexes.set(name, index);
    if (column) index.columns.push(column);
    index.whole &&= Boolean(column) && prefix === null;
  }
  return [...indexes.values()];
}

async function hasSideEffects(lookup: Lookup): Promise<boolean> {
  const triggers = await lookup(
    'SELECT 1 FROM information_schema.TRIGGERS WHERE EVENT_OBJECT_SCHEMA = ? AND EVENT_OBJECT_TABLE = ?',
  );
  if (triggers.length > 0) return true;
  const keysToItself = await lookup(
    `SELECT 1 FROM information_schema.KEY_COLUMN_USAGE WHERE ${OF_TABLE}
     AND REFERENCED_TABLE_SCHEMA = TABLE_SCHEMA AND REFERENCED_TABLE_NAME = TABLE_NAME`,
  );
  return keysToItself.length > 0;
}

/** The engine that keeps the table from rolling back, if any. Looks behind a view as far as the role can see. */
export async function engineWithoutRollback(
  connection: MysqlConnection,
  schema: string,
  name: string,
  seen = new Set<string>(),
): Promise<string | undefined> {
  const lookup = lookupFor(connection, schema, name);
  const [[kind, engine, rollsBack] = []] = await lookup(
    `SELECT TABLE_TYPE, t.ENGINE, e.TRANSACTIONS FROM information_schema.TABLES t
     LEFT JOIN information_schema.ENGINES e ON e.ENGINE = t.ENGINE WHERE ${OF_TABLE}`,
  );
  if (kind !== 'VIEW') return engine && rollsBack !== 'YES' ? engine : undefined;
  const [[definition] = []] = await lookup(
    `SELECT VIEW_DEFINITION FROM information_schema.VIEWS WHERE ${OF_TABLE}`,
  );
  // The server stores a view with every table's name qualified and quoted.
  for (const [whole, ...parts] of definition?.matchAll(
    /`((?:[^`]|``)+)`\.`((?:[^`]|``)+)`(?:\.`(?:[^`]|``)+`)?/g,
  ) ?? []) {
    const [baseSchema = '', baseName = ''] = parts.map((part) => part.replaceAll('``', '`'));
    if (seen.has(whole) || whole !== `${quote(baseSchema)}.${quote(baseName)}`) continue;
    const found = await engineWithoutRollback(connection, baseSchema, baseName, seen.add(whole));
    if (found) return found;
  }
  return undefined;
}

/** AUTO_INCREMENT moves past written values by itself, so there is no identity to advance. */
export const catalogue: Catalogue<MysqlConnection> = {
  table,
  listTables,
  references,
  widening,
  comparison: async (connection) => (await import('./comparison')).comparison(connection),
};
