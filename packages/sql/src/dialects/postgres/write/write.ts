import { type Row, RowlineError, type TextCells, type WireRows } from '@rowline/core';
import { postgresText } from '@rowline/core/internal';
import type { TableWriter, TextField, WriteTarget } from '../../../dialect';
import { displayName, qualifiedName } from '../../../table';
import type { PostgresConnection } from '../connection/connection';
import type { PostgresColumn, PostgresTable } from '../schema/catalogue';
import { quoteText, syntax } from '../syntax';
import { BINARY_FORMAT, type Encoder, encodeBinaryRows, transpose } from '../values/binary-rows';
import { text } from '../values/codecs-basic';
import { encodeTextCells } from '../values/from-text';
import { columnList, insertInto, writeFromArrays } from './statements';

interface Chunk {
  /** `values` is the list of a plain INSERT, the only form that can say DEFAULT for one cell. */
  readonly format: 'binary' | 'text' | 'values';
  readonly data: Buffer;
  readonly rows: number;
}

const BINARY_HEADER = Buffer.from('PGCOPY\n\xff\r\n\0\0\0\0\0\0\0\0\0', 'latin1');
const BINARY_TRAILER = Buffer.from([0xff, 0xff]);
const COPY_ESCAPES: Readonly<Record<string, string>> = {
  '\\': '\\\\',
  '\n': '\\n',
  '\r': '\\r',
  '\t': '\\t',
};
/** The server holds all of a statement's parameters in memory. COPY streams, and needs no such bound. */
const STATEMENT_BYTES = 2 * 1024 * 1024;

export class PostgresWriter implements TableWriter<Chunk> {
  readonly takesDefaults = true;
  readonly #connection: PostgresConnection;
  readonly #target: WriteTarget;
  readonly #table: PostgresTable;
  readonly #copies: boolean;

  constructor(connection: PostgresConnection, target: WriteTarget, hasCopyIn = true) {
    this.#connection = connection;
    this.#target = target;
    this.#table = target.table as PostgresTable;
    this.#copies = hasCopyIn && target.mode === 'INSERT' && this.#table.takesCopy;
  }

  encode(columns: readonly PostgresColumn[], rows: readonly Row[]): Chunk {
    if (rows.some((row) => row.includes(undefined))) {
      return { format: 'values', data: valuesList(columns, rows), rows: rows.length };
    }
    if (this.#copies && !columns.every((column) => column.codec?.encode)) {
      return { format: 'text', data: copyText(columns, rows), rows: rows.length };
    }
    return { format: 'binary', data: encodeBinaryRows(columns.map(encoderOf), rows), rows: rows.length };
  }

  encodeText(
    columns: readonly PostgresColumn[],
    fields: readonly TextField[],
    cells: TextCells,
    rows: number,
  ): { chunk: Chunk; leftOut: readonly number[] } | undefined {
    if (this.#copies && !columns.every((column) => column.codec?.encode)) return undefined;
    const steps = columns.map((column, index) => {
      const { type, codec } = column;
      return { type, codec, field: fields[index] as TextField, encode: encoderOf(column) };
    });
    const { data, leftOut } = encodeTextCells(steps, cells, rows);
    return { chunk: { format: 'binary', data, rows: rows - leftOut.length }, leftOut };
  }

  passThrough(columns: readonly PostgresColumn[], wire: WireRows, rows: number): Chunk | undefined {
    const fits = columns.every(
      ({ codec }, index) => codec?.name === wire.types[index] && (this.#copies || codec?.encode),
    );
    return wire.format === BINARY_FORMAT && fits ? { format: 'binary', data: wire.data, rows } : undefined;
  }

  async write(columns: readonly PostgresColumn[], chunks: readonly Chunk[]): Promise<number> {
    const copies = this.#copies && columns.length > 0;
    let missing = 0;
    let running: Promise<number> | undefined;
    try {
      for (const group of statementGroups(chunks, copies)) {
        const rows = group.reduce((total, chunk) => total + chunk.rows, 0);
        // Each statement is built while the server works on the one before it.
        const send = this.#statement(columns, group, rows, copies);
        missing += rows - ((await running) ?? 0);
        running = send();
      }
    } finally {
      missing -= (await running) ?? 0;
    }
    // The count of an upsert leaves out rows that it had no need to touch, and a rule replaces the count.
    if (this.#target.mode === 'UPSERT' || this.#table.hasRules) return 0;
    if (missing === 0 || this.#target.mode === 'INSERT_IGNORE' || this.#table.hasSideEffects) return missing;
    const message = `${displayName(this.#table)} stored ${missing} fewer rows than it was sent`;
    throw new RowlineError('fatal', 'ROW_COUNT', message);
  }

  /** Gives the way to run one statement, which resolves to the number of rows that it stored. */
  #statement(
    columns: readonly PostgresColumn[],
    group: readonly Chunk[],
    rows: number,
    copies: boolean,
  ): () => Promise<number> {
    const format = group[0]?.format;
    const data = group.map((chunk) => chunk.data);
    if (copies && format !== 'values') {
      const sql = `COPY ${qualifiedName(syntax, this.#table)} (${columnList(columns)}) FROM STDIN (FORMAT ${format})`;
      return () =>
        this.#connection.copyIn(sql, format === 'text' ? data : [BINARY_HEADER, ...data, BINARY_TRAILER]);
    }
    if (format === 'values') {
      const sql = `${insertInto(this.#target, columns)} VALUES ${data.join()}`;
      return async () => (await this.#connection.query(sql)).affected;
    }
    const sql = writeFromArrays(this.#target, columns, rows);
    const oids = columns.map(({ codec }) => (codec?.encode ? codec.oid : text.oid));
    const arrays = transpose(data, rows, oids);
    return async () => (await this.#connection.query(sql, arrays)).affected;
  }
}

function encoderOf({ codec, type }: PostgresColumn): Encoder {
  return codec?.encode ?? ((cell, out) => out.utf8(postgresText(cell, type)));
}

/** Splits the chunks into groups that one statement can carry: of one format and, except for COPY, of bounded size. */
function* statementGroups(chunks: readonly Chunk[], copies: boolean): Generator<Chunk[]> {
  let group: Chunk[] = [];
  let bytes = 0;
  for (const chunk of chunks) {
    const isFull = bytes >= STATEMENT_BYTES && (!copies || chunk.format === 'values');
    if (group.length > 0 && (isFull || chunk.format !== group[0]?.format)) {
      yield group;
      group = [];
      bytes = 0;
    }
    group.push(chunk);
    bytes += chunk.data.length;
  }
  if (group.length > 0) yield group;
}

function copyText(columns: readonly PostgresColumn[], rows: readonly Row[]): Buffer {
  const lines = rows.map((row) => {
    const fields = columns.map(({ type }, index) => {
      const cell = row[index];
      return cell === null
        ? '\\N'
        : postgresText(cell, type).replace(/[\\\n\r\t]/g, (char) => COPY_ESCAPES[char] as string);
    });
    return `${fields.join('\t')}\n`;
  });
  return Buffer.from(lines.join(''));
}

function valuesList(columns: readonly PostgresColumn[], rows: readonly Row[]): Buffer {
  const tuples = rows.map((row) => {
    const values = columns.map(({ type }, index) => {
      const cell = row[index];
      if (cell === undefined) return 'DEFAULT';
      return cell === null ? 'NULL' : quoteText(postgresText(cell, type));
    });
    return `(${values.join()})`;
  });
  return Buffer.from(tuples.join());
}
