// What the builder needs to know of an opcode, worked out once for each target.
import { Trait } from "../../../assembly/abi/ir.js";
import type { Description } from "../target/description.js";
import { resultCountOf } from "../target/opcodes.js";

export interface Form {
  readonly opcode: number;
  /** In quotes, for errors. */
  readonly name: string;
  readonly traits: number;
  readonly results: number;
  readonly regClass: number;
  readonly needsBlock: boolean;
  readonly isIndirect: boolean;
  /** The ids of the physical registers that it always writes and reads. */
  readonly writes: readonly number[];
  readonly reads: readonly number[];
}

export function formOf(target: Description, opcode: number): Form {
  const spec = target.specs[opcode];
  const name = `"${target.opcodes.list[opcode]}"`;
  const ids = (registers: readonly string[] = []): number[] =>
    registers.map((register) => target.registers.names.idOf(register, name));
  const traits = target.traits[opcode];
  return {
    opcode,
    name,
    traits,
    results: resultCountOf(spec),
    regClass: spec.class ? target.classes.names.idOf(spec.class, name) : 1,
    needsBlock: !!(spec.jump || spec.branch) && !spec.indirect && !(traits & Trait.Return),
    isIndirect: !!spec.indirect,
    writes: ids(spec.writes),
    reads: ids(spec.reads),
  };
}

const known = new WeakMap<Description, Map<string, Form>>();

/** By name: the forms that the target's functions have used so far. */
export function formsOf(target: Description): Map<string, Form> {
  let forms = known.get(target);
  if (!forms) known.set(target, (forms = new Map<string, Form>()));
  return forms;
}
