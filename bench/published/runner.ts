// A process that runs one program, with every module that its JIT makes passed through one optimizer.
import { createHash } from "node:crypto";
import { createEngine, optimize } from "windlass/wasm";
import { PROGRAMS } from "./programs.js";

export type Optimizer = "none" | "binaryen -O3" | "windlass" | "declared";

/** The answer to each message. The size is that of all the modules so far. */
export interface Round {
  readonly milliseconds: number;
  readonly digest: string;
  readonly bytes: number;
}

type Bytes = Uint8Array<ArrayBuffer>;

const program = PROGRAMS[process.argv[2]];
const { Module, compile } = WebAssembly;

async function load(optimizer: Optimizer): Promise<(bytes: Bytes) => Bytes> {
  if (optimizer === "none") return (bytes) => bytes;
  if (optimizer !== "binaryen -O3") {
    const engine = createEngine();
    return (bytes) => optimize(engine, bytes, optimizer === "declared" ? program.declare?.(bytes) : undefined);
  }
  const { default: binaryen } = await import("binaryen");
  const {
    Atomics,
    BulkMemory,
    BulkMemoryOpt,
    ExceptionHandling,
    Multivalue,
    MutableGlobals,
    NontrappingFPToInt,
    SignExt,
    SIMD128,
  } = binaryen.Features;
  binaryen.setOptimizeLevel(3);
  binaryen.setShrinkLevel(0);
  return (bytes) => {
    const module = binaryen.readBinaryWithFeatures(
      bytes,
      Atomics |
        BulkMemory |
        BulkMemoryOpt |
        ExceptionHandling |
        Multivalue |
        MutableGlobals |
        NontrappingFPToInt |
        SignExt |
        SIMD128,
    );
    module.optimize();
    return module.emitBinary() as Bytes;
  };
}

const transform = await load(process.argv[3] as Optimizer);
const totals = { bytes: 0 };

function intercept(given: Bytes): Bytes {
  // A declaration may need to look at the module itself.
  Object.assign(WebAssembly, { Module });
  const bytes = transform(given);
  Object.assign(WebAssembly, { Module: InterceptingModule });
  totals.bytes += bytes.length;
  return bytes;
}

const InterceptingModule = new Proxy(Module, { construct: (_, [bytes]) => new Module(intercept(bytes)) });
Object.assign(WebAssembly, { Module: InterceptingModule, compile: (bytes: Bytes) => compile(intercept(bytes)) });

const run = await program.prepare();
process.on("message", () => {
  const start = performance.now();
  const result = run();
  const milliseconds = performance.now() - start;
  const digest = createHash("sha1")
    .update(ArrayBuffer.isView(result) ? (result as Bytes) : String(result))
    .digest("hex");
  process.send?.({ milliseconds, digest, ...totals } satisfies Round);
});
process.send?.("ready");
