import { listOf, WindlassError } from "../../runtime/errors.js";
import type { Source } from "../../machine/text/source.js";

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

const TRIPLE = /^[ \t]*target[ \t]+triple[ \t]*=[ \t]*"([^"\n]+)"/dm;
/** A test in LLVM's style often has its triple only in the command that runs it. */
const RUN_TRIPLE = /^[ \t]*[#;][ \t]*RUN:.*?-m(?:triple|arch)[= ]["']?([\w.-]+)/dgm;

function targetOf(triple: string): TargetName | undefined {
  const [architecture] = triple.replace(/^x86-64/, "x86_64").split("-");
  const name = Object.hasOwn(ALIASES, architecture) ? ALIASES[architecture] : architecture;
  return isTargetName(name) ? name : undefined;
}

/** The target that was asked for, or else that of the triple in `source` before `end`, or else that of its RUN lines. */
export function chooseTarget(source: Source, end: number, asked: string | undefined): TargetName {
  const supported = `the targets are ${listOf(TARGET_NAMES)}`;
  if (asked !== undefined) {
    if (!isTargetName(asked)) throw new WindlassError(`there is no target "${asked}"; ${supported}`);
    return asked;
  }
  const own = TRIPLE.exec(source.text.slice(0, end));
  const triples = own ? [own] : [...source.text.matchAll(RUN_TRIPLE)];
  if (!triples.length)
    throw source.error(0, `the file has no target triple, so give the target (--target); ${supported}`);
  const [name, other] = new Set(triples.flatMap(([, triple]) => targetOf(triple) ?? []));
  const at = triples[0].indices?.[1]?.[0] ?? 0;
  if (!name) throw source.error(at, `unsupported target triple "${triples[0][1]}"; ${supported}`);
  if (other) throw source.error(at, `the RUN lines name both ${name} and ${other}, so give the target (--target)`);
  return name;
}
