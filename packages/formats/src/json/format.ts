import { isSpace, OPEN_BRACKET } from '../ascii';
import type { Chunk, Format, FormatRequest } from '../format';
import { readBatches } from '../input/batches';
import { type Input, readText } from '../input/input';
import type { ReadSettings } from '../options';
import { jsonArrayEncoder, jsonLinesEncoder } from './encoder';
import { ArrayFramer, LineFramer, ObjectFramer } from './framers';
import { JsonParser } from './parser';

/** More white space than this before the first value is not waited out. */
const LONGEST_LEAD_BYTES = 64 * 1024;

export const json: Format = {
  read: (origin, settings, request) =>
    readText(origin, settings, request, (input) => readJson(input, settings, request)),
  encoder: ({ encodingType }) =>
    encodingType === 'JSON' || encodingType === 'JSON_ARRAY' ? jsonArrayEncoder() : jsonLinesEncoder(),
};

async function* readJson(
  input: Input,
  settings: ReadSettings,
  request: FormatRequest,
): AsyncGenerator<Chunk> {
  const { encodingType, maxRecordBytes } = settings;
  const isArray = encodingType === 'JSON' ? await startsWithArray(input) : encodingType === 'JSON_ARRAY';
  const RecordFramer = encodingType === 'JSON_OBJECT_LINE' ? LineFramer : ObjectFramer;
  const framer = isArray ? new ArrayFramer(maxRecordBytes) : new RecordFramer(maxRecordBytes);
  yield* readBatches(input, framer, new JsonParser(), request);
}

/** Looks at the start of the input, and puts it back. */
async function startsWithArray(input: Input): Promise<boolean> {
  let head = Buffer.alloc(0);
  let first: number | undefined;
  while (first === undefined && head.length < LONGEST_LEAD_BYTES) {
    const piece = await input.next();
    if (typeof piece === 'string') break;
    head = Buffer.concat([head, piece]);
    first = piece.find((byte) => !isSpace(byte));
  }
  input.unread(head);
  return first === OPEN_BRACKET;
}
