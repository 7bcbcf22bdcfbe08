import { type Entry, groupEntries, selectEntries } from '../../../../design/catalogue-entries';
import { clauses } from '../../../../design/standard-ddl';
import type { ColumnSchema, Counter, NamedSequence, TableFeature } from '../../../../dialect';
import type { SqlServerConnection } from '../../connection/connection';
import { COLUMN_FIELDS, COLUMN_TABLES, columnOf } from '../columns';
import { nativeSql } from './native-sql';
import { wholeNumber } from './sequences';

/** The name of the table `t`, as functions take it. */
export const TABLE_NAME = `QUOTENAME(SCHEMA_NAME(t.schema_id)) + '.' + QUOTENAME(t.name)`;

const ofIdentity = (call: string): string =>
  `CASE WHEN c.is_identity = 1 THEN ${wholeNumber(`${call}(${TABLE_NAME})`)} END`;

/** A condition: the table with this id has never numbered a row. */
export const isUnusedIdentity = (tableId: string): string =>
  `EXISTS (SELECT 1 FROM sys.identity_columns AS i WHERE i.object_id = ${tableId} AND i.last_value IS NULL)`;

const FIELDS = {
  ...COLUMN_FIELDS,
  tableId: 'c.object_id',
  formula: 'f.definition',
  isPersisted: 'f.is_persisted',
  increment: ofIdentity('IDENT_INCR'),
  current: ofIdentity('IDENT_CURRENT'),
  isUnused: `CASE WHEN c.is_identity = 1 AND ${isUnusedIdentity('c.object_id')} THEN 1 END`,
  comment: 'CAST(p.value AS nvarchar(4000))',
} as const;

const COLUMNS = `FROM ${COLUMN_TABLES}
JOIN sys.tables AS t ON t.object_id = c.object_id
LEFT JOIN sys.computed_columns AS f ON f.object_id = c.object_id AND f.column_id = c.column_id
LEFT JOIN sys.extended_properties AS p
  ON p.class = 1 AND p.major_id = c.object_id AND p.minor_id = c.column_id AND p.name = 'MS_Description'
ORDER BY c.object_id, c.column_id`;

type ColumnEntry = Entry<keyof typeof FIELDS>;

export interface TableColumns {
  readonly columns: readonly ColumnSchema[];
  /** What the columns do that their copies will not. */
  readonly features: readonly TableFeature[];
}

/** The columns of every table, by its id. */
export async function readColumns(
  connection: SqlServerConnection,
  sequences: readonly NamedSequence[],
): Promise<Map<string | undefined, TableColumns>> {
  const byTable = groupEntries(await selectEntries(connection, FIELDS, COLUMNS), 'tableId');
  return new Map(
    [...byTable].map(([id, entries]) => [
      id,
      {
        columns: entries.map((entry) => columnSchema(entry, sequences)),
        features: entries.flatMap(featuresOf),
      },
    ]),
  );
}

function columnSchema(entry: ColumnEntry, sequences: readonly NamedSequence[]): ColumnSchema {
  const { name, type, native, nativeType, collation, nullable, sequence } = columnOf(entry);
  const { defaultSql, formula } = entry;
  // A rowversion column would give each row a new value, and not the source's.
  const declared = native.name === 'timestamp' ? 'binary(8)' : nativeType;
  const counter = identityOf(entry) ?? (sequence ? findSequence(sequences, sequence) : undefined);
  return {
    name,
    type,
    nativeType,
    declaration: { sql: clauses(declared, collation && `COLLATE ${collation}`) },
    collation,
    ignoresCase: /_CI(?:_|$)/i.test(collation ?? ''),
    nullable,
    default: defaultSql && !counter ? nativeSql(defaultSql) : undefined,
    generated: formula ? { ...nativeSql(formula), isStored: entry.isPersisted === '1' } : undefined,
    counter,
    comment: entry.comment,
  };
}

/** Until a row has been numbered, the current value is the next one, and not the last. */
function identityOf({ isIdentity, increment = '1', current, isUnused }: ColumnEntry): Counter | undefined {
  if (isIdentity !== '1') return undefined;
  const step = BigInt(increment);
  const next = current === undefined ? undefined : BigInt(current) + (isUnused ? 0n : step);
  return { increment: step, next, isAlways: true };
}

function findSequence(sequences: readonly NamedSequence[], sql: string): NamedSequence | undefined {
  const bracketed = (name: string): string => `[${name.replaceAll(']', ']]')}]`;
  return sequences.find(({ schema, name }) =>
    [bracketed(name), `${bracketed(schema)}.${bracketed(name)}`].includes(sql),
  );
}

function featuresOf(entry: ColumnEntry): TableFeature[] {
  const { name, native } = columnOf(entry);
  const hidden = 'that needs VIEW DEFINITION to be read';
  const kinds = [
    native.name === 'timestamp' && 'row versioning',
    Number(entry.defaultId ?? 0) !== 0 && entry.defaultSql === undefined && `default ${hidden}`,
    entry.isComputed === '1' && entry.formula === undefined && `formula ${hidden}`,
  ];
  return kinds.flatMap((kind) => (kind ? [{ kind, name }] : []));
}
