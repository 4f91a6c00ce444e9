// Programs for JITs that other people have published. Each `prepare` gives a round of work, which returns its results.
import type { Declarations } from "windlass/wasm";

export interface Program {
  prepare(): Promise<() => unknown>;
  /** What the JIT's author knows about a module. */
  declare?(bytes: Uint8Array<ArrayBuffer>): Declarations;
}

/** Milkdrop's way: equations without a loop, which the host runs for each vertex of a mesh. */
const WARP = `
  rad = sqrt(sqr(x - 0.5) + sqr(y - 0.5)); beat = if(above(bass, 1.1), bass, 1);
  zoom = 1 + 0.04 * beat * sin(time * 1.3) * (1 - rad) + 0.01 * pow(bass, 2);
  rot = 0.02 * cos(time * 0.4) * sign(x - 0.5) * min(rad, 0.4) + 0.01 * sin(rad * 9 - time);
  dx = 0.003 * cos(time * 0.9) * below(y, 0.5) - rot * bnot(equal(x, y));
  out += zoom + rot + dx;`;

/** A loop over a buffer, as a custom wave has it. */
const WAVE = `
  i = 0; level = 0;
  loop(4000,
    sample = megabuf(i) * 0.5 + sin(i * 0.01 + time) * exp(-bass);
    level = level * 0.9 + abs(sample) * 0.1;
    megabuf(i) = if(above(level, 0.2), sample * 0.8, sample);
    i += 1;
  );
  out += level;`;

function eel(code: string, calls: number): Program {
  return {
    async prepare() {
      const { loadModule } = await import("eel-wasm");
      const variable = (): WebAssembly.Global => new WebAssembly.Global({ value: "f64", mutable: true }, 0);
      const pool = { time: variable(), bass: variable(), x: variable(), y: variable(), out: variable() };
      const step = "x = (x + 0.0208) - floor(x + 0.0208); y = (y + 0.0007) - floor(y + 0.0007);";
      const { exports } = await loadModule({
        pools: { pool },
        functions: { run: { pool: "pool", code: step + code } },
      });
      const run = exports.run as () => void;
      return () => {
        pool.time.value += 1 / 60;
        pool.bass.value = 1 + Math.sin(pool.time.value * 9) / 2;
        for (let left = calls; left; left--) run();
        return pool.out.value;
      };
    },
    declare(bytes) {
      const imported = WebAssembly.Module.imports(new WebAssembly.Module(bytes));
      const pure = imported.filter(({ kind, name }) => kind === "function" && name !== "rand");
      return { imports: { shims: Object.fromEntries(pure.map(({ name }) => [name, "none"])) } };
    },
  };
}

type Jax = typeof import("@jax-js/jax");
type Tensor = ReturnType<Jax["numpy"]["array"]>;

function jax(shapes: number[][], define: (jax: Jax) => (...inputs: Tensor[]) => Tensor): Program {
  return {
    async prepare() {
      const library = await import("@jax-js/jax");
      await library.init("wasm");
      library.defaultDevice("wasm");
      const inputs = shapes.map((shape, salt) => {
        const length = shape.reduce((product, size) => product * size);
        return library.numpy.array(Float32Array.from({ length }, (_, at) => Math.sin(at * 0.37 + salt))).reshape(shape);
      });
      const run = library.jit(define(library));
      return () => run(...inputs.map((input) => input.ref)).dataSync();
    },
    declare: () => ({ inBounds: true }),
  };
}

function porffor(source: string): Program {
  return {
    async prepare() {
      // It has no type declarations.
      const { default: compile } = await import("porffor" as string);
      const { exports } = compile(source, true);
      exports.main();
      return exports.round;
    },
  };
}

export const PROGRAMS: Record<string, Program> = {
  "eel-wasm: a warp for each vertex": eel(WARP, 40_000),
  "eel-wasm: a wave in a buffer": eel(WAVE, 20),
  "jax-js: attention": jax(
    [
      [192, 64],
      [192, 64],
      [192, 64],
    ],
    ({ nn, numpy }) =>
      (query, key, value) =>
        numpy.matmul(nn.softmax(numpy.matmul(query, key.transpose()).mul(0.125)), value),
  ),
  "jax-js: a strided convolution": jax(
    [
      [1, 3, 96, 96],
      [8, 3, 5, 5],
    ],
    ({ lax, numpy }) =>
      (image, filter) =>
        numpy.tanh(lax.conv(image, filter, [2, 2], "VALID")),
  ),
  "Porffor: edit distance": porffor(`
    const row = new Int32Array(401);
    export function round() {
      for (let j = 0; j <= 400; j++) row[j] = j;
      for (let i = 1; i <= 400; i++) {
        let diagonal = row[0];
        row[0] = i;
        for (let j = 1; j <= 400; j++) {
          const above = row[j];
          row[j] = Math.min(above + 1, row[j - 1] + 1, diagonal + ((i * 7) % 5 === (j * 3) % 5 ? 0 : 1));
          diagonal = above;
        }
      }
      return row[400];
    }`),
  "Porffor: escape times": porffor(`
    const view = { left: -2, top: -1, step: 0.025 };
    function escapeTime(re, im) {
      let x = 0, y = 0, count = 0;
      while (count < 200 && x * x + y * y < 4) {
        const next = x * x - y * y + re;
        y = 2 * x * y + im;
        x = next;
        count++;
      }
      return count;
    }
    export function round() {
      let sum = 0;
      for (let i = 0; i < 80; i++) for (let j = 0; j < 120; j++) sum += escapeTime(view.left + j * view.step, view.top + i * view.step);
      return sum;
    }`),
};
