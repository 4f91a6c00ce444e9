// A function of the benchmarks' target, built again through the Wasm door. It has the same graph and the same flow of
// values, and is never run. Each value goes through a variable, as in a simple JIT.
import type { Block, BlockCode, Engine, Input, Value } from "windlass";
import { type Value as WasmValue, type Variable, type WasmModule, wasmModule } from "windlass/wasm";
import type { Spec } from "../target.js";

const idOf = (operand: Input<Spec>): number => (operand as Value | Block).id;

export function wasmOf(engine: Engine, code: readonly BlockCode<Spec>[]): WasmModule {
  const module = wasmModule(engine);
  const heap = module.importMemory("env", "memory").region("heap", { inBounds: true });
  module.exportFunction("f", ["i32", "i32"], [], (f, ...parameters) => {
    const { i32 } = f;
    const variables: Variable<"i32">[] = [];
    const get = (input: Input<Spec>): WasmValue<"i32"> =>
      typeof input === "number" ? i32.const(input | 0) : variables[idOf(input)].get();
    const blocks = new Map(code.map(({ block }) => [block.id, f.block()]));
    const to = (input: Input<Spec>): ReturnType<typeof f.block> => blocks.get(idOf(input))!;

    // By block: the phis that it gives a value.
    const feeds = new Map(code.map(({ block }) => [block.id, [] as [Variable<"i32">, Input<Spec>][]]));
    for (const { opcode, results, inputs } of code.flatMap(({ instructions }) => instructions)) {
      if (opcode !== "PHI") continue;
      const phi = (variables[idOf(results[0])] = f.variable(i32.const(0)));
      for (let at = 0; at < inputs.length; at += 2) feeds.get(idOf(inputs[at + 1]))!.push([phi, inputs[at]]);
    }

    f.jump(to(code[0].block));
    code.forEach(({ block, instructions }, at) => {
      f.begin(to(block));
      let leave = (): void => f.jump(to(code[at + 1].block));
      for (const { opcode, results, inputs } of instructions) {
        const [a, b, c] = inputs;
        const define = (value: WasmValue<"i32">): void => void (variables[idOf(results[0])] = f.variable(value));
        if (opcode === "COPY") define(parameters.pop()!);
        else if (opcode === "LUI") define(get(a));
        else if (opcode === "ADD" || opcode === "ADDI") define(i32.add(get(a), get(b)));
        else if (opcode === "XOR") define(i32.xor(get(a), get(b)));
        else if (opcode === "MUL") define(i32.mul(get(a), get(b)));
        else if (opcode === "LD") define(i32.load(heap, get(a), { offset: b as number }));
        else if (opcode === "SD") i32.store(heap, get(b), get(a), { offset: c as number });
        else if (opcode === "PseudoBR") leave = (): void => f.jump(to(a));
        else if (opcode === "BNE") leave = (): void => f.branch(i32.ne(get(a), get(b)), to(c), to(code[at + 1].block));
        else if (opcode === "PseudoBRIND") leave = (): void => f.jumpTable(get(a), inputs.slice(2).map(to), to(b));
        else if (opcode === "PseudoRET") leave = f.return;
      }
      for (const [phi, value] of feeds.get(block.id)!) phi.set(get(value));
      leave();
    });
  });
  return module;
}
