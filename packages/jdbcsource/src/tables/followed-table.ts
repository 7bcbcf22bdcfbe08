import {
  type Batch,
  type Change,
  type Logger,
  type Position,
  type ReadRequest,
  rowChanges,
} from '@rowline/core';
import { type Database, findByName, noteOrigins, type OriginReader } from '@rowline/sql';
import { originReader } from '../column-origins';
import type { TablesSettings } from '../options';
import { Poller } from '../poll/poller';
import { WatermarkQuery } from '../query/watermark-query';
import { definitionOf, type SourceTable } from './source-tables';

/** A table that is being polled, with the rows that wait until its parents' have gone. */
export class FollowedTable {
  readonly name: string;
  readonly poller: Poller;
  parents: readonly FollowedTable[] = [];
  /** Its parents and theirs, each after its own. */
  ancestors: ReadonlySet<FollowedTable> = new Set();
  /** The tick after the query that read its latest rows had begun. */
  readAt = 0;
  /** The tick before its latest thorough poll. Every row that was committed by then has been read. */
  coveredAt = 0;
  /** Its latest batch has no position, and so no commit may follow. */
  continues = false;
  waitingBytes = 0;
  readonly #table: SourceTable;
  readonly #origins: OriginReader;
  #changes: Change[] = [];
  #position: Position | undefined;

  constructor(
    database: Database,
    table: SourceTable,
    settings: TablesSettings,
    log: Logger,
    request: ReadRequest,
  ) {
    const { syntax } = database.dialect;
    const watermarkColumn = watermarkOf(table, settings);
    const sql = pollingQuery(database, table, settings);
    // Unless the sink updates by it, the key would refuse the second version of a row.
    const keepsKey = request.repeats === 'wanted' || `${table.key}` === watermarkColumn;
    this.name = table.name;
    this.#table = keepsKey ? table : { ...table, key: undefined };
    this.#origins = originReader(database, log, table.sql, !keepsKey);
    this.poller = new Poller({
      ...request,
      query: new WatermarkQuery(sql, syntax.lexicon, settings),
      settings: { ...settings, query: sql, watermarkColumn },
      log: logAbout(table.name, log),
    });
    noteOrigins(table.columns, this.#origins);
    if (!request.position) this.#changes.push(definitionOf(this.#table));
  }

  hold(batch: Batch): void {
    for (const change of rowChanges(batch)) {
      noteOrigins(change.rows.columns, this.#origins);
      if (change.rows.length > 0) this.#changes.push({ ...change, table: this.#table.ref });
      this.waitingBytes += change.rows.bytes;
    }
    this.#position = batch.position ?? this.#position;
    this.continues = batch.continues ?? false;
  }

  /** Gives up what it holds. Before its first batch, that is nothing. */
  take(): Batch {
    if (!this.#position && !this.continues) return { changes: [] };
    const batch = { changes: this.#changes, position: this.#position };
    this.#changes = [];
    this.#position = undefined;
    this.waitingBytes = 0;
    return batch;
  }
}

export function pollingQuery({ dialect }: Database, table: SourceTable, settings: TablesSettings): string {
  return `${table.sql} WHERE ${dialect.syntax.quote(watermarkOf(table, settings))} > :watermark`;
}

function watermarkOf({ columns }: SourceTable, { watermarkColumn = '' }: TablesSettings): string {
  return findByName(columns, watermarkColumn, true)?.name ?? watermarkColumn;
}

/** What each table says at its start would be the same line hundreds of times. */
function logAbout(table: string, log: Logger): Logger {
  const at = (level: keyof Logger) => (fields: object, message: string) =>
    log[level](fields, `${table}: ${message}`);
  return { debug: at('debug'), info: at('debug'), warn: at('warn'), error: at('error') };
}
