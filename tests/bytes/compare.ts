// The property: under V8, a random program does the same after `optimize`, and when the builder writes it, as its bytes do.
import { ok, strictEqual } from "node:assert";
import type { PassName } from "windlass";
import { createEngine, optimize, type WasmEngine, wasmModule } from "windlass/wasm";
import { PIPELINES } from "../../host/wasm/pipeline.js";
import { Random } from "../differential/random.js";
import { withTimeout } from "../scalar/compare.js";
import { HAS_WASM_3 } from "./features.js";
import { observe } from "./host.js";
import { build } from "./program-builder.js";
import { textOf } from "./program-text.js";
import { type Dialect, type Program, programOf } from "./programs.js";
import { bodiesOf, type Bytes, isPadded, padded } from "./sections.js";
import { assemble } from "./text.js";

export const DIALECTS = {
  "tail calls": { isModern: false, hasObjects: false, exceptions: "none" },
  "legacy exceptions": { isModern: false, hasObjects: false, exceptions: "legacy" },
  "try_table and several memories": { isModern: true, hasObjects: false, exceptions: "table" },
  objects: { isModern: true, hasObjects: true, exceptions: "none" },
  "objects and legacy exceptions": { isModern: true, hasObjects: true, exceptions: "legacy" },
  "objects and try_table": { isModern: true, hasObjects: true, exceptions: "table" },
} satisfies Record<string, Dialect>;

export const runsHere = ({ isModern }: Dialect): boolean => HAS_WASM_3 || !isModern;

const PASSES: PassName[] = [...new Set(PIPELINES.full)];
const ENDLESS_MS = 30_000;

/** The default, none, the default without inlining so that calls stay, and any. */
function pipelinesFor(seed: number): (PassName[] | undefined)[] {
  const random = new Random(seed);
  const shuffled = Array.from({ length: 1 + random.below(7) }, () => random.pick(PASSES));
  return [undefined, [], PIPELINES.full.filter((pass) => pass !== "inline"), shuffled];
}

export class Comparison {
  /** How the calls of the programs have ended, and how often they have called the host. */
  readonly totals: Record<string, number> = { returns: 0, traps: 0, throws: 0, calls: 0, leaves: 0 };
  #engine: WasmEngine = createEngine();

  check(seed: number, dialect: Dialect, program: Program = programOf(seed, dialect)): void {
    const text = textOf(program);
    const input = padded(assemble(text));
    const expected = observe(input, seed);
    for (const line of expected) this.totals[line.split(" ")[0]]++;
    const hasBuilderForm = !dialect.hasObjects && dialect.exceptions !== "legacy";
    for (const passes of pipelinesFor(seed)) {
      const options = { passes, options: { verify: seed % 2 === 0, unswitch: { limit: 200 } } };
      const compare = (way: string, compile: () => Bytes): void => {
        try {
          withTimeout(ENDLESS_MS, () => strictEqual(observe(compile(), seed).join("\n"), expected.join("\n")));
        } catch (cause) {
          this.#engine = createEngine();
          throw new Error(`seed ${seed}, by ${way}, with the passes [${passes ?? "default"}]:${text}`, { cause });
        }
      };
      compare("optimize", () => {
        const output = optimize(this.#engine, input, options);
        ok(!bodiesOf(output).some(isPadded), "a function has kept its bytes");
        return output;
      });
      if (!hasBuilderForm) continue;
      compare("the builder", () => {
        const module = wasmModule(this.#engine);
        build(module, program);
        return module.compile(options);
      });
    }
  }
}
