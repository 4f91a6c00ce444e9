// Writes steps and copies as bytes, with locals in the place of registers.
import { Instr, Reg } from "../../ir/tables";
import { id } from "../../store/column";
import { makeRoom, writeUnsigned } from "../output";
import { forgetLastSet, writeAccess, writeGet, writeSet } from "./access";
import { Code } from "./code";
import { Copy } from "./copies";
import { writeInput } from "./inputs";
import { locals } from "./locals";
import { writeOperation, writeType } from "./operation";
import { writeSequence } from "./sequences";
import { writeFrame } from "./speculation";
import { Step, steps } from "./steps";

export function declareLocals(paramCount: u32): void {
  forgetLastSet();
  let runs: u32 = 0;
  for (let index = paramCount; index < locals.count; index++) if (endsRun(index)) runs++;
  makeRoom();
  writeUnsigned(runs);
  for (let index = paramCount, first = paramCount; index < locals.count; index++) {
    if (!endsRun(index)) continue;
    makeRoom();
    writeUnsigned(index + 1 - first);
    writeType(locals.type[locals.withIndex[index]]);
    first = index + 1;
  }
}

function endsRun(index: u32): bool {
  return index + 1 == locals.count || locals.type[locals.withIndex[index]] != locals.type[locals.withIndex[index + 1]];
}

export function writeSteps(from: u32, to: u32): void {
  for (; from < to; from++) {
    const kind = steps.list[from] & Step.Kind;
    const value = steps.list[from] >> Step.Bits;
    inline.always(makeRoom());
    if (kind == Step.Operate) writeOperation(id<Instr>(value));
    else if (kind == Step.Get) writeGet(id<Reg>(value));
    else if (kind == Step.Tee) writeAccess(Code.LocalTee, locals.of[id<Reg>(value)]);
    else if (kind == Step.Sequence) writeSequence(id<Instr>(value));
    else if (kind) writeSet(id<Reg>(value));
    else from += max<u32>(writeFrame(from, to), 1) - 1;
  }
}

/** All the values go on the stack before any is set, so the copies act at once. This empties the list. */
export function writeCopies(list: Copy): void {
  let reversed = changetype<Copy>(0);
  for (let copy = list; copy; copy = list) {
    writeInput(copy.from);
    list = copy.next;
    copy.next = reversed;
    reversed = copy;
  }
  for (; reversed; reversed = reversed.next) {
    makeRoom();
    writeSet(reversed.to);
  }
}
