import { type Entry, groupEntries, selectEntries } from '../../../../design/catalogue-entries';
import { clauses } from '../../../../design/standard-ddl';
import type { CheckSchema, ForeignKeySchema } from '../../../../dialect';
import type { SqlServerConnection } from '../../connection/connection';
import { quote } from '../../syntax';
import { unicode } from '../columns';
import { nativeSql } from './native-sql';

const KEY_FIELDS = {
  tableId: 'f.parent_object_id',
  id: 'f.object_id',
  name: unicode('f.name'),
  parentSchema: unicode('SCHEMA_NAME(t.schema_id)'),
  parentName: unicode('t.name'),
  column: unicode('c.name'),
  parentColumn: unicode('p.name'),
  onDelete: 'f.delete_referential_action_desc',
  onUpdate: 'f.update_referential_action_desc',
  isUntrusted: 'f.is_not_trusted',
} as const;

const FOREIGN_KEYS = `FROM sys.foreign_keys AS f
JOIN sys.tables AS t ON t.object_id = f.referenced_object_id
JOIN sys.foreign_key_columns AS k ON k.constraint_object_id = f.object_id
JOIN sys.columns AS c ON c.object_id = k.parent_object_id AND c.column_id = k.parent_column_id
JOIN sys.columns AS p ON p.object_id = k.referenced_object_id AND p.column_id = k.referenced_column_id
WHERE f.is_disabled = 0 ORDER BY f.object_id, k.constraint_column_id`;

const CHECK_FIELDS = {
  tableId: 'k.parent_object_id',
  name: unicode('k.name'),
  condition: 'k.definition',
  isUntrusted: 'k.is_not_trusted',
} as const;

const CHECKS = 'FROM sys.check_constraints AS k WHERE k.is_disabled = 0 ORDER BY k.object_id';

type KeyEntry = Entry<keyof typeof KEY_FIELDS>;

const actionOf = (description: string | undefined): string | undefined =>
  description === 'NO_ACTION' ? undefined : description?.replace('_', ' ');

/** The foreign keys of every table, by its id. */
export async function readForeignKeys(
  connection: SqlServerConnection,
): Promise<Map<string | undefined, ForeignKeySchema[]>> {
  const byTable = groupEntries(await selectEntries(connection, KEY_FIELDS, FOREIGN_KEYS), 'tableId');
  return new Map(
    [...byTable].map(([id, entries]) => [id, [...groupEntries(entries, 'id').values()].map(foreignKeyOf)]),
  );
}

function foreignKeyOf(parts: readonly [KeyEntry, ...KeyEntry[]]): ForeignKeySchema {
  const [key] = parts;
  const columns = parts.map(({ column }) => column as string);
  const parentColumns = parts.map(({ parentColumn }) => parentColumn as string);
  const [onDelete, onUpdate] = [key.onDelete, key.onUpdate].map(actionOf);
  const list = (names: readonly string[]): string => `(${names.map(quote).join(', ')})`;
  const actions = [onDelete && `ON DELETE ${onDelete}`, onUpdate && `ON UPDATE ${onUpdate}`];
  return {
    name: key.name as string,
    columns,
    parent: { schema: key.parentSchema as string, name: key.parentName as string },
    parentColumns,
    onDelete,
    onUpdate,
    isUnchecked: key.isUntrusted === '1',
    definition: [`FOREIGN KEY ${list(columns)} REFERENCES `, ` ${clauses(list(parentColumns), ...actions)}`],
  };
}

export interface TableChecks {
  readonly checks: readonly CheckSchema[];
  /** The names of those whose conditions the login may not read. */
  readonly hidden: readonly string[];
}

/** The checks of every table, by its id. */
export async function readChecks(
  connection: SqlServerConnection,
): Promise<Map<string | undefined, TableChecks>> {
  const byTable = groupEntries(await selectEntries(connection, CHECK_FIELDS, CHECKS), 'tableId');
  return new Map(
    [...byTable].map(([id, entries]) => [
      id,
      {
        checks: entries.flatMap(({ name = '', condition, isUntrusted }) =>
          condition ? [{ name, condition: nativeSql(condition), isUnchecked: isUntrusted === '1' }] : [],
        ),
        hidden: entries.flatMap(({ name = '', condition }) => (condition ? [] : [name])),
      },
    ]),
  );
}
