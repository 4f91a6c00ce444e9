// Random control flow: nested structure first, then stray edges, which make cycles irreducible or endless and
// leave blocks unreachable.
import type { Random } from "./random.js";

export interface Node {
  /** Indices of nodes. With none, the function ends here. */
  targets: number[];
  /** Where the node's last call throws to. */
  pad?: number;
  isLandingPad?: boolean;
}

export function randomGraph(random: Random, size: number): Node[] {
  const nodes: Node[] = [{ targets: [] }];
  /** Adds a node that these go on to, and returns it. */
  const after = (...from: number[]): number => {
    for (const at of from) nodes[at].targets.push(nodes.length);
    return nodes.push({ targets: [] }) - 1;
  };
  /** Builds on from a node that has no targets yet, and returns the next such node. */
  const sequence = (at: number, depth: number): number => {
    while (nodes.length < size && (!depth || random.chance(55 - 8 * depth))) at = construct(at, depth + 1);
    return at;
  };
  const construct = (at: number, depth: number): number => {
    const kind = random.below(12);
    if (kind < 2) return after(at, sequence(after(at), depth));
    if (kind < 4) return after(sequence(after(at), depth), sequence(after(at), depth));
    if (kind < 5) return after(...[0, 1, 2].map(() => sequence(after(at), depth)));
    if (kind < 6) return after(at);
    // Now and then the loop starts in the block at hand, which may be the entry or another loop's header.
    const header = random.chance(10) ? at : after(at);
    const guard = header !== at && random.chance(25) ? [at] : [];
    const testsFirst = kind < 8;
    const latch = sequence(testsFirst ? after(header) : header, depth);
    nodes[latch].targets.push(header);
    return after(testsFirst ? header : latch, ...guard);
  };
  sequence(0, 0);
  for (let count = random.pick([0, 0, 0, 1, 1, 2, 4]); count--;) addStrayEdge(random, nodes);
  for (let count = random.pick([0, 0, 0, 0, 0, 1, 2]); count--;) addLandingPad(random, nodes);
  return random.chance(25) ? shuffled(random, nodes) : nodes;
}

function addStrayEdge(random: Random, nodes: Node[]): void {
  const { targets } = random.pick(nodes);
  const kind = random.below(10);
  const to = random.below(nodes.length);
  if (kind < 6) targets.push(to);
  else if (kind < 8) targets[random.below(targets.length || 1)] = to;
  else if (kind < 9) targets.push(nodes.push({ targets: [] }) - 1);
  else nodes.push({ targets: [to] });
}

function addLandingPad(random: Random, nodes: Node[]): void {
  const ordinary = nodes.flatMap((node, at) => (node.isLandingPad ? [] : at));
  const pad = nodes.push({ targets: random.chance(80) ? [random.pick(ordinary)] : [], isLandingPad: true }) - 1;
  for (let count = 1 + random.below(2); count--;) random.pick(nodes).pad = pad;
}

/** The same graph in another layout. The entry stays first. */
function shuffled(random: Random, nodes: Node[]): Node[] {
  const order = [0];
  for (let at = 1; at < nodes.length; at++) order.splice(1 + random.below(at), 0, at);
  return order.map((at) => {
    const { targets, pad, isLandingPad } = nodes[at];
    return { targets: targets.map((to) => order.indexOf(to)), pad: pad && order.indexOf(pad), isLandingPad };
  });
}
