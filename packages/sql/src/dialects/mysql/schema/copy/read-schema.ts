import { isDeepStrictEqual } from 'node:util';
import { groupEntries, selectEntries } from '../../../../design/catalogue-entries';
import { clauses } from '../../../../design/standard-ddl';
import type {
  DatabaseSchema,
  ExpressionStyle,
  NamedSequence,
  QualifiedName,
  SchemaItem,
  TableFeature,
  TableSchema,
} from '../../../../dialect';
import { displayName, qualifiedName } from '../../../../table';
import type { MysqlConnection } from '../../connection/connection';
import { errorNumber } from '../../errors';
import { syntax } from '../../syntax';
import { type ColumnEntry, columnFields, columnSchema, jsonCheck } from './columns';
import { parseDefinition, type TableDefinition } from './definition';
import { withDefinitionSettings } from './settings';
import { readTriggers } from './triggers';

interface TableEntry {
  readonly name: string;
  readonly kind: string;
  readonly engine?: string;
  readonly comment?: string;
}

export const FAMILY = 'MySQL';
const TABLE_ACCESS_DENIED = 1142;
const KEPT_OPTIONS = /DEFAULT CHARSET=\w+(?: COLLATE=\w+)?|ROW_FORMAT=COMPRESSED|KEY_BLOCK_SIZE=\d+/g;

const EXPRESSIONS: ExpressionStyle = {
  lexicon: syntax.lexicon,
  functions: {
    current_timestamp: 'now',
    now: 'now',
    utc_timestamp: 'utcNow',
    curdate: 'today',
    uuid: 'uuid',
    uuid_v4: 'uuid',
    abs: 'abs',
    coalesce: 'coalesce',
    ifnull: 'coalesce',
    concat: 'concat',
    char_length: 'length',
    lower: 'lower',
    lcase: 'lower',
    upper: 'upper',
    ucase: 'upper',
    trim: 'trim',
  },
};

const OTHERS = `FROM (SELECT 'view' AS kind, TABLE_NAME AS name FROM information_schema.VIEWS WHERE TABLE_SCHEMA = ?
  UNION ALL SELECT LOWER(ROUTINE_TYPE), ROUTINE_NAME FROM information_schema.ROUTINES WHERE ROUTINE_SCHEMA = ?
  UNION ALL SELECT 'event', EVENT_NAME FROM information_schema.EVENTS WHERE EVENT_SCHEMA = ?) o`;

export function productOf({ server }: MysqlConnection): string {
  return server.isMariadb ? 'MariaDB' : 'MySQL';
}

export function readSchema(
  connection: MysqlConnection,
  wanted: readonly QualifiedName[],
): Promise<DatabaseSchema> {
  return withDefinitionSettings(connection, async () => {
    const { id, readOnly, database } = connection.server;
    const tables: TableSchema[] = [];
    const sequences: NamedSequence[] = [];
    const others: SchemaItem[] = [];
    const schemas = wanted.length > 0 ? wanted.map(({ schema }) => schema) : [database ?? ''];
    for (const schema of new Set(schemas)) {
      const entries = (await selectEntries(
        connection,
        { name: 'TABLE_NAME', kind: 'TABLE_TYPE', engine: 'ENGINE', comment: 'TABLE_COMMENT' },
        'FROM information_schema.TABLES WHERE TABLE_SCHEMA = ? ORDER BY TABLE_NAME',
        [schema],
      )) as TableEntry[];
      for (const { name } of entries.filter(({ kind }) => kind === 'SEQUENCE')) {
        sequences.push(await readSequence(connection, { schema, name }));
      }
      const names = new Set(wanted.filter((table) => table.schema === schema).map(({ name }) => name));
      const own = entries.filter(({ name, kind }) => names.has(name) && !kind.endsWith('VIEW'));
      if (own.length > 0) tables.push(...(await readTables(connection, schema, own, sequences)));
      const fields = { kind: 'kind', name: 'name' };
      others.push(
        ...((await selectEntries(connection, fields, OTHERS, [schema, schema, schema])) as SchemaItem[]),
      );
    }
    return {
      product: productOf(connection),
      family: FAMILY,
      identity: { id, lineage: id, isStandby: readOnly },
      expressions: EXPRESSIONS,
      tables,
      sequences,
      objects: [],
      others,
    };
  });
}

async function readTables(
  connection: MysqlConnection,
  schema: string,
  entries: readonly TableEntry[],
  sequences: readonly NamedSequence[],
): Promise<TableSchema[]> {
  const only = entries.length === 1 ? entries[0]?.name : undefined;
  const columnEntries = groupEntries(await readColumns(connection, schema, only), 'table');
  const triggers = groupEntries(
    await readTriggers(connection, schema, new Set(entries.map(({ name }) => name))),
    'table',
  );
  const tables: TableSchema[] = [];
  for (const entry of entries) {
    const table = { schema, name: entry.name };
    const { definition, listed } = await readDefinition(
      connection,
      table,
      columnEntries.get(entry.name) ?? [],
    );
    const ofColumns = [...definition.columns].flatMap(([name, { check }]) =>
      check ? [{ name, condition: { sql: check } }] : [],
    );
    const checks = [...ofColumns, ...definition.checks];
    const next = BigInt(/AUTO_INCREMENT=(\d+)/.exec(definition.options)?.[1] ?? 1);
    const conditions = checks.map(({ condition }) => condition.sql);
    const around = { connection, table, sequences, conditions, autoIncrement: { next, increment: 1n } };
    const columns = [];
    for (const column of listed) {
      columns.push(await columnSchema(column, definition.columns.get(column.name) ?? {}, around));
    }
    const jsonChecks = columns.filter(({ type }) => type.kind === 'json').map(({ name }) => jsonCheck(name));
    const isWhole = definition.columns.size > 0 && columns.length >= definition.columns.size;
    tables.push({
      ...table,
      columns,
      indexes: definition.indexes,
      checks: checks.filter(({ condition }) => !jsonChecks.includes(condition.sql)),
      foreignKeys: definition.foreignKeys,
      guards: triggers.get(entry.name) ?? [],
      comment: entry.comment || undefined,
      options: { sql: optionsOf(definition) },
      features: featuresOf(table, entry, definition),
      unreadable: isWhole ? undefined : 'the role lacks SELECT on it',
    });
  }
  return tables;
}

async function readColumns(
  connection: MysqlConnection,
  schema: string,
  table?: string,
): Promise<ColumnEntry[]> {
  const only = table === undefined ? [] : [table];
  return (await selectEntries(
    connection,
    columnFields(connection.server.isMariadb),
    `FROM information_schema.COLUMNS WHERE TABLE_SCHEMA = ? ${only.length ? 'AND TABLE_NAME = ?' : ''} ORDER BY ORDINAL_POSITION`,
    [schema, ...only],
  )) as ColumnEntry[];
}

/**
 * The definition, with the columns that the catalogue listed at the same moment. It lists fewer to a role with
 * rights on only some, which must not be confused with a table that was altered since `listedBefore`.
 */
async function readDefinition(
  connection: MysqlConnection,
  table: QualifiedName,
  listedBefore: readonly ColumnEntry[],
): Promise<{ definition: TableDefinition; listed: readonly ColumnEntry[] }> {
  let listed = listedBefore;
  let namesBefore = listed.map(({ name }) => name);
  for (;;) {
    const shown = await rowIfAllowed(connection, `SHOW CREATE TABLE ${qualifiedName(syntax, table)}`);
    const definition = parseDefinition(shown?.[1] ?? '', table.schema);
    const names = [...definition.columns.keys()];
    if (!shown || isDeepStrictEqual(names, namesBefore)) return { definition, listed };
    namesBefore = names;
    listed = await readColumns(connection, table.schema, table.name);
  }
}

/** The engine is never kept: a copy is stored by InnoDB, which can roll a failed batch back. */
function optionsOf({ options, partitions }: TableDefinition): string {
  return clauses(...(options.match(KEPT_OPTIONS) ?? []), partitions?.replace(/ ENGINE = \w+/g, ''));
}

function featuresOf(
  table: QualifiedName,
  { kind, engine }: TableEntry,
  { partitions }: TableDefinition,
): TableFeature[] {
  const name = `of ${displayName(table)}`;
  return [
    ...(partitions ? [{ kind: 'partitioning', name, create: () => [] }] : []),
    ...(kind === 'SYSTEM VERSIONED' ? [{ kind: 'history', name }] : []),
    ...(engine === 'InnoDB' ? [] : [{ kind: 'storage engine', name: `${engine} ${name}` }]),
  ];
}

/** The values in its cache cannot be seen, so the next is taken to be the first after them. */
async function readSequence(connection: MysqlConnection, sequence: QualifiedName): Promise<NamedSequence> {
  const row = await rowIfAllowed(
    connection,
    `SELECT next_not_cached_value, increment, CONCAT('START WITH ', start_value, ' INCREMENT BY ', increment,
       ' MINVALUE ', minimum_value, ' MAXVALUE ', maximum_value, ' CACHE ', cache_size, IF(cycle_option, ' CYCLE', ''))
     FROM ${qualifiedName(syntax, sequence)}`,
  );
  const [next, increment, options] = row ?? [];
  return {
    ...sequence,
    id: displayName(sequence),
    next: next ? BigInt(next) : undefined,
    increment: BigInt(increment ?? 1) || 1n,
    options: options ?? undefined,
  };
}

async function rowIfAllowed(
  connection: MysqlConnection,
  sql: string,
): Promise<readonly (string | null)[] | undefined> {
  try {
    return (await connection.query(sql)).rows[0];
  } catch (error) {
    if (errorNumber(error) === TABLE_ACCESS_DENIED) return undefined;
    throw error;
  }
}
