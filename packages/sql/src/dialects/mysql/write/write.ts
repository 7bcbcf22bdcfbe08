import { type Row, RowlineError, type WireRows } from '@rowline/core';
import type { TableWriter, WireField, WriteTarget } from '../../../dialect';
import { displayName, type TableColumn } from '../../../table';
import type { MysqlConnection } from '../connection/connection';
import { classify, errorNumber } from '../errors';
import { engineWithoutRollback, type MysqlTable } from '../schema/catalogue';
import type { MysqlColumn } from '../schema/types';
import { type Chunk, encoder } from '../values/encode';
import { textFormat } from '../values/text-format';
import { bulkFormat } from './bulk';
import { fromPostgres } from './from-postgres';
import { Merge } from './merge';
import { type OnDuplicate, Statements } from './statements';

/** For fewer rows, LOAD DATA's second round trip costs more than it saves. */
const FEWEST_LOADED_ROWS = 50;
const LOOKUP_ROWS = 2000;
const LOAD_DATA_REFUSED = new Set([1148, 3948, 4166]);

const OWN_MODES = ['STRICT_ALL_TABLES', 'NO_AUTO_VALUE_ON_ZERO', 'NO_ENGINE_SUBSTITUTION'];
/** The server's own modes that decide which values are valid and how they round. The rest change how SQL is read. */
const KEPT_MODES =
  /^(?:NO_ZERO_(?:IN_)?DATE|ALLOW_INVALID_DATES|ERROR_FOR_DIVISION_BY_ZERO|TIME_\w+_FRACTIONAL)$/;

export async function writer(connection: MysqlConnection, target: WriteTarget): Promise<TableWriter<Chunk>> {
  const table = target.table as MysqlTable;
  const engine = await engineWithoutRollback(connection, table.schema, table.name);
  if (engine) {
    throw new RowlineError(
      'config',
      'NOT_TRANSACTIONAL',
      `${displayName(table)} is stored by ${engine}, which cannot roll back a failed batch; ` +
        'convert it with ALTER TABLE … ENGINE = InnoDB',
      { option: 'tableName' },
    );
  }
  const { modes, isMariadb } = connection.server;
  const sqlMode = [...OWN_MODES, ...modes.filter((mode) => KEPT_MODES.test(mode))].join();
  // MySQL keeps 1,024 warnings, and lets only an administrator keep more.
  await connection.run(`SET sql_mode = '${sqlMode}'${isMariadb ? ', max_error_count = 65535' : ''}`);
  return new MysqlWriter(connection, table, target, isMariadb ? 65_535 : connection.server.keptWarnings);
}

/** How one set of columns is written. */
interface Plan {
  readonly keys: readonly (readonly MysqlColumn[])[];
  /** The columns that an UPSERT sets. */
  readonly updated: readonly MysqlColumn[] | undefined;
  readonly onDuplicate: OnDuplicate | undefined;
  /** `merge` looks each key up; the others leave clashes to the server. */
  readonly method: 'bulk' | 'load' | 'sql' | 'merge';
  readonly isPartial: boolean;
  readonly encode: (rows: readonly Row[]) => Chunk;
}

class MysqlWriter implements TableWriter<Chunk> {
  readonly takesDefaults = true;
  readonly #connection: MysqlConnection;
  readonly #table: MysqlTable;
  readonly #target: WriteTarget;
  readonly #statementRows: number;
  /** Triggers do not run strictly under IGNORE, which LOAD DATA LOCAL implies, and a view may hide some. */
  readonly #isPlain: boolean;
  readonly #plans = new WeakMap<readonly TableColumn[], Plan>();
  #loadsData: boolean;

  constructor(connection: MysqlConnection, table: MysqlTable, target: WriteTarget, keptWarnings: number) {
    this.#connection = connection;
    this.#table = table;
    this.#target = target;
    // Each skipped row is a warning, and one more must fit to show a bad row.
    this.#statementRows = target.mode === 'INSERT_IGNORE' ? keptWarnings - 1 : Number.POSITIVE_INFINITY;
    this.#isPlain = !table.hasSideEffects && !table.isView && keptWarnings > 1;
    this.#loadsData = connection.server.loadsData;
  }

  encode(columns: readonly TableColumn[], rows: readonly Row[]): Chunk {
    return this.#plan(columns).encode(rows);
  }

  transcode(fields: readonly WireField[], wire: WireRows, rows: number): Chunk | undefined {
    const { method } = this.#plan(fields.map(({ column }) => column));
    return method === 'bulk' ? fromPostgres(fields, wire, rows) : undefined;
  }

  async write(columns: readonly TableColumn[], chunks: readonly Chunk[]): Promise<number> {
    if (hasInstants(columns)) await this.#connection.zone.pin();
    const { method, keys, updated, onDuplicate, isPartial } = this.#plan(columns);
    const statements = new Statements(this.#connection, this.#table, columns as MysqlColumn[]);
    if (method === 'bulk') return statements.insertBulk(chunks, this.#statementRows, onDuplicate);
    if (method === 'load' && (await this.#load(statements, chunks))) return 0;

    const merge = new Merge(statements, keys, updated, this.#table.hasSideEffects);
    let skipped = 0;
    for (const lines of statements.pieces(chunks, method === 'merge' ? LOOKUP_ROWS : this.#statementRows)) {
      skipped += await (method === 'merge'
        ? merge.apply(lines)
        : statements.insert(lines, onDuplicate).catch((error) => {
            // The stored row may pass a check that the defaults fail.
            if (updated && isPartial && classify(error).kind === 'row') return merge.apply(lines);
            throw error;
          }));
    }
    return skipped;
  }

  /** Says whether it wrote the rows. */
  async #load(statements: Statements, chunks: readonly Chunk[]): Promise<boolean> {
    const rows = chunks.reduce((sum, chunk) => sum + chunk.ends.length, 0);
    if (!this.#loadsData || rows < FEWEST_LOADED_ROWS || chunks.some((chunk) => chunk.hasDefaults))
      return false;
    try {
      await statements.load(chunks, rows);
    } catch (error) {
      if (!LOAD_DATA_REFUSED.has(errorNumber(error) ?? 0)) throw error;
      this.#loadsData = false;
    }
    return this.#loadsData;
  }

  #plan(columns: readonly TableColumn[]): Plan {
    const plan = this.#plans.get(columns) ?? this.#newPlan(columns as MysqlColumn[]);
    this.#plans.set(columns, plan);
    return plan;
  }

  #newPlan(columns: readonly MysqlColumn[]): Plan {
    const { mode, key } = this.#target;
    const given = new Map(columns.map((column) => [column.name, column]));
    const omitted = this.#table.columns.filter((column) => !column.generated && !given.has(column.name));
    const keys = (key.length > 0 ? [key.map((column) => column.name)] : this.#table.uniqueKeys)
      .map((names) => names.map((name) => given.get(name)))
      .filter((parts): parts is MysqlColumn[] => parts.every(Boolean));
    const updated = mode === 'UPSERT' ? updatedColumns(columns, keys[0] ?? []) : undefined;
    const method = updated?.length === 0 ? 'merge' : this.#chooseMethod(columns, omitted);
    return {
      keys,
      updated,
      onDuplicate: mode === 'INSERT_IGNORE' ? 'skip' : updated,
      method,
      isPartial: omitted.length > 0,
      encode: encoder(
        columns,
        method === 'bulk' ? bulkFormat : textFormat,
        this.#connection.server.isMariadb,
      ),
    };
  }

  #chooseMethod(columns: readonly MysqlColumn[], omitted: readonly MysqlColumn[]): Plan['method'] {
    const { mode, key } = this.#target;
    const { takesBulk, zone } = this.#connection;
    const lacksRequired = omitted.some((column) => !column.nullable && !column.hasDefault);
    if (key.length > 0 && !this.#table.hasOneUniqueIndex) return 'merge';
    if (mode === 'INSERT_IGNORE' && !this.#isPlain) return 'merge';
    if (!this.#isPlain || lacksRequired) return mode === 'UPSERT' && omitted.length > 0 ? 'merge' : 'sql';
    // ON DUPLICATE KEY UPDATE first builds the row as if it were new, so a check may fail on a default.
    if (columns.length === 0 || (mode === 'UPSERT' && omitted.length > 0 && this.#table.mayHaveChecks))
      return 'sql';
    // The faster ways take AUTO_INCREMENT values in blocks, and leave gaps where SQL leaves none.
    if (omitted.some((column) => column.identity)) return 'sql';
    if (takesBulk && (zone.isUtc || !hasInstants(columns))) return 'bulk';
    return mode === 'INSERT' ? 'load' : 'sql';
  }
}

/** A key column that stamps updates is set to its own value, or the server would move the row to the present. */
function updatedColumns(columns: readonly MysqlColumn[], key: readonly MysqlColumn[]): MysqlColumn[] {
  const others = columns.filter((column) => !key.includes(column));
  return others.length === 0 ? [] : [...others, ...key.filter((column) => column.stampsUpdates)];
}

function hasInstants(columns: readonly TableColumn[]): boolean {
  return columns.some((column) => column.type.kind === 'timestamptz');
}
