import * as z from 'zod';

export const TEXT_ENCODING_TYPES = [
  'JSON_OBJECT_LINE',
  'JSON_OBJECT',
  'JSON_ARRAY',
  'JSON',
  'CSV',
  'TSV',
] as const;

export type EncodingType = (typeof TEXT_ENCODING_TYPES)[number] | 'PARQUET';

const MEBIBYTE = 1024 * 1024;
const OTHER_NAMES: Readonly<Record<string, EncodingType>> = {
  JSONL: 'JSON_OBJECT_LINE',
  NDJSON: 'JSON_OBJECT_LINE',
};

/** Takes the name of a format in any letter case. */
export function encodingTypeOption<const Types extends readonly EncodingType[]>(
  types: Types,
): z.ZodType<Types[number], Types[number] | Lowercase<Types[number]>> {
  const normalise = (given: unknown): unknown => {
    if (typeof given !== 'string') return given;
    return OTHER_NAMES[given.toUpperCase()] ?? given.toUpperCase();
  };
  return z.preprocess(normalise, z.enum(types)) as never;
}

const delimiter = z
  .string()
  .transform((text) => (text === '\\t' ? '\t' : text))
  .refine((text) => /^[\t!#-&(-/:-@[\]-`{-~]$/.test(text), 'must be a tab or one ASCII punctuation mark')
  .optional();

const mark = z
  .string()
  .regex(/^[!-/:-@[-`{-~]?$/, 'must be one ASCII punctuation mark, or empty')
  .optional();

const columns = z
  .union([z.string().transform((text) => text.split(',').map((name) => name.trim())), z.array(z.string())])
  .refine((names) => names.length > 0 && new Set(names).size === names.length, 'must name each column once')
  .optional();

function isEncoding(label: string): boolean {
  try {
    new TextDecoder(label);
    return true;
  } catch {
    return false;
  }
}

/** The options of every node that reads a format. */
export const readOptions = {
  encoding: z
    .string()
    .refine(isEncoding, 'must name a character encoding, such as utf-8, utf-16le or windows-1252')
    .default('utf-8')
    .describe('The character encoding of input that has no byte-order mark.'),
  maxRecordBytes: z
    .int()
    .min(1)
    .max(256 * MEBIBYTE)
    .default(64 * MEBIBYTE)
    .describe('The largest record, in bytes of UTF-8. A larger one ends the job.'),
  delimiter: delimiter.describe(
    'CSV: what separates cells. Unless given, the first lines choose among comma, semicolon, tab and `|`.',
  ),
  quote: mark.describe(
    'CSV: the mark around quoted cells, or empty if nothing is quoted. Unless given it is `"`, or none where the first lines show that.',
  ),
  escape: mark.describe(
    'CSV: the mark that makes the next character plain text, or empty for none. Unless given it is none, or a backslash where the first lines show that.',
  ),
  header: z
    .boolean()
    .optional()
    .describe(
      "CSV: whether the first record names the columns. With `false`, the cells are taken in the order of the table's columns. Unless given, a first record that looks like a row is refused.",
    ),
  columns: columns.describe(
    "CSV: names for the cells, as a list or a comma-separated string. They replace the header's own.",
  ),
  nullText: z
    .union([z.string().transform((text) => [text]), z.array(z.string()).min(1)])
    .optional()
    .describe(
      'CSV: the cell, or a list of cells, that is NULL unless quoted. Unless given, the empty cell and `\\N`.',
    ),
  repeatedHeader: z
    .enum(['SKIP', 'KEEP'])
    .optional()
    .describe(
      'CSV: whether a later record that equals the header is skipped, or kept as a row. Unless given it is skipped, or refused in a file of one column.',
    ),
  decimalSeparator: z
    .enum(['.', ','])
    .optional()
    .describe('CSV: the decimal mark. It settles numbers such as `1,234`.'),
  dateOrder: z
    .enum(['DMY', 'MDY'])
    .optional()
    .describe('CSV: whether the day or the month comes first. It settles dates such as `03/04/2026`.'),
  skipLines: z
    .int()
    .min(0)
    .max(1000)
    .optional()
    .describe('CSV: the number of lines above the header. Unless given, a title is recognised by its shape.'),
  escapeFormulas: z
    .boolean()
    .default(true)
    .describe('CSV: remove the apostrophe that Rowline puts before text that looks like a formula.'),
};

/** The options of every node that writes a format. */
export const writeOptions = {
  changeColumns: z
    .boolean()
    .optional()
    .describe(
      'Start each row with `_table`, `_op` and `_position`. Unless given, they are added where the source names its tables, or does more than insert.',
    ),
  delimiter: delimiter.describe('CSV: what separates cells. A comma unless given.'),
  header: z.boolean().default(true).describe('CSV: write the names of the columns first.'),
  columns: columns.describe(
    'CSV and Parquet: the columns, as a list or a comma-separated string. Unless given, the first rows set them.',
  ),
  nullText: z
    .string()
    .regex(/^[^",;|\t\r\n]*$/, 'must have no quote, delimiter or line break')
    .default('')
    .describe('CSV: what is written for NULL.'),
  escapeFormulas: z
    .boolean()
    .default(true)
    .describe('CSV: put an apostrophe before text that a spreadsheet would run as a formula.'),
};

export type ReadSettings = z.output<z.ZodObject<typeof readOptions>> & {
  readonly encodingType: EncodingType;
  /** How many times its size compressed data may grow. */
  readonly maxExpansion?: number;
};

export type WriteSettings = z.output<z.ZodObject<typeof writeOptions>> & {
  readonly encodingType: EncodingType;
  /** Parquet: the codec of its pages. */
  readonly compression?: 'SNAPPY' | 'GZIP' | 'BROTLI' | 'NONE';
  /** Parquet: columns that have no type take the one that their first values show. */
  readonly inferTypes?: boolean;
};
