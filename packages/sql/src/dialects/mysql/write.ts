import { type Row, RowlineError } from '@rowline/core';
import type { TableWriter, WriteTarget } from '../../dialect';
import { displayName, type TableColumn } from '../../table';
import { engineWithoutRollback, type MysqlColumn, type MysqlTable } from './catalogue';
import type { MysqlConnection } from './connection';
import { type Chunk, encoder } from './encode';
import { classify, errorNumber } from './errors';
import { Merge } from './merge';
import { Statements } from './statements';

/** For fewer rows, LOAD DATA's second round trip costs more than it saves. */
const FEWEST_LOADED_ROWS = 50;
const STATEMENT_ROWS = 10_000;
const LOOKUP_ROWS = 2000;
const LOAD_DATA_REFUSED = new Set([1148, 3948, 4166]);

const OWN_MODES = ['STRICT_ALL_TABLES', 'NO_AUTO_VALUE_ON_ZERO', 'NO_ENGINE_SUBSTITUTION'];
/** The server's say on which values are valid, and on rounding. The other modes change how SQL is read. */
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

class MysqlWriter implements TableWriter<Chunk> {
  readonly takesDefaults = true;
  readonly #connection: MysqlConnection;
  readonly #table: MysqlTable;
  readonly #target: WriteTarget;
  readonly #keptWarnings: number;
  /** Triggers do not run strictly under IGNORE, which LOAD DATA LOCAL implies, and a view may hide some. */
  readonly #isPlain: boolean;
  readonly #encoders = new WeakMap<readonly TableColumn[], (rows: readonly Row[]) => Chunk>();
  #loadsData: boolean;

  constructor(connection: MysqlConnection, table: MysqlTable, target: WriteTarget, keptWarnings: number) {
    this.#connection = connection;
    this.#table = table;
    this.#target = target;
    this.#keptWarnings = keptWarnings;
    this.#isPlain = !table.hasSideEffects && !table.isView && keptWarnings > 1;
    this.#loadsData = connection.server.loadsData && this.#isPlain;
  }

  encode(columns: readonly TableColumn[], rows: readonly Row[]): Chunk {
    const encode =
      this.#encoders.get(columns) ?? encoder(columns as MysqlColumn[], this.#connection.server.isMariadb);
    this.#encoders.set(columns, encode);
    return encode(rows);
  }

  async write(columns: readonly TableColumn[], chunks: readonly Chunk[]): Promise<number> {
    if (columns.some((column) => column.type.kind === 'timestamptz')) await this.#connection.zone.pin();
    const statements = new Statements(this.#connection, this.#table, columns as MysqlColumn[]);
    if (this.#target.mode === 'INSERT_IGNORE') return this.#insertIgnore(statements, chunks);
    await (this.#target.mode === 'UPSERT'
      ? this.#upsert(statements, chunks)
      : this.#insert(statements, chunks));
    return 0;
  }

  async #insert(statements: Statements, chunks: readonly Chunk[]): Promise<void> {
    const rows = chunks.reduce((sum, chunk) => sum + chunk.rows, 0);
    // LOAD DATA takes AUTO_INCREMENT values in blocks, and leaves gaps where INSERT leaves none.
    const actsLikeInsert =
      statements.columns.length > 0 &&
      !chunks.some((chunk) => chunk.hasDefaults) &&
      !this.#omitted(statements).some((column) => column.identity || isRequired(column));
    if (this.#loadsData && actsLikeInsert && rows >= FEWEST_LOADED_ROWS) {
      try {
        return await statements.load(chunks, rows);
      } catch (error) {
        if (!LOAD_DATA_REFUSED.has(errorNumber(error) ?? 0)) throw error;
        this.#loadsData = false;
      }
    }
    for (const lines of statements.pieces(chunks, STATEMENT_ROWS)) await statements.insert(lines);
  }

  async #upsert(statements: Statements, chunks: readonly Chunk[]): Promise<void> {
    const keys = this.#givenKeys(statements);
    const updated = statements.columns.filter((column) => !keys[0]?.includes(column));
    const merge = new Merge(statements, keys, updated, this.#table.hasSideEffects);
    const omitted = this.#omitted(statements);
    // ON DUPLICATE KEY UPDATE first builds the row as if it were new, with defaults, triggers and checks.
    const isDirect =
      this.#table.hasOneUniqueIndex &&
      updated.length > 0 &&
      (omitted.length === 0 || (this.#isPlain && !omitted.some(isRequired)));
    for (const lines of statements.pieces(chunks, isDirect ? STATEMENT_ROWS : LOOKUP_ROWS)) {
      if (!isDirect) await merge.apply(lines);
      else {
        await statements.insertOrUpdate(lines, updated).catch((error) => {
          // A check may have failed on a default, where the stored row has a value that passes.
          if (omitted.length === 0 || errorNumber(error) === undefined || classify(error).kind !== 'row')
            throw error;
          return merge.apply(lines);
        });
      }
    }
  }

  async #insertIgnore(statements: Statements, chunks: readonly Chunk[]): Promise<number> {
    const anyClashSkips = this.#target.key.length === 0 || this.#table.hasOneUniqueIndex;
    const merge = new Merge(statements, this.#givenKeys(statements), undefined, this.#table.hasSideEffects);
    let skipped = 0;
    // Each skipped row is a warning, and one more must fit to show a bad row.
    for (const lines of statements.pieces(
      chunks,
      Math.min(LOOKUP_ROWS, this.#isPlain ? this.#keptWarnings - 1 : LOOKUP_ROWS),
    )) {
      skipped += await (anyClashSkips && this.#isPlain
        ? statements.insertIgnoringClashes(lines)
        : merge.apply(lines));
    }
    return skipped;
  }

  /** The keys to match on that the rows have values for. */
  #givenKeys({ columns }: Statements): MysqlColumn[][] {
    const { key } = this.#target;
    return (key.length > 0 ? [key.map((column) => column.name)] : this.#table.uniqueKeys)
      .map((names) => names.map((name) => columns.find((column) => column.name === name)))
      .filter((given): given is MysqlColumn[] => given.every(Boolean));
  }

  #omitted({ columns }: Statements): MysqlColumn[] {
    const given = new Set(columns.map((column) => column.name));
    return this.#table.columns.filter((column) => !column.generated && !given.has(column.name));
  }
}

function isRequired(column: TableColumn): boolean {
  return !column.nullable && !column.hasDefault;
}
