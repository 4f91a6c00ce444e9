// The builder's functions for calls and globals.
import { Feature, ValueClass } from "../../../assembly/abi/wasm.js";
import { Op } from "../../../assembly/generated/opcodes.js";
import { headerOf } from "../request.js";
import { type Body, building, nameOfUser, type User, type ValuePart } from "./body.js";
import { guard } from "./exceptions.js";
import { FunctionPart, type FunctionType, GlobalPart, SignaturePart } from "./parts.js";
import { tableOf } from "./references.js";
import { isSubclass, nameOfClass } from "./value-types.js";

type Returned = ValuePart | ValuePart[] | undefined;

/** A call as it goes on the tape. */
interface Call {
  readonly type: FunctionType;
  readonly words: readonly number[];
  readonly user: User;
}

function direct(body: Body, name: string, given: unknown, args: readonly unknown[]): Call {
  const callee = body.module.own(given, FunctionPart, name);
  return { type: callee.type, words: body.useAll([callee.symbol], args, callee.type.params, callee), user: callee };
}

function indirect(
  body: Body,
  user: string,
  given: unknown,
  signature: unknown,
  index: unknown,
  args: readonly unknown[],
): Call {
  const { type, symbol } = body.module.own(signature, SignaturePart, user);
  const table = tableOf(body, given, ValueClass.FuncRef, user);
  const words = body.useAll([type.index, table.symbol, symbol + 1], args, type.params, user);
  return { type, words: [...words, body.use(index, table.addressClass, user)], user };
}

function byReference(body: Body, user: string, signature: unknown, reference: unknown, args: readonly unknown[]): Call {
  const { type, symbol, valueClass } = body.module.own(signature, SignaturePart, user);
  const words = [
    ...body.useAll([type.index, symbol + 1], args, type.params, user),
    body.use(reference, valueClass, user),
  ];
  body.module.features |= Feature.TypedReferences;
  return { type, words, user };
}

function makeCall(body: Body, op: Op, { type, words }: Call): Returned {
  body.write(op, words);
  guard(body);
  const results: ValuePart[] = [];
  for (let at = 0; at < type.results.length; at++) {
    results.push(body.valueAt(body.tape.push(headerOf(Op.Result, 1)) - 1, type.results[at]));
  }
  return results.length > 1 ? results : results[0];
}

function makeTailCall(body: Body, op: Op, { type: { results }, words, user }: Call): void {
  const wanted = body.func.type.results;
  if (results.length !== wanted.length || results.some((type, at) => !isSubclass(type, wanted[at]))) {
    const [given, own] = [results, wanted].map((types) => `[${types.map(nameOfClass).join(", ")}]`);
    throw body.error(`${nameOfUser(user)} gives ${given}, so it cannot return for a function that gives ${own}`);
  }
  body.write(op, words);
  body.isLive = false;
}

export const CALLS = {
  call: (callee: unknown, ...args: unknown[]): Returned =>
    makeCall(building(), Op.Call, direct(building(), "call", callee, args)),
  call_indirect: (table: unknown, signature: unknown, index: unknown, ...args: unknown[]): Returned =>
    makeCall(building(), Op.CallIndirect, indirect(building(), "call_indirect", table, signature, index, args)),
  call_ref: (signature: unknown, reference: unknown, ...args: unknown[]): Returned =>
    makeCall(building(), Op.CallRef, byReference(building(), "call_ref", signature, reference, args)),
  return_call: (callee: unknown, ...args: unknown[]): void =>
    makeTailCall(building(), Op.ReturnCall, direct(building(), "return_call", callee, args)),
  return_call_indirect: (table: unknown, signature: unknown, index: unknown, ...args: unknown[]): void =>
    makeTailCall(
      building(),
      Op.ReturnCallIndirect,
      indirect(building(), "return_call_indirect", table, signature, index, args),
    ),
  return_call_ref: (signature: unknown, reference: unknown, ...args: unknown[]): void =>
    makeTailCall(building(), Op.ReturnCallRef, byReference(building(), "return_call_ref", signature, reference, args)),
};

export const GLOBALS = {
  get(given: unknown): ValuePart {
    const body = building();
    const { symbol, valueClass } = body.module.own(given, GlobalPart, "global.get");
    return body.compute(Op.GlobalGet, valueClass, symbol);
  },

  set(given: unknown, value: unknown): void {
    const body = building();
    const { symbol, valueClass, isMutable, name } = body.module.own(given, GlobalPart, "global.set");
    const id = body.use(value, valueClass, "global.set");
    if (!isMutable) throw body.error(`global.set writes "${name}", which is read-only`);
    body.write(Op.GlobalSet, [symbol, id]);
  },
};
