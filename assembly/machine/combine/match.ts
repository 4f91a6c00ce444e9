// Matching a rule's pattern against an instruction and the definitions of its inputs.
import { OperandBit, OperandKind, SubRegister, Trait } from "../../abi/ir";
import { Rewrite, RuleWord, Term } from "../../abi/rewrites";
import { AddressByte, RegisterFlag, SumWord } from "../../abi/target";
import { isPureExpression } from "../../analysis/candidates";
import { crossesFiles } from "../../analysis/cost";
import { isDeadWrite } from "../../analysis/registers";
import { Instr, instrs, NO_INSTR, Operand, operands, Reg, regs } from "../../ir/tables";
import { Column, indexOf } from "../../store/column";
import { byteOf } from "../../target/target";

export type Rule = Column<u32, i32>;

const NOT_CONSTANT: i64 = -1;
/** How many copies a constant is followed through. */
const MOST_COPIES = 5;

/** What the last match has found. */
@unmanaged
class Match {
  rule: Rule;
  /** The position in the rule of the next word to read. */
  cursor: u32;
  root: Instr;
  /** The operand of the root that the pattern starts at. */
  first: Operand;
  absorbedCount: u32;

  @inline next(): i32 {
    return this.rule[this.cursor++];
  }
}

export const match = changetype<Match>(memory.data(offsetof<Match>()));
/** By variable. */
export const registers = changetype<Column<i32, Reg>>(memory.data(Rewrite.MostVariables * sizeof<u32>()));
export const values = changetype<Column<i32, i64>>(memory.data(Rewrite.MostVariables * sizeof<i64>(), 8));
/** The instructions, other than the root, whose work the rule takes over. */
export const absorbed = changetype<Column<u32, Instr>>(memory.data(Rewrite.MostAbsorbed * sizeof<u32>()));

/** If it returns true, the cursor is at the rule's result. */
export function matchPattern(rule: Rule, root: Instr): bool {
  match.rule = rule;
  match.cursor = RuleWord.Count;
  match.root = root;
  match.absorbedCount = 0;
  const count = rule[RuleWord.PatternCount];
  if (rule[RuleWord.Opcode]) {
    match.first = root.firstInput;
    return matchInputs(root, count) && writesOnlyResult(root);
  }
  match.first = root.input(byteOf(root.opcode.address, AddressByte.Base));
  return matchOperands(match.first, count);
}

export function writesOnlyResult(instr: Instr): bool {
  for (let op = instr.start; op != instr.end; op = op.next) {
    if (!op.has(OperandBit.Def)) continue;
    if (op == instr.start ? !op.definesVirtual || op.detail != 0 : !op.isPhysical || !isDeadWrite(op)) return false;
  }
  return true;
}

/** The instruction must have just so many explicit inputs, and its implicit ones must be physical. */
function matchInputs(instr: Instr, count: i32): bool {
  const last = instr.input(count - 1);
  if (!last || last.has(OperandBit.Implicit)) return false;
  for (let op = last.next; op != instr.end; op = op.next)
    if (!op.has(OperandBit.Implicit) || !op.isPhysical) return false;
  return matchOperands(instr.firstInput, count);
}

function matchOperands(first: Operand, count: i32): bool {
  for (let at = 0; at < count; at++) if (!matchOperand(first.plus(at))) return false;
  return true;
}

function matchOperand(op: Operand): bool {
  const term = match.next();
  if (term == Term.Any) return true;
  if (term == Term.Zero) return constantIn(op) == 0;
  const word = match.next();
  if (term == Term.Number) return op.isInteger && op.integer == word;
  if (term == Term.Physical) return op.kind == OperandKind.Physical && operands.value[op] == u32(word);
  if (term == Term.Constant) return op.readsVirtual && (values[word] = constantIn(op)) != NOT_CONSTANT;
  if (term == Term.Immediate) {
    values[word] = i32(operands.value[op]);
    return op.kind == OperandKind.Immediate;
  }
  if (!isWhole(op)) return false;
  if (term == Term.Same) return registers[word] == op.reg;
  if (term == Term.Instruction) return matchDefinition(sourceOf(op.reg), word);
  registers[word] = op.reg;
  return true;
}

function isWhole(op: Operand): bool {
  return op.readsVirtual && !op.detail && !op.has(OperandBit.Undef);
}

function matchDefinition(def: Instr, opcode: i32): bool {
  if (!def || indexOf(def.opcode) != u32(opcode) || !isPureExpression(def)) return false;
  const promises = u32(match.next());
  if ((instrs.marks[def] & promises) != promises || !writesOnlyResult(def)) return false;
  absorbed[match.absorbedCount++] = def;
  return matchInputs(def, match.next());
}

/** The definition of a register, or that of the one which it is the only copy of, to another class. */
function sourceOf(reg: Reg): Instr {
  const def = regs.def[reg];
  if (!def.is(Trait.Copy)) return def;
  const source = def.start.next;
  return isWhole(source) && regs.useCount[source.reg] == 1 && !crossesFiles(def) ? regs.def[source.reg] : NO_INSTR;
}

/** Only for constants from 0 to 2^31 - 1, which are the same number in 32 bits and in 64, however they are extended. */
function constantIn(op: Operand): i64 {
  for (let left = MOST_COPIES; left; left--) {
    if (op.isPhysical && op.physical.is(RegisterFlag.Zero)) return 0;
    if (!op.readsVirtual || op.has(OperandBit.Undef) || op.detail > u32(SubRegister.LastLowHalf)) break;
    const def = regs.def[op.reg];
    if (def.result != op.reg || def.start.detail) break;
    if (def.is(Trait.Copy) ? !crossesFiles(def) : def.is(Trait.Phi) && def.operandCount == 3) op = def.start.next;
    else if (def.is(Trait.Widens) && def.operandCount > 2) op = def.start.plus(def.start.next.readsVirtual ? 1 : 2);
    else return sumOfImmediates(def);
  }
  return NOT_CONSTANT;
}

function sumOfImmediates(instr: Instr): i64 {
  const sum = instr.opcode.sum;
  if (!sum) return NOT_CONSTANT;
  let total = i64(sum[SumWord.Plus]);
  let at: u32 = 0;
  for (let op = instr.firstInput; op != instr.end && !op.has(OperandBit.Implicit); op = op.next, at++) {
    if (op.isPhysical && op.physical.is(RegisterFlag.Zero)) continue;
    const factor = at < 2 ? sum[SumWord.FirstFactor + at] : 0;
    if (op.kind != OperandKind.Immediate || (!factor && op.integer != 0)) return NOT_CONSTANT;
    total += op.integer * factor;
  }
  return u64(total) <= u64(i32.MAX_VALUE) ? total : NOT_CONSTANT;
}
