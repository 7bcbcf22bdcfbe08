import { encodingTypeOption, readOptions, TEXT_ENCODING_TYPES, writeOptions } from '@rowline/formats';
import * as z from 'zod';

const encodingType = encodingTypeOption(TEXT_ENCODING_TYPES)
  .default('JSON_OBJECT_LINE')
  .describe('The [format](../formats.md), in any letter case.');

export const stdinOptions = z.strictObject({ encodingType, ...readOptions });
export const stdoutOptions = z.strictObject({ encodingType, ...writeOptions });

export type StdinOptions = z.input<typeof stdinOptions>;
export type StdoutOptions = z.input<typeof stdoutOptions>;
