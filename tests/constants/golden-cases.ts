// The golden files of this folder that hold LLVM IR. ../support/README.md describes the format.
import { readdirSync, readFileSync } from "node:fs";
import { parsePasses, parseSettings } from "../../host/cli/settings.js";
import { parseGolden } from "../support/golden-file.js";
import { TRIPLES } from "./random-ir.js";

const folder = new URL(".", import.meta.url);
const words = (lines: string[] = []) => lines.flatMap((line) => line.split(/\s+/)).filter(Boolean);

export const GOLDEN_CASES = readdirSync(folder)
  .filter((file) => file.endsWith(".golden"))
  .flatMap((file) =>
    parseGolden(readFileSync(new URL(file, folder), "utf8"), file).flatMap(({ name, settings, input, expected }) => {
      const triple = TRIPLES[settings.target?.[0] as keyof typeof TRIPLES];
      const prelude = [`target triple = "${triple}"`, ...(settings.ir ?? []), ""].join("\n");
      return words(settings.policies ?? ["weighed"]).map((policy) => ({
        title: `${file}: ${name} (${policy})`,
        prelude,
        input,
        expected,
        passes: settings.run?.[0] ? parsePasses(settings.run[0]) : undefined,
        options: parseSettings([`const-hoist.policy=${policy}`, ...words(settings.set)]),
        counts: words(settings.counts).map((word) => word.split(/[.=]/)),
      }));
    }),
  );
