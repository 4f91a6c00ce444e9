// The result of a rule that has matched: whether its numbers and classes fit, and making it.
import { Mark, OperandBit, OperandKind, Trait } from "../../abi/ir";
import { Rewrite, RuleWord, Term } from "../../abi/rewrites";
import { addCopyOf, addDef, addOperand, addReg, beginInstr } from "../../ir/build";
import { clearKills, emit, narrow, replaceOperands } from "../../ir/edit";
import { Instr, instrs, Operand, operands, Reg, regs } from "../../ir/tables";
import { Column, id, indexOf } from "../../store/column";
import { mix } from "../../store/hash";
import { Opcode, RegClass } from "../../target/target";
import { match, registers, values } from "./match";

/** Stands for the result of the helper, before that exists. */
const HELPER: u32 = 0;

/** An instruction that is yet to be made. */
@unmanaged
@final
class Draft {
  opcode: Opcode;
  regClass: RegClass;
  count: u32;
  info: Column<u32, u32>;
  value: Column<u32, u32>;
  /** For a virtual register: the class that it must be narrowed to. */
  needs: Column<u32, RegClass>;

  begin(opcode: i32, regClass: RegClass, storage: usize): void {
    this.opcode = id<Opcode>(opcode);
    this.regClass = regClass;
    this.count = 0;
    this.info = changetype<Column<u32, u32>>(storage);
    this.value = this.info.from(Rewrite.MostOperands);
    this.needs = changetype<Column<u32, RegClass>>(this.value.from(Rewrite.MostOperands));
  }

  add(info: u32, value: u32, needs: RegClass = id<RegClass>(0)): void {
    this.info[this.count] = info;
    this.value[this.count] = value;
    this.needs[this.count++] = needs;
  }
}

const DRAFT_BYTES = 3 * Rewrite.MostOperands * sizeof<u32>();
const storage = memory.data(2 * DRAFT_BYTES);
const root = changetype<Draft>(memory.data(offsetof<Draft>()));
/** A rule may put one more instruction before the root. */
const helper = changetype<Draft>(memory.data(offsetof<Draft>()));
let fits = false;

/** Drafts the result of the last match, and returns whether it can be made. */
export function draftResult(): bool {
  const rule = match.rule;
  fits = true;
  helper.opcode = id<Opcode>(0);
  root.begin(rule[RuleWord.Opcode], id<RegClass>(rule[RuleWord.Class]), storage);
  if (root.regClass && !regs.regClass[match.root.result].commonSubclass(root.regClass)) return false;
  for (let at = 0; at < rule[RuleWord.ResultCount] && fits; at++) draftOperand(root, match.first.plus(at));
  return fits;
}

function draftOperand(draft: Draft, replaced: Operand): void {
  const term = match.rule[match.cursor];
  if (term == Term.Number || term == Term.Immediate || term >= Term.Within) {
    const value = evaluate();
    if (value != i64(i32(value))) fits = false;
    return draft.add(OperandKind.Immediate, u32(value));
  }
  match.cursor++;
  if (term == Term.Any) return draft.add(operands.info[replaced] & ~OperandBit.Kill, operands.value[replaced]);
  const word = match.next();
  if (term == Term.Physical) return draft.add(OperandKind.Physical, word);
  const needs = classFor(replaced);
  if (term == Term.Register) {
    if (needs && !regs.regClass[registers[word]].commonSubclass(needs)) fits = false;
    return draft.add(OperandKind.Virtual, indexOf(registers[word]), needs);
  }
  const own = id<RegClass>(match.next());
  helper.begin(word, fits ? own.commonSubclass(needs) : own, storage + DRAFT_BYTES);
  if (!helper.regClass) fits = false;
  for (let left = match.next(); left; left--) draftOperand(helper, replaced);
  draft.add(OperandKind.Virtual, HELPER);
}

function classFor(replaced: Operand): RegClass {
  const word = match.next();
  if (word != Rewrite.SameClass) return id<RegClass>(word);
  if (!replaced.readsVirtual || replaced.detail) fits = false;
  return fits ? regs.regClass[replaced.reg] : id<RegClass>(0);
}

/** Variables have 32 bits, and no rule multiplies more than two, so nothing overflows. */
function evaluate(): i64 {
  const term = match.next();
  if (term == Term.Number) return match.next();
  if (term == Term.Immediate) return values[match.next()];
  if (term == Term.Within) {
    const least = match.next();
    const greatest = match.next();
    const value = evaluate();
    if (value < least || value > greatest) fits = false;
    return value;
  }
  const a = evaluate();
  const b = evaluate();
  if (term == Term.Add) return a + b;
  if (term == Term.Subtract) return a - b;
  if (term == Term.Multiply) return a * b;
  if (term == Term.And) return a & b;
  if (term == Term.Or) return a | b;
  if (term == Term.Xor) return a ^ b;
  if (term == Term.Divide ? b <= 0 || a % b != 0 : u64(b) > 31) fits = false;
  if (!fits) return 0;
  return term == Term.Divide ? a / b : term == Term.ShiftLeft ? a << b : a >> b;
}

export function hasHelper(): bool {
  return indexOf(helper.opcode) != 0;
}

/** Equal to `hashOfInputs` of the instruction that it would be. */
export function hashOfHelper(): u32 {
  let hash = indexOf(helper.opcode);
  for (let at: u32 = 0; at < helper.count; at++) hash += hashOfInput(helper.info[at], helper.value[at]);
  return hash;
}

export function hashOfInputs(instr: Instr): u32 {
  let hash = indexOf(instr.opcode);
  for (let op = instr.firstInput; op != instr.end && !op.has(OperandBit.Implicit); op = op.next)
    hash += hashOfInput(operands.info[op], operands.value[op]);
  return hash;
}

function hashOfInput(info: u32, value: u32): u32 {
  const hash = mix(info & OperandBit.Kind, value);
  return hash ^ (hash >> 15);
}

/** Turns the root of the last match into the drafted result. */
export function makeResult(): void {
  const instr = match.root;
  const helperResult = hasHelper() ? addReg(helper.regClass) : id<Reg>(0);
  if (helperResult) {
    beginInstr();
    addDef(helperResult);
    addDrafted(helper, helperResult);
    emit(helper.opcode, instr, instr.block, instr);
  }
  beginInstr();
  for (let op = instr.start; op != match.first; op = op.next) addCopyOf(op);
  addDrafted(root, helperResult);
  const keepsRest = !root.opcode || match.rule[RuleWord.KeepsImplicit] != 0;
  for (let op = match.first.plus(match.rule[RuleWord.PatternCount]); keepsRest && op != instr.end; op = op.next)
    addCopyOf(op);
  if (root.opcode) changeOpcode(instr);
  replaceOperands(instr);
}

function addDrafted(draft: Draft, helperResult: Reg): void {
  for (let at: u32 = 0; at < draft.count; at++) {
    if (draft.info[at] != OperandKind.Virtual) {
      addOperand(draft.info[at], draft.value[at]);
      continue;
    }
    const reg = draft.value[at] == HELPER ? helperResult : id<Reg>(draft.value[at]);
    if (draft.needs[at]) narrow(reg, regs.regClass[reg].commonSubclass(draft.needs[at]));
    clearKills(reg);
    addOperand(OperandKind.Virtual, indexOf(reg));
  }
}

/** An access stays the same access. A computation loses its promises, which were about other inputs. */
function changeOpcode(instr: Instr): void {
  instrs.opcode[instr] = root.opcode;
  if (root.regClass) narrow(instr.result, regs.regClass[instr.result].commonSubclass(root.regClass));
  if (instr.is(Trait.Loads | Trait.Stores)) return;
  instrs.traits[instr] = root.opcode.traits;
  instrs.marks[instr] &= ~Mark.Promises;
}
