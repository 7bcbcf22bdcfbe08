import type { NodeDefinition } from '@rowline/core';
import { dlqConfigSchema } from '@rowline/runner';
import { z } from 'zod';

const nodeIds = z.union([z.array(z.string()), z.string()], { error: 'expected a node id or a list of them' });

export const fileSchema = z.strictObject({
  jobContext: z.unknown().optional().describe('Credentials, and the settings of the whole job.'),
  dag: z.array(z.unknown()).describe('The nodes.'),
});

export const jobContextSchema = z.strictObject({
  jobId: z
    .string()
    .min(1)
    .optional()
    .describe("Names the job's checkpoints and dead letters. Unless given, each sink's target does."),
  maxParallel: z
    .int()
    .positive()
    .optional()
    .describe('The most batch branches that run at once; 4 unless given.'),
  maxConnections: z
    .int()
    .positive()
    .optional()
    .describe('The most connections that write to one database, and the most that poll it; 10 unless given.'),
  otherProperties: z
    .record(z.string(), z.unknown())
    .optional()
    .describe('Credentials by id, for the `credentialId` of a node.'),
  metricTags: z.record(z.string(), z.string()).optional().describe('Labels for every metric.'),
  dlqConfig: dlqConfigSchema.optional(),
});

export const credentialSchema = z.strictObject({
  username: z.string().describe('The user to log in as.'),
  password: z.string().optional().describe('Its password, exactly as typed.'),
});

export const nodeSchema = z.strictObject({
  id: z.string().min(1).describe('Names the node in `outputs`, logs, metrics and checkpoints.'),
  commandName: z
    .string()
    .describe('The kind of node: a built-in command, or a module or package of your own.'),
  config: z.unknown().optional().describe('The options of that kind.'),
  outputs: nodeIds.optional().describe('The nodes that get its rows.'),
  after: nodeIds.optional().describe("Nodes whose branches must succeed before this node's branch starts."),
});

const credentialId = z
  .string()
  .optional()
  .describe('The id of a credential in `jobContext.otherProperties`.');

/** A node's options as a DAG file gives them, without the rules that tie one option to another. */
export function configSchema({ options }: NodeDefinition): z.ZodObject {
  const fields = Object.entries(options.shape).map(([name, field]) =>
    name === 'credentials' ? ['credentialId', credentialId] : [name, field],
  );
  const shape = Object.fromEntries(fields);
  if (!takesAnyOption(options)) return z.strictObject(shape);
  return z.object({ credentialId, ...shape }).catchall(options.def.catchall as z.ZodType);
}

export function takesAnyOption({ def: { catchall } }: z.ZodObject): boolean {
  return catchall !== undefined && !(catchall instanceof z.ZodNever);
}
