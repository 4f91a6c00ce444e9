// How often each block runs for one call of the function, after Wu and Larus (1994): the chance of going round
// each loop is found from the inside out, and then one sweep spreads the entry's frequency.
// Edges that close an irreducible cycle carry nothing. Valid until the graph changes.
import { Analysis, cached, isStale } from "../ir/cache";
import { Block, blocks, Edge, edges } from "../ir/tables";
import { temporary } from "../store/arena";
import { Column, id } from "../store/column";
import { blockCapacity } from "./dominators";
import { hasLoops, Loop, loops, needLoops, NO_LOOP } from "./loops";

/** A loop with more levels than this inside it is not swept, which keeps deep nests linear. */
const TALLEST_MEASURED: u32 = 8;
const ASSUMED_TRIPS: f32 = 16;
const MOST_TRIPS: f32 = 4096;
const HIGHEST_FREQUENCY: f32 = 1e30;

@unmanaged
class Frequency {
  ofBlock: Column<Block, f32>;
  /** The chance that its block leaves by this edge. */
  chance: Column<Edge, f32>;
  /** How often the header runs each time that the loop is entered. */
  trips: Column<Loop, f32>;
}

export const frequency = changetype<Frequency>(memory.data(offsetof<Frequency>()));

/** What has reached each block so far, and how often it runs for each arrival: a header once for each trip. */
let inflow = changetype<Column<Block, f32>>(0);
let gain = changetype<Column<Block, f32>>(0);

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

function guessWeight(edge: Edge): f32 {
  const loop = loops.innermost[edges.from[edge]];
  return loop && !loop.contains(edges.to[edge]) ? 1 / (ASSUMED_TRIPS - 1) : 1;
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
    const often = min(flow[block] * gain[block], HIGHEST_FREQUENCY);
    frequency.ofBlock[block] = often;
    flow[block] = 0;
    for (let edge = blocks.firstOut[block]; edge; edge = edges.nextOut[edge]) {
      const to = edges.to[edge];
      flow[to] += often * frequency.chance[edge];
    }
  }
  return flow[order[start]];
}
