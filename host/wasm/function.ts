// One function's way through the engine: from its callback to SSA form.
import { WasmOp } from "../../assembly/abi/wasm.js";
import { LimitError, WindlassError } from "../runtime/errors.js";
import { MachineFunction } from "../machine/function.js";
import { finishFunction } from "../machine/run.js";
import { Body, switchTo, type ValuePart } from "./body.js";
import { theBuilder } from "./builder.js";
import { leftOpen, nameOf, returnValues } from "./jumps.js";
import { describe, type FunctionPart } from "./parts.js";
import { PIPELINE } from "./pipeline.js";
import { wasmTarget } from "./target.js";
import { undeclaredUse } from "./variables.js";

/** Calls the user's `build`, and gives the part its unit. If anything throws, nothing of it stays in the engine. */
export function buildFunction(part: FunctionPart, build: unknown): void {
  const { parts, name, type } = part;
  if (typeof build !== "function") {
    throw new WindlassError(`the function "${name}" needs a callback, but was given ${describe(build)}`);
  }
  const unit = new MachineFunction(parts.runtime, wasmTarget().description, name, 0);
  unit.pipeline = PIPELINE;
  let body: Body | undefined;
  const outer = switchTo(undefined);
  parts.building++;
  part.isBeingBuilt = true;
  try {
    unit.provenance = body = new Body(parts, unit, type);
    switchTo(body);
    const params: ValuePart[] = [];
    for (let at = 0; at < type.params.length; at++) {
      const param = type.params[at];
      params.push(body.made(body.engine.wasmNumbered(body.entry, WasmOp.Param, param, at), param));
    }
    const returned: unknown = build(theBuilder(), ...params);
    if (returned && returned instanceof Promise) throw body.error("the callback must not be async");
    finish(body);
    // Finishing packs a function, which pays only where many wait. Most modules of a JIT have one.
    if (parts.functionCount++) finishFunction(unit);
    part.unit = unit;
  } catch (error) {
    unit.dispose();
    if (!(error instanceof RangeError && error.message.includes("call stack") && body?.depth)) throw error;
    const reason = `the stack has overflowed ${body.depth} statements deep; blocks and jumps nest to any depth`;
    throw new LimitError(`in "${name}": ${reason}`, { cause: error });
  } finally {
    parts.building--;
    part.isBeingBuilt = false;
    switchTo(outer);
  }
}

function finish(body: Body): void {
  body.unit.open();
  if (body.depth) throw body.error("an error has left an if, a loop or a switch open");
  const unbegun = body.labels?.find((label) => label.isReached && !label.hasBegun);
  if (unbegun) throw body.error(`${nameOf(body, unbegun)} is jumped to, but never begun`);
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
