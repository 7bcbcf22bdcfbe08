import { type ColumnType, jsonEncoder, jsonString, type Row, type RowSet, type Value } from '@rowline/core';
import { blame, type Encoder, perSchema } from '../output/encoder';

/** Whatever JSON might escape in a string. */
const SPECIAL = /[^ !#-[\]-\ud7ff]/;
/** When a cell that is a string needs nothing but quotes around it. For other kinds, it depends on the text. */
const QUOTES_SUFFICE: Partial<Record<ColumnType['kind'], boolean>> = {
  date: true,
  time: true,
  timestamp: true,
  timestamptz: true,
  uuid: true,
  decimal: false,
  json: false,
};

/** What an object has so far. Joining strings is most of the work, so all between two values is one string. */
const [NOTHING, VALUE, OPEN_STRING] = [0, 1, 2];

interface FieldPlan {
  /** What comes before a value, by what the object has so far. */
  readonly beforeValue: readonly string[];
  readonly beforeString: readonly string[];
  readonly quotesSuffice: boolean | undefined;
  readonly encode: (cell: Value) => string;
}

/** Encodes each row as an object between `before` and `after`. */
function objectEncoder(before: string, after: string): (data: RowSet) => Buffer {
  const endings = [`${before}{}`, '}', '"}'].map((ending) => ending + after);
  const planOf = perSchema((columns) =>
    columns.map(({ name, type }): FieldPlan => {
      // `join` gives a flat string, where `+` would give a tree to be walked again for every row.
      const leads = (quote: string): string[] =>
        [`${before}{`, ',', '",'].map((lead) => [lead, jsonString(name), ':', quote].join(''));
      return {
        beforeValue: leads(''),
        beforeString: leads('"'),
        quotesSuffice: QUOTES_SUFFICE[type.kind],
        encode: jsonEncoder(type),
      };
    }),
  );
  return (data) => encodeObjects(data, planOf(data), endings);
}

function encodeObjects(data: RowSet, fields: readonly FieldPlan[], endings: readonly string[]): Buffer {
  const rows = data.rows();
  let text = '';
  let row = 0;
  let index = 0;
  try {
    for (; row < rows.length; row++) {
      const cells = rows[row] as Row;
      let soFar = NOTHING;
      for (index = 0; index < fields.length; index++) {
        const cell = cells[index];
        if (cell === undefined) continue;
        const field = fields[index] as FieldPlan;
        if (typeof cell === 'string' && (field.quotesSuffice ?? !SPECIAL.test(cell))) {
          text = text + field.beforeString[soFar] + cell;
          soFar = OPEN_STRING;
        } else {
          text = text + field.beforeValue[soFar] + (cell === null ? 'null' : field.encode(cell));
          soFar = VALUE;
        }
      }
      text += endings[soFar];
    }
  } catch (error) {
    throw blame(error, data, row, index);
  }
  return Buffer.from(text);
}

export function jsonLinesEncoder(): Encoder {
  return { encode: objectEncoder('', '\n'), place: (rows) => rows, ending: () => '' };
}

/** The array stays open if the job fails, so that no reader takes a part for the whole. */
export function jsonArrayEncoder(): Encoder {
  let isOpen = false;
  return {
    encode: objectEncoder(',\n', ''),
    place(rows) {
      if (isOpen || rows.length === 0) return rows;
      isOpen = true;
      return Buffer.concat([Buffer.from('['), rows.subarray(1)]);
    },
    ending: () => (isOpen ? '\n]\n' : '[]\n'),
  };
}
