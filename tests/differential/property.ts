// The property that optimizing changes nothing that a program can observe.
import { mkdirSync, writeFileSync } from "node:fs";
import fc from "fast-check";
import { describeFailure, findDifference, type Tally } from "./compare.js";
import { generate } from "./generator.js";
import type { Program } from "./program.js";
import { smaller } from "./shrink.js";

export const FAILURES = "build/failures";

class Programs extends fc.Arbitrary<Program> {
  constructor(private readonly isAllocated: boolean) {
    super();
  }

  generate(random: fc.Random): fc.Value<Program> {
    return new fc.Value(generate(random.nextInt(), this.isAllocated), undefined);
  }

  canShrinkWithoutContext(_: unknown): _ is Program {
    return false;
  }

  shrink(program: Program): fc.Stream<fc.Value<Program>> {
    return fc.stream(smaller(program)).map((candidate) => new fc.Value(candidate, undefined));
  }
}

/** Checks so many programs. On a failure it writes the smallest that it can find to a file, and returns its text. */
export function checkPrograms(seed: number, count: number, isAllocated: boolean, tally?: Tally): string | undefined {
  let kind: string | undefined;
  const holds = (program: Program): boolean => {
    const difference = findDifference(program, kind ? undefined : tally);
    kind ??= difference?.kind;
    // Shrinking makes malformed programs too, so it keeps to the kind of the first failure.
    return !difference || difference.kind !== kind;
  };
  const { failed, counterexample } = fc.check(fc.property(new Programs(isAllocated), holds), { seed, numRuns: count });
  if (!failed) return undefined;
  const file = `${FAILURES}/${isAllocated ? "allocated" : "ssa"}-${seed}.txt`;
  const text = describeFailure(counterexample[0]);
  mkdirSync(FAILURES, { recursive: true });
  writeFileSync(file, text);
  return `# ${file}\n${text}`;
}
