import { type DagNode, isRowlineError, type NodeDefinition, quoted } from '@rowline/core';
import { didYouMean, optionProblems } from '@rowline/core/internal';
import { type Entry, fieldsOf, textOf, typedFor } from './entry';
import type { Findings } from './problems';
import { configSchema, credentialSchema, takesAnyOption } from './schema';

export interface NodeSurroundings {
  /** Where relative paths start. */
  readonly baseDir: string;
  readonly credentials: ReadonlyMap<string, Entry>;
  readonly findings: Findings;
}

const madeWith = new WeakMap<DagNode, Readonly<Record<string, unknown>>>();

/** The options that a node was made with, its login among them. */
export function optionsOf(node: DagNode): Readonly<Record<string, unknown>> {
  return madeWith.get(node) ?? {};
}

/** Makes a node from its `config`, or reports why it cannot. Connects to nothing. */
export async function createNode(
  definition: NodeDefinition,
  config: Entry,
  label: string,
  surroundings: NodeSurroundings,
): Promise<DagNode | undefined> {
  const { baseDir, findings } = surroundings;
  const schema = configSchema(definition);
  const { credentialId } = findings.section(schema, config, label, `${label}: config`);
  const given = Object.entries(typedFor(schema, config) ?? {});
  // An unknown option has been reported, and must not hide the faults of the others.
  const isKnown = (name: string): boolean => takesAnyOption(schema) || Object.hasOwn(schema.shape, name);
  const options = Object.fromEntries(given.filter(([name]) => isKnown(name)));
  delete options.credentialId;
  if (typeof credentialId === 'string')
    options.credentials = credential(credentialId, config, label, surroundings);
  // Only the node's own schema has the rules that tie one option to another.
  const problems = optionProblems(definition.options, options);
  for (const { option, message } of problems) findings.atOption(config, option, `${label}: ${message}`);
  if (problems.length > 0) return undefined;
  try {
    const node = await definition.create(options, { baseDir });
    madeWith.set(node, { ...options, baseDir });
    return node;
  } catch (error) {
    if (!isRowlineError(error, 'config')) throw error;
    findings.atOption(config, error.details.option, `${label}: ${error.message}`);
    return undefined;
  }
}

function credential(
  id: string,
  config: Entry,
  label: string,
  { credentials, findings }: NodeSurroundings,
): object | undefined {
  const entry = credentials.get(id);
  if (!entry) {
    const hint = didYouMean(id, [...credentials.keys()]);
    findings.atOption(
      config,
      'credentialId',
      `${label}: no credential ${quoted(id)} in jobContext.otherProperties${hint}`,
    );
    return undefined;
  }
  const fields = fieldsOf(entry);
  const known = Object.keys(credentialSchema.shape);
  const name = `credential ${quoted(id)}`;
  for (const [field, value] of fields) {
    if (!known.includes(field)) {
      // The stray name may be part of a password, so it is not repeated.
      findings.error(value.line, `${name} takes only username and password${didYouMean(field, known)}`);
    } else if (textOf(value) === undefined) {
      findings.error(value.line, `${name}: ${field} must be text; put it in single quotes`);
    }
  }
  if (!fields.has('username')) findings.atOption(entry, undefined, `${name} has no username`);
  const [username, password] = known.map((field) => textOf(fields.get(field)));
  return username === undefined ? undefined : { username, password };
}
