import {
  type Batch,
  type Column,
  converter,
  type NodeContext,
  quoted,
  type Removal,
  RowlineError,
  type TargetFacts,
} from '@rowline/core';
import {
  type Database,
  displayName,
  findByName,
  qualifiedName,
  type Session,
  type Table,
} from '@rowline/sql';
import { addColumn, columnsFor, createTableSql, ensure } from '../schema/ddl';
import type { SinkSettings } from '../settings';
import { StateTables } from '../state/state-tables';
import { TableEncoder } from '../table/encoder';
import { columnNamed, tableNameOf, tableNotFound, writeTargetOf } from '../table/target';

/** One connection to the target, with what it knows of the table. A lost connection takes all of it along. */
export class TargetLink {
  readonly session: Session;
  readonly state: StateTables;
  /** Absent while the table waits to be created from the first rows. */
  encoder: TableEncoder | undefined;
  readonly #settings: SinkSettings;
  readonly #context: NodeContext;

  private constructor(
    session: Session,
    settings: SinkSettings,
    context: NodeContext,
    table: Table | undefined,
  ) {
    this.session = session;
    this.#settings = settings;
    this.#context = context;
    this.state = new StateTables(session, settings, table?.schema ?? settings.schemaName);
  }

  static async open(
    database: Database,
    settings: SinkSettings,
    context: NodeContext,
    isFirst: boolean,
  ): Promise<TargetLink> {
    const session = await database.connect(context);
    try {
      let table = await session.table(tableNameOf(settings));
      const link = new TargetLink(session, settings, context, table);
      if (table && isFirst && settings.extension) {
        // Checked first, so that bad options leave the table as it was.
        writeTargetOf(settings, table);
        await settings.extension.prepare(session, table, context);
        table = await session.table(table);
      }
      await link.#adopt(table);
      return link;
    } catch (error) {
      await session.close();
      throw error;
    }
  }

  /** Looks at the table again, and says whether it has changed. */
  async reload(): Promise<boolean> {
    const table = await this.session.table(tableNameOf(this.#settings));
    if (JSON.stringify(table) === JSON.stringify(this.encoder?.target.table)) return false;
    await this.#adopt(table);
    return true;
  }

  /** Creates the table or adds columns, as far as the options allow, so that it can take these batches. */
  async fit(batches: readonly Batch[]): Promise<TableEncoder | undefined> {
    const sets = batches.map((batch) => batch.data);
    if (!this.encoder) await this.#create(columnsFor(sets, () => true));
    if (!this.encoder || !this.#settings.addColumns) return this.encoder;
    const { encoder } = this;
    const { table } = encoder.target;
    const isNew = ({ name, type }: Column): boolean =>
      !findByName(table.columns, name, table.foldsCase || type.kind === 'spelled');
    const withUnknown = sets.filter(({ columns }) =>
      encoder.mappingOf(columns).strays.some((stray) => stray.isUnknown),
    );
    const missing = columnsFor(withUnknown, isNew).filter((column) => !column.isGuess);
    for (const column of missing) {
      await addColumn(this.session, table, column);
      this.#context.log.info(
        { column: column.name },
        `added the column ${quoted(column.name)} to ${displayName(table)}`,
      );
    }
    if (missing.length > 0) await this.reload();
    return this.encoder;
  }

  async remove(table: Table, removal: Removal): Promise<undefined> {
    const { syntax } = this.session.dialect;
    const conditions = removal.map(({ column: from, operator, value }) => {
      const { name, type } = columnNamed(table, from.name, 'a removal');
      const cell = value === null ? null : (converter(from.type, type, this.#settings)?.(value) ?? value);
      return `${syntax.quote(name)} ${cell === null ? 'IS NULL' : `${operator} ${syntax.literal(cell, type)}`}`;
    });
    const where = conditions.length > 0 ? ` WHERE ${conditions.join(' AND ')}` : '';
    await this.session.query(`DELETE FROM ${qualifiedName(syntax, table)}${where}`);
  }

  async inspect(): Promise<TargetFacts> {
    const { database } = this.session.database.endpoint;
    const table = await this.session.table(tableNameOf(this.#settings));
    if (!table) return { database, empty: true };
    const { syntax } = this.session.dialect;
    const anyRow = syntax.limit(`SELECT 1 AS found FROM ${qualifiedName(syntax, table)} ORDER BY 1`, 1);
    // A role that may only insert cannot look, and the checkpoint then gets the benefit of the doubt.
    const empty =
      !table.deniedRights?.includes('SELECT') && (await this.session.query(anyRow)).rows.length === 0;
    return { database, empty, generation: table.generation };
  }

  async #create(found: ReturnType<typeof columnsFor>): Promise<void> {
    const { upsertKeyColumns: key = [], addColumns } = this.#settings;
    const columns = found.filter(({ name, isGuess }) => !isGuess || !addColumns || key.includes(name));
    if (columns.length === 0) return;
    const absent = key.find((name) => !columns.some((column) => column.name === name));
    if (absent !== undefined) {
      const message = `cannot create the table, because the records have no field ${quoted(absent)} for its key`;
      throw new RowlineError('config', 'COLUMN_NOT_FOUND', message, { option: 'upsertKeyColumns' });
    }
    const name = tableNameOf(this.#settings);
    const sql = createTableSql(this.session.dialect.syntax, name, columns, key);
    await this.#adopt(await ensure(this.session, sql, () => this.session.table(name)));
    this.#context.log.info({ sql }, `created the table ${displayName(name)}`);
  }

  async #adopt(table: Table | undefined): Promise<void> {
    const settings = this.#settings;
    // A table that vanishes in mid-job took committed rows with it, so it is not made again.
    if (!table && (!settings.createTable || this.encoder))
      throw tableNotFound(settings, this.session.database.endpoint.address);
    this.encoder = table && (await TableEncoder.open(this.session, writeTargetOf(settings, table), settings));
  }
}
