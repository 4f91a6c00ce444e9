import { type Engine } from "../../machine/engine.js";
import { runtimeOf } from "../../runtime/engine.js";
import { WindlassError } from "../../runtime/errors.js";
import { Source } from "../../machine/text/source.js";
import { type LlvmModule, moduleOf, type ReadOptions } from "../module.js";
import { machineTarget } from "../targets/load.js";
import { chooseTarget } from "../targets/names.js";
import { checkCompleteness } from "./completeness.js";
import { type Document, splitDocuments } from "./documents.js";
import { MirFunction } from "./function.js";
import { IrIndex } from "./ir-index.js";
import { platformOf } from "./platform.js";

/** Reads LLVM 22 MIR, from after instruction selection or after register allocation. Bad input throws a `SourceError`. */
export function readMir(engine: Engine, text: string, options: ReadOptions = {}): LlvmModule {
  const runtime = runtimeOf(engine);
  if (typeof text !== "string") throw new WindlassError("readMir takes the text of the file, as a string");
  const source = new Source(text, options.fileName ?? "<input>");
  const documents = splitDocuments(source);
  const target = chooseTarget(source, documents.ir.end, options.target);
  const index = new IrIndex(source.text.slice(documents.ir.start, documents.ir.end));
  checkCompleteness(source, documents, index);
  const platform = platformOf(source.text.slice(0, documents.functions[0]?.get("")?.keyAt));
  const read = (document: Document): MirFunction =>
    new MirFunction(runtime, machineTarget(target), source, document, index, platform);
  return moduleOf(source, target, documents.functions, read);
}
