import type { Readable } from 'node:stream';
import type { Batch, NodeContext, NodeDefinition, ReadRequest, Source } from '@rowline/core';
import { parseOptions } from '@rowline/core/internal';
import { loadFormat } from '@rowline/formats';
import { type StdinOptions, stdinOptions } from './options';

/**
 * Reads records from standard input, or from `stream`, which is destroyed when the read ends.
 *
 * @example
 * ```ts
 * import { createReadStream } from 'node:fs';
 * import { stdinSource } from '@rowline/stdio';
 *
 * const source = stdinSource({ encodingType: 'CSV' }, createReadStream('prices.csv'));
 * ```
 */
export function stdinSource(options: StdinOptions = {}, stream?: Readable): Source {
  const settings = parseOptions('stdin', stdinOptions, options);

  async function* read({ log, signal }: NodeContext, { batchRows }: ReadRequest): AsyncGenerator<Batch> {
    const format = await loadFormat(settings.encodingType);
    const origin = { stream: () => stream ?? process.stdin };
    for await (const { batch } of format.read(origin, settings, { batchRows, log, signal })) yield batch;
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
