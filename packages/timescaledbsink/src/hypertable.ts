import { isRowlineError, type NodeContext, type Problem, quoted, RowlineError } from '@rowline/core';
import { isTemporal } from '@rowline/core/internal';
import { columnNamed } from '@rowline/jdbcsink';
import { displayName, qualifiedName, type Session, type Table } from '@rowline/sql';
import type { TimescaleSettings } from './options';

function refusal(code: string, option: string, message: string): RowlineError {
  return new RowlineError('fatal', code, message, { option });
}

function checkTimeColumn(table: Table, { timeColumn }: TimescaleSettings): void {
  const { type, nativeType } = columnNamed(table, timeColumn, 'timeColumn');
  if (isTemporal(type) && type.kind !== 'time') return;
  const message = `timeColumn ${quoted(timeColumn)} is ${nativeType}, and must be a timestamp or date column`;
  throw new RowlineError('config', 'BAD_TIME_COLUMN', message, { option: 'timeColumn' });
}

/** The schema of TimescaleDB's functions, if it is installed. */
async function extensionSchema(session: Session): Promise<string | undefined> {
  const { rows } = await session.query(
    "SELECT extnamespace::regnamespace FROM pg_extension WHERE extname = 'timescaledb'",
  );
  return rows[0]?.[0] ?? undefined;
}

async function isHypertable(session: Session, table: Table): Promise<boolean> {
  const { rows } = await session.query(
    'SELECT FROM timescaledb_information.hypertables WHERE hypertable_schema = $1 AND hypertable_name = $2',
    [table.schema ?? null, table.name],
  );
  return rows.length > 0;
}

/** The schema to call `create_hypertable` in, or `undefined` if there is no need. Throws if the call would fail. */
async function planCreation(
  session: Session,
  table: Table,
  settings: TimescaleSettings,
): Promise<string | undefined> {
  const schema = await extensionSchema(session);
  const name = displayName(table);
  if (schema === undefined) {
    const message =
      'TimescaleDB is not installed in this database; run CREATE EXTENSION timescaledb, or set createHypertable: false';
    throw refusal('NO_TIMESCALEDB', 'createHypertable', message);
  }
  if (await isHypertable(session, table)) return undefined;
  const relation = qualifiedName(session.dialect.syntax, table);
  const owner = await session.query(
    "SELECT pg_has_role(relowner, 'USAGE') FROM pg_class WHERE oid = $1::regclass",
    [relation],
  );
  if (owner.rows[0]?.[0] !== 't') {
    const message = `only the owner of ${name} can make it a hypertable; have them do it, or set createHypertable: false`;
    throw refusal('NOT_OWNER', 'createHypertable', message);
  }
  const key = table.uniqueKeys.find((columns) => !columns.includes(settings.timeColumn));
  if (key) {
    const columns = key.map((column) => quoted(column)).join(', ');
    throw refusal(
      'KEY_WITHOUT_TIME',
      'timeColumn',
      `${name} cannot be a hypertable: its unique key (${columns}) lacks the time column`,
    );
  }
  // ONLY, so that the rows of a writer that has just made it a hypertable do not count.
  if (
    !settings.migrateData &&
    (await session.query(`SELECT FROM ONLY ${relation} LIMIT 1`)).rows.length > 0
  ) {
    const message = `${name} is a plain table that has rows; set migrateData: true to move them into a hypertable`;
    throw refusal('TABLE_NOT_EMPTY', 'migrateData', message);
  }
  return schema;
}

export async function prepareHypertable(
  session: Session,
  table: Table,
  settings: TimescaleSettings,
  { log }: NodeContext,
): Promise<void> {
  checkTimeColumn(table, settings);
  const schema = settings.createHypertable ? await planCreation(session, table, settings) : undefined;
  if (schema === undefined) return;
  await session.query(
    `SELECT ${schema}.create_hypertable($1::regclass, $2::name, if_not_exists => TRUE, migrate_data => $3::boolean)`,
    [qualifiedName(session.dialect.syntax, table), settings.timeColumn, `${settings.migrateData}`],
  );
  log.info({ timeColumn: settings.timeColumn }, `made ${displayName(table)} a hypertable`);
}

export async function checkHypertable(
  session: Session,
  table: Table,
  settings: TimescaleSettings,
): Promise<Problem[]> {
  try {
    checkTimeColumn(table, settings);
    if (settings.createHypertable) await planCreation(session, table, settings);
    else if (!((await extensionSchema(session)) && (await isHypertable(session, table)))) {
      const message = `${displayName(table)} is not a hypertable, and createHypertable is false`;
      return [{ severity: 'warning', message, option: 'createHypertable' }];
    }
    return [];
  } catch (error) {
    if (!isRowlineError(error)) throw error;
    return [{ severity: 'error', message: error.message, option: error.details.option }];
  }
}
