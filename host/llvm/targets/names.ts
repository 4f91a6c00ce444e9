import { listOf, WindlassError } from "../../errors.js";
import type { Source } from "../../text/source.js";

export const TARGET_NAMES = ["x86_64", "aarch64", "riscv64"] as const;
/** An instruction set whose LLVM text can be read. */
export type TargetName = (typeof TARGET_NAMES)[number];

const ALIASES: Readonly<Record<string, TargetName>> = {
  amd64: "x86_64",
  x86_64h: "x86_64",
  arm64: "aarch64",
  arm64e: "aarch64",
};
const isTargetName = (name: string): name is TargetName => (TARGET_NAMES as readonly string[]).includes(name);

/** The target that was asked for, or else that of the triple in `source` before `end`. */
export function chooseTarget(source: Source, end: number, asked: string | undefined): TargetName {
  const supported = `the targets are ${listOf(TARGET_NAMES)}`;
  if (asked !== undefined) {
    if (!isTargetName(asked)) throw new WindlassError(`there is no target "${asked}"; ${supported}`);
    return asked;
  }
  const triple = /^[ \t]*target[ \t]+triple[ \t]*=[ \t]*"(([^"\n-]*)[^"\n]*)"/dm.exec(source.text.slice(0, end));
  if (!triple?.[1]) throw source.error(0, `the file has no target triple, so give the target (--target); ${supported}`);
  const name = Object.hasOwn(ALIASES, triple[2]) ? ALIASES[triple[2]] : triple[2];
  if (!isTargetName(name))
    throw source.error(triple.indices?.[1]?.[0] ?? 0, `unsupported target triple "${triple[1]}"; ${supported}`);
  return name;
}
