import type { Logger, TableRef } from '@rowline/core';
import type { Session } from '@rowline/sql';
import { type SinkSettings, tableSettings } from '../settings';
import { StateTables } from '../state/state-tables';
import { TargetTable } from '../table/target-table';

/** What one sink knows of its tables on one connection. A lost connection takes all of it along. */
export class TargetConnection {
  readonly session: Session;
  readonly #settings: SinkSettings;
  readonly #log: Logger;
  readonly #tables = new Map<string, TargetTable>();
  #state: StateTables | undefined;

  constructor(session: Session, settings: SinkSettings, log: Logger) {
    this.session = session;
    this.#settings = settings;
    this.#log = log;
  }

  /** The table that a change for `ref` goes to. Without `ref`, the one that the sink names. */
  async table(ref?: TableRef): Promise<TargetTable> {
    const table =
      this.knownTable(ref) ??
      (await TargetTable.load(this.session, tableSettings(this.#settings, ref), this.#log));
    this.#tables.set(this.#keyOf(ref), table);
    return table;
  }

  knownTable(ref: TableRef | undefined): TargetTable | undefined {
    const table = this.#tables.get(this.#keyOf(ref));
    return table?.settings.replica?.revision === ref?.replica?.revision ? table : undefined;
  }

  /** Rowline's own tables are beside the table that the sink names, or else in the sink's schema. */
  async state(): Promise<StateTables> {
    const { tableName, schemaName } = this.#settings;
    const own = tableName === undefined ? undefined : (await this.table()).definition;
    this.#state ??= new StateTables(this.session, this.#settings, own?.schema ?? schemaName);
    return this.#state;
  }

  #keyOf(ref: TableRef | undefined): string {
    const { tableName, schemaName = tableName === undefined ? ref?.schema : undefined } = this.#settings;
    return JSON.stringify([schemaName, tableName ?? ref?.name, ref?.replica?.key]);
  }
}
