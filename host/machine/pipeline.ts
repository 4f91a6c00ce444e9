// Running passes on the open function, one call each, and collecting their counters.
import { Outcome } from "../../assembly/abi/passes.js";
import { layoutOf, type PassLayout } from "../runtime/pass-layout.js";
import type { PassName, RunOptions, RunResult } from "../runtime/pass-table.js";
import { setOptions } from "../runtime/passes.js";
import type { Runtime } from "../runtime/runtime.js";

type Counts = Record<string, number>;

/** By pass. V8 is slow to copy a frozen object, so each has a twin for that. */
const zeros: { shared: Readonly<Counts>; toCopy: Counts }[] = [];

/** The results of all runs in which the pass counted nothing share the frozen one. */
function zerosOf({ number, counters }: PassLayout): (typeof zeros)[number] {
  if (zeros[number]) return zeros[number];
  const toCopy = Object.fromEntries(counters.map(([name]) => [name, 0]));
  return (zeros[number] = { shared: Object.freeze({ ...toCopy }), toCopy });
}

function withLatest(runtime: Runtime, layout: PassLayout, earlier: Counts | undefined): Counts {
  const { counters } = layout;
  const counts = { ...(earlier ?? zerosOf(layout).toCopy) };
  const { words, countersAt } = runtime;
  for (let at = 0; at < counters.length; at++) {
    const latest = words[countersAt + counters[at][1]];
    if (latest) counts[counters[at][0]] += latest;
  }
  return counts;
}

/** Runs checked passes. With `skip`, it only reports that they did nothing. */
export function runPasses(
  runtime: Runtime,
  passes: readonly PassName[],
  options: RunOptions | undefined,
  skip: boolean,
  afterEach?: (name: PassName) => void,
): RunResult {
  const { exports, observer } = runtime;
  const result: Record<string, unknown> = { changed: false };
  let hasFinished = false;
  try {
    setOptions(runtime, options);
    // Most runs come before V8 has optimized this, and then an iterator costs as much as a small pass.
    for (let at = 0; at < passes.length; at++) {
      const name = passes[at];
      const layout = layoutOf(name);
      let outcome = Outcome.Nothing;
      if (!skip) {
        observer?.beforePass();
        outcome = exports.runPass(layout.number);
        afterEach?.(name);
        observer?.afterPass(name, outcome === Outcome.Changed);
      }
      if (outcome === Outcome.Changed) result.changed = true;
      const earlier = result[name] as Counts | undefined;
      result[name] = outcome ? withLatest(runtime, layout, earlier) : (earlier ?? zerosOf(layout).shared);
    }
    hasFinished = true;
  } finally {
    exports.endRun(hasFinished);
    observer?.afterRun(hasFinished);
  }
  return result as unknown as RunResult;
}
