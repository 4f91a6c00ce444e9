// One function's way through the engine: from its callback to SSA form.
import { AccessFlag } from "../../assembly/abi/ir.js";
import { AccessTag, WasmOp } from "../../assembly/abi/wasm.js";
import type { Core } from "../core.js";
import { WindlassError } from "../errors.js";
import { Printer } from "../text/print.js";
import { Spelling } from "../text/spelling.js";
import { Unit } from "../unit.js";
import { Body, switchTo, type ValuePart } from "./body.js";
import { theBuilder } from "./builder.js";
import { leftOpen, nameOf, returnValues } from "./jumps.js";
import { describe, type FunctionPart, type Parts } from "./parts.js";
import { wasmTarget } from "./target.js";
import { undeclaredUse } from "./variables.js";

/** Calls the user's `build`. If anything throws, nothing of the function stays in the engine. */
export function buildFunction(core: Core, { parts, name, type }: FunctionPart, build: unknown): Unit {
  if (typeof build !== "function") {
    throw new WindlassError(`the function "${name}" needs a callback, but was given ${describe(build)}`);
  }
  const unit = new Unit(core, wasmTarget().description, name, 0);
  const outer = switchTo(undefined);
  try {
    const body = new Body(parts, unit, type);
    unit.provenance = { door: "wasm", listing: () => listingOf(parts, unit), tags: body.tags };
    switchTo(body);
    const params: ValuePart[] = [];
    for (const param of type.params) {
      params.push(body.made(body.engine.wasmNumbered(body.entry, WasmOp.Param, param, params.length, 0), param));
    }
    if (build(theBuilder(), ...params) instanceof Promise) throw body.error("the callback must not be async");
    finish(body);
    return unit;
  } catch (error) {
    unit.dispose();
    throw error;
  } finally {
    switchTo(outer);
  }
}

function finish(body: Body): void {
  body.unit.open();
  if (body.depth) throw body.error("an error has left an if, a loop or a switch open");
  for (const label of body.labels) {
    if (label.isReached && !label.hasBegun) throw body.error(`${nameOf(body, label)} is jumped to, but never begun`);
  }
  if (body.block && !body.type.results.length) returnValues(body, []);
  if (body.isLive) throw leftOpen(body, "at the function's end");
  const fault = body.engine.wasmFinish(body.variableCount);
  if (!fault) return body.unit.finish();
  const [user, definition] = [fault >> 16, fault & 0xffff];
  const { list } = body.unit.target.opcodes;
  if (!user) throw body.error("a block is left open: it must end in a return, a jump or unreachable");
  if (definition === WasmOp.SetVariable) throw undeclaredUse(body);
  throw body.undefinedUse(list[user], `the result of ${list[definition]}`);
}

function listingOf(parts: Parts, unit: Unit): Printer {
  const spelling = new Spelling();
  parts.symbols.forEach(({ name }, symbol) => (spelling.symbols.list[symbol] = `@${JSON.stringify(name)}`));
  return new Printer(unit, spelling, (tag) => {
    const words = [
      tag & AccessFlag.Constant && "read-only",
      tag & AccessFlag.NeverTraps && "in-bounds",
      tag & AccessFlag.Writes ? "store into" : "load from",
      JSON.stringify(parts.regions[tag >>> AccessTag.RegionShift].name),
    ];
    return `(${words.filter(Boolean).join(" ")})`;
  });
}
