// What the builder needs to know of an opcode, worked out once for each target.
import { Trait } from "../../../assembly/abi/ir.js";
import type { Description } from "../target/description.js";
import { resultCountOf } from "../target/opcodes.js";
import type { OpcodeSpec } from "../target/spec.js";

export interface Form {
  readonly opcode: number;
  /** In quotes, for errors. */
  readonly name: string;
  readonly traits: number;
  readonly results: number;
  readonly regClass: number;
  readonly needsBlock: boolean;
  readonly isIndirect: boolean;
  /** It stays in the function, but does not say where it goes. */
  readonly needsSuccessors: boolean;
  readonly isUndescribed: boolean;
  /** Its `reads` is given, and empty. */
  readonly readsNothing: boolean;
  /** An instruction with more inputs than this may add one to its address that the description does not know of. */
  readonly describedInputs: number;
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
    needsSuccessors: !!spec.indirect && !spec.returns && !spec.stops,
    isUndescribed: !!spec.isUndescribed,
    readsNothing: spec.reads?.length === 0,
    describedInputs: describedInputsOf(spec),
    writes: ids(spec.writes),
    reads: ids(spec.reads),
  };
}

function describedInputsOf({ address, stores, storedInput }: OpcodeSpec): number {
  if (!address || address.inputs !== undefined) return Infinity;
  const end = (address.offset ?? address.base) + 1;
  const hasValueAfter = storedInput === undefined ? stores && !address.base : storedInput === end;
  return hasValueAfter ? end + 1 : end;
}

const known = new WeakMap<Description, Map<string, Form>>();

/** By name: the forms that the target's functions have used so far. */
export function formsOf(target: Description): Map<string, Form> {
  let forms = known.get(target);
  if (!forms) known.set(target, (forms = new Map<string, Form>()));
  return forms;
}
