// Runs the callback that writes a function's tape, and checks what shows only at its end.
import { FAMILIES } from "#wasm-families";
import { Header } from "../../../assembly/abi/tape.js";
import { Op } from "../../../assembly/generated/opcodes.js";
import { LimitError, WindlassError } from "../../runtime/errors.js";
import { withEngine } from "../compile.js";
import { Body, switchTo, type ValuePart } from "./body.js";
import { theBuilder } from "./families.js";
import { leftOpen, nameOf, returnValues } from "./jumps.js";
import { describe, type FunctionPart } from "./parts.js";
import { undeclaredUse } from "./variables.js";

/** Calls the user's `build`, and returns the index of the tape among the module's words, and its length. */
export function buildFunction(func: FunctionPart, build: unknown): [number, number] {
  const { module, name, type } = func;
  if (typeof build !== "function") {
    throw new WindlassError(`the function "${name}" needs a callback, but was given ${describe(build)}`);
  }
  const body = new Body(func);
  const outer = switchTo(body);
  module.building++;
  func.isDefined = true;
  try {
    const params: ValuePart[] = [];
    for (let at = 0; at < type.params.length; at++) params.push(body.compute(Op.Param, type.params[at], at));
    body.checkReturned(build(theBuilder(), ...params));
    finish(body);
    return keep(body);
  } catch (error) {
    func.isDefined = false;
    if (!(error instanceof RangeError && error.message.includes("call stack") && body.depth)) throw error;
    const reason = `the stack has overflowed ${body.depth} statements deep; blocks and jumps nest to any depth`;
    throw new LimitError(`in "${name}": ${reason}`, { cause: error });
  } finally {
    module.building--;
    switchTo(outer);
  }
}

function finish(body: Body): void {
  if (body.depth) throw body.error("an error has left an if, a loop or a switch open");
  const unbegun = body.labels?.find((label) => label.isReached && !label.hasBegun);
  if (unbegun) throw body.error(`${nameOf(body, unbegun)} is jumped to, but never begun`);
  if (!body.func.type.results.length) returnValues(body, []);
  if (body.isLive && !body.begun) throw body.error("the function has results, but can reach its end without f.return");
  if (body.isLive) throw leftOpen(body, "at the function's end");
  if (body.leaps) checkUses(body);
}

/** While statements nest, their scopes show which values are defined. After jumps that takes the engine's dominators. */
function checkUses(body: Body): void {
  const { tape } = body;
  const opAt = (position: number): Op => tape[position] & Header.Kind;
  withEngine(body.module.runtime, true, (runtime) => {
    const start = runtime.exports.beginModule(4 * tape.length);
    runtime.words.set(tape, start >> 2);
    runtime.listener = (_, user, used) => {
      if (opAt(used) === Op.Variable) throw undeclaredUse(body);
      throw body.undefinedUse(nameOfOp(opAt(user)), `the result of ${nameOfOp(opAt(used))}`);
    };
    runtime.exports.checkTape(start, start + 4 * tape.length);
  });
}

const NAMES: Partial<Record<Op, string>> = {
  [Op.BrIf]: "a branch",
  [Op.BrTable]: "a jump by a value",
  [Op.Return]: "return",
  [Op.Call]: "call",
  [Op.Result]: "call",
  [Op.Select]: "select",
  [Op.GlobalGet]: "global.get",
  [Op.GlobalSet]: "global.set",
  [Op.Get]: "variable.get",
  [Op.Set]: "variable.set",
};

function nameOfOp(op: Op): string {
  for (const [family, [first, rows]] of Object.entries(FAMILIES)) {
    const member = rows.split(" ").filter((word) => !word.includes(":"))[op - first];
    if (member) return `${family}.${member}`;
  }
  return NAMES[op] ?? "an operation";
}

function keep({ module, tape, tags, stacks }: Body): [number, number] {
  const { request } = module;
  const start = request.tapeWords;
  request.tapes.push(tape);
  request.tapeWords += tape.length;
  if (tags || module.tags.length) module.tags.push([start, undefined]);
  tags?.forEach(([position, tag]) => module.tags.push([start + position, tag]));
  stacks?.forEach((stack, position) => (module.stacks[start + position] = stack));
  return [start, tape.length];
}
