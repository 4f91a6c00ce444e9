// The registers that one function reserves besides those that its target always does. MIR does not list them: they follow
// from the platform, the function's features and calling convention, and its frame.
import type { MachineFunction } from "../../machine/function.js";
import type { IrFunction, IrIndex } from "./ir-index.js";

interface Reservations {
  /** The frame pointer, the base pointer and the like, which only generated code sets. They need not be live to be read. */
  readonly possible: string;
  /** What a program may also bind a global variable to, and then change in any function. */
  readonly nameable: string;
  /** What is reserved wherever the triple, or the function's calling convention, matches. */
  readonly byPlatform: readonly (readonly [RegExp, string])[];
}

const UPPER_VECTORS = Array.from({ length: 16 }, (_, at) => `q${16 + at}`).join(" ");

const RESERVATIONS: Readonly<Record<string, Reservations | undefined>> = {
  x86_64: { possible: "rbp rbx", nameable: "rbp", byPlatform: [[/\bgraalcc\b/, "r14 r15"]] },
  aarch64: {
    possible: "fp x16 x18 x19",
    nameable: "fp x18",
    byPlatform: [
      [/apple|darwin|macos|[it]v?os|watchos|windows|win32|mingw|android|fuchsia|ohos|\bshadowcallstack\b/, "x18"],
      [/arm64ec/, `x13 x14 x23 x24 x28 ${UPPER_VECTORS}`],
      [/\bgraalcc\b/, "x27 x28"],
    ],
  },
  riscv64: { possible: "x8 x9", nameable: "x3 x4 x8", byPlatform: [[/\bgraalcc\b/, "x23 x27"]] },
};

/** Features name these two by number, and MIR does not. */
const AARCH64_NAMES: Readonly<Record<string, string | undefined>> = { x29: "fp", x30: "lr" };
const REGISTER_INTRINSICS = ["@llvm.read_register", "@llvm.read_volatile_register", "@llvm.write_register"];

/** The triple of a file, and the commands of a test in LLVM's style, which may set features too. */
export function platformOf(preamble: string): string {
  return preamble.match(/^[ \t]*(?:target[ \t]+triple\b|[#;][ \t]*RUN:).*/gm)?.join(" ") ?? "";
}

export function reserveRegisters(func: MachineFunction, platform: string, index: IrIndex, ir?: IrFunction): void {
  const { name: target, registers } = func.target;
  const reserve = (names: string, isCertain: boolean): void => {
    for (const name of names.split(" ")) {
      const register = registers.names.ids.get((target === "aarch64" && AARCH64_NAMES[name]) || name);
      if (register) func.open().reserveRegister(register, isCertain);
    }
  };
  const reservations = RESERVATIONS[target];
  if (!reservations) return;
  const facts = `${platform} ${ir?.opening.replace(/@.*/, "") ?? ""} ${ir?.header ?? ""}`;
  reserve(reservations.possible, false);
  if (REGISTER_INTRINSICS.some((name) => index.mentions(name))) reserve(reservations.nameable, true);
  for (const [pattern, names] of reservations.byPlatform) if (pattern.test(facts)) reserve(names, true);
  for (const [, name] of facts.matchAll(/\+reserve-(\w+)/g)) reserve(name, true);
}
