// Analyses straight from their definitions. A graph is a list of successors for each node, and node 0 is the entry.
export type Graph = readonly (readonly number[])[];

/** The nodes that a path from `start` reaches without entering `avoided`, in an order that starts with `start`. */
export function reachable(graph: Graph, start: number, avoided = -1): Set<number> {
  const seen = new Set(start === avoided ? [] : [start]);
  for (const at of seen) for (const to of graph[at]) if (to !== avoided) seen.add(to);
  return seen;
}

/** For each node, the others without which it cannot be reached. An unreachable node has none. */
export function strictDominators(graph: Graph): number[][] {
  const all = reachable(graph, 0);
  const dominators = graph.map((): number[] => []);
  for (const above of all) {
    const without = reachable(graph, 0, above);
    for (const at of all) if (at !== above && !without.has(at)) dominators[at].push(above);
  }
  return dominators;
}

/** By header: the nodes that it dominates and that can get back to it among themselves. */
export function naturalLoops(graph: Graph): Map<number, Set<number>> {
  const dominators = strictDominators(graph);
  const loops = new Map<number, Set<number>>();
  for (const header of reachable(graph, 0)) {
    const isBelow = (at: number): boolean => at === header || dominators[at].includes(header);
    const below = graph.map((targets, at) => (isBelow(at) ? targets : []));
    const body = [...graph.keys()].filter((at) => below[at].some((to) => reachable(below, to).has(header)));
    if (body.length) loops.set(header, new Set(body));
  }
  return loops;
}
