import { quoted } from '@rowline/core';
import { selectEntries } from '../../../../design/catalogue-entries';
import type { Guard } from '../../../../dialect';
import { displayName, qualifiedName } from '../../../../table';
import type { MysqlConnection } from '../../connection/connection';
import { quote, syntax } from '../../syntax';
import { plainText } from './columns';

interface TriggerEntry {
  readonly table: string;
  readonly name: string;
  readonly event: string;
  readonly mayRemake: string;
}

// To make a trigger in another's name takes SUPER, as does making any while the binary log is on.
const MAY_REMAKE = `(DEFINER = CURRENT_USER() AND (NOT @@log_bin OR @@log_bin_trust_function_creators)) OR EXISTS (
  SELECT 1 FROM information_schema.USER_PRIVILEGES WHERE PRIVILEGE_TYPE = 'SUPER' AND REPLACE(GRANTEE, '''', '') = CURRENT_USER())`;
const EVENTS = ['insert', 'update', 'delete'] as const;

/** A trigger cannot be turned off, so it is suspended by dropping it. They come in the order in which they fire. */
export async function readTriggers(
  connection: MysqlConnection,
  schema: string,
  tables: ReadonlySet<string>,
): Promise<(Guard & { readonly table: string })[]> {
  const entries = (await selectEntries(
    connection,
    {
      table: 'EVENT_OBJECT_TABLE',
      name: 'TRIGGER_NAME',
      event: 'LOWER(EVENT_MANIPULATION)',
      mayRemake: MAY_REMAKE,
    },
    'FROM information_schema.TRIGGERS WHERE EVENT_OBJECT_SCHEMA = ? ORDER BY ACTION_ORDER',
    [schema],
  )) as TriggerEntry[];
  const guards = [];
  for (const { table, name, event, mayRemake } of entries.filter((entry) => tables.has(entry.table))) {
    const trigger = qualifiedName(syntax, { schema, name });
    const restore = mayRemake === '1' ? await remakingOf(connection, schema, trigger) : undefined;
    guards.push({
      table,
      kind: 'trigger',
      name: `${quoted(name, 200)} of ${displayName({ schema, name: table })}`,
      events: EVENTS.filter((each) => event.includes(each)),
      suspend: restore && [`DROP TRIGGER ${trigger}`],
      restore: restore ?? [],
    });
  }
  return guards;
}

async function remakingOf(
  connection: MysqlConnection,
  schema: string,
  trigger: string,
): Promise<string[] | undefined> {
  // MariaDB lists the triggers of a table to a role that may not see their text.
  const shown = await connection.query(`SHOW CREATE TRIGGER ${trigger}`).catch(() => undefined);
  const [, modes, statement] = shown?.rows[0] ?? [];
  return statement
    ? [`USE ${quote(schema)}`, `SET sql_mode = ${plainText(modes ?? '')}`, statement]
    : undefined;
}
