// In Node, a target's file is read only when that target is used.
import { readFileSync } from "node:fs";
import type { TargetName } from "./names.js";
import type { PackedTarget } from "./packed.js";

export function packedTarget(name: TargetName): PackedTarget {
  return JSON.parse(readFileSync(new URL(`tables/${name}.json`, import.meta.url), "utf8")) as PackedTarget;
}
