// The builder's functions for calls and globals.
import { AccessFlag, Trait } from "../../assembly/abi/ir.js";
import { ValueClass, WasmOp } from "../../assembly/abi/wasm.js";
import { type Body, building, nameOfUser, type User, type ValuePart } from "./body.js";
import { type CallFacts, FunctionPart, GlobalPart, SignaturePart } from "./parts.js";
import { tableOf } from "./references.js";

type Returned = ValuePart | ValuePart[] | undefined;

/** By class. */
const GLOBAL_SIZES = [0, 4, 8, 4, 8, 16, 4, 4];

/** Adds inputs of the types that a function takes or returns. */
export function addValues(body: Body, values: readonly unknown[], types: readonly ValueClass[], user: User): void {
  if (values.length !== types.length) {
    throw body.error(
      `${nameOfUser(user)} needs ${types.length} value${types.length === 1 ? "" : "s"}, but was given ${values.length}`,
    );
  }
  for (let at = 0; at < types.length; at++) body.input(body.use(values[at], types[at], user));
}

function endCall(body: Body, opcode: WasmOp, facts: CallFacts, traits: number, results: ValuePart[]): Returned {
  const { accesses } = facts;
  for (let at = 0; at < accesses.length; at++) body.access(accesses[at].region, accesses[at].flags, 0);
  body.end(opcode, traits);
  return results.length > 1 ? results : results[0];
}

export function call(given: unknown, ...args: unknown[]): Returned {
  const body = building();
  const callee = body.parts.own(given, FunctionPart, "call");
  const { symbol, type, facts } = callee;
  const results = body.begin(type.results);
  body.symbol(symbol);
  addValues(body, args, type.params, callee);
  return endCall(body, facts.isPure ? WasmOp.PureCall : WasmOp.Call, facts, facts.traits, results);
}

export function callIndirect(table: unknown, signature: unknown, index: unknown, ...args: unknown[]): Returned {
  const body = building();
  const { type, facts } = body.parts.own(signature, SignaturePart, "call_indirect");
  const results = body.begin(type.results);
  body.immediate(type.index);
  body.symbol(tableOf(body, table, ValueClass.FuncRef, "call_indirect").symbol);
  addValues(body, args, type.params, "call_indirect");
  body.input(body.use(index, ValueClass.I32, "call_indirect"));
  // Whatever the callee promises, the table may change, and looking it up may trap.
  const traits = (facts.traits | (facts.isPure ? Trait.KnownEffects : 0)) & ~Trait.AlwaysReturns;
  return endCall(body, WasmOp.CallIndirect, facts, traits, results);
}

export const GLOBALS = {
  get(given: unknown): ValuePart {
    const body = building();
    const { symbol, valueClass, storage } = body.parts.own(given, GlobalPart, "global.get");
    const [made] = body.begin([valueClass]);
    body.symbol(symbol);
    body.access(storage, storage.flags | AccessFlag.Reads, GLOBAL_SIZES[valueClass]);
    body.end(WasmOp.GlobalGet);
    return made;
  },

  set(given: unknown, value: unknown): void {
    const body = building();
    const { symbol, valueClass, storage } = body.parts.own(given, GlobalPart, "global.set");
    body.begin([]);
    body.symbol(symbol);
    body.input(body.use(value, valueClass, "global.set"));
    body.access(storage, body.writing(storage, "global.set"), GLOBAL_SIZES[valueClass]);
    body.end(WasmOp.GlobalSet);
  },
};
