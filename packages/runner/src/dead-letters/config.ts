import { z } from 'zod';

export const dlqConfigSchema = z
  .strictObject({
    type: z
      .enum(['table', 'file'])
      .describe('`table` is `rowline_dead_letters` in the target. `file` is JSON lines.'),
    path: z
      .string()
      .min(1)
      .optional()
      .describe('The file; `dead-letters.jsonl` in the state folder unless given.'),
  })
  .refine(({ type, path }) => type === 'file' || path === undefined, {
    path: ['path'],
    message: 'goes with "type: file"',
  })
  .describe('Where dead letters go: by default the table if the position is in the target, else the file.');

export type DlqConfig = z.infer<typeof dlqConfigSchema>;
