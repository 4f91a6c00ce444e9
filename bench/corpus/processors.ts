// The processors and flags that programs are compiled for. Each runs under a QEMU that has just its extensions, so an
// instruction from a later one ends the run.
import { readFileSync } from "node:fs";
import type { TargetName } from "windlass/llvm";

export interface Processor {
  /** For clang, which writes them into each function's attributes. */
  readonly flags: readonly string[];
  /** For QEMU's `-cpu`. With `"native"`, the program runs on this machine. */
  readonly cpu: string;
}

/** `RESERVED` tells a program the register that it may keep a variable in. */
const reserving = (register: string): string[] => [`-ffixed-${register}`, `-DRESERVED="${register}"`];
const BIT_MANIPULATION = "zba=true,zbb=true,zbs=true";

const PROCESSORS: Readonly<Record<TargetName, readonly Processor[]>> = {
  x86_64: [
    { flags: [], cpu: "max" },
    { flags: ["-march=haswell"], cpu: "Haswell" },
    { flags: ["-march=sandybridge", "-fno-omit-frame-pointer"], cpu: "SandyBridge" },
    { flags: ["-march=x86-64-v4"], cpu: "native" },
  ],
  aarch64: [
    { flags: [], cpu: "max" },
    { flags: ["-march=armv8.2-a+sve"], cpu: "max" },
    { flags: [...reserving("x20"), "-mstrict-align"], cpu: "cortex-a53" },
  ],
  riscv64: [
    { flags: [], cpu: "rv64" },
    { flags: ["-march=rv64gc_zba_zbb_zbs"], cpu: `rv64,${BIT_MANIPULATION}` },
    { flags: [...reserving("x27"), "-fno-omit-frame-pointer"], cpu: "rv64" },
  ],
};

export const processorsOf = (target: TargetName): readonly Processor[] => PROCESSORS[target];

/** QEMU 7 has no AVX-512. Where this machine has none either, such a program is only compiled, under the verifiers. */
export const canRun = ({ cpu }: Processor): boolean =>
  cpu !== "native" || /\bavx512vl\b/.test(readFileSync("/proc/cpuinfo", "utf8"));
