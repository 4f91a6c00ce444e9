// Writes the steps as bytes.
import { OperandKind } from "../abi/ir";
import { Encoding, ValueClass, WasmOp } from "../abi/wasm";
import { accesses, Instr, instrs, Operand, operands, Reg, regs } from "../ir/tables";
import { Column, id, indexOf } from "../store/column";
import { locals } from "./locals";
import { END } from "./nesting";
import { cursor, makeRoom, start, takeBack, writeByte, writeBytes, writeSigned, writeUnsigned } from "./output";
import { Step, steps } from "./steps";
import { isConstant } from "./trees";

const enum Code {
  If = 0x04,
  Else = 0x05,
  Br = 0x0c,
  BrIf = 0x0d,
  Drop = 0x1a,
  LocalGet = 0x20,
  LocalSet = 0x21,
  LocalTee = 0x22,
  MemorySize = 0x3f,
  NoResult = 0x40,
  I32Const = 0x41,
  I64Const = 0x42,
  I32Eqz = 0x45,
  I64LeU = 0x58,
  I64Add = 0x7c,
  I64Shl = 0x86,
  I64ExtendU = 0xad,
}

const PAGE_BITS = 16;

@unmanaged
class Encoder {
  encodings: Column<u32, u32>;
  /** By symbol: its index in the module. */
  indices: Column<u32, u32>;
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

function codeOf(type: u32): u32 {
  return type <= u32(ValueClass.V128) ? 0x80 - type : 0x70 + ValueClass.FuncRef - type;
}

export function encodeFunction(paramCount: u32, encodings: Column<u32, u32>, indices: Column<u32, u32>): void {
  encoder.encodings = encodings;
  encoder.indices = indices;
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
    writeByte(codeOf(locals.type[local]));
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
      return operateInBounds(id<Instr>(value));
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

function writeOpcode(opcode: u32): void {
  const encoding = encoder.encodings[opcode];
  writeBytes(encoding, encoding >> Encoding.LengthShift);
  if (encoding == ((1 << Encoding.LengthShift) | Code.I32Eqz)) encoder.eqzEnd = written();
}

function operate(instr: Instr): void {
  const opcode = indexOf(instr.opcode);
  if (opcode - WasmOp.I32Extend8U <= u32(WasmOp.I64Extend32U - WasmOp.I32Extend8U)) writeMask(opcode);
  writeOpcode(opcode);
  if (isConstant(instr)) return writeConstant(opcode, instr.start.next);
  for (let op = instr.start, end = instr.end; op != end; op = op.next) {
    if (op.kind == OperandKind.Symbol) writeUnsigned(encoder.indices[operands.value[op]]);
    else if (op.isInteger) writeUnsigned(u32(op.integer));
  }
}

function writeMask(opcode: u32): void {
  const isWide = opcode >= u32(WasmOp.I64Extend8U);
  const bits = 8 << (opcode - (isWide ? WasmOp.I64Extend8U : WasmOp.I32Extend8U));
  writeByte(isWide ? Code.I64Const : Code.I32Const);
  writeSigned((i64(1) << bits) - 1);
}

function writeConstant(opcode: u32, op: Operand): void {
  const bits = op.integer;
  if (opcode == WasmOp.I32Const) return writeSigned(i32(bits));
  if (opcode == WasmOp.I64Const) return writeSigned(bits);
  writeBytes(u32(bits), 4);
  if (opcode == WasmOp.F64Const) writeBytes(u32(bits >> 32), 4);
  if (opcode == WasmOp.V128Const) for (let at: u32 = 1; at < 4; at++) writeBytes(u32(op.plus(at).integer), 4);
}

/** Out of bounds, a load gives 0 and a store does nothing. */
function operateInBounds(instr: Instr): void {
  const base = instr.input(0);
  get(locals.of[base.reg]);
  writeBytes(Code.I64ExtendU | (Code.I64Const << 8), 2);
  writeSigned(i64(u32(base.next.integer)) + accesses.size[instrs.access[instr]]);
  writeBytes(Code.I64Add | (Code.MemorySize << 8) | (Code.I64ExtendU << 24), 4);
  writeBytes(Code.I64Const | (PAGE_BITS << 8) | (Code.I64Shl << 16) | (Code.I64LeU << 24), 4);
  const type = instr.result ? indexOf(regs.regClass[instr.result]) : 0;
  writeBytes(Code.If | ((type ? codeOf(type) : u32(Code.NoResult)) << 8), 2);
  for (let op = base; op != instr.end; op = op.next) {
    if (!op.readsVirtual) continue;
    if (isConstant(regs.def[op.reg])) operate(regs.def[op.reg]);
    else get(locals.of[op.reg]);
  }
  operate(instr);
  if (type) {
    writeByte(Code.Else);
    writeOpcode(type);
    const size = type == ValueClass.V128 ? 16 : type == ValueClass.F64 ? 8 : type == ValueClass.F32 ? 4 : 1;
    for (let at = 0; at < size; at++) writeByte(0);
  }
  writeByte(END);
}
