import { quoted } from '@rowline/core';
import { didYouMean } from '@rowline/core/internal';
import type { GraphProblem, JobOptions, NodeOutline } from '../api';

export type Ending = Pick<JobOptions, 'once'>;
type Edges = (id: string) => readonly string[];

/** Diamonds in a row double the paths each time. */
const MOST_PATHS = 1000;

/**
 * Everything that is wrong with the shape of a graph. Connects to nothing.
 *
 * @example
 * ```ts
 * import { graphProblems } from '@rowline/runner';
 *
 * const [problem] = graphProblems([{ id: 'orders', role: 'source' }]); // it has no outputs
 * ```
 */
export function graphProblems(nodes: readonly NodeOutline[], { once }: Ending = {}): GraphProblem[] {
  if (nodes.length === 0) return [{ message: 'the DAG has no nodes' }];
  const byId = new Map(nodes.map((node) => [node.id, node]));
  const problems = nodes.flatMap((node) => nodeProblems(node, nodes, byId));
  const outputs: Edges = (id) => [...new Set(byId.get(id)?.outputs)].filter((output) => byId.has(output));
  const cycle = findCycle([...byId.keys()], outputs);
  if (cycle) {
    const message = `the DAG has a cycle: ${cycle.map((id) => quoted(id)).join(' → ')}`;
    return [...problems, { node: cycle[0], field: 'outputs', message }];
  }
  return [...problems, ...pathProblems(nodes, outputs), ...orderProblems(nodes, { once })];
}

function nodeProblems(
  node: NodeOutline,
  nodes: readonly NodeOutline[],
  byId: ReadonlyMap<string, NodeOutline>,
): GraphProblem[] {
  const { id, role, outputs = [] } = node;
  const problems: GraphProblem[] = [];
  const report = (field: GraphProblem['field'], text: string): void => {
    problems.push({ node: id, field, message: `node ${quoted(id)} ${text}` });
  };
  if (byId.get(id) !== node) report('id', 'is defined twice');
  for (const field of ['outputs', 'after'] as const) {
    for (const name of (node[field] ?? []).filter((other) => !byId.has(other))) {
      report(field, `names an unknown node ${quoted(name)} in ${field}${didYouMean(name, [...byId.keys()])}`);
    }
  }
  for (const [index, output] of outputs.entries()) {
    if (outputs.indexOf(output) < index) report('outputs', `lists ${quoted(output)} twice in outputs`);
    else if (byId.get(output)?.role === 'source') {
      report('outputs', `sends rows to ${quoted(output)}, which is a source`);
    }
  }
  if (role === undefined) return problems;
  if (role === 'sink' && outputs.length > 0) report('outputs', 'is a sink, so it cannot have outputs');
  if (role !== 'sink' && outputs.length === 0) report('outputs', `is a ${role} with no outputs`);
  if (role !== 'source' && !nodes.some((other) => other.outputs?.includes(id))) {
    report('id', `is a ${role} that no node lists in its outputs`);
  }
  return problems;
}

function pathProblems(nodes: readonly NodeOutline[], outputs: Edges): GraphProblem[] {
  const counted = new Map<string, Map<string, number>>();
  const pathsFrom = (id: string): Map<string, number> => {
    const known = counted.get(id);
    if (known) return known;
    const ends = new Map(outputs(id).length === 0 ? [[id, 1]] : []);
    for (const [end, count] of outputs(id).flatMap((output) => [...pathsFrom(output)])) {
      ends.set(end, (ends.get(end) ?? 0) + count);
    }
    counted.set(id, ends);
    return ends;
  };
  const byId = new Map(nodes.map((node) => [node.id, node]));
  const sources = nodes.filter(({ role }) => role === 'source');
  const shared = nodes.flatMap(({ id, node }): GraphProblem[] => {
    const feeders = sources.filter((source) => pathsFrom(source.id).has(id));
    if (node?.role !== 'sink' || !node.replacesRows || feeders.length < 2) return [];
    const message = `node ${quoted(id)} has several sources, and with OVERWRITE each would delete the rows of the others`;
    return [{ node: id, field: 'id', message }];
  });
  const routes = sources.flatMap((source) =>
    [...pathsFrom(source.id)].flatMap(([sink, paths]) =>
      routeProblems(source, byId.get(sink) as NodeOutline, paths),
    ),
  );
  return [...shared, ...routes];
}

function routeProblems(from: NodeOutline, to: NodeOutline, paths: number): GraphProblem[] {
  const source = from.node?.role === 'source' ? from.node : undefined;
  const sink = to.node?.role === 'sink' ? to.node : undefined;
  const sourceName = quoted(from.id);
  const sinkName = quoted(to.id);
  const messages: string[] = [];
  if ((source?.resumable ?? from.streaming) && paths > 1) {
    const kind = from.streaming ? 'streaming' : 'resumable';
    messages.push(
      `${kind} source ${sourceName} reaches ${sinkName} by two paths, which one checkpoint cannot cover`,
    );
  } else if (paths > MOST_PATHS) {
    messages.push(`source ${sourceName} reaches ${sinkName} by more than ${MOST_PATHS} paths`);
  }
  if (sink?.replacesRows && from.streaming) {
    messages.push(
      `source ${sourceName} is a stream, which has no end at which OVERWRITE could replace the rows of ${sinkName}`,
    );
  }
  const refused = source?.emits.filter((op) => sink && !sink.accepts.includes(op)) ?? [];
  if (refused.length > 0) {
    messages.push(`source ${sourceName} emits ${refused.join(' and ')}, which ${sinkName} does not accept`);
  }
  if (source && !source.bounded && sink?.publishesAtEnd) {
    messages.push(
      `source ${sourceName} is a stream, so ${sinkName} must write a file for each transaction; put {part} in its path`,
    );
  }
  const problems = messages.map((message): GraphProblem => ({ node: from.id, field: 'outputs', message }));
  if (source && !source.namesTables && sink?.needsTableNames) {
    const message = `node ${sinkName}: tableName is required, because the rows of ${sourceName} name no table`;
    problems.push({ node: to.id, field: 'id', message });
  }
  return problems;
}

function orderProblems(nodes: readonly NodeOutline[], { once }: Ending): GraphProblem[] {
  const branches = components(nodes).map((ids) => nodes.filter(({ id }) => ids.has(id)));
  const branchOf = new Map(branches.flatMap((branch) => branch.map(({ id }) => [id, branch] as const)));
  const problems = nodes.flatMap(({ id, after = [] }) =>
    after.flatMap((other): GraphProblem[] => {
      const branch = branchOf.get(other);
      let fault: string;
      if (branch === branchOf.get(id)) fault = 'which is in its own branch';
      else if (!once && branch?.some(({ streaming }) => streaming))
        fault = 'whose branch ends only with --once';
      else return [];
      return [
        { node: id, field: 'after', message: `node ${quoted(id)} is after ${quoted(other)}, ${fault}` },
      ];
    }),
  );
  const awaited: Edges = (id) =>
    (branchOf.get(id) ?? [])
      .flatMap(({ after = [] }) => after)
      .filter((other) => branchOf.get(other) !== branchOf.get(id));
  const cycle = findCycle([...branchOf.keys()], awaited);
  if (!cycle) return problems;
  const message = `branches wait for each other: ${cycle.map((id) => quoted(id)).join(' after ')}`;
  return [...problems, { node: cycle[0], field: 'after', message }];
}

/** The sets of nodes that edges join. */
export function components(nodes: readonly NodeOutline[]): Set<string>[] {
  const groups = new Map(nodes.map(({ id }) => [id, new Set([id])]));
  for (const { id, outputs = [] } of nodes) {
    const own = groups.get(id) as Set<string>;
    for (const member of outputs.flatMap((output) => [...(groups.get(output) ?? [])])) {
      groups.set(member, own.add(member));
    }
  }
  return [...new Set(groups.values())];
}

function findCycle(ids: readonly string[], edges: Edges): string[] | undefined {
  const clear = new Set<string>();
  const search = (candidates: readonly string[], trail: readonly string[]): string[] | undefined => {
    for (const id of candidates) {
      if (trail.includes(id)) return [...trail.slice(trail.indexOf(id)), id];
      const cycle = clear.has(id) ? undefined : search(edges(id), [...trail, id]);
      if (cycle) return cycle;
      clear.add(id);
    }
    return undefined;
  };
  return search(ids, []);
}
