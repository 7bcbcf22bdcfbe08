import {
  type Change,
  type Column,
  type Logger,
  quoted,
  type RowChange,
  RowlineError,
  type RowSet,
  rowSet,
  type TableDefinition,
} from '@rowline/core';
import { isUntyped } from '@rowline/core/internal';
import {
  displayName,
  findByName,
  type Reference,
  type Session,
  type Table,
  type Widening,
} from '@rowline/sql';
import type { TableMaker } from '../schema/create-table';
import { inferredKindOf, type Misfit, misfitsIn } from '../schema/inferred';
import { columnsFor, type NewColumn } from '../schema/new-columns';
import { makesColumns, type TableSettings } from '../settings';
import { deleteEncoder } from './delete';
import { TableEncoder } from './encoder';
import { matchColumns } from './match';
import { refuseSchemaInName, tableNameOf, tableNotFound, writeTargetOf } from './target';

/** One table of the target, as one connection last saw it. */
export class TargetTable {
  readonly settings: TableSettings;
  readonly #session: Session;
  readonly #log: Logger;
  #definition: Table | undefined;
  #selfReferences: Promise<readonly Reference[]> | undefined;
  #encoders = new Map<RowChange['op'], TableEncoder>();

  private constructor(session: Session, settings: TableSettings, log: Logger) {
    this.#session = session;
    this.settings = settings;
    this.#log = log;
  }

  static async load(session: Session, settings: TableSettings, log: Logger): Promise<TargetTable> {
    const table = new TargetTable(session, settings, log);
    const found = await session.table(tableNameOf(settings));
    if (!found) await refuseSchemaInName(session, settings);
    await table.#adopt(found);
    return table;
  }

  /** Absent while the table waits to be created from the first rows. */
  get definition(): Table | undefined {
    return this.#definition;
  }

  /** The encoder for `insert` is there once the table is, and the others after `openEncoder`. */
  encoder(op: RowChange['op']): TableEncoder | undefined {
    return this.#encoders.get(op);
  }

  /** The foreign keys from the table to itself. */
  async selfReferences(): Promise<readonly Reference[]> {
    const table = this.#definition;
    if (!table?.hasSideEffects) return [];
    this.#selfReferences ??= this.references().then((all) =>
      all.filter(({ child }) => child.schema === table.schema && child.name === table.name),
    );
    return this.#selfReferences;
  }

  /** The foreign keys that refer to the table now. */
  async references(): Promise<readonly Reference[]> {
    const table = this.#definition;
    const { catalogue } = this.#session.dialect;
    return (
      (table && (await this.#session.run(async (connection) => catalogue.references?.(connection, table)))) ??
      []
    );
  }

  async openEncoder(op: RowChange['op']): Promise<void> {
    const table = this.#definition;
    if (!table || this.#encoders.has(op)) return;
    // With no key, rows are found by all their values, and need no encoder.
    if (op !== 'upsert' && this.settings.replica?.key.length === 0) return;
    const settings: TableSettings =
      op === 'insert' ? this.settings : { ...this.settings, writeMode: 'UPSERT' };
    const target = writeTargetOf(settings, table);
    const open = op === 'delete' ? deleteEncoder : TableEncoder.open;
    this.#encoders.set(op, await open(this.#session, target, settings));
  }

  /** Looks at the table again, and says whether it has changed. */
  async reload(): Promise<boolean> {
    const table = await this.#session.table(tableNameOf(this.settings));
    if (JSON.stringify(table) === JSON.stringify(this.#definition)) return false;
    await this.#adopt(table);
    return true;
  }

  /** Whether `fit` would change the table for these changes. */
  needsFitting(changes: readonly Change[]): boolean {
    return this.#missingColumns(changes).length > 0 || this.#misfits(changes).length > 0;
  }

  /** The columns that `fit` would make for these changes, as far as the options allow. */
  #missingColumns(changes: readonly Change[]): NewColumn[] {
    const { addColumns, inferTypes = true, upsertKeyColumns: key = [] } = this.settings;
    const inference = { widening: inferTypes ? this.#session.dialect.catalogue.widening : undefined, key };
    const encoder = this.encoder('insert');
    if (encoder && !addColumns) return [];
    const sets = changes.flatMap(shapeOf);
    if (!encoder) {
      const columns = columnsFor(sets, () => true, inference);
      return columns.filter(({ name, isGuess }) => !isGuess || !addColumns || key.includes(name));
    }
    const unknownIn = ({ columns }: RowSet): string[] =>
      encoder.mappingOf(columns).strays.flatMap(({ name, isUnknown }) => (isUnknown ? name : []));
    const withUnknown = sets.filter((data) => unknownIn(data).length > 0);
    const unknown = new Set(withUnknown.flatMap(unknownIn));
    const isNew = ({ name }: Column): boolean => unknown.has(name);
    return columnsFor(withUnknown, isNew, inference).filter((column) => !column.isGuess);
  }

  /** The inferred columns that are too narrow for these changes, if the options allow changing the table. */
  #misfits(changes: readonly Change[]): Misfit[] {
    const { widening } = this.#session.dialect.catalogue;
    const encoder = this.encoder('insert');
    if (!widening || !encoder || !makesColumns(this.settings)) return [];
    const { table } = encoder.target;
    if (!table.columns.some(inferredKindOf)) return [];
    const sets = changes
      .flatMap(shapeOf)
      .filter(
        (data) =>
          data.columns.some(({ type }) => isUntyped(type)) && encoder.encode(data).refusals.length > 0,
      )
      .map((data) => ({ data, columns: matchColumns(data.columns, table).map(({ column }) => column) }));
    return misfitsIn(sets, widening.decimals, table.uniqueKeys.flat());
  }

  /** Creates the table, or adds or widens columns, so that it can take these changes. No transaction may be open. */
  async fit(changes: readonly Change[]): Promise<void> {
    if (!this.#definition) await this.#create(changes);
    await this.#addColumns(changes);
    await this.#widenColumns(changes);
  }

  async #widenColumns(changes: readonly Change[]): Promise<void> {
    if (this.#misfits(changes).length === 0) return;
    // Another writer may have widened it further, which must not be undone.
    await this.reload();
    const table = this.#definition as Table;
    const maker = await this.#maker(changes);
    for (const misfit of this.#misfits(changes)) {
      const { column, from, to } = misfit;
      await maker.widen(table, misfit, this.#session.dialect.catalogue.widening as Widening);
      const message = `widened the column ${quoted(column.name)} of ${displayName(table)} from ${from} to ${to}`;
      this.#log.info({ column: column.name }, message);
    }
    await this.reload();
  }

  async #addColumns(changes: readonly Change[]): Promise<void> {
    const table = this.#definition;
    if (!table) return;
    const missing = this.#missingColumns(changes);
    if (missing.length === 0) return;
    const maker = await this.#maker(changes);
    for (const column of missing) {
      await maker.addColumn(table, column);
      this.#log.info(
        { column: column.name },
        `added the column ${quoted(column.name)} to ${displayName(table)}`,
      );
    }
    await this.reload();
  }

  async #maker(changes: readonly Change[]): Promise<TableMaker> {
    const { TableMaker } = await import('../schema/create-table');
    return TableMaker.open(this.#session, this.settings, this.#log, changes.flatMap(shapeOf));
  }

  async #create(changes: readonly Change[]): Promise<void> {
    const columns = this.#missingColumns(changes);
    if (columns.length === 0) {
      // Another connection may have made it meanwhile.
      await this.reload();
      return;
    }
    const maker = await this.#maker(changes);
    const wanted =
      this.settings.upsertKeyColumns ??
      changes.flatMap(definitionIn).at(-1)?.key ??
      this.settings.replica?.key ??
      maker.sourceKey ??
      [];
    const key = wanted.map((name) => findByName(columns, name, true)?.name ?? name);
    const absent = key.find((name) => !columns.some((column) => column.name === name));
    if (absent !== undefined) {
      const message = `cannot create the table, because the records have no field ${quoted(absent)} for its key`;
      throw new RowlineError('config', 'COLUMN_NOT_FOUND', message, { option: 'upsertKeyColumns' });
    }
    const name = tableNameOf(this.settings);
    const { table, sql } = await maker.create(columns, key);
    await this.#adopt(table);
    this.#log.info({ sql }, `created the table ${displayName(name)}`);
    if (name.schema === undefined && name.name.includes('.')) {
      this.#log.warn(
        {},
        `the dot is part of the name of the new table ${displayName(name)}; a schema is given as schemaName (--schema)`,
      );
    }
  }

  async #adopt(table: Table | undefined): Promise<void> {
    // A table that vanishes in mid-job took committed rows with it, so it is not made again.
    if (!table && (!this.settings.createTable || this.#definition)) {
      throw tableNotFound(this.settings, this.#session.database.endpoint.address);
    }
    const encoder =
      table && (await TableEncoder.open(this.#session, writeTargetOf(this.settings, table), this.settings));
    this.#definition = table;
    this.#selfReferences = undefined;
    this.#encoders = new Map(encoder ? [['insert', encoder]] : []);
  }
}

function definitionIn(change: Change): TableDefinition[] {
  return change.op === 'define' ? [change.table] : [];
}

/** What a change says of the columns that its table needs. */
function shapeOf(change: Change): RowSet[] {
  if (change.op === 'define') return [rowSet(change.table.columns, [])];
  return 'rows' in change && change.op !== 'delete' ? [change.rows] : [];
}
