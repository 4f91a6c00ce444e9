// Turns golden files into tests. README.md in this folder describes the format.
import { expect, test } from "vitest";
import { createEngine, type TargetSpec } from "windlass";
import type { TargetName } from "windlass/llvm";
import { hyphenated, parsePasses, parseSettings } from "../../host/cli/settings.js";
import { PASSES } from "../../host/runtime/pass-table.js";
import { describeGoldenFiles, type GoldenCase, tidy } from "./golden-file.js";
import { readFunction } from "./read-function.js";
import { FOLDING_TOY, TOY } from "./toy.js";

const engine = createEngine();

type Targets = Readonly<Record<string, TargetSpec>>;

/** Adds a test for each case of each `.golden` file in `folder`. Cases may name `targets` besides the usual ones. */
export function goldenTests(folder: URL, targets: Targets = {}): void {
  describeGoldenFiles(folder, (golden, at) => {
    const policies = words(golden.settings.policies);
    for (const policy of policies.length ? policies : [undefined]) {
      test(policy ? `${golden.name} (${policy})` : golden.name, () =>
        check(golden, policy, { toy: TOY, "folding-toy": FOLDING_TOY, ...targets }, at),
      );
    }
  });
}

const words = (lines: string[] = []): string[] => lines.flatMap((line) => line.split(/\s+/)).filter(Boolean);
const items = (lines: string[] = []): string[] => lines.flatMap((line) => line.split(",")).filter(Boolean);

function check({ settings, input, expected }: GoldenCase, policy: string | undefined, targets: Targets, at: string) {
  const passes = settings.run && parsePasses(settings.run.join(","));
  const withPolicy = policy ? (passes ?? []).filter((pass) => "policy" in PASSES[pass].options) : [];
  const options = parseSettings([...withPolicy.map((pass) => `${pass}.policy=${policy}`), ...words(settings.set)]);
  const fn = readFunction(engine, targetOf(settings, targets), input, {
    stack: items(settings.stack),
    fixedStack: items(settings["fixed-stack"]),
    ir: settings.ir,
    attributes: settings.attributes?.join(" "),
    infersLiveness: settings.liveness?.[0] === "inferred",
  });
  const before = fn.print();
  const result = fn.run(passes as undefined, { ...options, verify: true });
  expect(tidy(fn.print()), at).toBe(expected);
  expect(result.changed, `${at}: whether the run reports a change`).toBe(tidy(before) !== expected);
  const counts = countsOf(result);
  for (const [name, count] of words(settings.counts).map((word) => word.split("=")))
    expect(counts.get(name), `${at}: ${name}`).toBe(Number(count));
}

function targetOf(settings: GoldenCase["settings"], targets: Targets): TargetSpec | TargetName {
  const [name] = settings.target ?? ["toy"];
  let spec = targets[name];
  if (!spec) return name as TargetName;
  if (settings.traps) spec = { ...spec, traps: settings.traps[0] as TargetSpec["traps"] };
  if (!settings.registers) return spec;
  const limit = settings.registers[0] === "unlimited" ? undefined : Number(settings.registers[0]);
  const limited = Object.entries(spec.classes ?? {}).map(([name, regClass]) => [
    name,
    regClass.limit === undefined ? regClass : { limit, preserved: limit && limit >> 1 },
  ]);
  return { ...spec, classes: Object.fromEntries(limited) };
}

function countsOf(result: object): Map<string, unknown> {
  return new Map(
    Object.entries(result).flatMap(([pass, counters]) =>
      Object.entries(counters).map(([name, count]) => [`${pass}.${hyphenated(name)}`, count] as const),
    ),
  );
}
