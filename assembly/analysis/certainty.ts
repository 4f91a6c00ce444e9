// Which instructions are certain to run once their loop is entered: every path from the header reaches them
// before any exit, any cycle, and anything that may not return. Where traps are behaviour, they must also come
// before every store, floating-point exception and other possible trap. Only such an instruction may take a trap
// out of the loop.
//
// The part about paths is computed here. The part about instructions follows the caller's walk, which goes
// in an order where forward edges lead to later blocks, and reports each instruction that stays behind.
import { Trait } from "../abi/ir";
import { Field } from "../abi/target";
import { Block, blocks, edges, Instr } from "../ir/tables";
import { scratch } from "../store/arena";
import { Column, id } from "../store/column";
import { target } from "../target/target";
import { traps } from "./alias";
import { blockCapacity, isReachable } from "./dominators";
import { Loop, loops } from "./loops";

@unmanaged
class Certainty {
  /** Every path from the header of its innermost loop reaches it. */
  onEveryPath: Column<Block, bool>;
  /** The same for the loop's own header, within the parent loop. */
  enteredOnEveryPath: Column<Loop, bool>;
  /** The walk has passed something in this loop that control may not get beyond. */
  stopped: Column<Loop, bool>;
}

const certainty = changetype<Certainty>(memory.data(offsetof<Certainty>()));

export function findCertainBlocks(): void {
  certainty.onEveryPath = scratch.zeroed<Block, bool>(blockCapacity());
  certainty.enteredOnEveryPath = scratch.zeroed<Loop, bool>(loops.count);
  certainty.stopped = scratch.zeroed<Loop, bool>(loops.count);
  for (let index: u32 = 1; index < loops.count; index++) walkPrefix(id<Loop>(index));
}

/** A block is on every path if all the edges that have left earlier blocks, and not yet arrived, arrive there. */
function walkPrefix(loop: Loop): void {
  let underway = 0;
  for (let at = loop.start; at < loop.end; at++) {
    const block = loops.order[at];
    for (let edge = blocks.firstIn[block]; edge; edge = edges.nextIn[edge]) {
      if (at != loop.start && isReachable(edges.from[edge]) && loops.position[edges.from[edge]] < at) underway--;
    }
    if (loops.innermost[block] != loop) {
      certainty.enteredOnEveryPath[loops.innermost[block]] = !underway;
      return;
    }
    certainty.onEveryPath[block] = !underway;
    for (let edge = blocks.firstOut[block]; edge; edge = edges.nextOut[edge]) {
      const to = loops.position[edges.to[edge]];
      if (to <= at || to >= loop.end) return;
      underway++;
    }
  }
}

/** A planned preheader runs exactly when its loop is entered. */
export function notePreheader(block: Block, loop: Loop): void {
  certainty.onEveryPath[block] = certainty.enteredOnEveryPath[loop];
}

export function restartWalk(loop: Loop): void {
  certainty.stopped[loop] = false;
}

/** For when the walk skips blocks of the loop. */
export function stopWalk(loop: Loop): void {
  certainty.stopped[loop] = true;
}

export function isStopped(loop: Loop): bool {
  return certainty.stopped[loop];
}

export function noteStays(instr: Instr, loop: Loop): void {
  if (!certainty.stopped[loop] && inline.always(mayStop(instr))) certainty.stopped[loop] = true;
}

/** An instruction with none of these traits never stops. */
export const MAY_STOP: u32 =
  Trait.Call | Trait.SideEffects | Trait.Ordered | Trait.Stores | Trait.Loads | Trait.MayTrap | Trait.FpException;

export function mayStop(instr: Instr): bool {
  if (instr.is(Trait.Call | Trait.SideEffects | Trait.Ordered)) return true;
  return target(Field.TrapsAreBehaviour) != 0 && (instr.is(Trait.Stores | Trait.FpException) || traps(instr));
}

/** Whether what the walk has now reached in `block` is certain to run once `loop` is entered. */
export function isCertain(block: Block, loop: Loop): bool {
  if (!certainty.onEveryPath[block]) return false;
  let inner = loops.innermost[block];
  for (; inner != loop; inner = inner.parent) {
    if (certainty.stopped[inner] || !certainty.enteredOnEveryPath[inner]) return false;
  }
  return !certainty.stopped[loop];
}
