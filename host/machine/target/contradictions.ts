// Refuses a description whose properties cannot all be true. Passes would believe one of them, and perhaps the false one.
import { Trait } from "../../../assembly/abi/ir.js";
import { WindlassError } from "../../runtime/errors.js";
import { computationTraps, computingOpcodes, EFFECTS } from "./behaviour.js";
import { resultCountOf, traitsOf } from "./opcodes.js";
import type { OpcodeSpec, RegisterSpec, TargetSpec } from "./spec.js";

type Opcodes = TargetSpec["opcodes"];
/** What is wrong, as the rest of a sentence about the opcode. */
type Contradiction = string | undefined;

/** What no instruction may do that a pass writes, repeats or replaces for the sake of its result. */
const ACTIONS = ["stores", "call", "sideEffects", "jump", "branch", "returns", "stops"] as const;
const ACTIONS_AND_LOADS = [...ACTIONS, "loads", "plainLoad"] as const;

const COMPARISON = /^(?:eqz|eq|ne|[lg][te](?:_[su])?)$/;
const SYMMETRIC = /^(?:add|mul|and|or|xor|eq|ne|min|max)$/;
const FACTORS: Readonly<Record<string, string | undefined>> = { add: "1,1", sub: "1,-1" };

/** For a description whose names are all known. */
export function refuseContradictions(target: TargetSpec): void {
  const { opcodes, jump, registers = {}, classes = {} } = target;
  const refuse = (subject: string, contradiction: Contradiction): void => {
    if (contradiction) throw new WindlassError(`the ${subject} ${contradiction}`);
  };
  for (const [name, spec] of Object.entries(opcodes)) {
    for (const find of [inEffects, inControl, inAccess, inComputation, inCommuting])
      refuse(`opcode "${name}"`, find(spec, opcodes));
  }
  for (const [name, user] of computingOpcodes(target))
    refuse(`opcode "${name}"`, clash(opcodes[name] ?? {}, `computes a value for ${user}`, ACTIONS));
  for (const [name, spec] of Object.entries(registers)) refuse(`register "${name}"`, inRegister(spec));
  for (const [name, { limit = Infinity, preserved = 0 }] of Object.entries(classes))
    refuse(`class "${name}"`, preserved > limit ? `has ${limit} registers, but preserves ${preserved}` : undefined);
  if (jump && !opcodes[jump].jump) throw new WindlassError(`"${jump}" is the target's jump, but does not jump`);
}

function clash<Spec>(spec: Spec, claim: string, words: readonly (keyof Spec & string)[]): Contradiction {
  const word = words.find((candidate) => spec[candidate]);
  return word && `${claim}, but has \`${word}\``;
}

/** "lt_s" for "i32.lt_s". */
const operationOf = (computes: string): string => computes.slice(computes.indexOf(".") + 1);

/** The comparison that holds with the inputs swapped, or the operation itself if their order does not matter. */
function mirrorOf(operation: string): string | undefined {
  if (SYMMETRIC.test(operation)) return operation;
  return /^[lg][te]/.test(operation) ? (operation.startsWith("l") ? "g" : "l") + operation.slice(1) : undefined;
}

function inEffects(spec: OpcodeSpec): Contradiction {
  const { pure, role } = spec;
  if (pure) return clash(spec, "is pure", EFFECTS);
  if (role && role !== "label" && role !== "pinned" && role !== "debug")
    return clash(spec, `has the role "${role}"`, EFFECTS);
  return spec.rematerializable && !spec.sideEffects
    ? clash(spec, "is rematerializable", ["stores", "call"])
    : undefined;
}

function inControl(spec: OpcodeSpec): Contradiction {
  const { branch, jump, takenIf } = spec;
  if (takenIf && !branch) return "has takenIf, but is no branch";
  if (spec.indirect && !(traitsOf(spec) & Trait.Terminator)) return "is indirect, but does not end its block";
  if (spec.stops) return clash(spec, "stops", ["jump", "branch", "returns"]);
  return jump ? clash(spec, "always jumps", ["branch"]) : undefined;
}

function inAccess(spec: OpcodeSpec, opcodes: Opcodes): Contradiction {
  const { address, plainLoad, stores, storedInput, unfold } = spec;
  const loads = spec.loads || plainLoad;
  if (address && !loads && !stores) return "has an address, but neither loads nor stores";
  if (storedInput !== undefined && !stores) return "has a storedInput, but does not store";
  if (plainLoad && stores) return "is a plain load, but stores";
  if (!loads && (spec.readsBack || unfold)) return `has ${unfold ? "unfold" : "readsBack"}, but does not load`;
  if (spec.readsBack && resultCountOf(spec) !== 1) return "has readsBack, but not one result";
  if (unfold && !(traitsOf(opcodes[unfold.load] ?? {}) & Trait.Loads))
    return `unfolds to "${unfold.load}", which does not load`;
  if (!address) return undefined;
  const { base, offset, inputs = (offset ?? base) - base + 1 } = address;
  if (offset !== undefined && offset <= base) return "needs its offset after its base";
  if (offset !== undefined && offset >= base + inputs) return "has its offset beyond the inputs of its address";
  const isInAddress = storedInput !== undefined && storedInput >= base && storedInput < base + inputs;
  return isInAddress ? "has its storedInput within its address" : undefined;
}

function inComputation(spec: OpcodeSpec): Contradiction {
  const { addsImmediate, computes, sum } = spec;
  if (sum && traitsOf(spec) & Trait.Terminator) return "has a sum, but ends its block";
  if (sum?.factors.includes(0)) return "has a factor of 0 in its sum";
  if (addsImmediate && sum && (sum.plus || sum.factors.some((factor) => factor !== 1)))
    return "adds an immediate, but has another sum";
  if (!computes) return addsImmediate ? clash(spec, "adds an immediate", ["loads", "plainLoad"]) : undefined;
  const claim = `computes "${computes}"`;
  const operation = operationOf(computes);
  if (computationTraps(spec) && (spec.pure || spec.mayTrap === false))
    return `${claim}, which may trap; leave out \`computes\` if yours does not`;
  if (spec.branch || spec.jump) return inTest(spec, claim, operation);
  if (operation.startsWith("br_")) return `${claim}, but is no branch`;
  if (resultCountOf(spec) > 1) return `${claim}, but has several results`;
  if (addsImmediate && operation !== "add") return `${claim}, but adds an immediate`;
  const isOtherSum =
    sum?.factors.length === 2 &&
    (!!sum.plus || sum.factors.join() !== FACTORS[operation] || !computes.startsWith(`i${sum.bits}`));
  return isOtherSum ? `${claim}, but has another sum` : clash(spec, claim, ACTIONS_AND_LOADS);
}

function inTest({ computes, takenIf }: OpcodeSpec, claim: string, operation: string): Contradiction {
  if (!operation.startsWith("br_") && !COMPARISON.test(operation)) return `${claim}, which decides no branch`;
  if (!takenIf) return undefined;
  if (!("condition" in takenIf)) return `${claim}, but has a takenIf that reads flags`;
  const test = `i${takenIf.bits}.${takenIf.condition}`;
  // With one input, `takenIf` compares with 0.
  const agrees = computes === "br_if" ? takenIf.condition === "ne" : test === computes?.replace("eqz", "eq");
  return agrees ? undefined : `${claim}, but is taken if "${test}"`;
}

function inCommuting(spec: OpcodeSpec, opcodes: Opcodes): Contradiction {
  const { commutes, computes, sum, takenIf } = spec;
  if (!commutes) return undefined;
  const { inputs = [0, 1], opcode, flips }: Partial<Exclude<typeof commutes, true>> = commutes === true ? {} : commutes;
  if (inputs[0] === inputs[1]) return "commutes an input with itself";
  if (flips && inputs.includes(flips.input)) return "flips an input that it also swaps";
  const swapped = opcode === undefined ? spec : (opcodes[opcode] ?? {});
  const swapsFirstTwo = Math.max(...inputs) === 1;
  if (computes && swapped.computes && !(computes === "select" && flips && swapsFirstTwo)) {
    const operation = operationOf(computes);
    const mirror = swapsFirstTwo && !flips ? mirrorOf(operation) : undefined;
    if (!mirror || swapped.computes !== computes.slice(0, -operation.length) + mirror)
      return `computes "${computes}", which does not commute${opcode ? ` to "${swapped.computes}"` : ""}`;
  }
  if (!swapsFirstTwo || flips) return undefined;
  if (sum?.factors.length === 2 && swapped.sum?.factors.length === 2 && sum.factors[0] !== swapped.sum.factors[1])
    return "has a sum that does not commute";
  if (!takenIf || !("condition" in takenIf) || !swapped.takenIf || !("condition" in swapped.takenIf)) return undefined;
  const isMirrored = swapped.takenIf.condition === mirrorOf(takenIf.condition);
  return isMirrored ? undefined : `is taken if "${takenIf.condition}", which does not commute`;
}

function inRegister(spec: RegisterSpec): Contradiction {
  if (spec.constant) return clash(spec, "is constant", ["allocatable", "control", "exception"]);
  return spec.allocatable ? clash(spec, "is allocatable", ["reserved", "control"]) : undefined;
}
