// What follows from a user's words on an opcode, and from the lack of any. Saying nothing promises nothing.
import type { OpcodeSpec, TargetSpec } from "./spec.js";

/** A description as `defineTarget` completes it. */
export interface CompleteOpcodeSpec extends OpcodeSpec {
  /** Nothing was said of what it does, so it has been given side effects. */
  readonly isUndescribed?: boolean;
}

/** The properties that say what an instruction does besides computing its results. None goes with `pure`. */
export const EFFECTS = [
  "loads",
  "plainLoad",
  "stores",
  "call",
  "sideEffects",
  "mayTrap",
  "fpException",
  "jump",
  "branch",
  "returns",
  "stops",
] as const;

/** These can be true only of an instruction whose results follow from its inputs. */
const SIGNS_OF_PURITY = ["pure", "commutes", "computes", "sum", "addsImmediate", "casts", "rematerializable"] as const;

export function computationTraps({ computes = "select" }: OpcodeSpec): boolean {
  return /\.(?:(?:div|rem)_[su]|trunc_f\d+_[su])$/.test(computes);
}

/** The opcodes that passes write for the sake of their results, each with the place that names it. */
export function computingOpcodes({ opcodes, constants }: TargetSpec): Map<string, string> {
  const named = new Map<string, string>();
  if (constants) named.set(constants.build, "constants.build");
  if (constants?.add) named.set(constants.add, "constants.add");
  for (const [name, { readsBack = [], unfold, sideEffects }] of Object.entries(opcodes)) {
    for (const { convert } of readsBack) if (convert) named.set(convert, `the readsBack of "${name}"`);
    if (unfold && !sideEffects) named.set(unfold.compute, `the unfold of "${name}"`);
  }
  return named;
}

export function completeOpcodes(target: TargetSpec): [string, CompleteOpcodeSpec][] {
  const computing = computingOpcodes(target);
  return Object.entries(target.opcodes).map(([name, spec]) => [name, complete(spec, computing.has(name))]);
}

function complete(spec: OpcodeSpec, isComputing: boolean): CompleteOpcodeSpec {
  if (computationTraps(spec)) spec = { ...spec, mayTrap: true };
  const { role, convergent, reads, writes } = spec;
  if (role || convergent || reads?.length || writes?.length || EFFECTS.some((word) => spec[word])) return spec;
  if (spec.pure === false) return { ...spec, sideEffects: true };
  if (isComputing || SIGNS_OF_PURITY.some((word) => spec[word])) return spec;
  return { ...spec, sideEffects: true, isUndescribed: true };
}
