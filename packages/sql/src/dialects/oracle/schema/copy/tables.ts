import { type Entry, groupEntries, selectEntries } from '../../../../design/catalogue-entries';
import type { Guard, NamedSequence, TableSchema } from '../../../../dialect';
import { displayName } from '../../../../table';
import type { OracleConnection } from '../../connection/connect';
import { quote } from '../../syntax';
import { readColumns } from './columns';
import { readConstraints } from './constraints';

const TABLE_FIELDS = {
  name: 't.table_name',
  isPartitioned: 't.partitioned',
  comment: 'm.comments',
  policy: `(SELECT MIN(p.policy_name) FROM all_policies p
    WHERE p.object_owner = t.owner AND p.object_name = t.table_name AND p.sel = 'YES' AND p.enable = 'YES'
      AND NOT EXISTS (SELECT 1 FROM session_privs WHERE privilege = 'EXEMPT ACCESS POLICY')) AS policy`,
} as const;

const TABLES = `FROM all_tables t
LEFT JOIN all_tab_comments m ON m.owner = t.owner AND m.table_name = t.table_name WHERE t.owner = :p0`;

const TRIGGER_FIELDS = {
  table: 't.table_name',
  owner: 't.owner',
  name: 't.trigger_name',
  events: 't.triggering_event',
} as const;

const TRIGGERS = `FROM all_triggers t WHERE t.table_owner = :p0 AND t.status = 'ENABLED'`;

/** Each query covers the whole schema, so that their number does not grow with the tables. */
export async function readTables(
  connection: OracleConnection,
  schema: string,
  names: readonly string[],
  sequences: readonly NamedSequence[],
): Promise<TableSchema[]> {
  const tables = groupEntries(await selectEntries(connection, TABLE_FIELDS, TABLES, [schema]), 'name');
  const triggers = groupEntries(await selectEntries(connection, TRIGGER_FIELDS, TRIGGERS, [schema]), 'table');
  const columns = await readColumns(connection, schema, sequences);
  const constraintsOf = await readConstraints(connection, schema);
  return names.flatMap((name): TableSchema[] => {
    const [entry] = tables.get(name) ?? [];
    if (!entry) return [];
    const partitioning = { kind: 'partitioning', name: displayName({ schema, name }) };
    return [
      {
        schema,
        name,
        columns: columns.get(name) ?? [],
        ...constraintsOf(name),
        guards: (triggers.get(name) ?? []).map((trigger) => guardOf(trigger, connection.schema)),
        comment: entry.comment,
        features: entry.isPartitioned === 'YES' ? [partitioning] : [],
        unreadable: entry.policy && `the policy ${quote(entry.policy)} filters its rows`,
      },
    ];
  });
}

function guardOf(trigger: Entry<keyof typeof TRIGGER_FIELDS>, ownSchema: string): Guard {
  const { owner = '', name = '', events = '' } = trigger;
  const alter = (action: string): string[] => [`ALTER TRIGGER ${quote(owner)}.${quote(name)} ${action}`];
  return {
    kind: 'trigger',
    name,
    events: (['insert', 'update', 'delete'] as const).filter((event) => events.includes(event.toUpperCase())),
    suspend: owner === ownSchema ? alter('DISABLE') : undefined,
    restore: alter('ENABLE'),
  };
}
