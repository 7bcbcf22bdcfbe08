import { badValue, isRowlineError, type Row, RowlineError, type Value } from '@rowline/core';
import { ByteWriter } from '@rowline/core/internal';
import type { MysqlColumn } from '../schema/types';
import { guardFor } from '../write/guards';

export interface Chunk {
  readonly data: Buffer;
  /** Where each row ends. */
  readonly ends: Uint32Array;
  /** Some cell asks for its column's default. */
  readonly hasDefaults: boolean;
}

export type CellWriter = (out: ByteWriter, cell: Value) => void;

/** One way to lay rows out as bytes. */
export interface RowFormat {
  readonly text: CellWriter;
  /** For the kinds whose canonical cells are not sent as text. */
  typed(column: MysqlColumn): CellWriter | undefined;
  readonly nullField: string;
  readonly defaultField: string;
  readonly separators?: { readonly field: number; readonly row: number };
}

const out = new ByteWriter();

function cellWriter(column: MysqlColumn, format: RowFormat, isMariadb: boolean): CellWriter {
  const guard = guardFor(column, isMariadb);
  if (guard) return (to, cell) => format.text(to, guard(cell));
  if (column.type.kind === 'timestamptz') return (to, cell) => format.text(to, (cell as string).slice(0, -1));
  const typed = format.typed(column) ?? format.text;
  // The shortest decimal that names the largest FLOAT is past the server's limit for one.
  return column.dataType === 'float' ? (to, cell) => typed(to, Math.fround(cell as number)) : typed;
}

export function encoder(
  columns: readonly MysqlColumn[],
  format: RowFormat,
  isMariadb: boolean,
): (rows: readonly Row[]) => Chunk {
  const writers = columns.map((column) => cellWriter(column, format, isMariadb));
  const { separators } = format;
  return (rows) => {
    const ends = new Uint32Array(rows.length);
    let hasDefaults = false;
    let index = 0;
    let at = 0;
    out.length = 0;
    try {
      for (; index < rows.length; index++) {
        const row = rows[index] as Row;
        for (at = 0; at < writers.length; at++) {
          if (separators && at > 0) out.byte(separators.field);
          const cell = row[at];
          if (cell !== null && cell !== undefined) (writers[at] as CellWriter)(out, cell);
          else if (takesDefault(columns[at] as MysqlColumn, cell)) {
            hasDefaults = true;
            out.utf8(format.defaultField);
          } else out.utf8(format.nullField);
        }
        if (separators) out.byte(separators.row);
        ends[index] = out.length;
      }
    } catch (error) {
      if (!isRowlineError(error)) throw error;
      throw new RowlineError(error.kind, error.code, error.message, {
        column: columns[at]?.name,
        row: index,
      });
    }
    return { data: out.take(), ends, hasDefaults };
  };
}

function takesDefault(column: MysqlColumn, cell: null | undefined): boolean {
  // Under NO_AUTO_VALUE_ON_ZERO, DEFAULT would write 0 where NULL numbers the row.
  if (cell === undefined) return !column.identity;
  // The server would write the current time.
  if (column.dataType === 'timestamp' && !column.nullable) throw badValue('the column cannot hold NULL');
  return false;
}

interface Packet {
  /** The index of its first row among those of all the chunks. */
  readonly first: number;
  rows: number;
  bytes: number;
  readonly parts: Buffer[];
}

/** Regroups the rows of the chunks. A row larger than `mostBytes` comes alone. */
export function* packets(chunks: readonly Chunk[], mostRows: number, mostBytes: number): Generator<Packet> {
  let packet: Packet = { first: 0, rows: 0, bytes: 0, parts: [] };
  for (const { data, ends } of chunks) {
    let taken = 0;
    let start = 0;
    for (const end of ends) {
      if (packet.rows > 0 && (packet.rows >= mostRows || packet.bytes + end - start > mostBytes)) {
        packet.parts.push(data.subarray(taken, start));
        yield packet;
        packet = { first: packet.first + packet.rows, rows: 0, bytes: 0, parts: [] };
        taken = start;
      }
      packet.rows++;
      packet.bytes += end - start;
      start = end;
    }
    packet.parts.push(data.subarray(taken));
  }
  if (packet.rows > 0) yield packet;
}
