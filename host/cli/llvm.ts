// LLVM's text as the command's input.
import { readIr, readMir } from "../llvm/index.js";
import { looksLikeIr } from "../llvm/ir/module.js";
import { WindlassError } from "../runtime/errors.js";
import { decode, IR, MIR } from "./formats.js";
import type { Input, OptFlags } from "./job.js";

const WASM_TEXT = /^\s*(?:;;.*\n\s*)*\(module\b/;

export function llvmInput(bytes: Buffer, fileName: string, flags: OptFlags): Input {
  const { text, encoding } = decode(bytes, fileName);
  if (fileName.endsWith(".wat") || WASM_TEXT.test(text.slice(0, 1 << 12)))
    throw new WindlassError(`${fileName} is Wasm's text format; turn it into bytes first, as wat2wasm does`);
  const misfit = (["declare", "effort"] as const).find((flag) => flags[flag] !== undefined);
  if (misfit) throw new WindlassError(`--${misfit} is for Wasm, and ${fileName} is not a Wasm module`);
  const isIr = fileName.endsWith(".ll") || (!fileName.endsWith(".mir") && looksLikeIr(text));
  return {
    format: isIr ? IR : MIR,
    optimize(job) {
      const read = isIr ? readIr : readMir;
      const module = job.stopwatch.time("(read)", () => read(job.engine, text, { target: flags.target, fileName }));
      for (const fn of module.functions) {
        job.announce(fn.name, () => fn.print(), module.functions.length);
        fn.run(job.passes, job.options);
      }
      const optimized = job.stopwatch.time("(print)", () => module.print());
      return { bytes: Buffer.from(optimized, encoding), target: module.target };
    },
  };
}
