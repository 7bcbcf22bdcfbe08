import type { z } from 'zod';
import { RowlineError } from '../errors';
import { didYouMean } from '../suggest';
import type { Sink } from './sink';
import type { Source, Transform } from './source';

export type DagNode = Source | Transform | Sink;

/** A kind of node that DAG files can name. Its schema also gives its reference page and JSON Schema. */
export interface NodeDefinition<Schema extends z.ZodObject = z.ZodObject> {
  /** Its `commandName`. */
  readonly command: string;
  readonly role: DagNode['role'];
  readonly description: string;
  /** Strict, with every option described. A DAG file gives `credentials` through `credentialId`. */
  readonly options: Schema;
  /** Connects to nothing. `baseDir` is where relative paths in the options start. */
  create(options: z.input<Schema>, environment: { readonly baseDir: string }): DagNode | Promise<DagNode>;
}

export interface OptionProblem {
  readonly option: string;
  readonly message: string;
}

/** Every problem with the options, each in a sentence that names the option and never its value. */
export function optionProblems(schema: z.ZodObject, options: unknown): OptionProblem[] {
  const result = schema.safeParse(options, { reportInput: true });
  return (result.error?.issues ?? []).flatMap((issue): OptionProblem[] => {
    const option = issue.path.join('.');
    if (issue.code === 'unrecognized_keys') {
      const known = option ? [] : Object.keys(schema.shape);
      return issue.keys.map((key) => ({
        option: option || key,
        message: `unknown option "${option ? `${option}.` : ''}${key}"${didYouMean(key, known)}`,
      }));
    }
    if (!option) return [{ option, message: issue.message }];
    if (issue.code === 'custom') return [{ option, message: `${option} ${issue.message}` }];
    if (issue.input === undefined) return [{ option, message: `${option} is required` }];
    return [{ option, message: `${option}: ${issue.message}` }];
  });
}

export function parseOptions<Schema extends z.ZodObject>(
  command: string,
  schema: Schema,
  options: unknown,
): z.output<Schema> {
  const result = schema.safeParse(options);
  if (result.success) return result.data;
  const problems = optionProblems(schema, options);
  const message = `${command}: ${problems.map((problem) => problem.message).join('; ')}`;
  throw new RowlineError('config', 'BAD_OPTIONS', message, { option: problems[0]?.option });
}
