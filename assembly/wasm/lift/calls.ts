// Calls and throws, with what is declared or inferred about their effects.
import { AccessFlag, Trait } from "../../abi/ir";
import { Catch, EffectFlag } from "../../abi/tape";
import { AccessKind, External, Feature, Heap, Immediate, ValueClass } from "../../abi/wasm";
import { Op } from "../../generated/opcodes";
import { NO_PLACE } from "../../ir/tables";
import { isBarrier, needPlaces } from "../effects";
import { Effects, module, resolve, Type } from "../module/entities";
import { referenceTo } from "../module/types";
import { immediateOf } from "../operations";
import { after, firstInputOf, firstResultOf, isTerminator, opAt } from "../tape";
import { needFunction } from "../worklist";
import { describe } from "./accesses";
import { CLAUSE_TAG_SHIFT } from "./lower";
import { addImmediate, addInputs, addResult, addSymbol, begin, define, end, lifter, prepareInputs } from "./values";

/**
 * The operands of a catching call are its results, the number of the clause that has caught, and the clauses' values; then
 * the operation, the number of clauses and each of those; then those of the plain call.
 */
export function liftCall(op: Op, record: u32): void {
  const code = lifter.code;
  const first = immediateOf(op, 0);
  const index = first == Immediate.Type ? code[record + 1] : first ? resolve(code[record + 1]) : 0;
  const inputs = firstInputOf(code, record);
  const clauses =
    !isTerminator(op) && opAt(code, after(code, record)) == Op.Catching ? code[after(code, record) + 1] : 0;
  const isPlainCall = op <= Op.CallRef;
  prepareInputs(record);
  begin(ValueClass.None);
  if (isPlainCall)
    addResults(
      first == Immediate.Type ? module.types[index] : module.functions[index].signature,
      firstResultOf(code, record),
    );
  if (clauses) addClauses(op, clauses);
  if (first == Immediate.Type) addImmediate(index);
  else if (first) addSymbol(first == Immediate.Tag ? External.Tag : External.Function, index);
  if (immediateOf(op, 1)) addSymbol(External.Table, resolve(code[record + 2]));
  addInputs(record, inputs);
  if (first == Immediate.Function) needFunction(module.functions[index]);
  const effects =
    first == Immediate.Function
      ? module.functions[index].effects
      : module.effectsOfSymbol[isPlainCall ? code[inputs - 1] : 0];
  if (clauses) end(Op.CallCatching, 0);
  else if (!isPlainCall || isBarrier(effects)) end(op, 0);
  else endKnownCall(op, effects, index);
}

function addResults(type: Type, first: u32): void {
  for (let at: u32 = 0; at < type.resultCount; at++) define(first + at, addResult(type.results[at]));
}

function addClauses(op: Op, list: u32): void {
  const code = lifter.code;
  const end = after(code, list);
  let result = end;
  define(result++, addResult(ValueClass.I32));
  for (let at = list + 1; at < end; at++) {
    if (!(code[at] & Catch.All)) {
      const tag = module.tags[resolve(code[at] >> CLAUSE_TAG_SHIFT)];
      for (let value: u32 = 0; value < tag.paramCount; value++) define(result++, addResult(tag.params[value]));
    }
    // A type that is never null exists only with typed references.
    const exception = referenceTo(Heap.Exn, (module.features & Feature.TypedReferences) != 0);
    if (code[at] & Catch.WithReference) define(result++, addResult(exception));
  }
  addImmediate(op);
  addImmediate(end - list - 1);
  for (let at = list + 1; at < end; at++) {
    const kind = code[at] & (Catch.All | Catch.WithReference);
    addImmediate(kind & Catch.All ? kind : kind | (resolve(code[at] >> CLAUSE_TAG_SHIFT) << CLAUSE_TAG_SHIFT));
  }
}

function endKnownCall(op: Op, effects: Effects, index: u32): void {
  // Whatever the callee of an indirect call promises, the table may change, and looking it up may trap.
  const flags = op == Op.Call ? effects.flags : effects.flags & ~(EffectFlag.Pure | EffectFlag.AlwaysReturns);
  const isPure = (flags & EffectFlag.Pure) != 0;
  const readsAnything = (flags & EffectFlag.ReadsAnything) != 0;
  const safe = AccessFlag.InBounds | AccessFlag.NeverTraps;
  const kind = op == Op.Call ? AccessKind.Callee : AccessKind.Other;
  let traits: u32 = isPure
    ? 0
    : flags & EffectFlag.AlwaysReturns
      ? Trait.KnownEffects | Trait.AlwaysReturns
      : Trait.KnownEffects;
  needPlaces(effects);
  if (readsAnything || effects.readPlace) {
    const constant = isPure && effects.readsConstants ? AccessFlag.Constant : 0;
    describe(AccessFlag.Reads | safe | constant, 0, readsAnything ? NO_PLACE : effects.readPlace, kind, index);
    traits |= Trait.Loads;
  }
  if (effects.writtenPlace) {
    describe(AccessFlag.Reads | AccessFlag.Writes | safe, 0, effects.writtenPlace, kind, index);
    traits |= Trait.Loads | Trait.Stores;
  }
  end(isPure ? Op.CallPure : op, traits);
}
