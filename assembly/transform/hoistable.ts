// Whether an instruction may leave a loop. Every policy asks here, and none can change the answer to "yes".
import { BlockFlag, OperandBit, Trait } from "../abi/ir";
import { Field, Hint, RegisterFlag } from "../abi/target";
import { mayTrap } from "../analysis/alias";
import { mayReturnTwice } from "../analysis/calls";
import { isCertain } from "../analysis/certainty";
import { IMMOVABLE } from "../analysis/cost";
import {
  barrierIn,
  firstWriterIn,
  loopClobberer,
  loopMayGrow,
  loopMayTouch,
  physicalObstacle,
} from "../analysis/loop-effects";
import { Loop } from "../analysis/loops";
import { Option, Policy } from "../generated/passes";
import { blocks, Instr, Operand, regs } from "../ir/tables";
import { target } from "../target/target";
import { canSpeculate } from "./accesses";
import { isOn, policyIs } from "./settings";

/** An instruction leaves at most this many loops, which keeps deep nests linear. */
export const MOST_LEVELS: u32 = 16;

/** How many copies lie at most between an invariant store and the register that it names. */
const COPY_DEPTH = 8;

export function isHeadedByLandingPad(loop: Loop): bool {
  return MACHINE && (blocks.flags[loop.header] & (BlockFlag.LandingPad | BlockFlag.FuncletEntry)) != 0;
}

export function hasInvariantInputs(instr: Instr, loop: Loop): bool {
  for (let op = instr.start, end = instr.end; op != end; op = op.next) {
    if (op.readsVirtual && loop.contains(op.reg.block)) return false;
  }
  return true;
}

/** For a movable instruction or an invariant store, whose virtual inputs come from outside the loop. */
export function mayLeave(instr: Instr, loop: Loop): bool {
  if (instr.opcode.hints(Hint.NoHoist) || (mayReturnTwice() && barrierIn(loop))) return false;
  if (instr.is(Trait.Physical) && physicalObstacle(instr, loop)) return false;
  return !instr.is(Trait.Loads | Trait.Stores | Trait.MayTrap) || effectsMayLeave(instr, loop);
}

export function effectsMayLeave(instr: Instr, loop: Loop): bool {
  if (!instr.is(Trait.Loads | Trait.Stores | Trait.MayTrap)) return true;
  const certain = isCertain(instr.block, loop);
  if (instr.is(Trait.Stores)) return certain && !loopMayTouch(loop, instr);
  const needsTest = !certain && mayTrap(instr);
  if (needsTest && !canSpeculate(instr)) return false;
  if (!instr.is(Trait.Loads)) return true;
  if (instr.is(Trait.ConstantLoad)) return !needsTest || !loopMayGrow(loop, instr);
  if (!isOn(Option.HoistLoads)) return false;
  return !(policyIs(Policy.Weighed) ? loopClobberer(loop, instr, certain) : firstWriterIn(loop));
}

/** A store whose operands are immediates and registers that every call restores, such as the save of a table pointer. */
export function isInvariantStore(instr: Instr): bool {
  if (!MACHINE || !target(Field.RestoresRegisters) || !instr.is(Trait.Stores) || !isOn(Option.HoistStores))
    return false;
  if (instr.is((IMMOVABLE & ~Trait.Stores) | Trait.Convergent | Trait.Loads)) return false;
  let hasRegister = false;
  for (let op = instr.start; op != instr.end; op = op.next) {
    if (op.isInteger) continue;
    if (op.has(OperandBit.Def) || !readsRestoredRegister(op)) return false;
    hasRegister = true;
  }
  return hasRegister;
}

function readsRestoredRegister(op: Operand): bool {
  for (let depth = 0; op.readsVirtual && depth < COPY_DEPTH; depth++) {
    const def = regs.def[op.reg];
    if (!def.is(Trait.Copy)) return false;
    op = def.input(0);
  }
  return op.isPhysical && op.physical.is(RegisterFlag.Restored);
}
