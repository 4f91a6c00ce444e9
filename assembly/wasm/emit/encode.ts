// Writes the steps as bytes.
import { Instr, Operand, operands, Reg } from "../../ir/tables";
import { Column, id } from "../../store/column";
import { cursor, makeRoom, start, takeBack, writeByte, writeBytes, writeSigned, writeUnsigned } from "../output";
import { Code } from "./code";
import { locals } from "./locals";
import { END } from "./nesting";
import { prepareOperations, writeOperation, writeSequence, writeType } from "./operation";
import { Step, steps } from "./steps";

@unmanaged
class Encoder {
  /** The local that was set last, and where in the output that instruction starts and ends. */
  setLocal: u32;
  setStart: usize;
  setEnd: usize;
  /** Where the last `i32.eqz` and the last `if` end. */
  eqzEnd: usize;
  ifEnd: usize;
}

const encoder = changetype<Encoder>(memory.data(offsetof<Encoder>()));

function written(): usize {
  return cursor - start;
}

export function encodeFunction(paramCount: u32, encodings: Column<u32, u32>, indices: Column<u32, u32>): void {
  prepareOperations(encodings, indices);
  encoder.setEnd = encoder.eqzEnd = encoder.ifEnd = 0;
  declareLocals(paramCount);
  for (let at = steps.count; --at;) {
    inline.always(makeRoom());
    const step = steps.list[at];
    inline.always(encodeStep(step & Step.Mask, step >> Step.Bits));
  }
  writeByte(END);
}

function declareLocals(paramCount: u32): void {
  let runs: u32 = 0;
  for (let local = paramCount + 1; local <= locals.count; local++) if (endsRun(local)) runs++;
  makeRoom();
  writeUnsigned(runs);
  for (let local = paramCount + 1, before = paramCount; local <= locals.count; local++) {
    if (!endsRun(local)) continue;
    makeRoom();
    writeUnsigned(local - before);
    writeType(locals.type[local]);
    before = local;
  }
}

function endsRun(local: u32): bool {
  return local == locals.count || locals.type[local] != locals.type[local + 1];
}

function encodeStep(step: Step, value: u32): void {
  switch (step) {
    case Step.Byte:
      return writeByte(value);
    case Step.Operate:
      return operate(id<Instr>(value));
    case Step.OperateInBounds:
      return writeSequence(id<Instr>(value));
    case Step.Get:
      return get(locals.of[id<Reg>(value)]);
    case Step.Set:
    case Step.SetPhi:
      return set(locals.of[id<Reg>(value)]);
    case Step.CopyFrom:
    case Step.CopyTo: {
      const from = locals.of[id<Operand>(value).reg];
      const to = locals.of[operands.user[id<Operand>(value)].result];
      if (from == to || !to) return;
      return step == Step.CopyFrom ? get(from) : set(to);
    }
    case Step.SetLabel:
      writeByte(Code.I32Const);
      writeSigned(value);
      return set(locals.label);
    case Step.GetLabel:
      return get(locals.label);
    case Step.Open:
      return writeBytes(value | (Code.NoResult << 8), 2);
    case Step.If:
      if (value && encoder.eqzEnd == written()) takeBack(1);
      else if (value) writeByte(Code.I32Eqz);
      writeBytes(Code.If | (Code.NoResult << 8), 2);
      encoder.eqzEnd = 0;
      encoder.ifEnd = written();
      return;
    case Step.Branch:
      writeByte(Code.Br);
      return writeUnsigned(value);
    case Step.BranchAndEnd:
      return branchAndEnd(value);
    case Step.Number:
      return writeUnsigned(value);
  }
}

/** An `if` that holds nothing else becomes a `br_if`. */
function branchAndEnd(depth: u32): void {
  const isAlone = encoder.ifEnd == written();
  if (isAlone) takeBack(2);
  writeByte(isAlone ? Code.BrIf : Code.Br);
  writeUnsigned(isAlone ? depth : depth + 1);
  if (!isAlone) writeByte(END);
}

function operate(instr: Instr): void {
  const before = written();
  writeOperation(instr);
  if (written() == before + 1 && load<u8>(cursor - 1) == Code.I32Eqz) encoder.eqzEnd = written();
}

/** For a sequence: puts an input that is no constant on the stack. */
export function writeGet(reg: Reg): void {
  get(locals.of[reg]);
}

/** For a sequence: takes one of its results from the stack. */
export function writeSet(reg: Reg): void {
  set(locals.of[reg]);
}

function get(local: u32): void {
  if (encoder.setEnd == written() && encoder.setLocal == local) {
    store<u8>(start + encoder.setStart, Code.LocalTee);
    encoder.setEnd = 0;
  } else {
    writeByte(Code.LocalGet);
    writeUnsigned(local - 1);
  }
}

/** A phi that nothing reads has no local. */
function set(local: u32): void {
  if (!local) return writeByte(Code.Drop);
  encoder.setLocal = local;
  encoder.setStart = written();
  writeByte(Code.LocalSet);
  writeUnsigned(local - 1);
  encoder.setEnd = written();
}
