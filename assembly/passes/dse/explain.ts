// Remarks for the stores that `dse` keeps although a later one in their block writes the same address. It is a walk
// of its own, so that it costs the pass nothing. Cost: linear; each store looks at a bounded number of accesses.
import { AccessFlag, Trait } from "../../abi/ir";
import { Remark } from "../../abi/remarks";
import { haveSameAddress, isBarrier, mayOverlap, traps } from "../../analysis/alias";
import { blocks, fn, Instr, instrs, NO_INSTR } from "../../ir/tables";
import { remark } from "../../transform/remarks";
import { mayNotReturn, MAY_SEE_MEMORY, onlyStores } from "../../transform/accesses";

const MOST_ACCESSES: u32 = 32;

export function explainKeptStores(): void {
  for (let block = fn.entry; block; block = blocks.next[block]) {
    for (let instr = blocks.first[block]; instr; instr = instrs.next[instr]) if (onlyStores(instr)) explain(instr);
  }
}

function explain(store: Instr): void {
  let culprit = NO_INSTR;
  let left = MOST_ACCESSES;
  for (let instr = instrs.next[store]; instr && left; instr = instrs.next[instr]) {
    if (!instr.is(MAY_SEE_MEMORY)) continue;
    left--;
    if (onlyStores(instr) && haveSameAddress(store, instr)) return blame(store, culprit);
    if (!culprit && (reads(instr, store) || mayNotReturn(instr) || traps(instr))) culprit = instr;
  }
}

function blame(store: Instr, culprit: Instr): void {
  if (culprit) remark(reads(culprit, store) ? Remark.Observed : Remark.TrapIntervenes, store, culprit);
  else if (traps(store)) remark(Remark.MayTrap, store);
}

function reads(instr: Instr, store: Instr): bool {
  if (isBarrier(instr)) return true;
  return instr.is(Trait.Loads) && mayOverlap(instr, AccessFlag.Reads, store, AccessFlag.Writes, false);
}
