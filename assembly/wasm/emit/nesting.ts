// The `block`s and `loop`s around the place that the backward walk has reached, and from them how long a value lives.
// A value keeps one local from its definition to its last use, or to the end of a loop that may lead back to that use.
import { Reg } from "../../ir/tables";
import { temporary } from "../../store/arena";
import { Column } from "../../store/column";
import { prepend, Step, steps } from "./steps";
import { structure } from "./structure";

const BLOCK: u32 = 0x02;
const LOOP: u32 = 0x03;
export const END: u32 = 0x0b;

@unmanaged
class Nesting {
  height: u32;
  /** By level: the node before which the construct must have opened, and the opcode that opens it. */
  opensBy: Column<u32, u32>;
  opcode: Column<u32, u8>;
  loopCount: u32;
  /** The loops alone, outermost first: their heads, and the steps that end them. */
  head: Column<u32, u32>;
  end: Column<u32, u32>;
}

export const nesting = changetype<Nesting>(memory.data(offsetof<Nesting>()));

export function clearNesting(capacity: u32): void {
  nesting.height = nesting.loopCount = 0;
  nesting.opensBy = temporary.column<u32, u32>(capacity);
  nesting.opcode = temporary.column<u32, u8>(capacity);
  nesting.head = temporary.column<u32, u32>(structure.count);
  nesting.end = temporary.column<u32, u32>(structure.count);
}

function end(opcode: u32, opensBy: u32): u32 {
  prepend(Step.Byte, END);
  nesting.opensBy[nesting.height] = opensBy;
  nesting.opcode[nesting.height] = u8(opcode);
  return ++nesting.height;
}

/** Ends a block here, and returns its level. */
export function endBlock(opensBy: u32): u32 {
  return end(BLOCK, opensBy);
}

export function endLoop(head: u32): u32 {
  nesting.head[nesting.loopCount] = head;
  nesting.end[nesting.loopCount++] = steps.count;
  return end(LOOP, head);
}

/** Opens whatever need not reach further back than the start of `node`. */
export function openAt(node: u32): void {
  while (nesting.height && nesting.opensBy[nesting.height - 1] >= node) {
    const opcode = nesting.opcode[--nesting.height];
    if (opcode == LOOP) nesting.loopCount--;
    prepend(Step.Open, opcode);
  }
}

/** Notes that the next step to be prepended, which lies in `node`, reads the register's local. */
export function noteRead(reg: Reg, node: u32): void {
  const home = structure.node[reg.block];
  let last = steps.count;
  if (home != node && nesting.loopCount) {
    // Count the loops that hold the definition too.
    let shared: u32 = 0;
    for (let above = nesting.loopCount; shared < above;) {
      const middle = (shared + above) >> 1;
      if (nesting.head[middle] <= home) shared = middle + 1;
      else above = middle;
    }
    // A natural loop leads back through the definition, but a dispatcher may go straight to the use.
    if (shared && !structure.block[nesting.head[shared - 1]]) shared--;
    if (shared < nesting.loopCount) last = nesting.end[shared];
  }
  if (!steps.lastNeeded[reg] || last < steps.lastNeeded[reg]) steps.lastNeeded[reg] = last;
}
