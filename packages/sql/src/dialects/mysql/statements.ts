import { badValue } from '@rowline/core';
import type { ResultSetHeader } from 'mysql2';
import { qualifiedName } from '../../table';
import type { MysqlColumn, MysqlTable } from './catalogue';
import type { MysqlConnection } from './connection';
import { type Chunk, DEFAULT_FIELD, fieldExpression, NULL_FIELD } from './encode';
import { classify, DUPLICATE_KEY, type ServerError } from './errors';
import { quote, syntax } from './syntax';

const STATEMENT_BYTES = 1024 * 1024;
const FIRST_MARIADB_WITH_ROW_NUMBER = 100_700;
const FIRST_MYSQL_WITH_ROW_ALIAS = 80_019;
/** Warnings about the statement and not its rows: deprecated syntax, and what the binary log finds unsafe. */
const HARMLESS_WARNINGS = new Set([1287, 1592, 1681]);

/** One line of a chunk, and its index among the rows of the `write`. */
export interface Line {
  readonly index: number;
  readonly text: string;
}

export function fieldLiteral(field: string): string {
  return field === NULL_FIELD ? 'NULL' : `'${field}'`;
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
    for (const { data, rows } of chunks) {
      for (const text of data.toString().split('\n', rows)) {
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

  async insert(lines: readonly Line[]): Promise<void> {
    await this.run(`INSERT ${this.#into(lines)}`, lines);
  }

  /** Updates on a clash with any unique index, so the table must have only one. */
  async insertOrUpdate(lines: readonly Line[], updated: readonly MysqlColumn[]): Promise<void> {
    const { isMariadb, version } = this.connection.server;
    const hasAlias = !isMariadb && version >= FIRST_MYSQL_WITH_ROW_ALIAS;
    const assignments = updated
      .map((column) => quote(column.name))
      .map((name) => `${name} = ${hasAlias ? `rowline_new.${name}` : `VALUES(${name})`}`);
    const alias = hasAlias ? ' AS rowline_new' : '';
    await this.run(
      `INSERT ${this.#into(lines)}${alias} ON DUPLICATE KEY UPDATE ${assignments.join(', ')}`,
      lines,
    );
  }

  /** Gives the number of rows left out. IGNORE turns every error into a warning, so each one is checked. */
  async insertIgnoringClashes(lines: readonly Line[]): Promise<number> {
    const result = await this.run(`INSERT IGNORE ${this.#into(lines)}`, lines);
    await this.#checkWarnings(result, (position) => lines[position]?.index, DUPLICATE_KEY);
    return lines.length - Number(result.affectedRows);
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
      .catch((error) => this.#blame(error, (position) => position));
    await this.#checkWarnings(result, (position) => position);
    if (Number(result.affectedRows) !== rows) {
      throw badValue(`the server took ${result.affectedRows} of ${rows} rows, and gave no reason`);
    }
  }

  /** `lines` are the rows of the statement in order, if the server's count of rows follows it. */
  async run(sql: string, lines: readonly Line[] = []): Promise<ResultSetHeader> {
    this.checkSize(sql);
    return this.connection
      .run(sql)
      .catch((error) => this.#blame(error, (position) => lines[position]?.index));
  }

  /** The server answers a larger statement by closing the connection. */
  checkSize(sql: string): void {
    const limit = this.connection.server.packetBytes - 16;
    if (sql.length * 3 > limit && Buffer.byteLength(sql) > limit) {
      throw badValue(
        `the row takes ${Buffer.byteLength(sql)} bytes, more than the server's max_allowed_packet`,
      );
    }
  }

  #into(lines: readonly Line[]): string {
    return `INTO ${this.table} (${this.#names.join(', ')}) VALUES (${this.#tuples(lines).join('),(')})`;
  }

  #tuples(lines: readonly Line[]): string[] {
    if (this.columns.length === 0) return lines.map(() => '');
    const wraps = this.expressions.some(Boolean);
    return lines.map(({ text }) => {
      if (!wraps && !text.includes('\\')) return `'${text.replaceAll('\t', "','")}'`;
      const values = text.split('\t').map((field, at) => {
        if (field === DEFAULT_FIELD) return 'DEFAULT';
        const wrap = this.expressions[at];
        return wrap && field !== NULL_FIELD ? wrap(fieldLiteral(field)) : fieldLiteral(field);
      });
      return values.join(',');
    });
  }

  async #checkWarnings(
    { warningStatus: count }: ResultSetHeader,
    indexOf: (position: number) => number | undefined,
    expected?: number,
  ): Promise<void> {
    if (count === 0) return;
    const { rows } = await this.connection.query('SHOW WARNINGS');
    const at = rows.findIndex(
      ([, code]) => Number(code) !== expected && !HARMLESS_WARNINGS.has(Number(code)),
    );
    const [, code, message] = rows[at] ?? [];
    if (at >= 0)
      await this.#blame(Object.assign(new Error(`${message}`), { errno: Number(code) }), indexOf, at + 1);
    if (rows.length < count)
      throw badValue('the server gave more warnings than its max_error_count lets it show');
  }

  /** Throws the error, with the row that the server names for it. */
  async #blame(
    error: ServerError,
    indexOf: (position: number) => number | undefined,
    condition = 1,
  ): Promise<never> {
    if (classify(error).kind !== 'row') throw error;
    const { isMariadb, version } = this.connection.server;
    let number = / at row (\d+)$/.exec(error.message)?.[1];
    if (!number && isMariadb && version >= FIRST_MARIADB_WITH_ROW_NUMBER) {
      await this.connection.run(`GET DIAGNOSTICS CONDITION ${condition} @rowline_row = ROW_NUMBER`);
      number = (await this.connection.query('SELECT @rowline_row')).rows[0]?.[0] ?? undefined;
    }
    if (Number(number) > 0) error.culprit = indexOf(Number(number) - 1);
    throw error;
  }
}
