import type { MysqlConnection } from '../../connection/connection';

/** One spelling of definitions, whatever the server's defaults. ALTER TABLE must not renumber a row whose id is 0. */
const SETTINGS: Readonly<Record<string, string>> = {
  sql_mode: "'STRICT_ALL_TABLES,NO_AUTO_VALUE_ON_ZERO,NO_ENGINE_SUBSTITUTION'",
  sql_quote_show_create: '1',
  time_zone: "'+00:00'",
  foreign_key_checks: '0',
};

/** Until 10.10, MariaDB gives a TIMESTAMP column a default and an ON UPDATE clause that nobody asked for. */
const PLAIN_TIMESTAMPS = '/*M!100517 , explicit_defaults_for_timestamp = 1 */';

const assignments = (assign: (name: string, value: string) => string): string =>
  Object.entries(SETTINGS)
    .map(([name, value]) => assign(name, value))
    .join(', ');

export const DEFINITION_SETTINGS: string = `SET ${assignments((name, value) => `${name} = ${value}`)} ${PLAIN_TIMESTAMPS}`;

/** Runs a task under the settings that definitions are read and made with, and then puts the session's own back. */
export async function withDefinitionSettings<Result>(
  connection: MysqlConnection,
  task: () => Promise<Result>,
): Promise<Result> {
  await connection.run(`SET ${assignments((name) => `@rowline_${name} = @@${name}`)}`);
  try {
    await connection.run(DEFINITION_SETTINGS);
    return await task();
  } finally {
    await connection.run(`SET ${assignments((name) => `${name} = @rowline_${name}`)}`);
  }
}
