// The operations that are no access, call or jump. Their operands are their result, their inputs, and their immediates.
import { Trait } from "../../abi/ir";
import { Feature, Immediate, ValueClass } from "../../abi/wasm";
import { dominates } from "../../analysis/dominators";
import { Op } from "../../generated/opcodes";
import { addUse } from "../../ir/build";
import { NO_REG, operands, Reg, regs } from "../../ir/tables";
import { id, indexOf } from "../../store/column";
import { Opcode } from "../../target/target";
import { constantReg } from "../../transform/construct";
import { module, resolve } from "../module/entities";
import { isNonNull, isSubclass, referenceTo } from "../module/types";
import { immediateOf, resultOf } from "../operations";
import { after, firstInputOf } from "../tape";
import { describeBulk, describeField } from "./accesses";
import { regionAt } from "./bounds";
import {
  addImmediate,
  addInputs,
  addSymbol,
  begin,
  checkedForNull,
  classOf,
  end,
  endValue,
  lifter,
  precise,
  prepareInputs,
  valueAt,
} from "./values";

/** How many uses of a reference are searched for an earlier cast, which keeps the search linear. */
const MOST_USES = 8;

/** It has no immediates, and all its types are numbers or vectors. */
export function liftPlain(op: Op, record: u32): Reg {
  const inputs = lifter.code.from(record);
  const count = after(lifter.code, record) - record - 1;
  const first = inline.always(valueAt(inputs[1]));
  const second = count > 1 ? inline.always(valueAt(inputs[2])) : NO_REG;
  const third = count > 2 ? valueAt(inputs[3]) : NO_REG;
  inline.always(begin(resultOf(op)));
  inline.always(addUse(first));
  if (second) inline.always(addUse(second));
  if (third) addUse(third);
  return inline.always(endValue(op));
}

export function liftOperation(op: Op, record: u32): Reg {
  const code = lifter.code;
  const inputs = firstInputOf(code, record);
  const hasClassWord = resultOf(op) > u32(ValueClass.V128);
  const immediates = record + 1 + u32(hasClassWord);
  let result = hasClassWord ? code[record + 1] : resultOf(op);
  prepareInputs(record);
  if (op == Op.RefAsNonNull) return checkedForNull(valueAt(code[inputs]));
  if (op == Op.ArrayLen) return lengthOf(checkedForNull(valueAt(code[inputs])));
  const known = op == Op.RefIsNull || (op >= Op.RefTest && op <= Op.RefCastNull) ? decideByType(op, inputs) : NO_REG;
  if (known) return known;
  // A local of the function's own type would need typed references.
  if (op == Op.RefFunc && !(module.features & Feature.TypedReferences)) result = ValueClass.FuncRef;
  begin(result);
  addInputs(record, inputs);
  for (let at = immediates; at < inputs; at++) addImmediateOf(immediateOf(op, min<u32>(at - immediates, 1)), at);
  const traits = id<Opcode>(op).traits;
  if (traits & (Trait.Loads | Trait.Stores)) {
    if (immediateOf(op, 0) == Immediate.Type) describeField(op, code[immediates], 0, 0, 0);
    else describeBulk(op, immediates);
  }
  // Another thread may grow a shared memory at any time.
  if (op == Op.MemorySize && regionAt(code, immediates).memory.isShared) return end(op, Trait.SideEffects).result;
  return endValue(op);
}

function addImmediateOf(kind: Immediate, position: u32): void {
  const word = lifter.code[position];
  if (kind == Immediate.Memory) addImmediate(regionAt(lifter.code, position).memory.index);
  else if (kind >= Immediate.Function && kind <= Immediate.Tag) addSymbol(kind - Immediate.Function, resolve(word));
  else addImmediate(word);
}

/** An array's length never changes, and reading it cannot trap once the array is known not to be null. */
function lengthOf(array: Reg): Reg {
  begin(ValueClass.I32);
  addUse(array);
  return endValue(Op.ArrayLen);
}

/** The result of a test or a cast that the class of its input decides, or none. Its heap type comes before that input. */
function decideByType(op: Op, input: u32): Reg {
  if (!lifter.folds) return NO_REG;
  const reference = narrowest(precise(valueAt(lifter.code[input])));
  if (op == Op.RefIsNull) return isNonNull(classOf(reference)) ? constantReg(ValueClass.I32, 0) : NO_REG;
  if (!isSubclass(classOf(reference), referenceTo(lifter.code[input - 1], op == Op.RefTest || op == Op.RefCast)))
    return NO_REG;
  return op >= Op.RefCast ? reference : constantReg(ValueClass.I32, 1);
}

/** The same reference, as the checks and casts that are sure to have run give it. */
function narrowest(reference: Reg): Reg {
  let found = reference;
  for (let use = regs.firstUse[reference], left = MOST_USES; use && left; use = operands.nextUse[use], left--) {
    const user = operands.user[use];
    const op: Op = indexOf(user.opcode);
    if ((op != Op.RefAsNonNull && op != Op.RefCast && op != Op.RefCastNull) || !dominates(user.block, lifter.block))
      continue;
    if (isSubclass(classOf(user.result), classOf(found))) found = user.result;
  }
  return found;
}
