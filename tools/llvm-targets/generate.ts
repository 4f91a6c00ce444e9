// Rewrites host/llvm/targets/tables/ from the installed libLLVM 22: npm run generate-targets
import { execFileSync, execSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { type PackedTarget, SHARED_ZERO } from "../../host/llvm/targets/packed.js";
import { defineTarget } from "../../host/machine/target/define.js";
import type { TargetSpec } from "../../host/machine/target/spec.js";
import { aarch64 } from "./aarch64.js";
import { describeTarget } from "./describe.js";
import type { Facts } from "./facts.js";
import { compileRewrites } from "./rewrites.js";
import { riscv64 } from "./riscv64.js";
import { x86_64 } from "./x86_64.js";

/** A list of distinct values, with the index of each. */
function distinct<Item>(): { items: Item[]; indexOf(item: Item): number } {
  const items: Item[] = [];
  const indices = new Map<string, number>();
  const indexOf = (item: Item): number => {
    const key = JSON.stringify(item);
    const index = indices.get(key) ?? items.push(item) - 1;
    indices.set(key, index);
    return index;
  };
  return { items, indexOf };
}

function pack({ opcodes, conventions = {}, ...rest }: TargetSpec): PackedTarget {
  const names = Object.keys(opcodes);
  const positions = new Map(names.map((name, at) => [name, at]));
  const profiles = distinct<PackedTarget["profiles"][number]>();
  const loads = distinct<PackedTarget["loads"][number]>();
  const unfolds: number[] = [];
  let lastUnfolding = 0;
  const profileOf = Object.values(opcodes).map(({ unfold, ...profile }, at) => {
    if (unfold) {
      const { compute, ...load } = unfold;
      unfolds.push(at - lastUnfolding, Number(positions.get(compute)) - at, loads.indexOf(load));
      lastUnfolding = at;
    }
    return profiles.indexOf(profile);
  });
  const shortened = names.map((name, at) => {
    let shared = 0;
    while (shared < name.length && name[shared] === names[at - 1]?.[shared]) shared++;
    return String.fromCharCode(SHARED_ZERO + shared) + name.slice(shared);
  });
  const wholes = (preserved: readonly string[]): string => {
    const parts = new Set(preserved.flatMap((name) => rest.registers?.[name].parts ?? []));
    return preserved.filter((name) => !parts.has(name)).join(" ");
  };
  return {
    ...rest,
    conventions: Object.fromEntries(Object.entries(conventions).map(([name, preserved]) => [name, wholes(preserved)])),
    names: shortened.join(" "),
    profiles: profiles.items,
    profileOf,
    unfolds,
    loads: loads.items,
  };
}

const TABLES = "host/llvm/targets/tables";
mkdirSync("build", { recursive: true });
mkdirSync(TABLES, { recursive: true });
execSync("clang++-22 -w tools/llvm-targets/dump.cpp $(llvm-config-22 --cxxflags --ldflags --libs) -o build/dump", {
  stdio: "inherit",
});
for (const [name, architecture] of Object.entries({ x86_64, aarch64, riscv64 })) {
  const { triple, features, probeFeatures } = architecture;
  const facts = JSON.parse(
    execFileSync("build/dump", [triple, features, probeFeatures], { encoding: "utf8", maxBuffer: 1 << 28 }),
  ) as Facts;
  const spec = describeTarget(name, facts, architecture);
  // The same checks as for any user's target.
  defineTarget(spec as never);
  const packed = JSON.stringify({ ...pack(spec), rewrites: compileRewrites(architecture.rules, facts.opcodes) });
  writeFileSync(`${TABLES}/${name}.json`, `${packed}\n`);
  console.log(`${name}: ${Object.keys(spec.opcodes).length} opcodes, ${packed.length} bytes`);
}
