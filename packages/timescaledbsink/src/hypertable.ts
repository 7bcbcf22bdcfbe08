import { isRowlineError, type NodeContext, type Problem, quoted, RowlineError } from '@rowline/core';
import { isTemporal } from '@rowline/core/internal';
import { columnNamed } from '@rowline/jdbcsink';
import { displayName, qualifiedName, type Session, type Table } from '@rowline/sql';
import type { TimescaleSettings } from './options';
import { FRACTION_DIGITS } from './time-column';

/** What TimescaleDB gives the chunks of a timestamp column. */
const CHUNK_SECONDS = 7 * 86_400;

function refusal(code: string, option: string, message: string): RowlineError {
  return new RowlineError('fatal', code, message, { option });
}

function checkTimeColumn(table: Table, { timeColumn }: TimescaleSettings): void {
  const { type, nativeType } = columnNamed(table, timeColumn, 'timeColumn');
  if (type.kind === 'integer' || (isTemporal(type) && type.kind !== 'time')) return;
  const message = `timeColumn ${quoted(timeColumn)} is ${nativeType}, and must be a timestamp, date or integer column`;
  throw new RowlineError('config', 'BAD_TIME_COLUMN', message, { option: 'timeColumn' });
}

/** The argument of `create_hypertable` that an integer time column needs, since it has no default. */
function chunkInterval(table: Table, { timeColumn, timeUnit }: TimescaleSettings): string {
  const { type, nativeType } = columnNamed(table, timeColumn, 'timeColumn');
  if (type.kind !== 'integer') return '';
  if (timeUnit)
    return `, chunk_time_interval => ${CHUNK_SECONDS}${'0'.repeat(FRACTION_DIGITS[timeUnit])}::bigint`;
  const message = `timeColumn ${quoted(timeColumn)} is ${nativeType}; set timeUnit, so that the hypertable gets chunks of seven days`;
  throw new RowlineError('config', 'NO_TIME_UNIT', message, { option: 'timeUnit' });
}

/** The schema of TimescaleDB's functions, if it is installed. */
export async function timescaleSchema(session: Session): Promise<string | undefined> {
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

/** The statement that makes the hypertable, or `undefined` if there is no need. Throws if it would fail. */
async function planCreation(
  session: Session,
  table: Table,
  settings: TimescaleSettings,
): Promise<string | undefined> {
  const schema = await timescaleSchema(session);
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
  return `SELECT ${schema}.create_hypertable($1::regclass, $2::name, if_not_exists => TRUE,
    migrate_data => ${settings.migrateData}${chunkInterval(table, settings)})`;
}

export async function prepareHypertable(
  session: Session,
  table: Table,
  settings: TimescaleSettings,
  { log }: NodeContext,
): Promise<void> {
  checkTimeColumn(table, settings);
  const creation = settings.createHypertable ? await planCreation(session, table, settings) : undefined;
  if (creation === undefined) return;
  await session.query(creation, [qualifiedName(session.dialect.syntax, table), settings.timeColumn]);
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
    else if (!((await timescaleSchema(session)) && (await isHypertable(session, table)))) {
      const message = `${displayName(table)} is not a hypertable, and createHypertable is false`;
      return [{ severity: 'warning', message, option: 'createHypertable' }];
    }
    return [];
  } catch (error) {
    if (!isRowlineError(error)) throw error;
    return [{ severity: 'error', message: error.message, option: error.details.option }];
  }
}
