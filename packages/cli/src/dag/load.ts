import { createReadStream } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { isRowlineError, messageOf, quoted } from '@rowline/core';
import { type GraphNode, graphProblems, type NodeOutline } from '@rowline/runner';
import type { z } from 'zod';
import { definitionOf } from './commands';
import { type Entry, fieldsOf, itemsOf, textOf } from './entry';
import { LIMITS } from './limits';
import { createNode, type NodeSurroundings } from './node';
import { DagError, Findings } from './problems';
import { fileSchema, jobContextSchema, nodeSchema } from './schema';
import type { Environment } from './variables';
import { parseYaml } from './yaml';

export interface LoadedNode extends GraphNode {
  readonly command: string;
  /** Its options in the file, to find the line of one. */
  readonly config: Entry;
}

export interface Dag {
  readonly file?: string;
  readonly nodes: readonly LoadedNode[];
  readonly context: Omit<z.output<typeof jobContextSchema>, 'otherProperties'>;
}

export interface LoadOptions {
  readonly environment?: Environment;
  /** `false` if streaming branches will never end, so that nothing can be after them. */
  readonly once?: boolean;
}

interface DraftNode extends NodeOutline {
  readonly entry: Entry;
  /** Absent if it could not be made. */
  readonly loaded?: LoadedNode;
}

/** Reads a DAG file, or throws a `DagError` with everything that is wrong in it. Connects to nothing. */
export async function loadDag(file: string, options: LoadOptions = {}): Promise<Dag> {
  const findings = new Findings();
  const dag = await readDag(file, findings, options);
  if (findings.errors > 0) throw new DagError(file, findings);
  return dag;
}

/** As much of a DAG as is sound, with the rest in `findings`. */
export async function readDag(file: string, findings: Findings, options: LoadOptions = {}): Promise<Dag> {
  const { environment = process.env, once = true } = options;
  const text = await readText(file, findings);
  const root = text === undefined ? undefined : parseYaml(text, environment, findings);
  if (!root) return { file, nodes: [], context: {} };
  findings.section(fileSchema, withoutExtensions(root), 'the DAG file');
  const jobContext = mappingAt(root, 'jobContext');
  const list = fieldsOf(root).get('dag');
  const { otherProperties: _, ...context } = findings.section(jobContextSchema, jobContext, 'jobContext');
  const credentials = fieldsOf(mappingAt(jobContext, 'otherProperties'));
  const surroundings = { baseDir: dirname(resolve(file)), credentials, findings };
  const drafts = (await Promise.all(itemsOf(list).map((entry) => draftNode(entry, surroundings)))).flat();
  if (Array.isArray(list?.value) && drafts.length === itemsOf(list).length) {
    for (const { node, field, message } of graphProblems(drafts, { once })) {
      findings.atOption(drafts.findLast(({ id }) => id === node)?.entry ?? list, field, message);
    }
  }
  return { file, nodes: drafts.flatMap(({ loaded }) => loaded ?? []), context };
}

async function readText(file: string, findings: Findings): Promise<string | undefined> {
  try {
    // `end` is inclusive, so one byte past the limit is read, and no more even from a pipe.
    const bytes = await buffer(createReadStream(file, { end: LIMITS.bytes }));
    if (bytes.length <= LIMITS.bytes) return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
    findings.error(undefined, `the file is larger than the limit of ${LIMITS.bytes / 2 ** 20} MiB`);
  } catch (error) {
    findings.error(undefined, `cannot read the file: ${messageOf(error)}`);
  }
  return undefined;
}

async function draftNode(entry: Entry, surroundings: NodeSurroundings): Promise<DraftNode[]> {
  const { baseDir, findings } = surroundings;
  const idText = textOf(fieldsOf(entry).get('id'));
  const label = idText ? `node ${quoted(idText)}` : 'a node';
  const { id, commandName, outputs = [], after = [] } = findings.section(nodeSchema, entry, label);
  const definition =
    commandName === undefined
      ? undefined
      : await definitionOf(commandName, baseDir).catch((error: unknown) => {
          if (!isRowlineError(error, 'config')) throw error;
          findings.atOption(entry, 'commandName', `${label}: ${error.message}`);
          return undefined;
        });
  const config = mappingAt(entry, 'config');
  const node = definition && (await createNode(definition, config, label, surroundings));
  if (id === undefined) return [];
  const edges = { id, outputs: [outputs].flat(), after: [after].flat() };
  const streaming = node?.role === 'source' && !node.bounded;
  const loaded = node && { ...edges, command: definition.command, config, node };
  return [{ ...edges, role: definition?.role, streaming, node, entry, loaded }];
}

function mappingAt(parent: Entry, name: string): Entry {
  return fieldsOf(parent).get(name) ?? { line: parent.line, value: new Map() };
}

/** Top-level names that start with `x-` are the user's own, as a place for anchors. */
function withoutExtensions(root: Entry): Entry {
  if (!(root.value instanceof Map)) return root;
  return { ...root, value: new Map([...fieldsOf(root)].filter(([name]) => !name.startsWith('x-'))) };
}
