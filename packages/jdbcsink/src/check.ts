import {
  type Column,
  type ColumnType,
  isRowlineError,
  type NodeContext,
  type Problem,
  quoted,
  type SinkInput,
} from '@rowline/core';
import { isTemporal, portableType } from '@rowline/core/internal';
import {
  displayName,
  findByName,
  openDatabase,
  type Session,
  type Table,
  type WriteTarget,
} from '@rowline/sql';
import { type SinkSettings, tableSettings } from './settings';
import { StateTables } from './state/state-tables';
import { ColumnMapping } from './table/mapping';
import { sequenceLag } from './table/notices';
import { refuseSchemaInName, tableNameOf, tableNotFound, writeTargetOf } from './table/target';

const NEEDED_RIGHTS = {
  INSERT: ['INSERT'],
  INSERT_IGNORE: ['INSERT'],
  UPSERT: ['INSERT', 'UPDATE', 'SELECT'],
  OVERWRITE: ['INSERT', 'DELETE'],
};

const error = (message: string, option: string): Problem => ({ severity: 'error', message, option });

/** Reports all that would go wrong in writing to the table, and changes nothing. */
export async function checkSink(
  given: SinkSettings,
  context: NodeContext,
  input: SinkInput,
): Promise<Problem[]> {
  const problems: Problem[] = [];
  const noting = async <Result>(option: string, step: () => Promise<Result>): Promise<Result | undefined> => {
    try {
      return await step();
    } catch (thrown) {
      if (!isRowlineError(thrown)) throw thrown;
      problems.push(error(thrown.message, thrown.details.option ?? option));
      return undefined;
    }
  };
  const session = await noting('jdbcUrl', async () => (await openDatabase(given)).connect(context));
  if (!session) return problems;
  try {
    if (given.tableName === undefined) return problems;
    const settings = tableSettings(given, undefined);
    const table = await noting('tableName', async () => {
      const found = await session.table(tableNameOf(settings));
      if (!found) await refuseSchemaInName(session, settings);
      if (found || settings.createTable) return found;
      throw tableNotFound(settings, session.database.endpoint.address);
    });
    if (!table) return problems;
    const keyless: WriteTarget = {
      table,
      mode: 'INSERT',
      key: [],
      keepIdentity: settings.keepIdentity ?? false,
    };
    const target = (await noting('upsertKeyColumns', async () => writeTargetOf(settings, table))) ?? keyless;
    await noting('tableName', () => session.run((connection) => session.dialect.writer(connection, target)));
    problems.push(...rightProblems(settings, table));
    problems.push(
      ...((await noting('tableName', async () => settings.extension?.check(session, table))) ?? []),
    );
    if (input.columns) {
      problems.push(...columnProblems(input.columns, target, settings));
      const message = sequenceLag(
        new ColumnMapping(input.columns, target, settings),
        target,
        session.dialect,
      );
      if (message) problems.push({ severity: 'warning', message, option: 'keepIdentity' });
    }
    if (input.streaming) await noting('delivery', () => checkState(session, settings, table));
    return problems;
  } finally {
    await session.close();
  }
}

function rightProblems({ writeMode }: SinkSettings, table: Table): Problem[] {
  const needed = NEEDED_RIGHTS[writeMode];
  const lacking = table.deniedRights?.filter((right) => needed.includes(right)) ?? [];
  return lacking.length > 0
    ? [error(`the role lacks ${lacking.join(' and ')} on ${displayName(table)}`, 'tableName')]
    : [];
}

async function checkState(session: Session, settings: SinkSettings, table: Table): Promise<void> {
  if (settings.writeMode !== 'INSERT' || settings.delivery === 'AT_LEAST_ONCE') return;
  // Missing tables are a problem only if the role is known to be unable to create them.
  const create = table.deniedRights?.includes('CREATE') ?? false;
  await new StateTables(session, settings, table.schema).require(
    { checkpoints: true, deadLetters: true, create },
    false,
  );
}

function columnProblems(columns: readonly Column[], target: WriteTarget, settings: SinkSettings): Problem[] {
  const { table, mode } = target;
  const mapping = new ColumnMapping(columns, target, settings);
  const problems = mapping.strays
    .filter((stray) => !(stray.isUnknown && settings.addColumns))
    .map((stray) =>
      error(stray.isUnknown ? stray.error : `column ${quoted(stray.name)}: ${stray.error}`, 'tableName'),
    );
  if (mapping.mismatch) problems.push(error(mapping.mismatch, 'tableName'));
  if (mapping.lack)
    problems.push(error(mapping.lack.error, mapping.lack.isExcused ? 'timeColumn' : 'upsertKeyColumns'));
  for (const column of table.columns) {
    const source = findByName(columns, column.name, true);
    const isUnfilled =
      !source && !column.nullable && !column.hasDefault && !column.generated && !table.hasSideEffects;
    if (isUnfilled && column.name !== mapping.lack?.column) {
      const message = `the source has no column for ${quoted(column.name)}, which is NOT NULL with no default`;
      problems.push({ severity: mode === 'UPSERT' ? 'warning' : 'error', message, option: 'tableName' });
    }
    const severity =
      source &&
      !column.generated &&
      column.name !== settings.extension?.requiredColumn &&
      mismatch(source.type, column.type);
    if (severity) {
      const fit = severity === 'error' ? 'cannot' : 'may not';
      const message = `the ${source.type.kind} values of ${quoted(source.name)} ${fit} fit its column, which is ${column.nativeType}`;
      problems.push({ severity, message, option: 'tableName' });
    }
  }
  return problems;
}

function mismatch(source: ColumnType, target: ColumnType): Problem['severity'] | undefined {
  if (source.kind === target.kind) return undefined;
  const from = portableType(source);
  const to = portableType(target);
  const family = (type: ColumnType): string => {
    if (['boolean', 'integer', 'decimal', 'float', 'bits'].includes(type.kind)) return 'number';
    if (type.kind === 'uuid') return 'binary';
    return isTemporal(type) && type.kind !== 'time' ? 'moment' : type.kind;
  };
  if (['text', 'json', 'other'].includes(to.kind) || ['dynamic', 'spelled'].includes(from.kind))
    return undefined;
  if (['text', 'json', 'other'].includes(from.kind)) return 'warning';
  if ([from.kind, to.kind].sort().join() === 'binary,bits') return 'warning';
  return family(from) === family(to) ? undefined : 'error';
}
