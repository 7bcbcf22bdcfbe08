import type { ColumnType, Row, RowSet, Value } from '@rowline/core';
import { ByteWriter, jsonEncoder, jsonString } from '@rowline/core/internal';
import { BACKSLASH, CLOSE_BRACE, OPEN_BRACE, QUOTE, SPACE } from '../ascii';
import type { Encoder } from '../format';
import { blame, perSchema } from '../output/plans';

/** The kinds whose cells are strings that hold JSON already, or a number. */
const UNQUOTED: readonly ColumnType['kind'][] = ['decimal', 'json'];
/** Longer text is quicker through the native encoders. */
const SHORT_TEXT = 64;

interface FieldPlan {
  /** `,"name":` in little-endian words, the last one padded, since four bytes are stored as fast as one. */
  readonly lead: Int32Array;
  readonly leadBytes: number;
  readonly quotesStrings: boolean;
  readonly encode: (cell: Value) => string;
}

const out = new ByteWriter();

/** Encodes each row as an object between `before` and `after`. */
function objectEncoder(before: string, after: string): (data: RowSet) => Buffer {
  const planOf = perSchema((columns) =>
    columns.map(({ name, type }): FieldPlan => {
      const lead = Buffer.from(`,${jsonString(name)}:`);
      const padded = Buffer.concat([lead], Math.ceil(lead.length / 4) * 4);
      return {
        lead: Int32Array.from({ length: padded.length / 4 }, (_, word) => padded.readInt32LE(word * 4)),
        leadBytes: lead.length,
        quotesStrings: !UNQUOTED.includes(type.kind),
        encode: jsonEncoder(type),
      };
    }),
  );
  return (data) => {
    const fields = planOf(data);
    const writeNextCell = data.jsonCells?.();
    const rows = writeNextCell ? [] : data.rows();
    out.length = 0;
    let row = 0;
    let index = 0;
    try {
      for (; row < data.length; row++) {
        const cells = writeNextCell ? undefined : (rows[row] as Row);
        out.utf8(before);
        const start = out.length;
        for (index = 0; index < fields.length; index++) {
          const field = fields[index] as FieldPlan;
          if (cells && cells[index] === undefined) continue;
          writeLead(field, out);
          if (writeNextCell) writeNextCell(out);
          else writeCell(field, cells?.[index], out);
        }
        // The brace takes the place of the first field's comma.
        if (out.length === start) out.claim(1);
        out.bytes[start] = OPEN_BRACE;
        out.byte(CLOSE_BRACE);
        out.utf8(after);
      }
    } catch (error) {
      throw blame(error, data, row, index);
    }
    return out.take();
  };
}

function writeLead({ lead, leadBytes }: FieldPlan, out: ByteWriter): void {
  const start = out.claim(lead.length * 4);
  const { view } = out;
  for (let word = 0; word < lead.length; word++) view.setInt32(start + word * 4, lead[word] as number, true);
  out.length = start + leadBytes;
}

function writeCell({ quotesStrings, encode }: FieldPlan, cell: Value, out: ByteWriter): void {
  if (quotesStrings && typeof cell === 'string' && writePlainString(cell, out)) return;
  out.utf8(cell === null ? 'null' : encode(cell));
}

/** Writes short ASCII text that needs no escapes. For any other, writes nothing and gives false. */
function writePlainString(text: string, out: ByteWriter): boolean {
  const { length } = text;
  if (length > SHORT_TEXT) return false;
  const start = out.claim(length + 2);
  const { bytes } = out;
  for (let index = 0; index < length; index++) {
    const code = text.charCodeAt(index);
    if (code < SPACE || code > 0x7f || code === QUOTE || code === BACKSLASH) {
      out.length = start;
      return false;
    }
    bytes[start + 1 + index] = code;
  }
  bytes[start] = QUOTE;
  bytes[start + 1 + length] = QUOTE;
  return true;
}

export function jsonLinesEncoder(): Encoder<Buffer> {
  return { encode: objectEncoder('', '\n'), place: (rows) => rows, ending: () => Buffer.alloc(0) };
}

/** The array stays open if the job fails, so that no reader takes a part for the whole. */
export function jsonArrayEncoder(): Encoder<Buffer> {
  let isOpen = false;
  return {
    encode: objectEncoder(',\n', ''),
    place(rows) {
      if (isOpen || rows.length === 0) return rows;
      isOpen = true;
      return Buffer.concat([Buffer.from('['), rows.subarray(1)]);
    },
    ending: () => Buffer.from(isOpen ? '\n]\n' : '[]\n'),
  };
}
