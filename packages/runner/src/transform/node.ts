import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { messageOf, type NodeDefinition, quoted, RowlineError } from '@rowline/core';
import { didYouMean, importExports, parseOptions } from '@rowline/core/internal';
import { z } from 'zod';
import { type TransformFunction, transform } from './transform';

const options = z.strictObject({
  module: z.string().min(1).describe('The path of a JavaScript module, from the folder of the DAG file.'),
  export: z
    .string()
    .min(1)
    .default('default')
    .describe('The name under which the module exports the function.'),
});

export const transformNode: NodeDefinition<typeof options> = {
  command: 'transform',
  role: 'transform',
  description:
    'Calls a function of yours with each record. It returns a record, an array of records, or null to drop it, and may be async. If it throws, the record becomes a dead letter.',
  options,
  async create(given, { baseDir }) {
    const { module, export: name } = parseOptions('transform', options, given);
    const path = resolve(baseDir, module);
    const members = await importExports(pathToFileURL(path).href).catch((cause: unknown) => {
      const message = `transform: cannot load ${path}: ${messageOf(cause)}`;
      throw new RowlineError('config', 'BAD_MODULE', message, { option: 'module', cause });
    });
    const change = Object.hasOwn(members, name) ? members[name] : undefined;
    if (typeof change === 'function') return transform(change as TransformFunction);
    const functions = Object.keys(members).filter((key) => typeof members[key] === 'function');
    const message = `transform: ${path} exports no function ${quoted(name)}${didYouMean(name, functions)}`;
    throw new RowlineError('config', 'BAD_MODULE', message, { option: 'export' });
  },
};
