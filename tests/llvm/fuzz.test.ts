import fc from "fast-check";
import { expect, test } from "vitest";
import { readMir, SourceError } from "windlass/llvm";
import { ODD_LINES } from "./odd-lines.js";
import { bare, CLEAN, engine } from "./sample.js";

const LISTS = `stack: [{ id: 2, size: 8 }]
fixedStack:
- id: 0
  isImmutable: true
callSites:
  - { bb: 0, offset: 2, fwdArgRegs: [] }
debugValueSubstitutions: []
`;
const FILES = [
  CLEAN,
  CLEAN.replace(/ +successors.*\n/g, "").replace(/^registers:[^]*(?=^stack)/m, ""),
  ...ODD_LINES.map((line) =>
    bare(
      `bb.0:\n%0:gr64 = COPY $rdi\n%1:vr128 = COPY $xmm0\nCALL64r %0, csr_64\nbb.1:\n%8:gr64 = MOV64ri @a\n%9:gr64 = MOV64ri @a\n${line}`,
      LISTS,
    ),
  ),
];
const tokensOf = (text: string) => text.match(/[%$]?\w+|\s+|./g)!;
const TOKENS = [
  ...new Set(FILES.flatMap(tokensOf)),
  "\0",
  "\r",
  "\uFEFF",
  "é",
  "/*",
  "4294967296",
  "9".repeat(400),
  "__proto__",
];

const below = fc.noBias(fc.nat(1 << 20));
const mutation = fc.tuple(fc.nat(7), below, below);

/** Some mutations are blind. Others keep the syntax, and so reach the checks behind it, and the passes. */
function mutate(text: string, [kind, first, second]: number[]): string {
  const parts = kind < 3 ? text.split(/(?<=\n)/) : kind < 6 ? tokensOf(text) : text.split(/(?<=%(?:bb\.)?|, )(?=\d)/);
  const [at, other] = [first % parts.length, second % parts.length];
  if (kind === 0 || kind === 3) parts.splice(at, 1);
  else if (kind === 1) parts.splice(at, 0, parts[other]);
  else if (kind === 2) [parts[at], parts[other]] = [parts[other], parts[at]];
  else if (kind === 4) parts.splice(at, second & 1, TOKENS[second % TOKENS.length]);
  else if (kind === 5) return text.slice(0, 1 + (first % text.length));
  else parts[at] = parts[at].replace(/^\d+/, String(second % 10));
  return parts.join("") || "\n";
}

test("a damaged file gives a located error, or a result that can be read again", () => {
  const outcomes = { refused: 0, changed: 0 };
  const file = fc.oneof(fc.constantFrom(...FILES.slice(0, 2)), fc.constantFrom(...FILES));
  const property = fc.property(file, fc.array(mutation, { minLength: 1, maxLength: 3 }), (clean, mutations) => {
    const text = mutations.reduce(mutate, clean);
    let module;
    try {
      module = readMir(engine, text);
      if (module.functions.some((fn) => fn.run().changed)) outcomes.changed++;
    } catch (error) {
      module?.dispose();
      if (!(error instanceof SourceError)) throw new Error(`${String(error)} for\n${text}`, { cause: error });
      expect(error.line).toBeLessThanOrEqual(text.split(/\r\n?|\n/).length);
      expect(error.column).toBeGreaterThan(0);
      outcomes.refused++;
      return;
    }
    const result = module.print();
    module.dispose();
    try {
      readMir(engine, result).dispose();
    } catch (error) {
      throw new Error(`${String(error)} in\n${result}\nwhich came from\n${text}`, { cause: error });
    }
  });
  const numRuns = Number(process.env.FUZZ_RUNS ?? 5000);
  fc.assert(property, { seed: Number(process.env.FUZZ_SEED ?? 1), numRuns });
  expect(Math.min(outcomes.refused, outcomes.changed)).toBeGreaterThan(numRuns / 10);
});
