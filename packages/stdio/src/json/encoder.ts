import { jsonEncoder, jsonString, type Row, type RowSet, type Value } from '@rowline/core';
import { blame, type Encoder, perSchema } from '../output/encoder';

interface FieldPlan {
  /** The name and colon, as the first field of its object and as a later one. */
  readonly first: string;
  readonly later: string;
  readonly encode: (cell: Value) => string;
}

const planOf = perSchema((columns) =>
  columns.map(({ name, type }): FieldPlan => {
    const key = jsonString(name);
    return { first: `{${key}:`, later: `,${key}:`, encode: jsonEncoder(type) };
  }),
);

function encodeObjects(data: RowSet, before: string, after: string): Buffer {
  const fields = planOf(data);
  const rows = data.rows();
  let text = '';
  let row = 0;
  let index = 0;
  try {
    for (; row < rows.length; row++) {
      const cells = rows[row] as Row;
      let object = '';
      for (index = 0; index < fields.length; index++) {
        const cell = cells[index];
        if (cell === undefined) continue;
        const { first, later, encode } = fields[index] as FieldPlan;
        object += (object === '' ? first : later) + (cell === null ? 'null' : encode(cell));
      }
      text += `${before}${object || '{'}}${after}`;
    }
  } catch (error) {
    throw blame(error, data, row, index);
  }
  return Buffer.from(text);
}

export function jsonLinesEncoder(): Encoder {
  return { encode: (data) => encodeObjects(data, '', '\n'), place: (rows) => rows, ending: () => '' };
}

/** The array stays open if the job fails, so that no reader takes a part for the whole. */
export function jsonArrayEncoder(): Encoder {
  let isOpen = false;
  return {
    encode: (data) => encodeObjects(data, ',\n', ''),
    place(rows) {
      if (isOpen || rows.length === 0) return rows;
      isOpen = true;
      return Buffer.concat([Buffer.from('['), rows.subarray(1)]);
    },
    ending: () => (isOpen ? '\n]\n' : '[]\n'),
  };
}
