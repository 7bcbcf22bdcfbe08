import { badValue, RowlineError } from '@rowline/core';
import type { ResultSetHeader } from 'mysql2';
import { qualifiedName } from '../../../table';
import type { MysqlConnection } from '../connection/connection';
import { classify, DUPLICATE_KEY, type ServerError } from '../errors';
import type { MysqlTable } from '../schema/catalogue';
import type { MysqlColumn } from '../schema/types';
import { quote, syntax } from '../syntax';
import { type Chunk, packets } from '../values/encode';
import { fieldExpression, textFormat } from '../values/text-format';

const STATEMENT_BYTES = 1024 * 1024;
const BULK_BYTES = 2 * 1024 * 1024;
const PACKET_SLACK = 16;
const FIRST_MARIADB_WITH_ROW_NUMBER = 100_700;
const FIRST_MYSQL_WITH_ROW_ALIAS = 80_019;
/** Warnings about the statement and not its rows: deprecated syntax, and what the binary log finds unsafe. */
const HARMLESS_WARNINGS = new Set([1287, 1592, 1681]);

/** One line of a chunk, and its index among the rows of the `write`. */
export interface Line {
  readonly index: number;
  readonly text: string;
}

/** What a clash with any unique index does, in place of an error: skips the row, or updates these columns. */
export type OnDuplicate = 'skip' | readonly MysqlColumn[];

/** From a row's position in one statement to its index among the rows of the `write`. */
type IndexOf = (position: number) => number | undefined;

function tooLarge(bytes: number, row?: number): RowlineError {
  const message = `the row takes ${bytes} bytes, more than the server's max_allowed_packet`;
  return new RowlineError('row', 'BAD_VALUE', message, { row });
}

export function fieldLiteral(field: string): string {
  return field === textFormat.nullField ? 'NULL' : `'${field}'`;
}

/** The statements that write one set of columns to one table. */
export class Statements {
  readonly connection: MysqlConnection;
  readonly columns: readonly MysqlColumn[];
  readonly table: string;
  readonly expressions: readonly ReturnType<typeof fieldExpression>[];
  readonly #names: readonly string[];

  constructor(connection: MysqlConnection, table: MysqlTable, columns: readonly MysqlColumn[]) {
    this.connection = connection;
    this.columns = columns;
    this.table = qualifiedName(syntax, table);
    this.expressions = columns.map((column) => fieldExpression(column, connection.zone.offset ?? 0));
    this.#names = columns.map((column) => quote(column.name));
  }

  /** Groups the rows so that each group fits one statement. */
  *pieces(chunks: readonly Chunk[], mostRows: number): Generator<Line[]> {
    const { packetBytes } = this.connection.server;
    // Room for the quotes and the expression around each field. A shifted instant is spelled three times.
    const overhead = this.expressions.reduce((sum, wrap) => sum + 3 + (wrap ? wrap('').length + 70 : 0), 16);
    const budget = Math.min(STATEMENT_BYTES, packetBytes / 4);
    let piece: Line[] = [];
    let size = 0;
    let index = 0;
    for (const { data, ends } of chunks) {
      for (const text of data.toString().split('\n', ends.length)) {
        if (piece.length >= mostRows || (piece.length > 0 && size + text.length + overhead > budget)) {
          yield piece;
          piece = [];
          size = 0;
        }
        piece.push({ index: index++, text });
        size += text.length + overhead;
      }
    }
    if (piece.length > 0) yield piece;
  }

  /** Sends rows of the text format as SQL, and gives the number left out. */
  async insert(lines: readonly Line[], onDuplicate?: OnDuplicate): Promise<number> {
    const result = await this.run(this.#insertSql(this.#tuples(lines).join('),('), onDuplicate), lines);
    return this.#skipped(result, lines.length, onDuplicate, (position) => lines[position]?.index);
  }

  /** Sends rows of the bulk format, and gives the number left out. */
  async insertBulk(chunks: readonly Chunk[], mostRows: number, onDuplicate?: OnDuplicate): Promise<number> {
    const sql = this.#insertSql(this.columns.map(() => '?').join(), onDuplicate);
    const limit = this.connection.server.packetBytes - PACKET_SLACK - 2 * this.columns.length;
    let skipped = 0;
    for (const { first, rows, parts, bytes } of packets(chunks, mostRows, Math.min(BULK_BYTES, limit))) {
      if (bytes > limit) throw tooLarge(bytes, first);
      const indexOf = (position: number): number => first + position;
      const result = await this.connection
        .runBulk(sql, this.columns, parts)
        .catch((error) => this.#throwWithRow(error, indexOf));
      skipped += await this.#skipped(result, rows, onDuplicate, indexOf);
    }
    return skipped;
  }

  /** LOAD DATA LOCAL skips or alters a bad row with only a warning, so each one is an error here. */
  async load(chunks: readonly Chunk[], rows: number): Promise<void> {
    const targets = this.#names.map((name, at) => (this.expressions[at] ? `@rowline_${at}` : name));
    const assignments = this.expressions.flatMap((wrap, at) =>
      wrap ? [`${this.#names[at]} = ${wrap(`@rowline_${at}`)}`] : [],
    );
    const result = await this.connection
      .run(
        `LOAD DATA LOCAL INFILE 'rowline' INTO TABLE ${this.table} CHARACTER SET utf8mb4 (${targets.join(', ')})` +
          (assignments.length > 0 ? ` SET ${assignments.join(', ')}` : ''),
        chunks.map((chunk) => chunk.data),
      )
      .catch((error) => this.#throwWithRow(error, (position) => position));
    await this.#checkWarnings(result, (position) => position);
    if (Number(result.affectedRows) !== rows) {
      throw badValue(`the server took ${result.affectedRows} of ${rows} rows, and gave no reason`);
    }
  }

  /** `lines` are the rows of the statement in order, if the server's count of rows follows it. */
  async run(sql: string, lines: readonly Line[] = []): Promise<ResultSetHeader> {
    this.checkSize(sql, lines.length === 1 ? lines[0]?.index : undefined);
    return this.connection
      .run(sql)
      .catch((error) => this.#throwWithRow(error, (position) => lines[position]?.index));
  }

  /** The server answers a larger statement by closing the connection. */
  checkSize(sql: string, row?: number): void {
    const limit = this.connection.server.packetBytes - PACKET_SLACK;
    if (sql.length * 3 > limit && Buffer.byteLength(sql) > limit) throw tooLarge(Buffer.byteLength(sql), row);
  }

  #insertSql(tuples: string, onDuplicate: OnDuplicate | undefined): string {
    const into = `INTO ${this.table} (${this.#names.join(', ')}) VALUES (${tuples})`;
    if (onDuplicate === undefined) return `INSERT ${into}`;
    if (onDuplicate === 'skip') return `INSERT IGNORE ${into}`;
    const { isMariadb, version } = this.connection.server;
    const hasAlias = !isMariadb && version >= FIRST_MYSQL_WITH_ROW_ALIAS;
    const assignments = onDuplicate
      .map((column) => quote(column.name))
      .map((name) => `${name} = ${hasAlias ? `rowline_new.${name}` : `VALUES(${name})`}`);
    return `INSERT ${into}${hasAlias ? ' AS rowline_new' : ''} ON DUPLICATE KEY UPDATE ${assignments.join(', ')}`;
  }

  /** IGNORE turns every error into a warning, so each one is checked. */
  async #skipped(
    result: ResultSetHeader,
    rows: number,
    onDuplicate: OnDuplicate | undefined,
    indexOf: IndexOf,
  ): Promise<number> {
    if (onDuplicate !== 'skip') return 0;
    await this.#checkWarnings(result, indexOf, DUPLICATE_KEY);
    return rows - Number(result.affectedRows);
  }

  #tuples(lines: readonly Line[]): string[] {
    if (this.columns.length === 0) return lines.map(() => '');
    const wraps = this.expressions.some(Boolean);
    return lines.map(({ text }) => {
      if (!wraps && !text.includes('\\')) return `'${text.replaceAll('\t', "','")}'`;
      const values = text.split('\t').map((field, at) => {
        if (field === textFormat.defaultField) return 'DEFAULT';
        const wrap = this.expressions[at];
        return wrap && field !== textFormat.nullField ? wrap(fieldLiteral(field)) : fieldLiteral(field);
      });
      return values.join(',');
    });
  }

  async #checkWarnings(
    { warningStatus: count }: ResultSetHeader,
    indexOf: IndexOf,
    expected?: number,
  ): Promise<void> {
    if (count === 0) return;
    const { rows } = await this.connection.query('SHOW WARNINGS');
    const at = rows.findIndex(
      ([, code]) => Number(code) !== expected && !HARMLESS_WARNINGS.has(Number(code)),
    );
    const [, code, message] = rows[at] ?? [];
    if (at >= 0)
      await this.#throwWithRow(
        Object.assign(new Error(`${message}`), { errno: Number(code) }),
        indexOf,
        at + 1,
      );
    if (rows.length < count)
      throw badValue('the server gave more warnings than its max_error_count lets it show');
  }

  /** Throws the error, with the row that the server names for it. */
  async #throwWithRow(error: ServerError, indexOf: IndexOf, condition = 1): Promise<never> {
    if (classify(error).kind !== 'row') throw error;
    const { isMariadb, version } = this.connection.server;
    let number = / at row (\d+)$/.exec(error.message)?.[1];
    if (!number && isMariadb && version >= FIRST_MARIADB_WITH_ROW_NUMBER) {
      await this.connection.run(`GET DIAGNOSTICS CONDITION ${condition} @rowline_row = ROW_NUMBER`);
      number = (await this.connection.query('SELECT @rowline_row')).rows[0]?.[0] ?? undefined;
    }
    if (Number(number) > 0) error.row = indexOf(Number(number) - 1);
    throw error;
  }
}
