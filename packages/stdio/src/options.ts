import { z } from 'zod';

export const ENCODING_TYPES = ['JSON_OBJECT_LINE', 'JSON_OBJECT', 'JSON_ARRAY', 'CSV'] as const;

const MEBIBYTE = 1024 * 1024;

const encodingType = z.enum(ENCODING_TYPES).default('JSON_OBJECT_LINE');

const delimiter = z
  .string()
  .transform((text) => (text === '\\t' ? '\t' : text))
  .refine((text) => /^[\t!#-&(-/:-@[\]-`{-~]$/.test(text), 'must be a tab or one ASCII punctuation mark')
  .optional();

function isEncoding(label: string): boolean {
  try {
    new TextDecoder(label);
    return true;
  } catch {
    return false;
  }
}

export const stdinOptions = z.strictObject({
  encodingType: encodingType.describe(
    'The format: one JSON object a line, objects laid out in any way, an array of objects, or CSV with a header.',
  ),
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
    .describe('CSV: remove the apostrophe that `stdout` puts before text that looks like a formula.'),
});

export const stdoutOptions = z.strictObject({
  encodingType: encodingType.describe(
    'The format. `JSON_OBJECT_LINE` and `JSON_OBJECT` both write one object a line.',
  ),
  delimiter: delimiter.describe('CSV: what separates cells. A comma unless given.'),
  columns: z
    .union([z.string().transform((text) => text.split(',').map((name) => name.trim())), z.array(z.string())])
    .refine((names) => names.length > 0 && new Set(names).size === names.length, 'must name each column once')
    .optional()
    .describe(
      'CSV: the header, as a list or a comma-separated string. Unless given, the first batch sets it.',
    ),
  escapeFormulas: z
    .boolean()
    .default(true)
    .describe('CSV: put an apostrophe before text that a spreadsheet would run as a formula.'),
});

export type StdinOptions = z.input<typeof stdinOptions>;
export type StdinSettings = z.output<typeof stdinOptions>;
export type StdoutOptions = z.input<typeof stdoutOptions>;
export type StdoutSettings = z.output<typeof stdoutOptions>;
