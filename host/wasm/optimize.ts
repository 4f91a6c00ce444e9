// Wasm in, Wasm out.
import { Setting } from "../../assembly/abi/tape.js";
import { Compiled, Event, Flaw, Skip } from "../../assembly/abi/wasm.js";
import { runtimeOf, type WasmEngine } from "../runtime/engine.js";
import { WindlassError } from "../runtime/errors.js";
import { callback, shape } from "../runtime/shape.js";
import { compile, PIPELINE_CHECKS, pipelineOf, type PipelineOptions, takeModule, withEngine } from "./compile.js";
import { DECLARATION_CHECKS, type Declarations, requestFor } from "./declarations.js";
import { bytesOf, ModuleBytes } from "./module-bytes.js";

/** A function that `optimize` has copied without reading it. */
export interface SkippedFunction {
  readonly index: number;
  /** Its recorded or exported name, if it has one. */
  readonly name: string | undefined;
  readonly reason: string;
}

/** What you know about a module, and how it is to be optimized. An origin is an offset in the input. */
export interface OptimizeOptions extends Declarations, PipelineOptions<number> {
  /** Is called for each function that is copied through unread. */
  readonly onSkip?: (skipped: SkippedFunction) => void;
}

const SKIPS: Record<Skip, string> = {
  [Skip.None]: "",
  [Skip.UnknownOperation]: "it has an instruction that is not part of Wasm 3.0",
  [Skip.UnknownType]: "it has a type that is not part of Wasm 3.0",
  [Skip.LegacyRethrow]: "it has the legacy instruction rethrow",
  [Skip.ManyClauses]: "it has hundreds of handlers around each of its calls",
  [Skip.PastLimit]: "it is past a limit of the WebAssembly JavaScript interface",
};

const FLAWS: Record<Flaw, string> = {
  [Flaw.NotWasm]: "these bytes do not start as a Wasm module does",
  [Flaw.CutShort]: "the bytes end too early",
  [Flaw.Number]: "a number is too large or too long",
  [Flaw.Section]: "a section is unknown, missing, out of order or of the wrong size",
  [Flaw.Type]: "a type is unknown, or of the wrong kind",
  [Flaw.Index]: "an index is out of range or undeclared",
  [Flaw.Encoding]: "a flag, an alignment or an instruction is invalid",
  [Flaw.Mismatch]: "a value has the wrong type",
  [Flaw.StackHeight]: "there are too many or too few values",
  [Flaw.Nesting]: "the blocks do not nest",
  [Flaw.Immutable]: "something immutable is written",
  [Flaw.Uninitialized]: "a local is read before it is set",
  [Flaw.Relocatable]: "this is a relocatable object; link it first",
};

const checkOptions = shape<OptimizeOptions>({ ...PIPELINE_CHECKS, ...DECLARATION_CHECKS, onSkip: callback });

function refuseInput(event: Event, first: number, second: number, third: number): void {
  if (event === Event.BadBytes) {
    const place = third < 0 ? "" : `in function ${third}, `;
    throw new WindlassError(`${place}at offset ${second} (0x${second.toString(16)}): ${FLAWS[first as Flaw]}`);
  }
  if (event === Event.NoParameter) {
    const owner = second < 0 ? "no function has it" : `function ${second} lacks it`;
    throw new WindlassError(`cells names the parameter ${first}, but ${owner}; parameters count from 0`);
  }
}

/** Returns a module that does what the given one does, with its functions optimized. The given bytes are not changed. */
export function optimize(
  engine: WasmEngine,
  bytes: ArrayBufferLike | ArrayBufferView,
  options?: OptimizeOptions,
): Uint8Array<ArrayBuffer> {
  const own = runtimeOf(engine);
  const input = bytesOf(bytes, "optimize");
  if (options !== undefined) checkOptions(options, "options");
  const passes = pipelineOf(own, options);
  const skipped: SkippedFunction[] = [];
  const [output, giveOrigins] = withEngine(own, !passes.length, (runtime) => {
    const start = runtime.exports.beginModule(input.length);
    runtime.bytes.set(input, start);
    runtime.listener = refuseInput;
    runtime.exports.readModule(start, start + input.length);
    const source = new ModuleBytes(runtime, input);
    // The engine must not be asked for names while it compiles.
    if (runtime.observer || options?.options?.verify) source.names();
    const record = compile(runtime, requestFor(source, options), source, passes, Setting.None, options, false);
    const skips = runtime.words[record + Compiled.Skips] >> 2;
    for (let at = 0; options?.onSkip && at < runtime.words[record + Compiled.SkipCount]; at++) {
      const [index, skip] = runtime.words.subarray(skips + 2 * at);
      skipped.push({ index, name: source.nameOfFunction(index), reason: SKIPS[skip as Skip] });
    }
    return takeModule(runtime, record, source, options);
  });
  for (const one of skipped) options?.onSkip?.(one);
  giveOrigins?.();
  return output;
}
