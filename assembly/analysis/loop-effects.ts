// What a loop, inner loops included, may write. The writers of all loops are listed once, in an order where each
// loop's lie together. The list is made at the first question, and holds while no writer is added.
import { AccessFlag, Trait } from "../abi/ir";
import { blocks, Instr, instrs } from "../ir/tables";
import { scratch } from "../store/arena";
import { Column } from "../store/column";
import { Physical } from "../target/target";
import { isBarrier, mayClobber, mayOverlap, WRITES_MEMORY } from "./alias";
import { Loop, loops, NO_LOOP } from "./loops";
import { writesRegister } from "./registers";

/** Questions stop being answered, and the worst is assumed, after this many steps for each instruction. */
const STEPS_PER_INSTRUCTION: u32 = 64;
const STEPS_FOR_ANY_FUNCTION: u32 = 1 << 16;

@unmanaged
class LoopEffects {
  isListed: bool;
  stepsLeft: i32;
  writers: Column<u32, Instr>;
  /** By position in `loops.order`: how many come in earlier blocks. */
  writersBefore: Column<u32, u32>;
  barriersBefore: Column<u32, u32>;
}

const effects = changetype<LoopEffects>(memory.data(offsetof<LoopEffects>()));

export function forgetLoopEffects(): void {
  effects.isListed = false;
  effects.stepsLeft = STEPS_FOR_ANY_FUNCTION + STEPS_PER_INSTRUCTION * instrs.count;
}

function listWriters(): void {
  effects.isListed = true;
  effects.writers = scratch.column<u32, Instr>(instrs.count);
  effects.writersBefore = scratch.column<u32, u32>(NO_LOOP.end + 1);
  effects.barriersBefore = scratch.column<u32, u32>(NO_LOOP.end + 1);
  let writers: u32 = 0;
  let barriers: u32 = 0;
  for (let at: u32 = 0; at <= NO_LOOP.end; at++) {
    effects.writersBefore[at] = writers;
    effects.barriersBefore[at] = barriers;
    if (at == NO_LOOP.end || !loops.innermost[loops.order[at]]) continue;
    for (let instr = blocks.first[loops.order[at]]; instr; instr = instrs.next[instr]) {
      if (!instr.is(WRITES_MEMORY)) continue;
      effects.writers[writers++] = instr;
      if (isBarrier(instr)) barriers++;
    }
  }
}

export function loopWritesMemory(loop: Loop): bool {
  if (!effects.isListed) listWriters();
  return effects.writersBefore[loop.end] != effects.writersBefore[loop.start];
}

/** Whether anything in the loop may change what `load` reads. Its address must not vary in the loop. */
export function loopMayClobber(loop: Loop, load: Instr, loadRuns: bool): bool {
  if (!loopWritesMemory(loop)) return false;
  if (effects.barriersBefore[loop.end] != effects.barriersBefore[loop.start]) return true;
  for (let at = effects.writersBefore[loop.start]; at < effects.writersBefore[loop.end]; at++) {
    if (!takeStep() || mayClobber(effects.writers[at], load, loadRuns)) return true;
  }
  return false;
}

/** Whether a load or another store in the loop may meet `store`. Calls are left to the caller to judge. */
export function loopMayTouch(loop: Loop, store: Instr): bool {
  for (let at = loop.start; at < loop.end; at++) {
    for (let instr = blocks.first[loops.order[at]]; instr; instr = instrs.next[instr]) {
      if (!takeStep()) return true;
      if (instr == store || instr.is(Trait.Call) || !instr.is(Trait.Loads | Trait.Stores)) continue;
      if (mayOverlap(instr, AccessFlag.Reads | AccessFlag.Writes, store, AccessFlag.Writes, false)) return true;
    }
  }
  return false;
}

export function loopMayWrite(loop: Loop, register: Physical): bool {
  for (let at = loop.start; at < loop.end; at++) {
    for (let instr = blocks.first[loops.order[at]]; instr; instr = instrs.next[instr]) {
      if (!takeStep() || writesRegister(instr, register)) return true;
    }
  }
  return false;
}

function takeStep(): bool {
  return effects.stepsLeft > 0 && --effects.stepsLeft > 0;
}
