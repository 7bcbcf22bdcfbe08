import { type Cascade, type Column, quoted, RowlineError } from '@rowline/core';
import type { ListedTable, SourceForeignKey, SourceTable } from '../../../dialect';
import { qualifiedName } from '../../../table';
import type { MysqlConnection } from '../connection/connection';
import { errorNumber } from '../errors';
import { reader } from '../read/read';
import { quote, syntax } from '../syntax';
import type { Declared } from './cells';
import { currentUser } from './requirements';

export interface BinlogTable extends SourceTable {
  /** By the names of its columns. */
  readonly declared: ReadonlyMap<string, Declared>;
}

const ENGINES =
  'SELECT TABLE_NAME, ENGINE, TABLE_TYPE FROM information_schema.TABLES WHERE TABLE_SCHEMA = ? /*ONE*/';
const COLUMNS = `SELECT TABLE_NAME, COLUMN_NAME, COLUMN_TYPE, DATA_TYPE, COLUMN_KEY,
  COALESCE(COLUMN_DEFAULT, 'NULL') <> 'NULL' FROM information_schema.COLUMNS
  WHERE TABLE_SCHEMA = ? /*ONE*/ ORDER BY ORDINAL_POSITION`;
const PRIMARY_KEYS = `SELECT TABLE_NAME, COLUMN_NAME FROM information_schema.STATISTICS
  WHERE TABLE_SCHEMA = ? AND INDEX_NAME = 'PRIMARY' /*ONE*/ ORDER BY SEQ_IN_INDEX`;

const NO_SUCH_TABLE = 1146;
const NO_SUCH_COLUMN = 1054;
const NOT_ALLOWED = [1142, 1143];
const NAME = '`(?:[^`]|``)*`';
const NAMES = `${NAME}(?:, ?${NAME})*`;
const FOREIGN_KEY = new RegExp(
  `^  CONSTRAINT ${NAME} FOREIGN KEY \\((${NAMES})\\) REFERENCES (${NAME}(?:\\.${NAME})?) \\((${NAMES})\\)(.*)$`,
  'gm',
);

type Cells = readonly string[];

export async function describeTables(
  connection: MysqlConnection,
  tables: readonly ListedTable[],
): Promise<BinlogTable[]> {
  const [first, second] = tables;
  if (!first) return [];
  // These settings decide how SHOW CREATE TABLE quotes names.
  await connection.run("SET sql_mode = '', sql_quote_show_create = 1");
  const byTable = async (sql: string): Promise<Map<string, Cells[]>> => {
    const isOne = !second;
    const { rows } = await connection.query(sql.replace('/*ONE*/', isOne ? 'AND TABLE_NAME = ?' : ''), [
      first.schema,
      ...(isOne ? [first.name] : []),
    ]);
    const grouped = new Map<string, Cells[]>();
    for (const [name = '', ...cells] of rows as Cells[])
      grouped.set(name, [...(grouped.get(name) ?? []), cells]);
    return grouped;
  };
  // From 9.6, MySQL carries out cascades above the engine, and logs them, unless this is on.
  const native = await connection.query("SHOW VARIABLES LIKE 'innodb_native_foreign_keys'");
  const logsCascades = native.rows[0]?.[1] === 'OFF';
  const engines = await byTable(ENGINES);
  const columns = await byTable(COLUMNS);
  const keys = await byTable(PRIMARY_KEYS);
  const described: BinlogTable[] = [];
  for (const table of tables) {
    const own = columns.get(table.name);
    const key = keys.get(table.name)?.map(([name]) => name as string);
    const found =
      own && (await describeTable(connection, table, own, key, engines.get(table.name)?.[0] ?? []));
    const foreignKeys =
      found?.foreignKeys.map((foreignKey) => ({ ...foreignKey, isUnlogged: !logsCascades })) ?? [];
    if (found) described.push({ ...found, foreignKeys });
  }
  return described;
}

async function describeTable(
  connection: MysqlConnection,
  table: ListedTable,
  entries: readonly Cells[],
  primaryKey: readonly string[] | undefined,
  [engine, tableType]: Cells,
): Promise<BinlogTable | undefined> {
  const name = qualifiedName(syntax, table);
  let columns: readonly Column[] = [];
  let definition = '';
  let refusal = refusalOf(name, engine, tableType, entries);
  try {
    const select = `SELECT ${entries.map(([column = '']) => quote(column)).join()} FROM ${name}`;
    columns = (await reader.describe(connection, select)).map(({ name, type }) => ({ name, type }));
    // MariaDB hides the actions of foreign keys in its catalogue from a role that may only read.
    definition = (await connection.query(`SHOW CREATE TABLE ${name}`)).rows[0]?.[1] ?? '';
  } catch (error) {
    const number = errorNumber(error) ?? 0;
    if (number === NO_SUCH_TABLE) return undefined;
    if (number === NO_SUCH_COLUMN)
      throw new RowlineError('transient', 'TABLE_CHANGING', `${name} is being altered`);
    if (!NOT_ALLOWED.includes(number)) throw error;
    refusal = `the role may not read all of it; run GRANT SELECT ON ${name} TO ${await currentUser(connection)}`;
  }
  return {
    ...table,
    columns,
    computed: [],
    // With no primary key, the server takes a unique key of NOT NULL columns for one, and marks them so.
    key: primaryKey ?? entries.flatMap(([column, , , role]) => (role === 'PRI' ? (column as string) : [])),
    foreignKeys: foreignKeysIn(definition, table.schema),
    shape: {
      id: '',
      storage: '',
      columns: entries.map(([name = '', type = '', , , hasDefault]) => ({
        name,
        isBackfilled: hasDefault === '1',
        type: type.replace(/^(enum|set)\(.*/s, '$1()'),
      })),
    },
    declared: new Map(
      columns.map(({ name, type }, at) => [name, { type, dataType: entries[at]?.[2] as string }]),
    ),
    refusal,
  };
}

function refusalOf(
  name: string,
  engine: string | undefined,
  tableType: string | undefined,
  entries: readonly Cells[],
): string | undefined {
  if (engine !== 'InnoDB')
    return `its engine ${engine} has no snapshots to start from; run ALTER TABLE ${name} ENGINE = InnoDB`;
  if (tableType === 'SYSTEM VERSIONED')
    return 'it is system-versioned, so the log mixes its rows with their history';
  const [column, type] =
    entries.find(([, declared = '']) => /\/\*.*(?:COMPRESSED|mariadb-5\.3|5\.5 binary)/.test(declared)) ?? [];
  return (
    column &&
    `the log holds its column ${quoted(column)} in a form that Rowline does not read (${type}); change the column to the plain type`
  );
}

function foreignKeysIn(definition: string, schema: string): SourceForeignKey[] {
  const namesIn = (text = ''): string[] =>
    (text.match(new RegExp(NAME, 'g')) ?? []).map((name) => name.slice(1, -1).replaceAll('``', '`'));
  return [...definition.matchAll(FOREIGN_KEY)].map(([, columns, parent, parentColumns, actions = '']) => {
    const [name = '', parentSchema = schema] = namesIn(parent).reverse();
    const action = (event: string) =>
      new RegExp(`ON ${event} (CASCADE|SET NULL)`).exec(actions)?.[1] as Cascade['onDelete'];
    return {
      parent: { schema: parentSchema, name },
      columns: namesIn(columns),
      parentColumns: namesIn(parentColumns),
      onDelete: action('DELETE'),
      onUpdate: action('UPDATE'),
      isUnlogged: true,
    };
  });
}
