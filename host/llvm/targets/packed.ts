// The compact form in which the built-in targets are stored. tools/llvm-targets writes it.
import type { Rewrites } from "../../machine/target/rewrites.js";
import type { OpcodeSpec, TargetSpec, UnfoldSpec } from "../../machine/target/spec.js";

export interface PackedTarget extends Omit<TargetSpec, "opcodes" | "conventions"> {
  /** The opcodes' names, each as one character for how much it shares with the name before, and then the rest. */
  readonly names: string;
  /** The distinct descriptions, and for each opcode the index of its own. */
  readonly profiles: readonly OpcodeSpec[];
  readonly profileOf: readonly number[];
  /** Triples: the distance from the last opcode that unfolds, the distance to its register form, and an index into `loads`. */
  readonly unfolds: readonly number[];
  readonly loads: readonly Omit<UnfoldSpec, "compute">[];
  readonly rewrites?: Rewrites;
  /** The registers that each convention preserves, less those that are parts of others. */
  readonly conventions: Readonly<Record<string, string>>;
}

/** A shared length of 0 is written as this character. */
export const SHARED_ZERO = 35;

export function unpackOpcodes(packed: PackedTarget): [string, OpcodeSpec][] {
  let name = "";
  const opcodes = packed.names.split(" ").map((entry, at): [string, OpcodeSpec] => {
    name = name.slice(0, entry.charCodeAt(0) - SHARED_ZERO) + entry.slice(1);
    return [name, packed.profiles[packed.profileOf[at]]];
  });
  const { unfolds, loads } = packed;
  for (let at = 0, opcode = 0; at < unfolds.length; at += 3) {
    opcode += unfolds[at];
    const { load, class: regClass, size } = loads[unfolds[at + 2]];
    opcodes[opcode][1] = {
      ...opcodes[opcode][1],
      unfold: { load, class: regClass, size, compute: opcodes[opcode + unfolds[at + 1]][0] },
    };
  }
  return opcodes;
}

export function unpackConventions({ conventions, registers = {} }: PackedTarget): Record<string, string[]> {
  const withParts = (name: string): string[] => [name, ...(registers[name].parts ?? []).flatMap(withParts)];
  const unpacked = {};
  // A file uses one or two of them, so the rest are never expanded.
  for (const [name, list] of Object.entries(conventions)) {
    Object.defineProperty(unpacked, name, {
      enumerable: true,
      get: () => (list ? list.split(" ").flatMap(withParts) : []),
    });
  }
  return unpacked;
}
