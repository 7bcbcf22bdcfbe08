import { quoted, RowlineError, type Sink, type Source, type Transform } from '@rowline/core';
import { didYouMean } from '@rowline/core/internal';
import type { Graph, GraphProblem, JobOptions, NodeOutline } from './api';

export interface Named<Node> {
  readonly id: string;
  readonly node: Node;
}

/** All the ways from one source to one sink. Only a batch source may have more than one. */
export interface Route {
  readonly source: Named<Source>;
  readonly sink: Named<Sink>;
  readonly paths: readonly (readonly Named<Transform>[])[];
}

/** Nodes that edges join. It succeeds or fails apart from the others. */
export interface Branch {
  readonly ids: ReadonlySet<string>;
  readonly routes: readonly Route[];
  readonly after: readonly string[];
}

type Ending = Pick<JobOptions, 'once'>;
type Edges = (id: string) => readonly string[];

/** Diamonds in a row double the paths each time. */
const MOST_PATHS = 1000;

/** Everything that is wrong with the shape of a graph. Connects to nothing. */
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

/** Throws if the graph has problems. */
export function branchesOf(graph: Graph, ending: Ending): Branch[] {
  const outline = graph.map(({ node, ...edges }) => ({
    ...edges,
    role: node.role,
    streaming: node.role === 'source' && node.streaming,
  }));
  const problems = graphProblems(outline, ending);
  if (problems.length > 0) {
    throw new RowlineError('config', 'BAD_GRAPH', problems.map((problem) => problem.message).join('; '));
  }
  return components(outline).map((ids) => {
    const members = graph.filter(({ id }) => ids.has(id));
    return { ids, routes: routesOf(members), after: members.flatMap(({ after = [] }) => after) };
  });
}

/** The routes of a graph that is not about to run. */
export function allRoutes(graph: Graph): Route[] {
  return branchesOf(graph, { once: true }).flatMap(({ routes }) => routes);
}

function routesOf(graph: Graph): Route[] {
  const byId = new Map(graph.map((entry) => [entry.id, entry]));
  return graph.flatMap(({ id: sourceId, node: source, outputs }) => {
    if (source.role !== 'source') return [];
    const routes = new Map<string, Route>();
    const follow = (ids: readonly string[] = [], path: readonly Named<Transform>[] = []): void => {
      for (const { id, node, outputs: next } of ids.flatMap((output) => byId.get(output) ?? [])) {
        if (node.role === 'transform') follow(next, [...path, { id, node }]);
        if (node.role !== 'sink') continue;
        const paths = [...(routes.get(id)?.paths ?? []), path];
        routes.set(id, { source: { id: sourceId, node: source }, sink: { id, node }, paths });
      }
    };
    follow(outputs);
    return [...routes.values()];
  });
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
  return nodes
    .filter(({ role }) => role === 'source')
    .flatMap(({ id, streaming }) =>
      [...pathsFrom(id)]
        .filter(([, count]) => count > (streaming ? 1 : MOST_PATHS))
        .map(([sink]) => ({
          node: id,
          field: 'outputs' as const,
          message: streaming
            ? `streaming source ${quoted(id)} reaches ${quoted(sink)} by two paths, which one checkpoint cannot cover`
            : `source ${quoted(id)} reaches ${quoted(sink)} by more than ${MOST_PATHS} paths`,
        })),
    );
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

function components(nodes: readonly NodeOutline[]): Set<string>[] {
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
