// Making an instruction by what it computes. Nothing is simplified here: passes use construct.ts.
//
// Wasm has one opcode for each operation, and one register class for each type. A machine's description says neither
// which inputs of an opcode are registers nor what their classes are, so there an opcode is made only in a form that
// the function has been seen to use.
import { Computes, NumberType } from "../abi/computes";
import { Field, Hint } from "../abi/target";
import { isWholeValue } from "../analysis/constants";
import { normalized, resultTypeOf } from "../analysis/evaluate";
import { addDef, addInteger, addReg, addUse, beginInstr } from "../ir/build";
import { clearKills, emit, narrow } from "../ir/edit";
import { Block, blocks, fn, Instr, instrs, NO_INSTR, NO_REG, Reg, regs } from "../ir/tables";
import { scratch } from "../store/arena";
import { Column, id } from "../store/column";
import { mix } from "../store/hash";
import { cell, isWasm, Opcode, RegClass, target } from "../target/target";

const KEY_COUNT = Computes.Count * NumberType.Count;
const FIRST_POOL_BITS: u32 = 6;

const wasmOpcodes = changetype<Column<u32, u16>>(memory.data(KEY_COUNT * sizeof<u16>()));
/** For a machine. None until a form is learned. */
let forms = changetype<Column<u32, Form>>(0);

/** An opcode whose inputs are all registers, with the classes that its operands had. */
@unmanaged
@final
export class Form {
  opcode: Opcode;
  classes: Column<u32, RegClass>;

  constrain(position: u32, reg: Reg): void {
    narrow(reg, regs.regClass[reg].commonSubclass(this.classes[position]));
    clearKills(reg);
  }
}

/** The constants of a Wasm function, in a table with open addressing. None until one is asked for. */
let pool = changetype<Column<u32, Pooled>>(0);
let poolBits: u32 = 0;
let poolCount: u32 = 0;

@unmanaged
@final
class Pooled {
  bits: i64;
  type: NumberType;
  reg: Reg;
}

export function resetOperations(): void {
  poolBits = 0;
  if (MACHINE) forms = changetype<Column<u32, Form>>(0);
  if (!isWasm() || wasmOpcodes[keyOf(Computes.Add, NumberType.I32)]) return;
  for (let index = target(Field.OpcodeCount); --index;) {
    wasmOpcodes[keyOf(id<Opcode>(index).computes, id<Opcode>(index).numberType)] = u16(index);
  }
}

function keyOf(operation: Computes, type: NumberType): u32 {
  return operation * NumberType.Count + (operation == Computes.Select ? NumberType.None : type);
}

/** Only for Wasm. */
export function opcodeOf(operation: Computes, type: NumberType): Opcode {
  return id<Opcode>(wasmOpcodes[keyOf(operation, type)]);
}

export function learnForm(instr: Instr): void {
  if (!forms) forms = scratch.zeroed<u32, Form>(KEY_COUNT);
  const key = keyOf(instr.opcode.computes, instr.opcode.numberType);
  // A select has no type to tell its forms apart by.
  if (forms[key] || instr.opcode.computes == Computes.Select) return;
  for (let op = instr.start.next; op != instr.end; op = op.next) if (!isWholeValue(op)) return;
  const form = (forms[key] = scratch.make<Form>());
  form.opcode = instr.opcode;
  form.classes = scratch.column<u32, RegClass>(instr.operandCount);
  for (let at: u32 = 0; at < instr.operandCount; at++) form.classes[at] = regs.regClass[instr.start.plus(at).reg];
}

export function formOf(operation: Computes, type: NumberType): Form {
  return forms ? forms[keyOf(operation, type)] : changetype<Form>(0);
}

/** Whether the register can be the form's operand at `position`. The result is at 0. */
export function accepts(form: Form, position: u32, reg: Reg): bool {
  return changetype<u32>(regs.regClass[reg].commonSubclass(form.classes[position])) != 0;
}

/** All but the first may be none. */
export function addInputs(a: Reg, b: Reg, c: Reg): void {
  addUse(a);
  if (b) addUse(b);
  if (c) addUse(c);
}

/** None where the target has no such opcode. `b` is none for an operation with one input. */
export function makeOperation(
  operation: Computes,
  type: NumberType,
  a: Reg,
  b: Reg,
  block: Block,
  next: Instr,
  origin: Instr,
): Instr {
  let opcode = opcodeOf(operation, type);
  let regClass = id<RegClass>(resultTypeOf(operation, type));
  if (!isWasm()) {
    const form = formOf(operation, type);
    if (!form || !accepts(form, 1, a) || (b && (a == b || !accepts(form, 2, b)))) return NO_INSTR;
    form.constrain(1, a);
    if (b) form.constrain(2, b);
    opcode = form.opcode;
    regClass = form.classes[0];
  }
  if (!opcode) return NO_INSTR;
  beginInstr();
  addDef(addReg(regClass));
  addInputs(a, b, NO_REG);
  return emit(opcode, origin, block, next);
}

export function constantOpcode(type: NumberType): Opcode {
  const opcode = cell<u32, Opcode>(Field.ConstantOpcode, type);
  return opcode || type != NumberType.I32 ? opcode : cell<u32, Opcode>(Field.ConstantOpcode, NumberType.I64);
}

/** On Wasm, the function's one register with this value, which is defined at the top of the entry block. Else none. */
export function constantReg(type: NumberType, bits: i64): Reg {
  if (!isWasm()) return NO_REG;
  if (!poolBits) fillPool();
  const entry = pooled(type, (bits = normalized(bits, type)));
  if (regs.def[entry.reg]) return entry.reg;
  return (entry.reg = emitConstant(type, bits, id<RegClass>(type), fn.entry, blocks.first[fn.entry], NO_INSTR));
}

export function emitConstant(
  type: NumberType,
  bits: i64,
  regClass: RegClass,
  block: Block,
  next: Instr,
  origin: Instr,
): Reg {
  beginInstr();
  addDef(addReg(regClass));
  addInteger(0, bits);
  return emit(constantOpcode(type), origin, block, next).result;
}

function fillPool(): void {
  poolCount = 0;
  pool = scratch.zeroed<u32, Pooled>(1 << (poolBits = FIRST_POOL_BITS));
  for (let instr = blocks.first[fn.entry]; instr.opcode.hints(Hint.Rematerializable); instr = instrs.next[instr]) {
    const type = instr.opcode.numberType;
    if (!type) continue;
    const entry = pooled(type, normalized(instr.start.next.integer, type));
    if (!entry.reg) entry.reg = instr.result;
  }
}

/** The entry for a value. A new one has no register yet. */
function pooled(type: NumberType, bits: i64): Pooled {
  let slot = slotOf(type, bits);
  if (pool[slot]) return pool[slot];
  if (++poolCount >> (poolBits - 1)) {
    const old = pool;
    pool = scratch.zeroed<u32, Pooled>(2 << poolBits);
    for (let at = 1 << poolBits++; at--;) if (old[at]) pool[slotOf(old[at].type, old[at].bits)] = old[at];
    slot = slotOf(type, bits);
  }
  const entry = changetype<Pooled>(scratch.take(offsetof<Pooled>()));
  entry.bits = bits;
  entry.type = type;
  entry.reg = NO_REG;
  return (pool[slot] = entry);
}

function slotOf(type: NumberType, bits: i64): u32 {
  let slot = mix(mix(type, u32(bits >> 32)), u32(bits)) >> (32 - poolBits);
  while (pool[slot] && (pool[slot].bits != bits || pool[slot].type != type)) slot = (slot + 1) & ((1 << poolBits) - 1);
  return slot;
}
