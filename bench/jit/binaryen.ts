// Lets the kernels build their modules with binaryen's API. A value can have many uses, so each goes into a local.
import binaryen from "binaryen";
import type { AccessOptions, WasmModule } from "windlass/wasm";

type Expression = binaryen.ExpressionRef;
type TypeName = "i32" | "i64" | "f64";
type Make = (...inputs: unknown[]) => Expression;

interface Local {
  readonly index: number;
  readonly type: binaryen.Type;
}

interface Import {
  readonly name: string;
  readonly result: binaryen.Type;
}

// As in windlass, one builder serves every function, so that a compile does not pay for making one.
let module: binaryen.Module;
let localTypes: binaryen.Type[];
let code: Expression[];
let loopCount = 0;

const read = ({ index, type }: Local): Expression => module.local.get(index, type);

function append(expression: Expression, type = binaryen.getExpressionType(expression)): Local {
  const index = type === binaryen.none ? -1 : localTypes.push(type) - 1;
  code.push(index < 0 ? expression : module.local.set(index, expression));
  return { index, type };
}

function blockOf(write: () => void): Expression {
  const around = code;
  const inside = (code = []);
  write();
  code = around;
  return module.block(null, inside);
}

function operationsOf(type: TypeName): object {
  const sample = new binaryen.Module();
  const names = Object.keys(sample[type]);
  sample.dispose();
  const operation = (name: string): unknown => {
    const make: Make = (...inputs) => (module[type] as unknown as Record<string, Make>)[name](...inputs);
    if (name === "const") return (value: number) => append(make(value), binaryen[type]);
    if (name.startsWith("load")) {
      return (_: unknown, at: Local, options?: AccessOptions) =>
        append(make(options?.offset ?? 0, 0, read(at)), binaryen[type]);
    }
    if (name.startsWith("store"))
      return (_: unknown, at: Local, value: Local) => code.push(make(0, 0, read(at), read(value)));
    return (a: Local, b?: Local) => append(make(read(a), b && read(b)));
  };
  return Object.fromEntries(names.map((name) => [name === "extend_s" ? "extend_i32_s" : name, operation(name)]));
}

const BUILDER = {
  i32: operationsOf("i32"),
  i64: operationsOf("i64"),
  f64: operationsOf("f64"),
  call: ({ name, result }: Import, ...inputs: Local[]) => append(module.call(name, inputs.map(read), result), result),
  variable(first: Local): object {
    const home = append(read(first), first.type);
    return {
      get: () => append(read(home), home.type),
      set: (value: Local) => code.push(module.local.set(home.index, read(value))),
    };
  },
  if(condition: Local, then: () => void, otherwise?: () => void): void {
    const arms = [blockOf(then), otherwise && blockOf(otherwise)] as const;
    code.push(module.if(read(condition), ...arms));
  },
  while(condition: () => Local, body: () => void): void {
    const label = `loop${loopCount++}`;
    const round = blockOf(() => BUILDER.if(condition(), () => (body(), code.push(module.br(label)))));
    code.push(module.loop(label, round));
  },
};

const typeOf = (names: TypeName[]): binaryen.Type => binaryen.createType(names.map((name) => binaryen[name]));

/** binaryen has no way to be told of regions or of an import's effects. */
const MODULE = {
  importMemory(from: string, name: string): object {
    module.setMemory(1, -1);
    module.addMemoryImport("0", from, name);
    return { region: () => undefined };
  },
  importFunction(from: string, name: string, params: TypeName[], results: TypeName[]): Import {
    module.addFunctionImport(name, from, name, typeOf(params), typeOf(results));
    return { name, result: typeOf(results) };
  },
  exportFunction(name: string, _params: [], _results: [], write: (f: typeof BUILDER) => void): void {
    localTypes = [];
    loopCount = 0;
    const body = blockOf(() => write(BUILDER));
    module.addFunction(name, binaryen.none, binaryen.none, localTypes, body);
    module.addFunctionExport(name, name);
  },
};

binaryen.setOptimizeLevel(3);
binaryen.setShrinkLevel(0);

/** "quick" runs only its passes that hoist and share; "-O3" runs `licm` and then its whole pipeline. */
export function compileWithBinaryen(define: (module: WasmModule) => void, level: "quick" | "-O3"): BufferSource {
  module = new binaryen.Module();
  define(MODULE as unknown as WasmModule);
  module.runPasses(level === "quick" ? ["licm", "local-cse", "const-hoisting"] : ["licm"]);
  if (level === "-O3") module.optimize();
  const bytes = module.emitBinary();
  module.dispose();
  return bytes as BufferSource;
}
