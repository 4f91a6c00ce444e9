// Finding the first rule of simplify.rules that fits an instruction. abi/rules.ts says how the rules are encoded.
// After a match, `readByte` and `calculate` go on with the rule's replacement.
import { Computes, NumberType } from "../abi/computes";
import { RuleByte, Term, TypeVariable, Variables } from "../abi/rules";
import { constantOf, definitionOf, isWholeValue, operationOf } from "../analysis/constants";
import {
  commutes,
  evaluate,
  evaluated,
  inputCountOf,
  inputTypeOf,
  isFloat,
  normalized,
  widthOf,
} from "../analysis/evaluate";
import { factOf } from "../analysis/facts";
import { FIRST_RULES, RULE_BYTES } from "../generated/rules";
import { Instr, NO_INSTR, Operand, operands, regs } from "../ir/tables";
import { Column } from "../store/column";

/** What the variables stand for. That of a constant is its immediate. */
const bound = changetype<Column<u32, Operand>>(memory.data(Variables.Count * sizeof<u32>()));
let boundSet: u32 = 0;
let root: Instr = NO_INSTR;
let variableType = NumberType.None;
let position: usize = 0;
/** Whether the function is complete, so that the counts of uses are final. */
let countsUses = false;
/** Whether the operations that give the root's inputs have no other use. */
export let isOnce = false;

export function trustUseCounts(trusts: bool): void {
  countsUses = trusts;
}

export function readByte(): u32 {
  return load<u8>(position++);
}

export function readType(): NumberType {
  const type = readByte();
  return type >= u32(TypeVariable.Integer) ? variableType : type;
}

export function boundTo(variable: Term): Operand {
  return bound[variable - Term.Value];
}

/** The first rule for an operation. */
export function firstRule(operation: Computes): usize {
  return RULE_BYTES + load<u16>(FIRST_RULES + operation * sizeof<u16>());
}

/** Tries the rules from `rule` on, with the inputs from `input` on. Returns the rule after one that fits, or 0. */
export function findRule(rule: usize, operation: Computes, type: NumberType, user: Instr, input: Operand): usize {
  let first = kindOf(input);
  let second = inputCountOf(operation) > 1 ? kindOf(input.next) : Computes.Unknown;
  if (first == Computes.Constant && commutes(operation)) {
    first = second;
    second = Computes.Constant;
  }
  while (load<u8>(rule, RuleByte.Length)) {
    const wantedFirst = load<u8>(rule, RuleByte.First);
    const wantedSecond = load<u8>(rule, RuleByte.Second);
    position = rule + RuleByte.Count + 1;
    rule += load<u8>(rule, RuleByte.Length);
    if ((wantedFirst && wantedFirst != first) || (wantedSecond && wantedSecond != second)) continue;
    boundSet = 0;
    root = user;
    isOnce = countsUses;
    if (matchOperation(operation, type, input) && calculate(NumberType.I32)) return rule;
  }
  return 0;
}

function kindOf(op: Operand): Computes {
  return !MACHINE || op.readsVirtual ? regs.def[op.reg].opcode.computes : Computes.Constant;
}

function matchOperation(operation: Computes, type: NumberType, input: Operand): bool {
  const wanted = i32(readByte());
  if (wanted < TypeVariable.Integer) {
    if (wanted != type) return false;
  } else {
    if (wanted != TypeVariable.Any && (!type || isFloat(type) != (wanted == TypeVariable.Float))) return false;
    variableType = type;
  }
  const from = inputTypeOf(operation, type);
  const swap = u32(commutes(operation) && kindOf(input) == Computes.Constant);
  for (let at: u32 = 0; at < inputCountOf(operation); at++) {
    if (!match(input.plus(at ^ swap), at == 2 ? NumberType.I32 : from)) return false;
  }
  return true;
}

function match(op: Operand, type: NumberType): bool {
  const term = i32(readByte());
  if (term < Term.Literal) {
    const def = definitionOf(op, type);
    if (operationOf(def) != term) return false;
    if (regs.useCount[op.reg] != 1 && operands.user[op] == root) isOnce = false;
    return matchOperation(term, term == Computes.Select ? type : def.opcode.numberType, def.start.next);
  }
  const isValue = term >= Term.Value && term < Term.Constant;
  if (isValue ? !isWholeValue(op) : !type || !(op = constantOf(op, type))) return false;
  if (term == Term.Literal) return normalized(op.integer, type) == i8(readByte());
  const bit = 1 << (term - Term.Value);
  if (boundSet & bit) return isValue ? boundTo(term).reg == op.reg : boundTo(term).integer == op.integer;
  boundSet |= bit;
  bound[term - Term.Value] = op;
  return true;
}

/** The value of the next expression, which has no variables but constants and facts. None of them can trap. */
export function calculate(type: NumberType): i64 {
  const term = i32(readByte());
  if (term == Term.Literal) return i8(readByte());
  if (term == Term.Width) return widthOf(type);
  if (term == Term.Once) return i64(isOnce);
  if (term >= Term.Constant) return normalized(boundTo(term).integer, type);
  if (term >= Term.Ones) {
    const fact = factOf(boundTo(readByte()), type);
    return term == Term.Ones ? normalized(fact.maybe, type) : term == Term.Least ? fact.leastSigned : fact.mostSigned;
  }
  const from = inputTypeOf(term, (type = readType()));
  const a = calculate(from);
  evaluate(term, type, a, inputCountOf(term) > 1 ? calculate(from) : 0);
  return evaluated;
}
