// Reading the engine's log of remarks.
import { Remark as Kind, RemarkWord } from "../../assembly/abi/remarks.js";
import type { Runtime } from "../runtime/runtime.js";
import type { FunctionView } from "../machine/provenance.js";
import type { Estimates, LoopData } from "./data.js";

export interface Entry {
  readonly kind: Kind;
  readonly subject: number;
  readonly other: number;
  readonly amount: number;
}

/** Empties the log and turns it off. `Amounts` is how to read the entries' numbers. */
export function takeLog(
  runtime: Runtime,
  Amounts: Int32ArrayConstructor | Float32ArrayConstructor = Int32Array,
): Entry[] {
  const start = runtime.exports.remarksAddress() >> 2;
  const words = runtime.words.slice(start, start + runtime.exports.remarksLength());
  runtime.exports.resetRemarks(false);
  const amounts = new Amounts(words.buffer);
  return Array.from({ length: words.length / RemarkWord.Count }, (_, index) => {
    const at = index * RemarkWord.Count;
    return {
      kind: words[at + RemarkWord.Kind],
      subject: words[at + RemarkWord.Subject],
      other: words[at + RemarkWord.Other],
      amount: amounts[at + RemarkWord.Number],
    };
  });
}

/**
 * Only between runs: it drops the analyses that it makes, so that passes decide the same with it and without.
 * The engine guesses as many rounds for an unrolled loop as before, so `unrolled` gives, by block, the trips in a round.
 */
export function estimate(func: FunctionView, unrolled?: ReadonlyMap<number, number>): Estimates {
  const exports = func.open();
  try {
    exports.resetRemarks(false);
    exports.survey(func.stages.includes("ssa"));
  } finally {
    exports.endRun(false);
  }
  const { classes } = func.target;
  const estimates: Estimates = { cost: 0, blocks: {}, loops: [] };
  const tripsIn = (block: number, header: number): number => (header === block && unrolled?.get(block)) || 1;
  for (const { kind, subject, other, amount } of takeLog(func.runtime, Float32Array)) {
    if (kind === Kind.BlockCost)
      estimates.cost += Math.min(amount, 1e30) / tripsIn(subject, estimates.blocks[subject]?.[1]);
    else if (kind === Kind.BlockFrequency)
      estimates.blocks[subject] = [Number((amount / tripsIn(subject, other)).toPrecision(3)), other];
    else if (kind === Kind.Loop) estimates.loops.push({ header: subject, parent: other, pressure: [] });
    else {
      const pressure = { file: classes.fileNames[other], needed: amount, limit: classes.limit[other] };
      (estimates.loops.at(-1) as LoopData).pressure.push(pressure);
    }
  }
  return estimates;
}
