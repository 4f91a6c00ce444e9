// One function's way through the engine: from its callback to SSA form.
import { AccessFlag } from "../../assembly/abi/ir.js";
import { AccessTag, WasmOp } from "../../assembly/abi/wasm.js";
import type { Core } from "../core.js";
import { LimitError, WindlassError } from "../errors.js";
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
  unit.isCounted = false;
  const outer = switchTo(undefined);
  let body: Body | undefined;
  try {
    body = new Body(parts, unit, type);
    unit.provenance = { door: "wasm", listing: () => listingOf(parts, unit), tags: body.tags };
    switchTo(body);
    const params: ValuePart[] = [];
    for (let at = 0; at < type.params.length; at++) {
      const param = type.params[at];
      params.push(body.made(body.engine.wasmNumbered(body.entry, WasmOp.Param, param, at, 0), param));
    }
    if (build(theBuilder(), ...params) instanceof Promise) throw body.error("the callback must not be async");
    finish(body);
    // Finishing packs a function, which pays only where many wait. Most modules of a JIT have one.
    if (parts.functionCount++) unit.finish();
    return unit;
  } catch (error) {
    unit.dispose();
    if (!(error instanceof RangeError && error.message.includes("call stack") && body?.depth)) throw error;
    const reason = `the stack has overflowed ${body.depth} statements deep; blocks and jumps nest to any depth`;
    throw new LimitError(`in "${name}": ${reason}`, { cause: error });
  } finally {
    switchTo(outer);
  }
}

function finish(body: Body): void {
  body.unit.open();
  if (body.depth) throw body.error("an error has left an if, a loop or a switch open");
  for (let at = 0; at < body.labels.length; at++) {
    const label = body.labels[at];
    if (label.isReached && !label.hasBegun) throw body.error(`${nameOf(body, label)} is jumped to, but never begun`);
  }
  if (body.block && !body.type.results.length) returnValues(body, []);
  if (body.isLive) throw leftOpen(body, "at the function's end");
  const fault = body.engine.wasmFinish(body.variableCount);
  if (!fault) return;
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
