import { RowlineError, type Sink, type Source, type Transform } from '@rowline/core';
import type { Graph } from '../api';
import { components, type Ending, graphProblems } from './problems';

export interface Named<Node> {
  readonly id: string;
  readonly node: Node;
}

/** All the ways from one source to one sink. Only a source with no positions may have more than one. */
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

/** Throws if the graph has problems. */
export function branchesOf(graph: Graph, ending: Ending): Branch[] {
  const outline = graph.map(({ node, ...edges }) => ({
    ...edges,
    node,
    role: node.role,
    streaming: node.role === 'source' && !node.bounded,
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
