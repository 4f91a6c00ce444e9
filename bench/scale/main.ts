// Checks that ten times the input takes at most twenty times the time and memory, in every step and for every shape.
// It counts processor time, which other programs disturb least. `npm run scale` turns V8's background threads and its
// first-tier Wasm compiler off, so that both sizes run the same code, and keeps its young generation so small that both
// pay for collecting what they allocate.
import { Command } from "commander";
import { createEngine, type Engine } from "windlass";
import { IR_SHAPES } from "../constants/shapes.js";
import { IR_STEPS } from "../constants/steps.js";
import { SHAPES } from "./shapes.js";
import { STEPS } from "./steps.js";

const flags = new Command("npm run scale --")
  .option("--shape <pattern>", "only the shapes whose names match", "")
  .option("--step <pattern>", "only the steps whose names match", "")
  .option("--shrink <factor>", "divide the sizes by this", "1")
  .option("--limit <factor>", "the most that time and memory may grow", "20")
  .parse()
  .opts<{ shape: string; step: string; shrink: string; limit: string }>();

const MOST_GROWTH = Number(flags.limit);
const GROWTH = 10;
/** Below this, a time says more about the clock than about the step. */
const LEAST_MILLISECONDS = 0.1;
const TRIES = 4;

type Step<Shape> = (engine: Engine, shape: Shape, size: number) => () => unknown;

interface Cost {
  readonly milliseconds: number;
  readonly bytes: number;
}

function measure<Shape>(step: Step<Shape>, shape: Shape, size: number): Cost {
  const engine = createEngine();
  const work = step(engine, shape, size);
  const start = process.cpuUsage();
  work();
  const { user, system } = process.cpuUsage(start);
  return { milliseconds: (user + system) / 1000, bytes: engine.memoryBytes };
}

/** Noise only ever adds time, so each size counts with its best try. It stops trying once the step is within the limit. */
function growthOf<Shape>(
  step: Step<Shape>,
  shape: Shape,
  size: number,
): { large: number; time: number; memory: number } {
  let small = Infinity;
  let large = Infinity;
  for (let tries = 1; ; tries++) {
    // The first run pays for compiling, which would flatter the ratio if it were a small one.
    const costs = [size * GROWTH, size, size].map((each) => measure(step, shape, each));
    large = Math.min(large, costs[0].milliseconds);
    small = Math.min(small, costs[1].milliseconds, costs[2].milliseconds);
    const time = large / Math.max(small, LEAST_MILLISECONDS);
    if (time <= MOST_GROWTH || tries === TRIES || (large > 3000 && tries > 1))
      return { large, time, memory: costs[0].bytes / costs[1].bytes };
  }
}

const matching = <Item>(all: Readonly<Record<string, Item>>, pattern: string): [string, Item][] =>
  Object.entries(all).filter(([name]) => new RegExp(pattern).test(name));

let checked = 0;
const failures: string[] = [];

function check<Shape extends { size?: number }>(
  shapes: Readonly<Record<string, Shape>>,
  steps: Readonly<Record<string, Step<Shape>>>,
): void {
  for (const [shapeName, shape] of matching(shapes, flags.shape)) {
    const size = Math.ceil((shape.size ?? 5000) / Number(flags.shrink));
    console.log(`\n${size} and ${size * GROWTH}: ${shapeName}`);
    for (const [stepName, step] of matching(steps, flags.step)) {
      const { large, time, memory } = growthOf(step, shape, size);
      const isLinear = time <= MOST_GROWTH && memory <= MOST_GROWTH;
      const figures = `${large.toFixed(1).padStart(9)} ms   time x${time.toFixed(1).padEnd(6)} memory x${memory.toFixed(1)}`;
      console.log(`  ${stepName.padEnd(26)}${figures}${isLinear ? "" : "   NOT LINEAR"}`);
      checked++;
      if (!isLinear)
        failures.push(`${stepName} on ${shapeName}: time x${time.toFixed(1)}, memory x${memory.toFixed(1)}`);
    }
  }
}

check(SHAPES, STEPS);
check(IR_SHAPES, IR_STEPS);
console.log(`\n${checked - failures.length} of ${checked} stay within x${MOST_GROWTH}.`);
for (const failure of failures) console.log(`  ${failure}`);
if (failures.length || !checked) process.exitCode = 1;
