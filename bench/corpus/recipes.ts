// Choices of passes and options. They come from the table of passes, so a new pass or option is covered at once.
import type { PassName, RunOptions } from "windlass";
import { layoutOf, PASS_NAMES } from "../../host/runtime/pass-layout.js";
import type { Stage } from "../../host/runtime/pass-table.js";
import type { StageName } from "./stages.js";

export interface Recipe {
  /** Default: the pipeline for the stage. */
  readonly passes?: readonly PassName[];
  readonly options?: RunOptions;
}

const KINDS_OF_CODE: Record<StageName, Stage> = { constants: "immediates", ssa: "ssa", "post-ra": "allocated" };
const MOST_RANDOM_PASSES = 8;

function passesFor(stage: StageName): PassName[] {
  return PASS_NAMES.filter((pass) => layoutOf(pass).stage === KINDS_OF_CODE[stage]);
}

/** Each option of a pass with the values that it does not have by default. Numbers are left as they are. */
function alternatives(pass: PassName): [option: string, value: string | boolean][] {
  return layoutOf(pass).options.flatMap(([option, { initial, choices = {} }]) => {
    const values = typeof initial === "boolean" ? [!initial] : Object.keys(choices).filter((word) => word !== initial);
    return values.map((value): [string, string | boolean] => [option, value]);
  });
}

/** By name: the default pipeline, every pass, and every pass with one option changed. */
export function everyRecipe(stage: StageName): Map<string, Recipe> {
  const recipes = new Map<string, Recipe>([["default", {}]]);
  for (const pass of passesFor(stage)) {
    // Sinking has work only where code has been hoisted.
    const passes: PassName[] = pass.endsWith("sink") ? ["licm", pass] : [pass];
    const options: RunOptions = pass.endsWith("sink") ? { licm: { policy: "modern" } } : {};
    recipes.set(pass, { passes, options });
    for (const [option, value] of alternatives(pass)) {
      recipes.set(`${pass}.${option}=${value}`, { passes, options: { ...options, [pass]: { [option]: value } } });
    }
  }
  return recipes;
}

/** For one seed in three the default pipeline, and otherwise passes in any order, with any options. */
export function randomRecipe(stage: StageName, seed: number): Recipe {
  if (seed % 3 === 0) return {};
  let state = seed;
  const below = (bound: number): number => {
    state = Math.imul(state ^ (state >>> 15), 0x2c1b3c6d) + 0x297a2d39;
    return (state >>> 8) % bound;
  };
  const all = passesFor(stage);
  const passes = Array.from({ length: 1 + below(MOST_RANDOM_PASSES) }, () => all[below(all.length)]);
  // Hoisting makes values spill, which gives the last stage work.
  if (stage === "ssa") passes.splice(below(passes.length), 0, "licm");
  const options = all.map((pass) => [pass, Object.fromEntries(alternatives(pass).filter(() => below(3) === 0))]);
  return { passes, options: Object.fromEntries(options) as RunOptions };
}
