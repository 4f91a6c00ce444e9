// Takes a program through the public builder.
import type { IrFunction } from "windlass";
import { AREA_SIZE, SLOT_COUNT } from "./machine.js";
import { type Details, type Entity, isEntity, type Operand, type Program, successorsOf } from "./program.js";
import { Random } from "./random.js";

const PARENTS: Record<string, string> = {
  left: "heap",
  right: "heap",
  integer: "any",
  float: "any",
  "small integer": "integer",
};

/** Values are made in the order of their ids, in which definitions come before uses. Blocks keep their own order. */
export function build(fn: IrFunction, code: Program["code"]): void {
  const blocks = [undefined, ...code.map(({ isLandingPad }) => fn.block({ landingPad: isLandingPad }))];
  const slots = Array.from({ length: SLOT_COUNT }, (_, at) => fn.slot(AREA_SIZE, { spill: at > 0 }));
  const values = [];
  const regions = {};
  const region = (name?: string) => name && (regions[name] ??= fn.region(name, { within: region(PARENTS[name]) }));
  const operand = (it: Operand) =>
    typeof it !== "object"
      ? it
      : it.kind === "value"
        ? values[it.id]
        : it.kind === "slot"
          ? slots[it.id - 1]
          : blocks[it.id];
  const optionsOf = (tag: Details, into?: readonly Operand[]) => {
    const { memory, effects, convention } = tag;
    const given = { tag };
    if (tag.class) given.class = tag.class;
    if (into) given.into = into;
    if (convention) given.convention = convention;
    if (effects) given.effects = { reads: effects.reads.map(region), writes: effects.writes.map(region) };
    if (memory) {
      given.memory = { region: region(memory.region), type: region(memory.type) };
      for (const key in memory) if (memory[key] !== undefined) given.memory[key] ??= memory[key];
    }
    return given;
  };

  const firstValue = ({ instructions }): number =>
    instructions.find(({ results }) => isEntity(results[0], "value"))?.results[0].id ?? Infinity;
  const phis = [];
  for (const { block, instructions } of code.toSorted((a, b) => firstValue(a) - firstValue(b) || 0)) {
    const place = blocks[block.id];
    for (const { opcode, results, inputs, tag = {} } of instructions) {
      const given = optionsOf(tag, typeof results[0] === "string" ? results : undefined);
      let made;
      if (opcode === "PHI") phis.push([(made = place.phi(given)), inputs]);
      else if (opcode === "COPY") made = place.copy(operand(inputs[0]), given);
      else made = place.emit(opcode, inputs.map(operand), given);
      if (made) results.forEach((result, at) => (values[(result as Entity).id] = made[at] ?? made));
    }
  }
  for (const [phi, inputs] of phis) {
    for (let at = 0; at < inputs.length; at += 2) phi.addInput(operand(inputs[at]), operand(inputs[at + 1]));
  }
  code.forEach(({ block, instructions, weights }, at) => {
    const random = new Random(weights ?? 0);
    const declared = weights ? successorsOf(code, at) : new Set(instructions.flatMap(({ tag }) => tag?.unnamed ?? []));
    for (const id of declared) blocks[block.id].addSuccessor(blocks[id], weights && random.pick([0, 1, 1, 10, 1000]));
  });
}
