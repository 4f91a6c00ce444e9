// A statement that starts by getting what earlier statements of its node have set can find those values on the stack,
// if they were set in that order: the statements in between leave the stack as they find it.
//
//   call f  set a   call g   get a  get b  store          call f   call g   get b  store
//
// Cost: linear.
import { Reg, regs } from "../../ir/tables";
import { temporary } from "../../store/arena";
import { isPlainType, kindAt, regAt, Step, steps, typeOf } from "./steps";
import { structure } from "./structure";

export function leaveOnStack(): void {
  // The registers whose values could still be on the stack, from the bottom, and where each is among them, from 1.
  const waiting = temporary.column<u32, Reg>(regs.count + 1);
  const slots = temporary.zeroed<Reg, u32>(regs.count);
  for (let node: u32 = 1; node < structure.count; node++) {
    for (let at = steps.start[node], end = steps.start[node + 1], height: u32 = 0; at < end; at++) {
      const step = steps.list[at] & (Step.StartsStatement | Step.Kind);
      if (step == Step.Set && (steps.list[at + 1] & Step.StartsStatement) != 0) {
        slots[regAt(at)] = ++height;
        waiting[height] = regAt(at);
      } else if (step == (Step.StartsStatement | Step.Get)) {
        const top = height;
        for (let below: u32 = 0; kindAt(at) == Step.Get; at++) {
          const reg = regAt(at);
          const slot = slots[reg];
          if (slot <= below || slot > top || waiting[slot] != reg || !canKeep(reg)) break;
          height = min(height, slot - 1);
          below = slot;
          at = keep(at);
        }
      }
    }
  }
}

function canKeep(reg: Reg): bool {
  return steps.reads[reg] == 1 || isPlainType(typeOf(reg));
}

/** Removes the get at a position, and those after it that read the further results of one call. Returns the last. */
function keep(get: u32): u32 {
  for (let set = steps.born[regAt(get)]; ; get++) {
    const reg = regAt(get);
    steps.list[get] = Step.Nothing;
    steps.reads[reg] -= 1;
    if (steps.reads[reg]) {
      steps.list[set] += Step.Tee - Step.Set;
      break;
    }
    steps.dies[reg] = 0;
    steps.list[set--] = Step.Nothing;
    if (kindAt(set) != Step.Set || kindAt(get + 1) != Step.Get) break;
    if (regAt(get + 1) != regAt(set) || !canKeep(regAt(set))) break;
  }
  return get;
}
