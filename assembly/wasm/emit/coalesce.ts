// Joins each phi with its inputs into webs of registers that share a local, wherever their live ranges do not overlap.
// An input that has joined its phi needs no copy. A value that feeds several phis often cannot join them all, so it
// waits until the others have joined: by then, the ranges show which variable it belongs to.
// Cost: that of the ranges, and n log² n in their intervals, since the smaller of two webs moves into the larger.
import { Operand, operands, Reg, regs } from "../../ir/tables";
import { scratch } from "../../store/arena";
import { Column } from "../../store/column";
import { liveRangeOf, prepareRanges, Range, walk } from "./ranges";
import { steps, typeOf } from "./steps";
import { structure } from "./structure";

/** Once the budget is spent, a web with more intervals than this no longer moves. */
const SMALL: u32 = 4;

@unmanaged
class Webs {
  /** Towards the register that stands for the web. None for that one. */
  parent: Column<Reg, Reg>;
  /** For such a register, if a phi has any part in the web. */
  range: Column<Reg, Range>;
  /** The last web that it was found to overlap. */
  rival: Column<Reg, Reg>;
}

export const webs = changetype<Webs>(memory.data(offsetof<Webs>()));

export function webOf(reg: Reg): Reg {
  while (webs.parent[reg]) reg = webs.parent[reg];
  return reg;
}

export function rangeOf(web: Reg): Range {
  if (!webs.range[web]) {
    webs.range[web] = liveRangeOf(web);
    webs.rival[web] = web;
  }
  return webs.range[web];
}

/** Whether the input of a phi has to get into the phi's local. */
export function isPassedInLocal(input: Operand): bool {
  const phi = operands.user[input];
  return steps.readAt[input] != 0 && steps.dies[phi.result] != 0 && phi != steps.stackPhi[structure.node[phi.block]];
}

export function coalesce(): void {
  webs.parent = scratch.zeroed<Reg, Reg>(regs.count);
  webs.range = scratch.zeroed<Reg, Range>(regs.count);
  webs.rival = scratch.column<Reg, Reg>(regs.count);
  prepareRanges();
  // The phi that a register feeds, or none. `isShared` tells whether it feeds others too.
  const fed = scratch.zeroed<Reg, Reg>(regs.count);
  const isShared = scratch.zeroed<Reg, bool>(regs.count);
  for (let round = 0; round < 3; round++) {
    // From the end, so that the edges that go round a loop come before those that enter it.
    for (let node = structure.count; --node;) {
      for (let input = steps.firstInput[node]; input; input = steps.nextInput[input]) {
        const reg = input.reg;
        if (!steps.dies[reg] || !isPassedInLocal(input)) continue;
        const phi = operands.user[input].result;
        if (!round) {
          if (fed[reg] && fed[reg] != phi) isShared[reg] = true;
          fed[reg] = phi;
        } else if (isShared[reg] == (round == 2)) {
          join(webOf(phi), webOf(reg));
        }
      }
    }
  }
}

function join(a: Reg, b: Reg): void {
  if (a == b || typeOf(a) != typeOf(b)) return;
  const isALarger = rangeOf(a).size >= rangeOf(b).size;
  const large = isALarger ? a : b;
  const small = isALarger ? b : a;
  if (webs.rival[small] == large || (walk.budget < 0 && webs.range[small].size > SMALL)) return;
  if (webs.range[large].overlaps(webs.range[small])) {
    webs.rival[small] = large;
  } else {
    webs.range[large].absorb(webs.range[small]);
    webs.parent[small] = large;
  }
}
