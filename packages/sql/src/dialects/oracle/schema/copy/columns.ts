import { type Entry, groupEntries, selectEntries } from '../../../../design/catalogue-entries';
import type { ColumnSchema, Counter, NamedSequence } from '../../../../dialect';
import type { OracleConnection } from '../../connection/connect';
import { quote } from '../../syntax';
import { COLUMN_FIELDS, COLUMN_TABLES, columnOf } from '../columns';
import { columnType } from '../types';
import { sequenceId } from './sequences';

const FIELDS = {
  ...COLUMN_FIELDS,
  table: 'c.table_name',
  typeOwner: 'c.data_type_owner',
  comment: 'm.comments',
  expression: 'c.data_default',
} as const;

const COLUMNS = `FROM ${COLUMN_TABLES}
LEFT JOIN all_col_comments m ON m.owner = c.owner AND m.table_name = c.table_name AND m.column_name = c.column_name
WHERE c.owner = :p0 AND c.user_generated = 'YES' ORDER BY c.table_name, c.column_id, c.internal_column_id`;

/** The columns of every table of a schema, by its name. */
export async function readColumns(
  connection: OracleConnection,
  schema: string,
  sequences: readonly NamedSequence[],
): Promise<Map<string | undefined, ColumnSchema[]>> {
  const byId = new Map(sequences.map((sequence) => [sequence.id, sequence]));

  function columnSchema(entry: Entry<keyof typeof FIELDS>): ColumnSchema {
    const { name, native, nativeType, nullable, generated, generator } = columnOf(
      entry,
      !connection.repertoire,
    );
    // A default that was taken away stays in the catalogue as NULL.
    const sql = entry.expression?.trim().replace(/^NULL$/i, '');
    const counter = generator
      ? identityOf(byId.get(sequenceId(schema, generator.sequence)))
      : byId.get(sql?.replace(/\."NEXTVAL"$/i, '') ?? '');
    return {
      name,
      type: columnType(native),
      nativeType,
      declaration: {
        sql:
          entry.typeOwner && entry.typeOwner !== 'PUBLIC'
            ? `${quote(entry.typeOwner)}.${quote(nativeType)}`
            : nativeType,
      },
      nullable,
      default: sql && !generated && !counter ? { sql } : undefined,
      generated: sql && generated ? { sql, isStored: false } : undefined,
      counter,
      comment: entry.comment,
    };
  }

  const byTable = groupEntries(await selectEntries(connection, FIELDS, COLUMNS, [schema]), 'table');
  return new Map([...byTable].map(([table, entries]) => [table, entries.map(columnSchema)]));
}

/** Only its owner may see the sequence of an identity column. */
function identityOf(sequence: NamedSequence | undefined): Counter {
  return { increment: sequence?.increment ?? 1n, next: sequence?.next };
}
