// The JIT's lines of `npm run bench`.
import type { Row } from "../row.js";
import { bundleOf, coldStart, FIRST_FUNCTION, gzippedBytes } from "./footprint.js";
import { KERNELS } from "./kernels.js";
import { compileTimes } from "./times.js";

function row(what: string, unit: string, windlass: number, binaryen: number): Row {
  return { what, unit, windlass, peer: { name: "binaryen", value: binaryen } };
}

export async function rows(): Promise<Row[]> {
  const kernels = Object.values(KERNELS);
  // The first turn only lets V8 optimize both compilers.
  const [, times] = [200, 400].map((rounds) =>
    kernels.map((one) => compileTimes(one, ["windlass", "binaryen"], rounds)),
  );
  const mean = (side: number): number => times.reduce((sum, pair) => sum + pair[side], 0) / times.length;
  const kilobytes = (from: string, ...names: string[]): number => gzippedBytes(bundleOf(from, ...names)) / 1000;
  const peerSize = kilobytes("binaryen");
  return [
    row("Build, optimize and emit a JIT's kernel", "µs", mean(0), mean(1)),
    row("Gzipped bundle with optimize", "KB", kilobytes("windlass/wasm", "createEngine", "optimize"), peerSize),
    row("Gzipped bundle with the builder", "KB", kilobytes("windlass/wasm", "createEngine", "wasmModule"), peerSize),
    row(
      "From import to the first function",
      "ms",
      coldStart(FIRST_FUNCTION.windlass, 11),
      coldStart(FIRST_FUNCTION.binaryen, 3),
    ),
  ];
}
