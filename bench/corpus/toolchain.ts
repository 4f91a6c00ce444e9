// How LLVM 22 and QEMU are called, from C source to a finished run.
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { basename, dirname } from "node:path";
import { fileURLToPath } from "node:url";
import type { TargetName } from "windlass/llvm";
import { cached } from "./cache.js";
import { command, type Printed } from "./commands.js";

export const TARGETS: readonly TargetName[] = ["x86_64", "aarch64", "riscv64"];

/** What comes before the back end: all of `clang -O2`, or only what the front end of a JIT would do. */
export const LEVELS = ["o2", "jit"] as const;
export type Level = (typeof LEVELS)[number];

const JIT_FRONT_END = [
  "always-inline",
  "function(sroa)",
  "cgscc(inline)",
  "function(sroa,simplifycfg,loop-rotate)",
  "globaldce",
].join();

export const isInstalled = (): boolean =>
  ["clang-22", "llc-22"].every((program) => spawnSync(program, ["--version"]).status === 0);

const clang = (target: TargetName, isCpp: boolean): string[] => [
  isCpp ? "clang++-22" : "clang-22",
  `--target=${target}-linux-gnu`,
];

export function llc(target: TargetName, ...args: string[]): Promise<Printed> {
  const features = target === "riscv64" ? ["-mattr=+m,+a,+f,+d,+c"] : [];
  return command(["llc-22", "-O2", "-relocation-model=pic", ...features, ...args]);
}

/** Compiles a C or C++ file to LLVM IR text. */
export async function compileToIr(
  source: string,
  target: TargetName,
  level: Level,
  output: string,
  flags: readonly string[] = [],
): Promise<void> {
  // Libraries that are only headers are installed once, for the host, and serve every target.
  const common = ["-O2", "-w", "-idirafter", "/usr/include", "-S", "-emit-llvm", "-o", output];
  const unoptimized = level === "jit" ? ["-Xclang", "-disable-llvm-passes"] : [];
  await command([...clang(target, source.endsWith(".cpp")), ...common, ...unoptimized, ...flags, source]);
  if (level === "jit") await command(["opt-22", "-S", `-passes=${JIT_FRONT_END}`, output, "-o", output]);
}

export async function link(object: string, target: TargetName, isCpp: boolean, output: string): Promise<void> {
  await command([...clang(target, isCpp), "-static", "-fuse-ld=lld", object, "-lm", "-o", output]);
}

/** The bytes of machine code in an object file. */
export async function codeSize(object: string): Promise<number> {
  const { stdout } = await command(["llvm-size-22", "-A", object]);
  return [...stdout.matchAll(/^\.text\S*\s+(\d+)/gm)].reduce((sum, [, bytes]) => sum + Number(bytes), 0);
}

/** Runs a program under QEMU, unless `cpu` is "native". Its name and environment are kept the same, since they shift the count. */
export async function emulate(
  program: string,
  target: TargetName,
  seconds = 60,
  cpu?: string,
): Promise<{ output: string; executed: number }> {
  if (cpu === "native") return { output: (await command([program], { seconds })).stdout, executed: NaN };
  const source = fileURLToPath(new URL("counter.c", import.meta.url));
  const plugin = await cached("counter.so", readFileSync(source, "utf8"), (path) =>
    command(["clang-22", "-O2", "-fPIC", "-shared", source, "-o", path]),
  );
  const { stdout, stderr } = await command(
    [
      `qemu-${target}`,
      ...(cpu ? ["-cpu", cpu] : []),
      "-U",
      "PATH",
      "-0",
      "program",
      "-plugin",
      plugin,
      `./${basename(program)}`,
    ],
    { cwd: dirname(program), env: { PATH: process.env.PATH }, seconds },
  );
  const count = /^instructions: (\d+)$/m.exec(stderr);
  if (!count) throw new Error(`the counting plugin reported nothing: ${stderr}`);
  return { output: stdout, executed: Number(count[1]) };
}
