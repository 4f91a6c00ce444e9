// The declaration that would remove a reason, in the terms of the front end that the function came through.
import { Overlap, Remark as Kind } from "../../assembly/abi/remarks.js";
import { listOf } from "../runtime/errors.js";
import type { Actor, Hint } from "./actor.js";
import { optionFor } from "./option-hints.js";
import type { Facts } from "./wording.js";

const isBuilt = ({ frontEnd }: Facts): boolean => frontEnd === "builder" || frontEnd === "wasm";

export function hintFor(kind: Kind, facts: Facts, subject: Actor, culprit: Actor): Hint | undefined {
  if (facts.frontEnd === "bytes") return optionFor(kind, facts.amount, subject, culprit);
  if (kind === Kind.Peeled) return facts.frontEnd === "wasm" ? inBounds(facts, culprit) : undefined;
  if (kind === Kind.Clobbered || kind === Kind.Observed) return separate(facts, subject, culprit);
  if (kind === Kind.MayTrap)
    return facts.frontEnd === "builder" && !facts.other ? neverTraps(subject) : inBounds(facts, subject);
  if (kind === Kind.TrapIntervenes) return alwaysReturns(facts, culprit) ?? inBounds(facts, culprit);
  if (kind === Kind.HasEffects && facts.frontEnd === "wasm" && subject.importedAs) {
    const condition = `if ${subject.callee} depends only on its arguments and always returns`;
    return { declaration: "effects", hint: `${condition}, declare it with \`effects: "none"\`` };
  }
  if (kind === Kind.Undescribed)
    return {
      declaration: "pure",
      hint: "if it only computes its results from its inputs, give the opcode `pure: true`",
    };
  if (kind === Kind.Ordered && facts.frontEnd === "builder" && !subject.isOrdered)
    return { declaration: "memory", hint: "if it is an ordinary access, describe it with `memory`" };
  return undefined;
}

function separate(facts: Facts, subject: Actor, culprit: Actor): Hint | undefined {
  if (culprit.noun === "call" && !culprit.regions.length) return declareEffects(facts, culprit);
  // An access and its copy have one declaration between them.
  const cannotBeParted = (facts.amount as Overlap) !== Overlap.Unknown || subject.origin === culprit.origin;
  if (!subject.noun || !culprit.noun || culprit.isOrdered || cannotBeParted) return undefined;
  // The range of a bulk operation is not compared with anything, so it may plainly hold the other access.
  if (subject.isBulk || culprit.isBulk) return undefined;
  if (!isBuilt(facts)) {
    // After allocation most such accesses are spills, which no declaration reaches.
    if (facts.pass === "post-ra-licm") return undefined;
    return { declaration: "noalias", hint: "if the two never overlap, say so with `restrict` (`noalias`)" };
  }
  const shared = subject.regions.find((region) => culprit.regions.includes(region));
  const both = subject.regions.length && culprit.regions.length;
  const now = shared ? `both use ${shared}` : both && `${listOf([...subject.regions, ...culprit.regions])} are nested`;
  return {
    declaration: "region",
    hint: `if the two never overlap, put them in different regions${now ? ` (${now})` : ""}`,
  };
}

function declareEffects(facts: Facts, { callee, importedAs }: Actor): Hint | undefined {
  // The effects of a module's own function are inferred, so its code may belie any that are declared.
  if (!isBuilt(facts) || (facts.frontEnd === "wasm" && callee && !importedAs)) return undefined;
  const none = facts.frontEnd === "wasm" ? ', or declare it with `effects: "none"` if it is pure' : "";
  const hint = `list the regions that ${callee ?? "the call"} reads and writes in its \`effects\`${none}`;
  return { declaration: "effects", hint };
}

function alwaysReturns({ frontEnd }: Facts, { callee, importedAs }: Actor): Hint | undefined {
  if (frontEnd !== "wasm" || !importedAs) return undefined;
  return { declaration: "effects", hint: `if ${callee} never throws, add \`alwaysReturns\` to its \`effects\`` };
}

/** Where a target has no way to test an address, only this lets a load run where it did not before. */
function neverTraps({ noun, isOrdered }: Actor): Hint | undefined {
  if ((noun !== "load" && noun !== "store") || isOrdered) return undefined;
  const hint = `if the ${noun} cannot trap at any address, even where the program skips it, declare it \`neverTraps\``;
  return { declaration: "neverTraps", hint };
}

function inBounds(facts: Facts, { noun, regions: [region], isOrdered, isPastMemory }: Actor): Hint | undefined {
  if (!isBuilt(facts) || (noun !== "load" && noun !== "store") || isOrdered || isPastMemory) return undefined;
  // The Wasm builder's memory is a region too, but takes no options.
  const isDeclared = region && !(facts.frontEnd === "wasm" && region === '"memory"');
  const hint = isDeclared
    ? `if no access to ${region} ever traps, declare the region \`inBounds\``
    : `if the ${noun} never traps, declare it \`inBounds\``;
  return { declaration: "inBounds", hint };
}
