import type { Writable } from 'node:stream';
import type { NodeDefinition, Sink } from '@rowline/core';
import { parseOptions, standardOutput } from '@rowline/core/internal';
import { acceptedOperations, EncodingSession, loadFormat } from '@rowline/formats';
import { type StdoutOptions, stdoutOptions } from './options';
import { StreamDestination } from './stream-destination';

/**
 * Writes rows to standard output, or to `stream`, which is left open.
 *
 * @example
 * ```ts
 * import { pipe } from '@rowline/runner';
 * import { stdinSource, stdoutSink } from '@rowline/stdio';
 *
 * await pipe(stdinSource({ encodingType: 'CSV' }), stdoutSink({ encodingType: 'JSON_ARRAY' }));
 * ```
 */
export function stdoutSink(options: StdoutOptions = {}, stream?: Writable): Sink {
  const settings = parseOptions('stdout', stdoutOptions, options);
  return {
    role: 'sink',
    target: 'stdout',
    accepts: acceptedOperations(settings.changeColumns),
    onRepeat: 'duplicates',
    atLeastOnce: true,
    singleSession: true,
    async open({ signal }) {
      const encoder = (await loadFormat(settings.encodingType)).encoder(settings);
      const destination = new StreamDestination(stream ?? standardOutput(), encoder, signal);
      return new EncodingSession(destination, settings.changeColumns);
    },
  };
}

export const stdoutNode: NodeDefinition<typeof stdoutOptions> = {
  command: 'stdout',
  role: 'sink',
  description: 'Writes rows to standard output as JSON or CSV.',
  options: stdoutOptions,
  create: (options) => stdoutSink(options),
};
