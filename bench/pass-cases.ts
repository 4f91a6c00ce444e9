// Every pass for machine code, under each of its policies or forms. The list follows the table of passes, so it misses no new one.
import type { PassName, PassOptions } from "windlass";
import { layoutOf, PASS_NAMES } from "../host/runtime/pass-layout.js";
import type { Writer } from "./writer.js";

export interface PassCase {
  readonly name: string;
  /** It needs a function with physical registers. */
  readonly isAllocated: boolean;
  /** Does what must come first, and is not to be timed. */
  prepare(this: void, fn: Writer["fn"]): void;
  run(this: void, fn: Writer["fn"]): void;
}

function caseOf(pass: PassName, name: string, options?: PassOptions): PassCase {
  return {
    name,
    isAllocated: layoutOf(pass).stage === "allocated",
    // Sinking has work only where code has been hoisted. Running no pass still ends building.
    prepare: (fn) => void (pass.endsWith("sink") ? fn.run(["licm"], { licm: { policy: "modern" } }) : fn.run([])),
    run: (fn) => void fn.run([pass], options),
  };
}

export const PASS_CASES: readonly PassCase[] = PASS_NAMES.filter((pass) => layoutOf(pass).stage !== "wasm").flatMap(
  (pass) => {
    const variants = layoutOf(pass)
      .options.filter(([option]) => option === "policy" || option === "form")
      .flatMap(([option, { choices = {} }]) =>
        Object.keys(choices).map((choice) => caseOf(pass, `${pass} (${choice})`, { [pass]: { [option]: choice } })),
      );
    return variants.length ? variants : [caseOf(pass, pass)];
  },
);
