// Store-to-load forwarding: a load of what a store has just written takes the stored value instead.
import { OperandBit, OperandKind, Trait } from "../abi/ir";
import { Remark } from "../abi/remarks";
import { Field, Hint, ReadBackWord } from "../abi/target";
import { haveSameExtent } from "../analysis/address";
import { haveSameAddress } from "../analysis/alias";
import { isConstantRegister } from "../analysis/registers";
import { Counter } from "../generated/passes";
import { addCopyOf, addInteger, addOperand, beginInstr } from "../ir/build";
import { canStandFor, clearKills, removeFor, replaceReg, rewriteAs } from "../ir/edit";
import { fn, Instr, NO_INSTR, Operand, operands, Reg, regs } from "../ir/tables";
import { Column, id, indexOf } from "../store/column";
import { Opcode, target } from "../target/target";
import { remark } from "./remarks";
import { count } from "./settings";

/** How many uses of a loaded value are looked at, and through how many copies. */
const MOST_USES = 32;
const MOST_COPIES: u32 = 4;

/** Whether the load reads back what the store wrote, if nothing else has written there since. */
export function canForward(store: Instr, load: Instr): bool {
  if (!load.opcode.readsBack || !load.result || (load.is(Trait.Physical) && writesPhysical(load))) return false;
  const rule = ruleFor(store, load);
  const value = store.input(store.opcode.storedInput);
  if (!rule || !value || !isPlainValue(value) || !haveSameExtent(store, load) || !haveSameAddress(store, load))
    return false;
  const convert = id<Opcode>(rule[ReadBackWord.Convert]);
  return convert ? !convert.hints(Hint.HasImplicitRegisters) : !isWidened(load.result);
}

export function needsConversion(store: Instr, load: Instr): bool {
  return indexOf(conversionOf(store, load)) != 0;
}

/** The opcode that turns the stored value into the loaded one, or none. */
export function conversionOf(store: Instr, load: Instr): Opcode {
  return id<Opcode>(ruleFor(store, load)[ReadBackWord.Convert]);
}

/** Afterwards the load is gone, or has become the copy or conversion that the target names. */
export function forward(store: Instr, load: Instr): void {
  const value = store.input(store.opcode.storedInput);
  remark(Remark.Forwarded, load, store);
  takeValue(store, load, operands.info[value], operands.value[value], store);
  count(Counter.Forwarded);
}

/** The same, as if the store had written `value`. */
export function forwardValue(store: Instr, load: Instr, value: Reg): void {
  takeValue(store, load, OperandKind.Virtual, indexOf(value), NO_INSTR);
}

/** `info` and `value` are the words of an operand. */
function takeValue(store: Instr, load: Instr, info: u32, value: u32, survivor: Instr): void {
  const rule = ruleFor(store, load);
  const convert = id<Opcode>(rule[ReadBackWord.Convert]);
  const reg = id<Reg>((info & OperandBit.Kind) == OperandKind.Virtual ? value : 0);
  if (!convert && reg && !(info >> OperandBit.DetailShift) && canStandFor(reg, load.result)) {
    replaceReg(load.result, reg);
    return removeFor(load, survivor);
  }
  beginInstr();
  addCopyOf(load.start);
  addOperand(info & ~(OperandBit.Kill | OperandBit.Implicit), value);
  for (let at: u32 = 0; at < rule[ReadBackWord.ImmediateCount]; at++) {
    addInteger(0, i32(rule[ReadBackWord.FirstImmediate + at]));
  }
  rewriteAs(load, convert ? convert : id<Opcode>(target(Field.CopyOpcode)));
  if (reg) clearKills(reg);
}

function ruleFor(store: Instr, load: Instr): Column<u32, u32> {
  for (let rule = load.opcode.readsBack; rule[ReadBackWord.Store]; rule = rule.from(ReadBackWord.Count)) {
    if (rule[ReadBackWord.Store] == indexOf(store.opcode)) return rule;
  }
  return changetype<Column<u32, u32>>(0);
}

function isPlainValue(op: Operand): bool {
  return !op.has(OperandBit.Undef) && (op.readsVirtual || (op.isPhysical && isConstantRegister(op.physical)));
}

function writesPhysical(instr: Instr): bool {
  for (let op = instr.start; op != instr.end; op = op.next) if (op.isPhysical && op.has(OperandBit.Def)) return true;
  return false;
}

/** Whether a user counts on the upper bits that the load leaves, which the stored value need not share. */
export function isWidened(reg: Reg, depth: u32 = 0): bool {
  if (!MACHINE || !(fn.traits & Trait.Widens)) return false;
  let left = MOST_USES;
  for (let use = regs.firstUse[reg]; use; use = operands.nextUse[use]) {
    const user = operands.user[use];
    if (user.is(Trait.Debug)) continue;
    if (!left-- || user.is(Trait.Widens)) return true;
    if (user.is(Trait.Copy) && user.result && (depth == MOST_COPIES || isWidened(user.result, depth + 1))) return true;
  }
  return false;
}
