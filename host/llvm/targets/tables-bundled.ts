// A browser cannot read a file synchronously, so there all three tables are part of the bundle.
import type { TargetName } from "./names.js";
import type { PackedTarget } from "./packed.js";
import aarch64 from "./tables/aarch64.json" with { type: "json" };
import riscv64 from "./tables/riscv64.json" with { type: "json" };
import x86_64 from "./tables/x86_64.json" with { type: "json" };

export function packedTarget(name: TargetName): PackedTarget {
  return { x86_64, aarch64, riscv64 }[name] as unknown as PackedTarget;
}
