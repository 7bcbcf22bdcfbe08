import { z } from 'zod';
import type { Logger, NodeContext, Problem } from '../contracts/context';
import { type DagNode, type NodeDefinition, parseOptions } from '../contracts/node';
import { isRowlineError, messageOf, RowlineError } from '../errors';
import { isNetworkError } from '../network';
import { redact } from '../redact';
import { digestsOf, secretsOf } from './option-digests';

/** The options of a connector that declares none: any are accepted, and none is checked. */
export type AnyOptions = z.ZodObject<Record<never, never>, z.core.$loose>;

/** What every function of a connector is given. */
export interface ConnectorContext<Options> {
  /** Checked, and with their defaults filled in. */
  readonly options: Options;
  /** Aborts when the connector must stop waiting. Pass it on to `fetch` and the like. */
  readonly signal: AbortSignal;
  readonly log: Logger;
  /** Where relative paths start: the folder of the DAG file, or else the working directory. */
  readonly baseDir: string;
}

/** What the definitions of sources and of sinks have in common. */
export interface ConnectorDefinition<Schema extends z.ZodObject> {
  /** Starts its error messages. */
  readonly name?: string;
  readonly description?: string;
  /** A Zod 4 object. An option that it does not list is refused, unless it is a loose object. */
  readonly options?: Schema;
  /** Whether another try might succeed. A failure of the network counts as transient without this. */
  isTransient?(error: unknown): boolean;
  /** For `rowline check`. It changes nothing, and throws or returns whatever would go wrong. */
  // biome-ignore lint/suspicious/noConfusingVoidType: a function with no return statement must fit
  check?(context: ConnectorContext<z.output<Schema>>): Awaitable<readonly Problem[] | void>;
}

export type Awaitable<Result> = Result | PromiseLike<Result>;

/** Call it to make a node in code, or export it as a module's default for a DAG file to name. */
export interface NodeFactory<Schema extends z.ZodObject, Node extends DagNode>
  extends NodeDefinition<Schema> {
  (
    ...options: Record<never, never> extends z.input<Schema>
      ? [options?: z.input<Schema>]
      : [options: z.input<Schema>]
  ): Node;
}

/** A definition together with the options of one node. It turns what the definition throws into Rowline's errors. */
export class Connector<Schema extends z.ZodObject> {
  readonly name: string;
  readonly options: z.output<Schema>;
  readonly #definition: ConnectorDefinition<Schema>;
  readonly #given: object;
  readonly #baseDir: string;

  constructor(definition: ConnectorDefinition<Schema>, node: NodeDefinition, given: object, baseDir: string) {
    this.name = node.command;
    this.options = parseOptions(node.command, node.options as Schema, given);
    this.#definition = definition;
    this.#given = given;
    this.#baseDir = baseDir;
  }

  /** Stands in a checkpoint for each option that was given. A new default in the connector changes none. */
  get digests(): Record<string, string> {
    return digestsOf(this.#given);
  }

  contextOf({ log, signal }: NodeContext): ConnectorContext<z.output<Schema>> {
    return { options: this.options, signal, log, baseDir: this.#baseDir };
  }

  async call<Result>(task: () => Awaitable<Result>): Promise<Result> {
    try {
      return await task();
    } catch (error) {
      throw this.#classified(error);
    }
  }

  async *iterate<Item>(task: () => AsyncIterable<Item> | Iterable<Item>): AsyncGenerator<Item, void> {
    try {
      yield* task();
    } catch (error) {
      throw this.#classified(error);
    }
  }

  async check(context: NodeContext): Promise<readonly Problem[]> {
    const problems = (await this.call(() => this.#definition.check?.(this.contextOf(context)))) ?? [];
    return problems.map((problem) => ({ ...problem, message: this.redact(problem.message) }));
  }

  redact(text: string): string {
    return redact(text, [...secretsOf(this.#given), ...secretsOf(this.options)]);
  }

  /** The connector's own code has broken a rule of `defineSource` or `defineSink`. */
  misuse(fault: string): RowlineError {
    return new RowlineError('fatal', 'BAD_CONNECTOR', `${this.name}: ${fault}`);
  }

  #classified(error: unknown): RowlineError {
    if (isRowlineError(error)) {
      const message = this.redact(error.message);
      return message === error.message
        ? error
        : new RowlineError(error.kind, error.code, message, error.details);
    }
    // `fetch` says only "fetch failed", and keeps the reason in the cause.
    const reason = error instanceof Error ? error.cause : undefined;
    const text = `${this.name}: ${messageOf(error)}${reason ? ` (${messageOf(reason)})` : ''}`;
    const blanked = this.redact(text);
    const message = blanked.trim().replace(/\s*\n\s*/g, ' ');
    const isTransient = [error, reason].some(isNetworkError) || this.#definition.isTransient?.(error);
    return new RowlineError(isTransient ? 'transient' : 'fatal', 'CONNECTOR_FAILED', message, {
      cause: blanked === text ? error : undefined,
    });
  }
}

export function nodeFactory<Schema extends z.ZodObject, Node extends DagNode>(
  role: Node['role'],
  definition: ConnectorDefinition<Schema>,
  makeNode: (connector: Connector<Schema>) => Node,
): NodeFactory<Schema, Node> {
  const create = (options: object = {}, baseDir = process.cwd()): Node =>
    makeNode(new Connector(definition, node, options, baseDir));
  const node: NodeDefinition = {
    command: definition.name ?? role,
    role,
    description: definition.description ?? '',
    options: schemaOf(definition.options),
    create: (options, { baseDir }) => create(options, baseDir),
  };
  const factory = (options?: object): Node => create(options);
  return Object.assign(factory, node as NodeDefinition<Schema>) as NodeFactory<Schema, Node>;
}

function schemaOf(options: z.ZodObject | undefined): z.ZodObject {
  if (options === undefined) return z.looseObject({});
  if (options.def?.type !== 'object') throw new TypeError('options must be made by z.object() of Zod 4');
  // Zod would drop a misspelled option without a word.
  return options.def.catchall ? options : options.strict();
}
