// `npm start`: eel-wasm, the compiler of Milkdrop's equations, makes a module, and one line passes it through windlass.
import { compileModule, shims } from "eel-wasm";
import { createEngine, optimize } from "windlass/wasm";

/** Swirls a grid of points, and sums where they land. Only `x` and `y` change in the loop. */
const EQUATIONS = `
  sum = 0; point = 0;
  loop(20000,
    x = (point % 160) / 160 - 0.5; y = floor(point / 160) / 125 - 0.5;
    zoom = 1 + 0.1 * sin(time * 0.7) + 0.05 * pow(bass, 1.5);
    turn = 0.3 * cos(time * 0.2);
    pull = if(above(sqr(x) + sqr(y), 0.1), zoom, 1 / zoom);
    sum += abs(pull * (x * cos(turn) - y * sin(turn))) + max(0, pull * (x * sin(turn) + y * cos(turn)));
    point += 1;
  );`;
const FRAMES = 60;

const bytes = compileModule({
  pools: { scene: new Set(["time", "bass", "sum"]) },
  functions: { frame: { pool: "scene", code: EQUATIONS } },
});

const engine = createEngine();
const versions = {
  "as eel-wasm made it": bytes,
  "optimize(engine, bytes)": optimize(engine, bytes),
  // windlass cannot see into JavaScript, so the JIT's author says that these imports are pure.
  "with its imports declared": optimize(engine, bytes, {
    imports: { shims: { sin: "none", cos: "none", pow: "none" } },
  }),
};

function play(module: Uint8Array<ArrayBuffer>): { result: number; milliseconds: number } {
  const variable = (value: number): WebAssembly.Global =>
    new WebAssembly.Global({ value: "f64", mutable: true }, value);
  const scene = { time: variable(0), bass: variable(1.2), sum: variable(0) };
  const { exports } = new WebAssembly.Instance(new WebAssembly.Module(module), { scene, shims: { ...shims } });
  let [result, milliseconds] = [0, Infinity];
  for (let frame = 0; frame < FRAMES; frame++) {
    scene.time.value = frame / FRAMES;
    const start = performance.now();
    (exports.frame as () => void)();
    milliseconds = Math.min(milliseconds, performance.now() - start);
    result += scene.sum.value;
  }
  return { result, milliseconds };
}

console.log(`${EQUATIONS}\n\n${"".padEnd(26)} bytes  best frame  result`);
for (const [name, module] of Object.entries(versions)) {
  const { result, milliseconds } = play(module);
  console.log(
    `${name.padEnd(26)} ${String(module.length).padStart(5)}  ${milliseconds.toFixed(2).padStart(7)} ms  ${result}`,
  );
}
