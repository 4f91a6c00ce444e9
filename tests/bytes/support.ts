import { expect } from "vitest";
import { createEngine, optimize, type OptimizeOptions } from "windlass/wasm";
import { PIPELINES } from "../../host/wasm/pipeline.js";
import { type Exports, instantiate } from "../wasm/support.js";
import { bodiesOf, type Bytes, isPadded, padded } from "./sections.js";
import { assemble, disassemble } from "./text.js";

export const engine = createEngine();

/** Calls then stay calls, and only what is inferred about them counts. */
export const NOT_INLINED: OptimizeOptions = { passes: PIPELINES.full.filter((pass) => pass !== "inline") };

/** The module with a new body for every function, except those with a `rethrow`, which are skipped. */
export function rewritten(fields: string, options?: OptimizeOptions): Bytes {
  const input = padded(assemble(fields, true));
  const output = optimize(engine, input, { ...options, options: { verify: true, ...options?.options } });
  expect(bodiesOf(output).filter(isPadded)).toHaveLength(fields.split("(rethrow").length - 1);
  return output;
}

/** What the action gives, or "traps". */
export function outcomeOf(action: () => unknown): unknown {
  try {
    return action();
  } catch (error) {
    if (error instanceof WebAssembly.RuntimeError) return "traps";
    throw error;
  }
}

/**
 * The scenario must give `expected` as the module is written, and again after `optimize`: by default, without inlining
 * and without passes. It is given a function that instantiates the module with imports from "env".
 */
export function expectAlways(
  fields: string,
  scenario: (start: (env?: Record<string, any>) => Exports) => unknown,
  expected: unknown,
  declared?: OptimizeOptions,
): void {
  const forms = {
    "as written": assemble(fields),
    "by default": rewritten(fields, declared),
    "without inlining": rewritten(fields, { ...declared, ...NOT_INLINED }),
    "without passes": rewritten(fields, { ...declared, passes: [] }),
  };
  for (const [form, bytes] of Object.entries(forms)) {
    expect(
      outcomeOf(() => scenario((env) => instantiate(bytes, env))),
      form,
    ).toEqual(expected);
  }
}

/** How often the module's last function has the instruction once it is optimized. */
export function countIn(fields: string, instruction: string, options?: OptimizeOptions): number {
  const words = disassemble(rewritten(fields, options))
    .at(-1)!
    .split(/[\s()]+/);
  return words.filter((word) => word === instruction).length;
}
