import { type Row, RowlineError, type TextCells, type WireRows } from '@rowline/core';
import { postgresText } from '@rowline/core/internal';
import type { SiftedRow, TableWriter, TextField, WireField, WriteTarget } from '../../../dialect';
import { displayName, qualifiedName } from '../../../table';
import type { PostgresConnection } from '../connection/connection';
import { classify } from '../errors';
import type { PostgresColumn, PostgresTable } from '../schema/catalogue';
import { syntax } from '../syntax';
import { BINARY_FORMAT, type Encoder, encodeBinaryRows } from '../values/binary-rows';
import { encodeTextCells } from '../values/from-text';
import { fromMysql } from './from-mysql';
import {
  arraysOf,
  columnList,
  insertInto,
  needsLookupFirst,
  upsertVersions,
  valuesList,
  writeFromArrays,
} from './statements';

export interface Chunk {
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
const KEY_TWICE = '21000';

export class PostgresWriter implements TableWriter<Chunk> {
  readonly takesDefaults = true;
  readonly #connection: PostgresConnection;
  readonly #target: WriteTarget;
  readonly #table: PostgresTable;
  readonly #copies: boolean;
  /** The codes with which the server has refused rows. */
  readonly #refusals = new Set<string>();
  /** Once keys repeat: the columns in which a version that another follows must equal that one. */
  #guardedColumns: readonly string[] | undefined;

  constructor(connection: PostgresConnection, target: WriteTarget, hasCopyIn = true) {
    this.#connection = connection;
    this.#target = target;
    this.#table = target.table as PostgresTable;
    this.#copies = hasCopyIn && target.mode === 'INSERT' && this.#table.takesCopy;
  }

  encode(columns: readonly PostgresColumn[], rows: readonly Row[]): Chunk {
    if (rows.some((row) => row.includes(undefined))) {
      return { format: 'values', data: Buffer.from(valuesList(columns, rows).join()), rows: rows.length };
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

  transcode(fields: readonly WireField[], wire: WireRows, rows: number): Chunk | undefined {
    const data = fromMysql(fields, wire, rows);
    return data && { format: 'binary', data, rows };
  }

  /** The statement and the data, if one COPY can carry these chunks. */
  asOneCopy(
    columns: readonly PostgresColumn[],
    chunks: readonly Chunk[],
  ): { readonly sql: string; readonly data: readonly Buffer[] } | undefined {
    const format = chunks[0]?.format;
    if (!this.#copies || columns.length === 0 || format === 'values') return undefined;
    if (chunks.some((chunk) => chunk.format !== format)) return undefined;
    const data = chunks.map((chunk) => chunk.data);
    return {
      sql: `COPY ${qualifiedName(syntax, this.#table)} (${columnList(columns)}) FROM STDIN (FORMAT ${format})`,
      data: format === 'text' ? data : [BINARY_HEADER, ...data, BINARY_TRAILER],
    };
  }

  noteFailure(error: unknown): void {
    const { kind, code } = classify(error);
    if (kind === 'row' && code) this.#refusals.add(code);
  }

  async sift(
    columns: readonly PostgresColumn[],
    chunks: readonly Chunk[],
  ): Promise<readonly SiftedRow[] | undefined> {
    const isPlain =
      this.#copies && !this.#table.hasSideEffects && chunks.every(({ format }) => format === 'binary');
    if (!isPlain || this.#refusals.size === 0) return undefined;
    const { sift } = await import('./sift');
    const request = { target: this.#target, columns, chunks, codes: this.#refusals };
    return sift(this.#connection, request, (good) => this.write(columns, good));
  }

  async allowRepeatedKeys(): Promise<boolean> {
    if (this.#guardedColumns || this.#table.hasSideEffects || !this.#table.takesCopy) return false;
    const { guardedColumns } = await import('./constraints');
    this.#guardedColumns = await guardedColumns(this.#connection, this.#table);
    return this.#guardedColumns !== undefined;
  }

  async write(columns: readonly PostgresColumn[], chunks: readonly Chunk[]): Promise<number> {
    try {
      return await this.#write(columns, chunks);
    } catch (error) {
      this.noteFailure(error);
      const { code, message } = classify(error);
      if (code !== KEY_TWICE) throw error;
      throw new RowlineError('row', 'REPEATED_KEY', message, { databaseCode: code });
    }
  }

  async #write(columns: readonly PostgresColumn[], chunks: readonly Chunk[]): Promise<number> {
    const copies = this.#copies && columns.length > 0;
    let missing = 0;
    let running: Promise<number> | undefined;
    try {
      for (const group of statementGroups(chunks, copies)) {
        const rows = group.reduce((total, chunk) => total + chunk.rows, 0);
        // Each statement is built while the server works on the one before it.
        const send = this.#statement(columns, group, rows);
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
  ): () => Promise<number> {
    const format = group[0]?.format;
    const data = group.map((chunk) => chunk.data);
    const copy = this.asOneCopy(columns, group);
    if (copy) return () => this.#connection.copyIn(copy.sql, copy.data);
    if (format === 'values') {
      const sql = `${insertInto(this.#target, columns)} VALUES ${data.join()}`;
      return async () => (await this.#connection.query(sql)).affected;
    }
    const guarded = needsLookupFirst(this.#target, columns) ? undefined : this.#guardedColumns;
    const statements = guarded
      ? upsertVersions(this.#target, columns, rows, guarded)
      : [writeFromArrays(this.#target, columns, rows)];
    const arrays = arraysOf(columns, data, rows);
    return async () => {
      let stored = 0;
      for (const sql of statements) stored = (await this.#connection.query(sql, arrays)).affected;
      return stored;
    };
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
