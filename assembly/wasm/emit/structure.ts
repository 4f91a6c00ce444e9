// Lays any graph out as a row of nodes around which Wasm's `loop` and `block` nest properly. Natural loops stay
// loops. Any other edge that goes back goes to a dispatcher instead: a node that heads a loop of its own and
// branches on a label to the block that was meant. Edges into the middle of that loop go to it as well.
// A node is a run of blocks that always follow one another. No code is duplicated.
// Cost: linear in the blocks and edges.
import { Trait } from "../../abi/ir";
import { Op } from "../../generated/opcodes";
import { dominates, dominators, isReachable } from "../../analysis/dominators";
import { Loop, loopHeadedBy, loops, needLoops } from "../../analysis/loops";
import { solePredecessor } from "../../ir/cfg";
import { Block, blocks, edges, NO_BLOCK } from "../../ir/tables";
import { scratch } from "../../store/arena";
import { Column, indexOf } from "../../store/column";

/** Nodes are numbered in order from 1. */
@unmanaged
class Structure {
  /** One more than the highest node. */
  count: u32;
  /** The first and the last of its blocks. None for a dispatcher. */
  block: Column<u32, Block>;
  lastBlock: Column<u32, Block>;
  /** For a node that heads a loop: the loop's last node. Otherwise 0. */
  loopEnd: Column<u32, u32>;
  /** By node: the head of the outermost loop that ends with it; and by head, that of the next one. */
  firstEnding: Column<u32, u32>;
  nextEnding: Column<u32, u32>;
  node: Column<Block, u32>;
  /** The dispatcher whose loop holds the block, directly or as the header of a natural loop. 0 if there is none. */
  dispatcher: Column<Block, u32>;
  /** The blocks that a dispatcher can go to are listed from `firstEntry`, and have falling labels down to 0. */
  firstEntry: Column<u32, Block>;
  nextEntry: Column<Block, Block>;
  label: Column<Block, u32>;
  hasDispatcher: bool;
}

export const structure = changetype<Structure>(memory.data(offsetof<Structure>()));

/** A side exit is moved only past more blocks than this. */
const FAR: u32 = 6;

/** A loop that the layout has entered and not yet left. */
@unmanaged
@final
class Open {
  node: u32;
  /** It reaches at least to this position of `loops.order`. */
  last: u32;
  outer: Open;
}

export function findStructure(): void {
  needLoops();
  const capacity = 2 * dominators.count + 1;
  structure.count = 1;
  structure.hasDispatcher = false;
  structure.firstEnding = scratch.column<u32, u32>(capacity);
  structure.nextEnding = scratch.column<u32, u32>(capacity);
  structure.lastBlock = scratch.column<u32, Block>(capacity);
  structure.block = scratch.column<u32, Block>(capacity);
  structure.loopEnd = scratch.column<u32, u32>(capacity);
  structure.firstEntry = scratch.column<u32, Block>(capacity);
  structure.node = scratch.zeroed<Block, u32>(blocks.count);
  structure.dispatcher = scratch.column<Block, u32>(blocks.count);
  structure.nextEntry = scratch.column<Block, Block>(blocks.count);
  structure.label = scratch.column<Block, u32>(blocks.count);
  let open = changetype<Open>(0);
  for (let at: u32 = 0; at < dominators.count; at++) {
    const block = loops.order[at];
    if (!structure.node[block]) {
      open = place(block, at, open);
      for (let edge = blocks.firstOut[block]; edge; edge = edges.nextOut[edge]) {
        const to = edges.to[edge];
        if (loops.position[to] > at + FAR && isSideExit(to)) place(to, loops.position[to], open);
      }
    }
    for (; open && open.last <= at; open = open.outer) endLoop(open.node, structure.count - 1);
  }
}

/**
 * Whether a block can go straight after its one predecessor, even inside a loop that it leaves. At its own place, it would keep
 * the locals that it reads from everything in between, and a long row of guards would need locals for each.
 */
function isSideExit(block: Block): bool {
  if (edges.nextIn[blocks.firstIn[block]]) return false;
  const way = blocks.firstOut[block];
  if (!way) return true;
  const to = edges.to[way];
  return !edges.nextOut[way] && (loops.position[to] > loops.position[block] || dominates(to, block));
}

function place(block: Block, at: u32, open: Open): Open {
  let dispatcher = open && !structure.block[open.node] ? open.node : 0;
  let lastSource: u32 = 0;
  let isEntered = false;
  for (let edge = blocks.firstIn[block]; edge; edge = edges.nextIn[edge]) {
    const from = edges.from[edge];
    if (!isReachable(from)) continue;
    if (loops.position[from] < at) isEntered = isEntered || structure.node[from] < dispatcher;
    else if (!dominates(block, from)) lastSource = max(lastSource, loops.position[from]);
  }
  if (lastSource && !dispatcher) open = enter((dispatcher = addNode(NO_BLOCK)), lastSource, open);
  if (lastSource) open.last = max(open.last, lastSource);
  if (lastSource || isEntered) {
    const earlier = structure.firstEntry[dispatcher];
    structure.label[block] = earlier ? structure.label[earlier] + 1 : 0;
    structure.nextEntry[block] = earlier;
    structure.firstEntry[dispatcher] = block;
    structure.hasDispatcher = true;
  }
  structure.dispatcher[block] = dispatcher;
  const node = continuesLastNode(block) ? structure.count - 1 : addNode(block);
  structure.node[block] = node;
  structure.lastBlock[node] = block;
  const loop: Loop = loopHeadedBy(block);
  return loop ? enter(node, loop.end - 1, open) : open;
}

function continuesLastNode(block: Block): bool {
  const from = solePredecessor(block);
  const node = structure.count - 1;
  if (!from || structure.node[from] != node || structure.firstEnding[node]) return false;
  return indexOf(blocks.last[from].opcode) == Op.Br && !blocks.first[block].is(Trait.Phi);
}

function addNode(block: Block): u32 {
  const node = structure.count++;
  structure.block[node] = block;
  structure.lastBlock[node] = block;
  structure.loopEnd[node] = 0;
  structure.firstEnding[node] = 0;
  structure.firstEntry[node] = NO_BLOCK;
  return node;
}

function enter(node: u32, last: u32, outer: Open): Open {
  const open = changetype<Open>(scratch.take(offsetof<Open>()));
  open.node = node;
  open.last = last;
  open.outer = outer;
  return open;
}

function endLoop(head: u32, last: u32): void {
  structure.loopEnd[head] = last;
  structure.nextEnding[head] = structure.firstEnding[last];
  structure.firstEnding[last] = head;
}

/** The node at which an edge arrives: that of its target, or the target's dispatcher. */
export function arrivalOf(from: Block, to: Block): u32 {
  const dispatcher = structure.dispatcher[to];
  const source = structure.node[from];
  const node = structure.node[to];
  return dispatcher && (source < dispatcher || (source >= node && !dominates(to, from))) ? dispatcher : node;
}

/** The opcode of the node's terminator. A dispatcher counts as a `br_table`. */
export function endingOf(node: u32): u32 {
  const block = structure.lastBlock[node];
  return block ? indexOf(blocks.last[block].opcode) : u32(Op.BrTable);
}
