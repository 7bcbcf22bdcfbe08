import type { Readable } from 'node:stream';
import type { Batch, NodeContext, NodeDefinition, ReadRequest, Source } from '@rowline/core';
import { parseOptions } from '@rowline/core/internal';
import { readCsv } from './csv/read';
import { readBatches } from './input/batches';
import { Input } from './input/input';
import { ArrayFramer, LineFramer, ObjectFramer } from './json/framers';
import { JsonParser } from './json/parser';
import { type StdinOptions, stdinOptions } from './options';

const JSON_FRAMERS = { JSON_OBJECT_LINE: LineFramer, JSON_OBJECT: ObjectFramer, JSON_ARRAY: ArrayFramer };

/** Reads records from standard input, or from `stream`, which is destroyed when the read ends. */
export function stdinSource(options: StdinOptions = {}, stream?: Readable): Source {
  const settings = parseOptions('stdin', stdinOptions, options);
  const { encodingType, encoding, maxRecordBytes } = settings;

  async function* read({ log, signal }: NodeContext, { batchRows }: ReadRequest): AsyncGenerator<Batch> {
    const input = new Input(stream ?? process.stdin, encoding, signal);
    try {
      if (encodingType === 'CSV') yield* readCsv(input, settings, batchRows, log);
      else
        yield* readBatches(
          input,
          new JSON_FRAMERS[encodingType](maxRecordBytes),
          new JsonParser(),
          batchRows,
        );
    } finally {
      input.close();
    }
  }

  return {
    role: 'source',
    resumable: false,
    bounded: true,
    emits: ['insert'],
    repeatable: false,
    plan: async () => ({ identity: {}, parts: [{ id: '', read }] }),
  };
}

export const stdinNode: NodeDefinition<typeof stdinOptions> = {
  command: 'stdin',
  role: 'source',
  description: 'Reads JSON or CSV records from standard input.',
  options: stdinOptions,
  create: (options) => stdinSource(options),
};
