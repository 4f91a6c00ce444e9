// The engine's sources with every mutation built in, each behind a switch, so that one build serves them all.
import { readFileSync } from "node:fs";
import { MUTATIONS } from "./mutations.js";

/** `mutation` is the one that is on, or -1. `mattered` gains a bit for each that would have changed an answer. */
export const SWITCH = `
@global export let mutation: i32 = -1;
@global export let mattered: u64 = 0;
@global function mutated(index: i32, answer: bool, broken: bool): bool {
  if (answer != broken) mattered |= u64(1) << index;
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
