// The remarks on one function as a short text: what stayed and why, under the declaration that would help.
import { groupBy } from "../runtime/group.js";
import type { Summary } from "./data.js";
import { figuresOf } from "./figures.js";
import { placeOf, type Remark, tagText } from "./remark.js";

export function explanationOf(summary: Summary, remarks: readonly Remark[]): string {
  const changes = remarks.filter(({ outcome }) => outcome === "changed");
  const waiting = remarks.filter(({ kind }) => kind === "input-stays").length;
  // A change with a hint is one that a declaration would have made needless.
  const missed = remarks.filter(
    ({ outcome, kind, hint }) => (outcome === "missed" || hint) && kind !== "input-stays" && kind !== "no-gain",
  );
  const undoing = remarks.find(({ kind }) => kind === "no-gain");
  const counts = [...groupBy(changes, ({ kind }) => kind)].map(([kind, like]) => `${like.length} ${kind}`);
  const byHint = [...groupBy(missed, ({ hint = "" }) => hint).values()];
  const lines = [
    `${summary.name}: ${counts.join(", ") || (summary.changed ? "tidied" : "no change")}. ${figuresOf(summary)}`,
    ...(undoing ? [`  T${undoing.message.slice(1)}.`] : []),
    ...byHint.sort((a, b) => (b[0].hint ? b.length : 0) - (a[0].hint ? a.length : 0)).flatMap(section),
    ...(waiting ? [`  ${waiting} more ${waiting === 1 ? "stays" : "stay"} only because an input does.`] : []),
  ];
  return lines.join("\n");
}

/** The remarks that have one hint. A JIT's helper makes many instructions at one place, and they are told once. */
function section(remarks: readonly Remark[]): string[] {
  const likeness = ({ instruction, pass, kind }: Remark): string => `${placeOf(instruction)} ${pass} ${kind}`;
  const lines = [remarks[0].hint ? `  Hint: ${remarks[0].hint}` : "  With no hint:"];
  let previous = "";
  for (const [{ instruction, message, pass }, ...more] of groupBy(remarks, likeness).values()) {
    const details = [tagText(instruction.tag), more.length && `and ${more.length} like it`].filter(Boolean);
    const place = placeOf(instruction).replace(/.$/, "$&: ");
    const heading = `    ${place}${instruction.text}${details.length ? ` (${details.join(", ")})` : ""}`;
    if (heading !== previous) lines.push((previous = heading));
    lines.push(`      ${message} [${pass}]`);
  }
  return lines;
}
