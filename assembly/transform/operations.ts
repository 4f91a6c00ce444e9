// Making an instruction by what it computes, at a cursor. Nothing is simplified here: passes use construct.ts.
//
// Wasm has one opcode for each operation, and one register class for each type. A machine's description says neither
// which inputs of an opcode are registers nor what their classes are, so there an opcode is made only in a form that
// the function has been seen to use.
import { Computes, NumberType } from "../abi/computes";
import { Field, Hint } from "../abi/target";
import { normalized, resultTypeOf } from "../analysis/evaluate";
import { addDef, addInteger, addReg, addUse, beginInstr } from "../ir/build";
import { emit } from "../ir/edit";
import { Block, blocks, fn, Instr, instrs, NO_BLOCK, NO_INSTR, NO_REG, Reg, regs } from "../ir/tables";
import { scratch } from "../store/arena";
import { Column, id } from "../store/column";
import { mix } from "../store/hash";
import { cell, Opcode, RegClass, target } from "../target/target";

const FIRST_POOL_BITS: u32 = 6;

const wasmOpcodes = changetype<Column<u32, u16>>(memory.data(Computes.Count * NumberType.Count * sizeof<u16>()));

let cursorBlock: Block = NO_BLOCK;
let cursorNext: Instr = NO_INSTR;
let cursorOrigin: Instr = NO_INSTR;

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

export function isWasm(): bool {
  return !MACHINE || target(Field.IsWasm) != 0;
}

export function resetOperations(): void {
  poolBits = 0;
  if (!isWasm() || wasmOpcodes[keyOf(Computes.Add, NumberType.I32)]) return;
  for (let index = target(Field.OpcodeCount); --index;) {
    wasmOpcodes[keyOf(id<Opcode>(index).computes, id<Opcode>(index).numberType)] = u16(index);
  }
}

function keyOf(operation: Computes, type: NumberType): u32 {
  return operation * NumberType.Count + type;
}

/** New instructions go before `next`, or last in the block if that is none. Remarks show them as `origin`. */
export function moveCursor(block: Block, next: Instr, origin: Instr): void {
  cursorBlock = block;
  cursorNext = next;
  cursorOrigin = origin;
}

/** None where the target has no such opcode. `b` is none for an operation with one input. */
export function makeOperation(operation: Computes, type: NumberType, a: Reg, b: Reg): Instr {
  const opcode = id<Opcode>(isWasm() ? wasmOpcodes[keyOf(operation, type)] : 0);
  if (!opcode) return NO_INSTR;
  beginInstr();
  addDef(addReg(id<RegClass>(resultTypeOf(operation, type))));
  addUse(a);
  if (b) addUse(b);
  return emit(opcode, cursorOrigin, cursorBlock, cursorNext);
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
  const reg = addReg(id<RegClass>(type));
  beginInstr();
  addDef(reg);
  addInteger(0, bits);
  emit(constantOpcode(type), NO_INSTR, fn.entry, blocks.first[fn.entry]);
  return (entry.reg = reg);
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
