// Whether a Wasm load is in bounds just before a loop, because an access that reaches at least as far runs whenever the
// loop is entered: before it, or at its start. A memory never shrinks, and only a call or a side effect can grow it.
import { Trait } from "../abi/ir";
import { blocks, Instr, instrs } from "../ir/tables";
import { Address } from "./address";
import { traps } from "./alias";
import { dominators } from "./dominators";
import { Loop } from "./loops";

/** How many instructions are looked at in each direction. */
const MOST_STEPS = 48;

const wanted = changetype<Address>(memory.data(offsetof<Address>(), 8));
const witness = changetype<Address>(memory.data(offsetof<Address>(), 8));

/** The load's address must not vary in the loop. */
export function isInBoundsOnEntry(load: Instr, loop: Loop): bool {
  wanted.resolve(load);
  let left = MOST_STEPS;
  for (let instr = blocks.first[loop.header]; instr && left--; instr = instrs.next[instr]) {
    if (instr.is(Trait.Call | Trait.SideEffects | Trait.Ordered) || traps(instr)) break;
    if (isWitness(instr)) return true;
  }
  left = MOST_STEPS;
  for (let block = dominators.parent[loop.header]; block && left-- > 0; block = dominators.parent[block]) {
    for (let instr = blocks.last[block]; instr && left-- > 0; instr = instrs.previous[instr]) {
      if (isWitness(instr)) return true;
    }
  }
  return false;
}

function isWitness(instr: Instr): bool {
  if (!instr.is(Trait.Loads | Trait.Stores) || instr.is(Trait.Speculated | Trait.Call | Trait.Ordered)) return false;
  witness.resolve(instr);
  return changetype<u32>(witness.base) != 0 && witness.provesInBounds(wanted);
}
