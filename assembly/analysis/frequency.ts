// How often each block runs for one call of the function, after Wu and Larus (1994): the chance of going round
// each loop is found from the inside out, and then one sweep spreads the entry's frequency.
// Edges that close an irreducible cycle carry nothing. Valid until the graph changes.
import { Block, blocks, Edge, edges } from "../ir/tables";
import { Column, id } from "../store/column";
import { Analysis, cached, isStale } from "./cache";
import { blockCapacity, isReachable } from "./dominators";
import { Loop, loopHeadedBy, loops, needLoops, NO_LOOP } from "./loops";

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

export function entryFrequency(loop: Loop): f32 {
  return frequency.ofBlock[loop.header] / frequency.trips[loop];
}

export function needFrequency(): void {
  if (!isStale(Analysis.Frequency)) return;
  needLoops();
  frequency.ofBlock = cached.zeroed<Block, f32>(blockCapacity());
  frequency.chance = cached.column<Edge, f32>(edges.count);
  frequency.trips = cached.column<Loop, f32>(loops.count);
  for (let at: u32 = 0; at < NO_LOOP.end; at++) weighEdges(loops.order[at]);
  for (let index: u32 = 1; index < loops.count; index++) {
    const loop = id<Loop>(index);
    frequency.trips[loop] = loops.height[loop] > TALLEST_MEASURED ? ASSUMED_TRIPS : measureTrips(loop);
  }
  spread(NO_LOOP);
}

function weighEdges(block: Block): void {
  const loop = loops.innermost[block];
  let total: f32 = 0;
  for (let edge = blocks.firstOut[block]; edge; edge = edges.nextOut[edge]) {
    let weight = edges.weight[edge];
    if (weight < 0) weight = loop && !loop.contains(edges.to[edge]) ? 1 / (ASSUMED_TRIPS - 1) : 1;
    total += frequency.chance[edge] = weight;
  }
  for (let edge = blocks.firstOut[block]; edge; edge = edges.nextOut[edge]) {
    if (total > 0) frequency.chance[edge] /= total;
  }
}

function measureTrips(loop: Loop): f32 {
  spread(loop);
  let back: f32 = 0;
  for (let edge = blocks.firstIn[loop.header]; edge; edge = edges.nextIn[edge]) {
    if (loop.contains(edges.from[edge])) back += frequency.ofBlock[edges.from[edge]] * frequency.chance[edge];
  }
  return 1 / max<f32>(1 - back, 1 / MOST_TRIPS);
}

/** Frequencies within a loop, or the whole function, for one run of its first block. */
function spread(region: Loop): void {
  for (let at = region.start; at < region.end; at++) {
    const block = loops.order[at];
    let sum: f32 = 0;
    if (at == region.start) sum = 1;
    else {
      for (let edge = blocks.firstIn[block]; edge; edge = edges.nextIn[edge]) {
        const from = edges.from[edge];
        if (isReachable(from) && loops.position[from] < at) sum += frequency.ofBlock[from] * frequency.chance[edge];
      }
    }
    const loop = loopHeadedBy(block);
    if (loop && loop != region) sum *= frequency.trips[loop];
    frequency.ofBlock[block] = min(sum, HIGHEST_FREQUENCY);
  }
}
