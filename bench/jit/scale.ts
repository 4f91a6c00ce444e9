// Checks that a Wasm module ten times as large takes at most twenty times the processor time and memory to build and
// compile, and that V8 accepts it unless windlass has refused it for one of Wasm's limits.
import { Command } from "commander";
import { createEngine, LimitError } from "windlass";
import { type CompileOptions, wasmModule } from "windlass/wasm";
import { type Shape, SHAPES } from "./shapes.js";

const { limit } = new Command("npm run scale:wasm --")
  .option("--limit <factor>", "the most that time and memory may grow", Number, 20)
  .parse()
  .opts<{ limit: number }>();

const [SMALL, LARGE] = [5000, 50_000];

function measure(shape: Shape, size: number, options: CompileOptions): { time: number; memory: number; note: string } {
  const engine = createEngine();
  const start = process.cpuUsage();
  const module = wasmModule(engine);
  shape(module, size);
  let bytes;
  let note = "";
  try {
    bytes = module.compile(options);
  } catch (error) {
    if (!(error instanceof LimitError)) throw error;
    note = `refused: ${error.message}`;
  }
  const { user, system } = process.cpuUsage(start);
  if (bytes) new WebAssembly.Module(bytes);
  return { time: (user + system) / 1000, memory: engine.memoryBytes, note };
}

for (const [name, shape] of Object.entries(SHAPES)) {
  for (const [how, options] of [["as written", { passes: [] }] as const, ["optimized", {}] as const]) {
    const [small, large] = [SMALL, LARGE].map(
      (size) => [0, 1].map(() => measure(shape, size, options)).sort((a, b) => a.time - b.time)[0],
    );
    const growths = [large.time / small.time, large.memory / small.memory];
    const [time, memory] = growths.map((growth) => growth.toFixed(1));
    const isLinear = Math.max(...growths) <= limit;
    const figures = `${large.time.toFixed(0).padStart(5)} ms   time x${time.padEnd(5)} memory x${memory.padEnd(5)}`;
    console.log(`${`${name}, ${how}`.padEnd(52)}${figures} ${isLinear ? large.note : "NOT LINEAR"}`);
    if (!isLinear) process.exitCode = 1;
  }
}
