// A line that no pass touches is copied, which would hide what the reader failed to understand of it.
import { createEngine } from "windlass";
import { readMir, type ReadOptions } from "windlass/llvm";
import { runtimeOf } from "../../host/runtime/engine.js";

/** Each instruction's line in the file, and the same printed from what the engine holds, as after a change. */
export function respell(text: string, options?: ReadOptions) {
  const engine = createEngine();
  const module = readMir(engine, text, options);
  const written: string[] = [];
  const printed: string[] = [];
  const nothing = () => {};
  runtimeOf(engine).observer = {
    ...{ built: nothing, beforePass: nothing, afterPass: nothing, afterRun: nothing },
    beforeRun({ provenance }) {
      const { source, lineStarts } = provenance as any;
      const listing = provenance!.listing();
      for (let instr = 1; instr < lineStarts.length; instr++) {
        written.push(essence(source.text.slice(lineStarts[instr], source.lineEnd(lineStarts[instr]))));
        printed.push(essence(listing.instruction(instr)));
      }
    },
  };
  for (const fn of module.functions) fn.run([]);
  return { written, printed };
}

/** Without what is optional: comments, blocks' names, a bundle's brace, `debug-use`, and a class after `def`. */
function essence(line: string): string {
  return line
    .replace(/("[^"]*")| \/\*.*?\*\/|;.*| \{$/g, (_, quoted) => quoted ?? "")
    .replace(/(%bb\.\d+)\.[\w.]+/g, "$1")
    .replaceAll("debug-use ", "")
    .replace(/(?<= def (?:[a-z-]+ )*%\d+):\w+/g, "")
    .trim();
}
