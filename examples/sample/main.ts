// Optimizes the RISC-V code of blend.c, and shows what became of each instruction.
import { readFileSync } from "node:fs";
import { createEngine } from "windlass";
import { readMir } from "windlass/llvm";
import { record } from "windlass/report";

const text = readFileSync(new URL("blend.mir", import.meta.url), "utf8");
const engine = createEngine();
const recording = record(engine);
const module = readMir(engine, text, { fileName: "blend.mir" });
const [blend] = module.functions;
const { licm } = blend.run(["licm", "cse"]);
const optimized = module.print();
module.dispose();

const remarks = new Map(recording.remarks().map((remark) => [remark.instruction.location?.line, remark.message]));

/** The blocks and instructions of a MIR file, without what is known about their memory. */
function listing(mir: string, remarkAt: (line: number) => string | undefined = () => undefined): string {
  const lines = mir.split(/\r?\n/);
  const start = lines.findIndex((line) => line.startsWith("body:"));
  return lines
    .flatMap((line, at) => {
      if (at <= start || !/^ +(?!successors:|liveins:)\S/.test(line)) return [];
      const code = line.replace(/ :: .*/, "").replace(/^( +bb\.\d+).*/, "$1:");
      const remark = remarkAt(at + 1);
      return remark ? `${code.padEnd(48)} <- ${remark}` : code;
    })
    .join("\n");
}

console.log("examples/sample/blend.c, as LLVM selects it for RISC-V. Its loop is bb.2:\n");
console.log(listing(text, (line) => remarks.get(line)));
console.log(`\nAfter windlass has moved ${licm.hoisted} instructions out of it:\n`);
console.log(listing(optimized));
