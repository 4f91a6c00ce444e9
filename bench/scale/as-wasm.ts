// A function of the benchmarks' target, built again as Wasm. It has the same graph and the same flow of
// values, and is never run. Each value goes through a variable, as in a simple JIT.
import type { Block, BlockCode, Engine, Input, Value } from "windlass";
import { type Value as WasmValue, type Variable, type WasmModule, wasmModule } from "windlass/wasm";
import type { Spec } from "../target.js";

const enum Op {
  Block,
  Begin,
  Parameter,
  Define,
  Set,
  Add,
  Xor,
  Mul,
  Load,
  Store,
  Jump,
  Branch,
  Table,
  Return,
}

const ARITHMETIC: Readonly<Record<string, Op>> = { ADD: Op.Add, ADDI: Op.Add, XOR: Op.Xor, MUL: Op.Mul };

const idOf = (operand: Input<Spec>): number => (operand as Value | Block).id;

/** Two words: whether it is a constant, and its value or id. */
const wordsOf = (input: Input<Spec>): number[] => (typeof input === "number" ? [1, input | 0] : [0, idOf(input)]);

function bodyOf({ opcode, results, inputs }: BlockCode<Spec>["instructions"][number]): number[] {
  const [a, b, c] = inputs;
  if (opcode === "SD") return [Op.Store, ...wordsOf(b), ...wordsOf(a), c as number];
  if (opcode === "COPY") return [Op.Parameter, idOf(results[0])];
  if (opcode === "LUI") return [Op.Define, idOf(results[0]), ...wordsOf(a)];
  if (opcode === "LD") return [Op.Load, idOf(results[0]), ...wordsOf(a), b as number];
  return opcode in ARITHMETIC ? [ARITHMETIC[opcode], idOf(results[0]), ...wordsOf(a), ...wordsOf(b)] : [];
}

function endOf({ instructions }: BlockCode<Spec>, next: number): number[] {
  const { opcode, inputs = [] } = instructions.at(-1) ?? {};
  const [a, b, c] = inputs;
  if (opcode === "PseudoRET") return [Op.Return];
  if (opcode === "BNE") return [Op.Branch, ...wordsOf(a), ...wordsOf(b), idOf(c), next];
  if (opcode === "PseudoBRIND")
    return [Op.Table, ...wordsOf(a), inputs.length - 2, ...inputs.slice(2).map(idOf), idOf(b)];
  return [Op.Jump, opcode === "PseudoBR" ? idOf(a) : next];
}

/**
 * The function as flat words, like the bytecode that a JIT reads. As objects, a million instructions take 450 MB, and
 * the time of building from them would mostly be that of V8 going through them.
 */
export function bytecodeOf(code: readonly BlockCode<Spec>[]): Int32Array {
  const records = code.map(({ block }) => [Op.Block, block.id]);
  // By block: the phis that it gives a value.
  const feeds = new Map(code.map(({ block }) => [block.id, [] as number[]]));
  for (const { opcode, results, inputs } of code.flatMap(({ instructions }) => instructions)) {
    if (opcode !== "PHI") continue;
    records.push([Op.Define, idOf(results[0]), ...wordsOf(0)]);
    for (let at = 0; at < inputs.length; at += 2) {
      feeds.get(idOf(inputs[at + 1]))!.push(Op.Set, idOf(results[0]), ...wordsOf(inputs[at]));
    }
  }
  records.push([Op.Jump, code[0].block.id]);
  code.forEach((each, at) => {
    const { id } = each.block;
    records.push(
      [Op.Begin, id],
      each.instructions.flatMap(bodyOf),
      feeds.get(id)!,
      endOf(each, code[at + 1]?.block.id),
    );
  });
  return Int32Array.from(records.flat());
}

export function wasmOf(engine: Engine, bytecode: Int32Array): WasmModule {
  const module = wasmModule(engine);
  const heap = module.importMemory("env", "memory").region("heap", { inBounds: true });
  module.exportFunction("f", ["i32", "i32"], [], (f, ...parameters) => {
    const { i32 } = f;
    const variables: Variable<"i32">[] = [];
    const blocks: ReturnType<typeof f.block>[] = [];
    let at = 0;
    const word = (): number => bytecode[at++];
    const value = (): WasmValue<"i32"> => (word() ? i32.const(word()) : variables[word()].get());
    const block = (): ReturnType<typeof f.block> => blocks[word()];
    const define = (make: () => WasmValue<"i32">) => (): unknown => (variables[word()] = f.variable(make()));
    const actions: Record<Op, () => unknown> = {
      [Op.Block]: () => (blocks[word()] = f.block()),
      [Op.Begin]: () => f.begin(block()),
      [Op.Parameter]: define(() => parameters.pop()!),
      [Op.Define]: define(value),
      [Op.Set]: () => variables[word()].set(value()),
      [Op.Add]: define(() => i32.add(value(), value())),
      [Op.Xor]: define(() => i32.xor(value(), value())),
      [Op.Mul]: define(() => i32.mul(value(), value())),
      [Op.Load]: define(() => i32.load(heap, value(), { offset: word() })),
      [Op.Store]: () => i32.store(heap, value(), value(), { offset: word() }),
      [Op.Jump]: () => f.jump(block()),
      [Op.Branch]: () => f.branch(i32.ne(value(), value()), block(), block()),
      [Op.Table]: () => f.jumpTable(value(), Array.from({ length: word() }, block), block()),
      [Op.Return]: () => f.return(),
    };
    while (at < bytecode.length) actions[word() as Op]();
  });
  return module;
}
