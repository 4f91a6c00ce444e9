import { coreOf, type Engine } from "../../engine.js";
import { WindlassError } from "../../errors.js";
import { Source } from "../../text/source.js";
import type { LlvmFunction, LlvmModule, ReadOptions } from "../module.js";
import { machineTarget } from "../targets/load.js";
import { chooseTarget } from "../targets/names.js";
import { splitDocuments } from "./documents.js";
import { MirFunction } from "./function.js";
import { IrIndex } from "./ir-index.js";

/** Reads LLVM 22 MIR, from after instruction selection or after register allocation. Bad input throws a `SourceError`. */
export function readMir(engine: Engine, text: string, options: ReadOptions = {}): LlvmModule {
  const core = coreOf(engine);
  if (typeof text !== "string") throw new WindlassError("readMir takes the text of the file, as a string");
  const source = new Source(text, options.fileName ?? "<input>");
  const documents = splitDocuments(source);
  const target = chooseTarget(source, documents.ir.end, options.target);
  const index = new IrIndex(source.text.slice(documents.ir.start, documents.ir.end));
  const functions: MirFunction[] = [];
  let isDisposed = false;
  const dispose = (): void => {
    isDisposed = true;
    for (const fn of functions) fn.dispose();
  };
  try {
    for (const document of documents.functions)
      functions.push(new MirFunction(core, machineTarget(target), source, document, index));
  } catch (error) {
    dispose();
    throw error;
  }
  const print = (): string => {
    if (isDisposed) throw new WindlassError("the module has been disposed");
    return source.edited(functions.flatMap((fn) => fn.edits()));
  };
  return { target, functions: functions as unknown as LlvmFunction[], print, dispose };
}
