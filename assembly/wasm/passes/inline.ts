// Inlining: the lifter takes a callee's tape in the place of a call, so the copy goes through the constructor like any
// other code. This file decides where, and its pass then says what was done.
//
//   y = call half(x)    becomes    y = x >> 1
//
// Invariant: a callee's promises hold only for its own copy; lift/accesses.ts keeps them there.
// Cost: each function grows by at most a share of its size, or by the callees that only it calls.
import { Remark } from "../../abi/remarks";
import { Counter, Option, Pass } from "../../generated/passes";
import { Instr } from "../../ir/tables";
import { List } from "../../store/list";
import { remark } from "../../transform/remarks";
import { count, optionOf } from "../../transform/settings";
import { Activation } from "../lift/activation";
import { Func, module, newList } from "../module/entities";

const MOST_DEPTH: u32 = 8;
/** The records that a call takes besides its arguments, with those of the callee's return. */
const CALL_SIZE: u32 = 4;
/** Copies may add this many times the limit to any function, and one part in `GROWTH_SHARE` of its size. */
const GROWTH_IN_LIMITS: u32 = 2;
const GROWTH_SHARE: u32 = 3;
/** Only calls move code without copying it, but engines compile a large function late and slowly. */
const LARGEST_MERGED: u32 = 3000;

@unmanaged
class Inlining {
  /** In records: what copies may still add, and the size of the function so far. */
  roomLeft: i32;
  size: u32;
  /** The bytes of the callees that have moved here and are needed nowhere else. */
  movedBytes: u32;
  /** The jumps that have taken the places of calls. */
  sites: List<Instr>;
}

export const inlining = changetype<Inlining>(memory.data(offsetof<Inlining>()));

export function prepareInlining(): void {
  inlining.sites = newList<Instr>();
}

export function beginInlining(func: Func, mayGrow: bool): void {
  inlining.roomLeft = mayGrow ? GROWTH_IN_LIMITS * optionOf(Pass.Inline, Option.Limit) + func.size / GROWTH_SHARE : 0;
  inlining.size = func.size;
  inlining.movedBytes = inlining.sites.count = 0;
}

/** If it says yes, it has charged the callee to the budget. */
export function isWorthInlining(caller: Activation, callee: Func): bool {
  // A tail call would leave the caller too.
  if (!callee.size || callee.skip || callee.hasTailCall || caller.depth == MOST_DEPTH) return false;
  for (let above = caller; above; above = above.caller) if (above.func == callee) return false;
  // An argument and a parameter take a record each.
  const growth = i32(callee.size - CALL_SIZE - 2 * callee.signature.paramCount);
  const isOnlyCall = caller.isSole && callee.callCount == 1 && !callee.escapes && module.isFullyKnown;
  if (isOnlyCall && inlining.size + callee.size <= LARGEST_MERGED && !losesPromises(callee)) {
    inlining.movedBytes += u32(callee.end - callee.start);
  } else {
    if (callee.hasLoop || callee.size > optionOf(Pass.Inline, Option.Limit) || growth > inlining.roomLeft) return false;
    inlining.roomLeft -= max(growth, 1);
  }
  inlining.size += callee.size;
  return true;
}

/** What is promised for one call cannot be said of a copy, and a loop gains more by those promises than by a call saved. */
function losesPromises(callee: Func): bool {
  return callee.hasLoop && (changetype<usize>(callee.cells) != 0 || module.regions.count > module.memories.count);
}

export function run(): void {
  for (let at: u32 = 0; at < inlining.sites.count; at++) {
    remark(Remark.Inlined, inlining.sites[at]);
    count(Counter.Calls);
  }
}
