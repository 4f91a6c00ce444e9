// The option of `optimize` that would remove a reason. Those options are all that its user can say.
import { Overlap, Remark as Kind } from "../../assembly/abi/remarks.js";
import type { WrittenAccess } from "../machine/provenance.js";
import type { Actor, Hint } from "./actor.js";

export function optionFor(kind: Kind, overlap: Overlap, subject: Actor, culprit: Actor): Hint | undefined {
  if (kind === Kind.MayTrap) return inBounds(subject);
  if (kind === Kind.Peeled) return inBounds(culprit);
  if (kind === Kind.TrapIntervenes)
    return (
      imports(culprit, (name) => `if ${name} never throws, give it \`alwaysReturns\` and list its effects`) ??
      inBounds(culprit)
    );
  if (kind === Kind.HasEffects && subject.hasResult && !subject.hasListedEffects)
    return imports(
      subject,
      (name) => `if ${name} depends only on its arguments and always returns, declare it \`"none"\``,
    );
  if (kind !== Kind.Clobbered && kind !== Kind.Observed) return undefined;
  if (culprit.noun === "call")
    return culprit.hasListedEffects ? undefined : imports(culprit, (name) => `list what ${name} reads and writes`);
  return overlap === Overlap.Unknown
    ? (cells(subject, culprit, "constant") ?? cells(subject, culprit, "parameter"))
    : undefined;
}

function imports({ importedAs }: Actor, advice: (name: string) => string): Hint | undefined {
  return importedAs ? { declaration: "imports", hint: `${advice(importedAs)} in the option \`imports\`` } : undefined;
}

/** The promise is that of the function in which the access was written, also where that has been inlined. */
function inBounds({ written, isInBounds, isPastMemory }: Actor): Hint | undefined {
  if (!written?.access || isPastMemory || isInBounds) return undefined;
  const hint = `if no access of ${written.owner} is ever out of bounds, name that function in the option \`inBounds\``;
  return { declaration: "inBounds", hint };
}

/** Cells are in the first memory, and set apart only the accesses of a function's own code. */
function cells(one: Actor, other: Actor, sort: "constant" | "parameter"): Hint | undefined {
  const accesses = [one, other].flatMap(({ written }) => (written?.inlinedFrom === undefined && written?.access) || []);
  const isOfCell = ({ base }: WrittenAccess): boolean =>
    sort === "constant" ? base === sort : typeof base === "number";
  const cell = accesses.find(isOfCell);
  const rest = accesses.find(({ base }) => base !== cell?.base && base !== "constant" && base !== "folded");
  if (!cell || !rest || cell.isPastMemory || cell.memory || rest.memory) return undefined;
  const where = sort === "constant" ? "constant addresses" : `constant offsets from its parameter ${cell.base}`;
  const condition = `if no other address reaches the bytes that ${one.written?.owner} accesses at ${where}`;
  const detail = sort === "constant" ? "" : `, with \`parameter: ${cell.base}\``;
  return { declaration: "cells", hint: `${condition}, list them in the option \`cells\`${detail}` };
}
