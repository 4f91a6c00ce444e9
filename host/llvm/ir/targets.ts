// LLVM IR as a target description. The opcodes are the same everywhere; what constants cost comes from the processor.
import { Description } from "../../machine/target/description.js";
import type { OpcodeSpec } from "../../machine/target/spec.js";
import type { TargetName } from "../targets/names.js";
import { PROCESSORS } from "./processors.js";
import { BINARY, CASTS, LISTS, OTHERS, PADS, TERMINATORS } from "./syntax.js";

/** The features that change what a constant costs. */
const FEATURES = /(?<=[",]\+)(?:bmi|zba|zbb|zbs|unaligned-scalar-mem)(?=[",])|(?<=\s)minsize(?=\s)/g;
const described = new Map<string, Description>();

const each = (names: readonly string[], spec: OpcodeSpec): Record<string, OpcodeSpec> =>
  Object.fromEntries(names.map((name) => [name, spec]));

const OPCODES: Readonly<Record<string, OpcodeSpec>> = {
  ...each([...BINARY, ...LISTS, ...OTHERS, "call.overflow", "call.target", "call.intrinsic", "constant"], {}),
  ...each(CASTS, { casts: true }),
  ...each(TERMINATORS, { jump: true }),
  ...each([...PADS, "parameters"], { role: "label" }),
  catchswitch: { role: "label", jump: true },
  phi: { role: "phi" },
  load: { loads: true, address: { base: 0 } },
  store: { stores: true, address: { base: 1 } },
  call: { call: true },
  invoke: { call: true, jump: true },
  ret: { returns: true },
};

export function featuresOf(attributes: string): ReadonlySet<string> {
  return new Set(attributes.match(FEATURES)?.sort());
}

export function irTarget(name: TargetName, features: ReadonlySet<string>): Description {
  const key = [name, ...features].join();
  let description = described.get(key);
  if (description) return description;
  const { registers, immediates, ...constants } = PROCESSORS[name](features);
  description = new Description({
    name,
    opcodes: Object.fromEntries(
      Object.entries(OPCODES).map(([opcode, spec]) => [opcode, { ...spec, immediates: immediates[opcode] }]),
    ),
    classes: { integer: registers, other: {} },
    constants: { ...constants, build: "constant", add: "add", selectedLater: true },
  });
  described.set(key, description);
  return description;
}
