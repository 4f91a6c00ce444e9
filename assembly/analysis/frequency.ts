// How often each block runs for one call of the function, after Wu and Larus (1994): the chance of going round
// each loop is found from the inside out, and then one sweep spreads the entry's frequency.
// Edges that close an irreducible cycle carry nothing. Valid until the graph changes.
import { FunctionFlag, Trait } from "../abi/ir";
import { Analysis, cached, isStale } from "../ir/cache";
import { solePredecessor, soleSuccessor } from "../ir/cfg";
import { Block, blocks, Edge, edges, fn } from "../ir/tables";
import { temporary } from "../store/arena";
import { Column, id } from "../store/column";
import { blockCapacity } from "./dominators";
import { hasLoops, Loop, loops, needLoops, NO_LOOP } from "./loops";

/** A loop with more levels than this inside it is not swept, which keeps deep nests linear. */
const TALLEST_MEASURED: u32 = 8;
const ASSUMED_TRIPS: f32 = 16;
const MOST_TRIPS: f32 = 4096;
const HIGHEST_FREQUENCY: f32 = 1e30;
/** A loop behind hundreds of branches is entered this often at least, so that its blocks can still be compared. */
const LOWEST_ENTRY: f32 = 1e-15;
/** The weight of an edge to a block that ends the program, as by a trap, beside 1 for an ordinary edge. */
const FATAL_WEIGHT: f32 = 1.0 / 4096;
/** The same for an arm of a branch that makes a call where the other arm makes none. */
const SLOW_PATH_WEIGHT: f32 = 1.0 / 16;
/** An edge that leaves more loops than this is weighed as if it left so many. */
const MOST_LEVELS_LEFT: u32 = 3;

@unmanaged
class Frequency {
  ofBlock: Column<Block, f32>;
  /** The chance that its block leaves by this edge. */
  chance: Column<Edge, f32>;
  /** Edges from this id on are newer than the analysis. */
  edgeCount: u32;
  /** How often the header runs each time that the loop is entered. */
  trips: Column<Loop, f32>;
}

export const frequency = changetype<Frequency>(memory.data(offsetof<Frequency>()));

/** What has reached each block so far, and how often it runs for each arrival: a header once for each trip. */
let inflow = changetype<Column<Block, f32>>(0);
let gain = changetype<Column<Block, f32>>(0);
/** For a loop: how many edges leave it and stay in its parent. None until a weight must be guessed. */
let exitCount = changetype<Column<Loop, f32>>(0);

export function entryFrequency(loop: Loop): f32 {
  return frequency.ofBlock[loop.header] / frequency.trips[loop];
}

export function needFrequency(): void {
  if (!isStale(Analysis.Frequency)) return;
  needLoops();
  frequency.ofBlock = cached.zeroed<Block, f32>(blockCapacity());
  frequency.chance = cached.column<Edge, f32>(edges.count);
  frequency.trips = cached.column<Loop, f32>(loops.count);
  inflow = temporary.zeroed<Block, f32>(blocks.count);
  gain = temporary.column<Block, f32>(blocks.count);
  frequency.edgeCount = edges.count;
  exitCount = changetype<Column<Loop, f32>>(0);
  for (let at: u32 = 0, end = NO_LOOP.end; at < end; at++) weighEdges(loops.order[at]);
  for (let index: u32 = 1; index < loops.count; index++) {
    const loop = id<Loop>(index);
    const trips =
      loops.height[loop] > TALLEST_MEASURED ? ASSUMED_TRIPS : 1 / max<f32>(1 - spread(loop), 1 / MOST_TRIPS);
    frequency.trips[loop] = gain[loop.header] = trips;
  }
  spread(NO_LOOP);
  temporary.reset();
}

function weighEdges(block: Block): void {
  const first = blocks.firstOut[block];
  const chance = frequency.chance;
  gain[block] = 1;
  chance[first] = 1;
  if (!first || !edges.nextOut[first]) return;
  let total: f32 = 0;
  for (let edge = first; edge; edge = edges.nextOut[edge]) {
    const weight = edges.weight[edge];
    total += chance[edge] = weight < 0 ? guessWeight(edge) : weight;
  }
  const scale: f32 = total > 0 ? 1 / total : 0;
  for (let edge = first; edge; edge = edges.nextOut[edge]) chance[edge] *= scale;
}

function countExits(): void {
  exitCount = temporary.zeroed<Loop, f32>(loops.count);
  for (let at: u32 = 0, end = NO_LOOP.end; at < end; at++) {
    const block = loops.order[at];
    for (let edge = blocks.firstOut[block]; edge && loops.innermost[block]; edge = edges.nextOut[edge]) {
      const left = outermostLeft(edge);
      if (!isFatal(edges.to[edge])) exitCount[left] += 1;
    }
  }
}

function outermostLeft(edge: Edge): Loop {
  let left = NO_LOOP;
  let loop = loops.innermost[edges.from[edge]];
  for (let levels = MOST_LEVELS_LEFT; levels && loop && !loop.contains(edges.to[edge]); levels--) {
    loop = (left = loop).parent;
  }
  return left;
}

function isFatal(block: Block): bool {
  return (
    !blocks.firstOut[block] && blocks.last[block].is(Trait.Barrier) && !blocks.last[block].is(Trait.Return | Trait.Call)
  );
}

function leadsTo(from: Block, to: Block): bool {
  const edge = blocks.firstOut[from];
  return edges.to[edge] == to || edges.to[edges.nextOut[edge]] == to;
}

/** The call heuristic of Ball and Larus (1993). A join that both arms of the branch go on to is no arm. */
function isSlowPath(edge: Edge): bool {
  const from = edges.from[edge];
  const to = edges.to[edge];
  const first = blocks.firstOut[from];
  if (!(blocks.traits[to] & Trait.Call) || edges.nextOut[edges.nextOut[first]]) return false;
  const otherEdge = edge == first ? edges.nextOut[first] : first;
  const other = edges.to[otherEdge];
  if (outermostLeft(otherEdge) || isFatal(other)) return false;
  if (leadsTo(to, other)) return true;
  if (blocks.traits[other] & Trait.Call) return false;
  return solePredecessor(to) == from || (leadsTo(other, to) && !soleSuccessor(other));
}

/** The exits of a loop share its chance of ending. One in an inner loop is passed on each trip of that. */
function guessWeight(edge: Edge): f32 {
  if (isFatal(edges.to[edge])) return FATAL_WEIGHT;
  const left = outermostLeft(edge);
  if (!left) return isSlowPath(edge) ? SLOW_PATH_WEIGHT : 1;
  if (!exitCount) countExits();
  let weight: f32 = 1 / ((ASSUMED_TRIPS - 1) * exitCount[left]);
  for (let loop = loops.innermost[edges.from[edge]]; loop != left; loop = loop.parent) weight /= ASSUMED_TRIPS;
  return weight;
}

/** Frequencies within a loop, or the whole function, for one entry. Returns how much comes back to the first block. */
function spread(region: Loop): f32 {
  const order = loops.order;
  const flow = inflow;
  const start = region.start;
  const end = region.end;
  if (hasLoops()) for (let at = start; at < end; at++) flow[order[at]] = 0;
  flow[order[start]] = 1;
  for (let at = start; at < end; at++) {
    const block = order[at];
    const arrivals =
      gain[block] > 1 && !(fn.flags & FunctionFlag.HasProfile) ? max(flow[block], LOWEST_ENTRY) : flow[block];
    const often = min(arrivals * gain[block], HIGHEST_FREQUENCY);
    frequency.ofBlock[block] = often;
    flow[block] = 0;
    for (let edge = blocks.firstOut[block]; edge; edge = edges.nextOut[edge]) {
      const to = edges.to[edge];
      flow[to] += often * frequency.chance[edge];
    }
  }
  return flow[order[start]];
}
