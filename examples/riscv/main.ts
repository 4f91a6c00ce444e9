// Runs a RISC-V program in an interpreter and in a JIT, checks that they agree, and prints their speeds:
// npx tsx examples/riscv/main.ts [PROGRAM.elf]
import { deepStrictEqual } from "node:assert";
import { readFileSync } from "node:fs";
import { createEngine } from "windlass";
import { interpret } from "./interpreter.js";
import { Jit } from "./jit.js";
import { Machine } from "./machine.js";

const RUNS = 10;
const elf = readFileSync(process.argv[2] ?? new URL("program.elf", import.meta.url));

/** In millions of guest instructions a second. */
function speedOf(machine: Machine, run: () => void): number {
  const start = performance.now();
  run();
  return Number(machine.retired[0]) / (performance.now() - start) / 1000;
}

const reference = new Machine(elf);
const interpreted = speedOf(reference, () => interpret(reference));
console.log(`${reference.output}\n${reference.retired[0]} instructions. Millions a second:`);
console.log(`interpreter      ${interpreted.toFixed(0).padStart(5)}`);

const engine = createEngine();
for (const [name, options] of [["off", { passes: [] }] as const, ["on", {}] as const]) {
  const machine = new Machine(elf);
  const jit = new Jit(engine, machine, options);
  // The first run also translates, and V8 optimizes what proves hot over the next few.
  const speeds = Array.from({ length: RUNS }, () => speedOf(machine, () => jit.run()));
  deepStrictEqual([machine.output, machine.bytes], [reference.output, reference.bytes]);
  const compiling = jit.compileTimes.reduce((sum, time) => sum + time, 0);
  console.log(
    `JIT, passes ${name.padEnd(3)}  ${Math.max(...speeds)
      .toFixed(0)
      .padStart(5)}`,
    ` (first run ${speeds[0].toFixed(0)}, with ${jit.compileTimes.length} translations in ${compiling.toFixed(1)} ms)`,
  );
}
console.log("All three leave the same output, registers and memory.");
