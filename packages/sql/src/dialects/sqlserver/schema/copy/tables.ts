import { type Entry, groupEntries, selectEntries } from '../../../../design/catalogue-entries';
import type { Guard, NamedSequence, QualifiedName, TableFeature, TableSchema } from '../../../../dialect';
import { displayName, qualifiedName } from '../../../../table';
import type { SqlServerConnection } from '../../connection/connection';
import { quote, syntax } from '../../syntax';
import { unicode } from '../columns';
import { readColumns, TABLE_NAME } from './columns';
import { readChecks, readForeignKeys } from './constraints';
import { readIndexes } from './indexes';

const mayDo = (right: string): string => `HAS_PERMS_BY_NAME(${TABLE_NAME}, 'OBJECT', '${right}')`;

const TABLE_FIELDS = {
  id: 't.object_id',
  schema: unicode('SCHEMA_NAME(t.schema_id)'),
  name: unicode('t.name'),
  maySelect: mayDo('SELECT'),
  mayAlter: mayDo('ALTER'),
  temporalType: `OBJECTPROPERTY(t.object_id, 'TableTemporalType')`,
  lastPartition: '(SELECT MAX(s.partition_number) FROM sys.partitions AS s WHERE s.object_id = t.object_id)',
  comment: 'CAST(p.value AS nvarchar(4000))',
} as const;

const TABLES = `FROM sys.tables AS t LEFT JOIN sys.extended_properties AS p
  ON p.class = 1 AND p.major_id = t.object_id AND p.minor_id = 0 AND p.name = 'MS_Description'`;

const TRIGGER_FIELDS = {
  tableId: 'g.parent_id',
  name: unicode('g.name'),
  onInsert: `OBJECTPROPERTY(g.object_id, 'ExecIsInsertTrigger')`,
  onUpdate: `OBJECTPROPERTY(g.object_id, 'ExecIsUpdateTrigger')`,
  onDelete: `OBJECTPROPERTY(g.object_id, 'ExecIsDeleteTrigger')`,
} as const;

const TRIGGERS = 'FROM sys.triggers AS g WHERE g.is_disabled = 0';

// Servers before 2016 have neither view. A statement is resolved only when it is reached.
const FILTERED = `IF OBJECT_ID('sys.security_predicates') IS NOT NULL
SELECT p.target_object_id FROM sys.security_predicates AS p
JOIN sys.security_policies AS s ON s.object_id = p.object_id WHERE p.predicate_type = 0 AND s.is_enabled = 1`;
const MASKED = `IF OBJECT_ID('sys.masked_columns') IS NOT NULL
SELECT object_id FROM sys.masked_columns WHERE HAS_PERMS_BY_NAME(QUOTENAME(DB_NAME()), 'DATABASE', 'UNMASK') = 0`;

const SYSTEM_VERSIONED = '2';

type TableEntry = Entry<keyof typeof TABLE_FIELDS>;

/** Each query covers the whole database, so that their number does not grow with the tables. */
export async function readTables(
  connection: SqlServerConnection,
  wanted: readonly QualifiedName[],
  sequences: readonly NamedSequence[],
): Promise<TableSchema[]> {
  const entries = await selectEntries(connection, TABLE_FIELDS, TABLES);
  const byName = new Map(entries.map((entry) => [displayName(entry as QualifiedName), entry]));
  const columns = await readColumns(connection, sequences);
  const indexes = await readIndexes(connection);
  const checks = await readChecks(connection);
  const foreignKeys = await readForeignKeys(connection);
  const triggers = groupEntries(await selectEntries(connection, TRIGGER_FIELDS, TRIGGERS), 'tableId');
  const unreadable = await readUnreadable(connection);
  return wanted.flatMap(({ schema, name }): TableSchema[] => {
    const label = displayName({ schema, name });
    const entry = byName.get(label);
    const own = columns.get(entry?.id);
    if (!entry || !own) return [];
    const hiddenChecks = (checks.get(entry.id)?.hidden ?? []).map((check) => ({
      kind: 'check that needs VIEW DEFINITION to be read',
      name: check,
    }));
    const ofParts = [...own.features, ...hiddenChecks].map((part) => ({
      ...part,
      name: `${label}.${part.name}`,
    }));
    return [
      {
        schema,
        name,
        id: entry.id,
        columns: own.columns,
        indexes: indexes.get(entry.id) ?? [],
        checks: checks.get(entry.id)?.checks ?? [],
        foreignKeys: foreignKeys.get(entry.id) ?? [],
        guards: (triggers.get(entry.id) ?? []).map((trigger) => guardOf(entry, trigger)),
        comment: entry.comment,
        features: [...featuresOf(entry, label), ...ofParts],
        unreadable: entry.maySelect === '0' ? 'the login may not SELECT from it' : unreadable.get(entry.id),
      },
    ];
  });
}

/** Why a table would give other rows or values than it has, by its id. */
async function readUnreadable(connection: SqlServerConnection): Promise<Map<unknown, string>> {
  const reasons = new Map<unknown, string>();
  if (connection.isBabelfish) return reasons;
  for (const [id] of (await connection.query(FILTERED)).rows) {
    reasons.set(id, 'a security policy filters its rows');
  }
  for (const [id] of (await connection.query(MASKED)).rows) {
    reasons.set(id, 'it has masked columns, and the login lacks UNMASK');
  }
  return reasons;
}

function featuresOf({ temporalType, lastPartition }: TableEntry, name: string): TableFeature[] {
  const kinds = [
    temporalType === SYSTEM_VERSIONED && 'system versioning',
    Number(lastPartition) > 1 && 'partitioning',
  ];
  return kinds.flatMap((kind) => (kind ? [{ kind, name }] : []));
}

/** An event that the server does not tell of counts as one that fires it. */
function guardOf(table: TableEntry, trigger: Entry<keyof typeof TRIGGER_FIELDS>): Guard {
  const name = trigger.name as string;
  const alter = (action: string): string[] => [
    `ALTER TABLE ${qualifiedName(syntax, table as QualifiedName)} ${action} TRIGGER ${quote(name)}`,
  ];
  const firing = { insert: trigger.onInsert, update: trigger.onUpdate, delete: trigger.onDelete };
  return {
    kind: 'trigger',
    name,
    events: (['insert', 'update', 'delete'] as const).filter((event) => firing[event] !== '0'),
    suspend: table.mayAlter === '0' ? undefined : alter('DISABLE'),
    restore: alter('ENABLE'),
  };
}
