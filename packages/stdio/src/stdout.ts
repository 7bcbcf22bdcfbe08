import type { Writable } from 'node:stream';
import type { NodeDefinition, Sink } from '@rowline/core';
import { parseOptions } from '@rowline/core/internal';
import { CsvEncoder } from './csv/encoder';
import { jsonArrayEncoder, jsonLinesEncoder } from './json/encoder';
import { type StdoutOptions, type StdoutSettings, stdoutOptions } from './options';
import type { Encoder } from './output/encoder';
import { StreamWriter } from './output/writer';

/** Writes rows to standard output, or to `stream`, which is left open. */
export function stdoutSink(options: StdoutOptions = {}, stream?: Writable): Sink {
  const settings = parseOptions('stdout', stdoutOptions, options);
  return {
    role: 'sink',
    target: 'stdout',
    accepts: ['insert'],
    onRepeat: 'duplicates',
    atLeastOnce: true,
    singleSession: true,
    open: async ({ signal }) => new StreamWriter(stream ?? process.stdout, encoderFor(settings), signal),
  };
}

function encoderFor(settings: StdoutSettings): Encoder {
  if (settings.encodingType === 'CSV') return new CsvEncoder(settings);
  return settings.encodingType === 'JSON_ARRAY' ? jsonArrayEncoder() : jsonLinesEncoder();
}

export const stdoutNode: NodeDefinition<typeof stdoutOptions> = {
  command: 'stdout',
  role: 'sink',
  description: 'Writes rows to standard output as JSON or CSV.',
  options: stdoutOptions,
  create: (options) => stdoutSink(options),
};
