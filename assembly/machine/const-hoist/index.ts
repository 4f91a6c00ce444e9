// Constant hoisting. A back end that sees one block at a time builds a costly constant again at every use. This
// builds it once, where that runs least often, and derives the constants near it by addition.
// Invariant: a base dominates every site that it serves, and the control-flow graph never changes.
// Cost: one scan of the function, and O(log n) for each costly use.
import { ConstantWord } from "../../abi/constants";
import { FunctionFlag } from "../../abi/ir";
import { Counter, Option, Policy } from "../../generated/passes";
import { fn } from "../../ir/tables";
import { id } from "../../store/column";
import { describesConstants, usePrices } from "../../target/immediates";
import { counters, options, policyIs } from "../../transform/settings";
import { hoistGreedily } from "./greedy";
import { preparePlacement } from "./placement";
import { emitConstant, serve, serveFollowers } from "./rewrite";
import { collectUses, Family, listByConstant, newList, releaseUses, Use, uses } from "./uses";
import { hoistByWeight } from "./weighed";

export function run(): void {
  if (!describesConstants()) return;
  hoistConstants(policyIs(Policy.Llvm));
  if (options[Option.BuildAll]) buildTheRest();
  releaseUses();
}

function hoistConstants(likeLlvm: bool): void {
  usePrices(likeLlvm ? ConstantWord.LlvmPrices : ConstantWord.Prices);
  if (!collectUses(likeLlvm ? 2 : 1)) return;
  const list = newList();
  const count = listByConstant(list);
  const isForSize = !likeLlvm && (fn.flags & FunctionFlag.OptimizeSize) != 0;
  preparePlacement(options[Option.UseFrequency] != 0 && !isForSize, likeLlvm);
  // The list has plain integers first, then long ones, and then the addresses of globals.
  let start: u32 = 0;
  if (!likeLlvm) {
    while (start < count && list[start].family == Family.Plain) start++;
    hoistByWeight(list, start);
    // Hiding a long integer hides that one of its halves is 0, which is the usual case and saves much more.
    while (start < count && list[start].family == Family.Long) start++;
  }
  hoistGreedily(list.from(start), count - start);
  serveFollowers();
}

/** Builds each constant that its instruction cannot hold just ahead of it. */
function buildTheRest(): void {
  usePrices(ConstantWord.Prices);
  collectUses(1);
  for (let index: u32 = 1; index < uses.count; index++) {
    const use = id<Use>(index);
    if (uses.leader[use] != use) continue;
    serve(use, emitConstant(use.detail, use.value, use.block, uses.site[use]));
    counters[Counter.Built] += 1;
  }
  serveFollowers();
}
