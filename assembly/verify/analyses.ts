// The analyses that are cached, against fresh ones. A difference means that a pass changed the graph and kept them.
import { Rule } from "../abi/verify";
import { dominators, isReachable, needDominators } from "../analysis/dominators";
import { frequency, needFrequency } from "../analysis/frequency";
import { loops, needLoops } from "../analysis/loops";
import { Analysis, invalidateAnalyses, isStale } from "../ir/cache";
import { Block, blocks, fn } from "../ir/tables";
import { scratch } from "../store/arena";
import { Column, indexOf } from "../store/column";
import { mix } from "../store/hash";
import { rejectBlock } from "./reject";

/** Leaves the same analyses cached as it found. */
export function checkAnalyses(): void {
  const oldDominators = digestsOf(Analysis.Dominators);
  const oldLoops = digestsOf(Analysis.Loops);
  const oldFrequency = digestsOf(Analysis.Frequency);
  invalidateAnalyses();
  if (oldDominators) {
    needDominators();
    compare(Analysis.Dominators, oldDominators, Rule.CachedDominators);
  }
  if (oldLoops) {
    needLoops();
    compare(Analysis.Loops, oldLoops, Rule.CachedLoops);
  }
  if (oldFrequency) {
    needFrequency();
    compare(Analysis.Frequency, oldFrequency, Rule.CachedFrequency);
  }
}

/** None if the analysis is not cached. Asking marks it as cached, so the cache must be emptied afterwards. */
function digestsOf(analysis: Analysis): Column<Block, u32> {
  if (isStale(analysis)) return changetype<Column<Block, u32>>(0);
  const digests = scratch.column<Block, u32>(blocks.count);
  for (let block = fn.entry; block; block = blocks.next[block]) digests[block] = digestOf(analysis, block);
  return digests;
}

function compare(analysis: Analysis, digests: Column<Block, u32>, rule: Rule): void {
  for (let block = fn.entry; block; block = blocks.next[block]) {
    if (digests[block] != digestOf(analysis, block)) rejectBlock(rule, block);
  }
}

function digestOf(analysis: Analysis, block: Block): u32 {
  if (!isReachable(block)) return 0;
  if (analysis == Analysis.Dominators) return mix(mix(1, indexOf(dominators.parent[block])), dominators.size[block]);
  if (analysis == Analysis.Frequency) return reinterpret<u32>(frequency.ofBlock[block]);
  const loop = loops.innermost[block];
  return mix(mix(mix(1, indexOf(loop.header)), indexOf(loop.parent.header)), loops.size[loop]);
}
