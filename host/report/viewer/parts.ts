// Cuts a graph that is too large to draw into parts: each loop by itself, with the loops inside it as single nodes.
import type { BlockData, FunctionData } from "../data.js";

/** A block, or a whole loop under the id of its header. */
export interface GraphNode {
  readonly block: BlockData;
  /** For a loop: how many blocks it has. */
  readonly loopSize?: number;
  /** Ids of nodes. Those that are in another part are not drawn. */
  readonly successors: readonly number[];
}

export interface Part {
  readonly label: string;
  /** The header of the loop that it is, or is a stretch of, or 0. */
  readonly loop: number;
  readonly nodes: readonly GraphNode[];
}

/** Layout takes more than linear time in the edges. */
export const MOST_EDGES_AT_ONCE = 150;

export const sizeOf = ({ successors }: Pick<GraphNode, "successors">): number => Math.max(1, successors.length);

export function partsOf({ steps, after }: FunctionData): Part[] {
  const { blocks } = steps[steps.length - 1];
  const parents = new Map(after.loops.map(({ header, parent }) => [header, parent]));
  const loopOf = (id: number): number => after.blocks[id]?.[1] ?? 0;
  const levels = new Map<number, { block: BlockData; loopSize?: number; successors: number[] }[]>([[0, []]]);
  for (const { header } of after.loops.toReversed()) levels.set(header, []);
  const wholeLoops = new Map<number, { block: BlockData; loopSize: number; successors: number[] }>();
  for (const block of blocks) {
    if (parents.has(block.id)) {
      const loop = { block, loopSize: 0, successors: [] };
      wholeLoops.set(block.id, loop);
      levels.get(parents.get(block.id) ?? 0)?.push(loop);
    }
    levels.get(loopOf(block.id))?.push({ block, successors: [...block.successors] });
  }
  for (const { id, successors } of blocks) {
    const loop = wholeLoops.get(loopOf(id));
    if (!loop) continue;
    loop.loopSize++;
    loop.successors.push(
      ...successors.filter((to) => loopOf(to) !== loop.block.id && parents.get(to) !== loop.block.id),
    );
  }
  // Inner loops are listed first.
  for (const { header, parent } of after.loops) {
    const [inner, outer] = [wholeLoops.get(header), wholeLoops.get(parent)];
    if (!inner || !outer) continue;
    outer.loopSize += inner.loopSize;
    outer.successors.push(
      ...new Set(inner.successors.filter((to) => loopOf(to) !== parent && parents.get(to) !== parent)),
    );
  }
  return [...levels].flatMap(([loop, nodes]) => {
    const name = loop ? `Loop ${wholeLoops.get(loop)?.block.name}` : "Outside the loops";
    const stretches = stretchesOf(nodes);
    const suffix = (at: number): string => (stretches.length > 1 ? `, part ${at + 1} of ${stretches.length}` : "");
    return stretches.map((stretch, at) => ({ label: name + suffix(at), loop, nodes: stretch }));
  });
}

function stretchesOf(nodes: readonly GraphNode[]): GraphNode[][] {
  const stretches: GraphNode[][] = [];
  let room = 0;
  for (const node of nodes) {
    // Most ways out of a large switch lead to other parts.
    const size = Math.min(sizeOf(node), MOST_EDGES_AT_ONCE / 3);
    if (size > room) {
      stretches.push([]);
      room = MOST_EDGES_AT_ONCE;
    }
    stretches[stretches.length - 1].push(node);
    room -= size;
  }
  return stretches;
}
