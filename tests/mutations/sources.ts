// The engine's sources with every mutation built in, each behind a switch, so that one build serves them all.
import { readFileSync } from "node:fs";
import { MUTATIONS } from "./mutations.js";

/** `mutation` is the one that is on, or -1. `mattered` has a byte for each, set if it would have changed an answer. */
export const SWITCH = `
let mutation: i32 = -1;
const mattered = memory.data(${MUTATIONS.length});
export function chooseMutation(index: i32): void {
  mutation = index;
  memory.fill(mattered, 0, ${MUTATIONS.length});
}
export function hasMattered(index: i32): bool {
  return load<bool>(mattered + index);
}
@global function mutated(index: i32, answer: bool, broken: bool): bool {
  if (answer != broken) store<bool>(mattered + index, true);
  return mutation == index ? broken : answer;
}`;

/** By path. Throws if a check is no longer in its file, or is there twice. */
export function mutatedSources(): Map<string, string> {
  const sources = new Map<string, string>();
  const lost: string[] = [];
  MUTATIONS.forEach(({ fault, file, check, says }, index) => {
    const path = `assembly/${file}`;
    const parts = (sources.get(path) ?? readFileSync(path, "utf8")).split(check);
    if (parts.length !== 2) lost.push(`${path} has \`${check}\` ${parts.length - 1} times, not once ("${fault}")`);
    sources.set(path, parts.join(`mutated(${index}, !!(${check}), ${says})`));
  });
  if (lost.length) throw new Error(`tests/mutations/mutations.ts is out of date:\n${lost.join("\n")}`);
  return sources;
}
