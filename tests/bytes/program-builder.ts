// A random program as calls of the builder, which has no objects and no legacy exceptions. The builder shares nothing
// with the bytes that binaryen makes of the same program, so those can judge it.
import type { WasmModule } from "windlass/wasm";
import { ENTRIES, type Func, type Program, type Tree } from "./programs.js";

/** By their names in the text. */
type Parts = Record<string, any>;

function declareParts(module: any, { dialect, functions, elements }: Program): Parts {
  const limits = { initial: 1, maximum: 3 };
  const $unary = module.signature(["i32"], ["i32"]);
  const parts: Parts = {
    $unary,
    "(ref null $unary)": $unary,
    "(ref $unary)": $unary.nonNull,
    $hidden: module.global("i32", { initial: 4 }),
    $shown: module.global("i32", { initial: 3 }),
    $unwritten: module.global("i32", { initial: 5 }),
    $fixed: module.global("i32", { initial: 6, mutable: false }),
    $pair: module.tag(["i32", "i64"]),
    $bare: module.tag([]),
    ...(dialect.isModern && {
      $own: module.memory({ initial: 1 }),
      $wide: module.memory({ initial: 1, address: "i64" }),
      $same: module.importMemory("env", "same", limits),
    }),
    $near: module.importMemory("env", "near", limits),
    $table: module.table("funcref", { initial: elements.length }),
  };
  for (const name of ["one", "other", "fuel"]) parts[`$${name}`] = module.importGlobal("env", name, "i32");
  for (const name of ["first", "twin"]) parts[`$${name}`] = module.importTag("env", name, ["i32"]);
  for (const name of ["shown", "pair", "own", "wide"]) if (parts[`$${name}`]) module.export(name, parts[`$${name}`]);
  const typesOf = (types: readonly string[]) => types.map((type) => parts[type] ?? type);
  for (const { name, params, results } of functions)
    parts[name] = module.declareFunction(name, typesOf(params), typesOf(results));
  parts.$host = module.importFunction("env", "host", ["i32"], []);
  return parts;
}

export function build(module: WasmModule, program: Program): void {
  const { functions, elements } = program;
  const parts = declareParts(module, program);
  const { $hidden, $table: table } = parts;
  module.elements(
    elements.map(({ name }) => parts[name]),
    { table },
  );
  functions.slice(-ENTRIES).forEach(({ name }, at) => module.export(`run${at}`, parts[name]));
  module.exportFunction("hidden", [], ["i32"], (f) => f.return(f.global.get<"i32">($hidden)));
  module.exportFunction("meddle", [], [], (f) => {
    f.global.set($hidden, f.i32.add(f.global.get<"i32">($hidden), f.i32.const(7)));
  });
  for (const func of functions) parts[func.name].define((f: any, ...params: any[]) => write(f, parts, func, params));
}

/** Works as a stack machine whose values are the builder's. */
function write(f: any, parts: Parts, func: Func, params: any[]): void {
  const stack: any[] = [];
  const variables = new Map<string, any>();
  const labels = new Map<string, { block: any; carried: any[] }>();

  const variableOf = (type: string): any => {
    if (type === "i32" || type === "i64") return f.variable(f[type].const(0));
    if (type !== "(ref $unary)") return f.variable(f.ref.null(parts[type] ?? type));
    return f.variable(f.ref.as_non_null(f.ref.func(parts.$f0)));
  };
  /** `select` takes its type from its first value. */
  const widened = (type: string, value: any): any => {
    const variable = variableOf(type);
    variable.set(value);
    return variable.get();
  };
  const runAll = (trees: Tree[]): void => trees.forEach((tree) => f.isOpen() && run(tree as any[]));
  const valuesOf = (trees: Tree[]): any[] => {
    const height = stack.length;
    runAll(trees);
    return stack.splice(height);
  };
  const jump = (label: string, values: any[]): void => {
    const { block, carried } = labels.get(label)!;
    carried.forEach((variable, at) => variable.set(values[at]));
    f.jump(block);
  };

  function run([op, ...rest]: any[]): void {
    const [first, second] = rest;
    const isTyped = (tree: any): boolean => tree?.[0] === "result";
    switch (op) {
      case "local.get":
        return void stack.push(variables.get(first).get());
      case "local.set":
      case "local.tee":
        runAll(rest.slice(1));
        return variables.get(first).set(op === "local.tee" ? stack.at(-1) : stack.pop());
      case "drop":
        runAll(rest);
        return void stack.pop();
      case "block": {
        if (typeof first !== "string") return runAll(rest);
        const label = { block: f.block(), carried: isTyped(second) ? second.slice(1).map(variableOf) : [] };
        labels.set(first, label);
        runAll(rest.slice(isTyped(second) ? 2 : 1));
        f.fallInto(label.block);
        return void stack.push(...label.carried.map((variable: any) => variable.get()));
      }
      case "loop":
        labels.set(first, { block: f.block(), carried: [] });
        f.fallInto(labels.get(first)!.block);
        return runAll(rest.slice(1));
      case "br":
        return jump(first, []);
      case "br_if":
        return f.if(f.likely(valuesOf([second])[0]), () => jump(first, []));
      case "br_table": {
        const blocks = rest.slice(0, -1).map((label) => labels.get(label)!.block);
        return f.jumpTable(valuesOf(rest.slice(-1))[0], blocks.slice(0, -1), blocks.at(-1));
      }
      case "if": {
        const result = isTyped(first) && variableOf(rest.shift()[1]);
        const arms = rest.slice(1).map((arm) => () => {
          runAll(arm.slice(1));
          if (result) result.set(stack.pop());
        });
        f.if(valuesOf([rest[0]])[0], ...arms);
        return void (result && stack.push(result.get()));
      }
      case "select": {
        const [a, b, condition] = valuesOf(rest.slice(1));
        return void stack.push(f.select(widened(first[1], a), b, condition));
      }
      case "try_table": {
        const heading = rest.filter(([kind]) => kind.startsWith("catch"));
        const clauses = heading.map(([kind, ...names]) =>
          f[kind](...names.slice(0, -1).map((tag: string) => parts[tag]), (...values: any[]) =>
            jump(names.at(-1), values),
          ),
        );
        return f.try_table(() => runAll(rest.slice(heading.length)), clauses);
      }
      case "call_indirect":
      case "return_call_indirect":
        rest = ["$table", "$unary", ...rest.slice(1)];
    }
    const immediates = rest.filter((word) => !Array.isArray(word)).map((word) => parts[word] ?? word);
    const values = valuesOf(rest.filter(Array.isArray));
    const operation = op.split(".").reduce((owner: any, name: string) => owner[name], f);
    stack.push(...[operation(...argumentsOf(op, immediates, values)) ?? []].flat());
  }

  [...func.locals].forEach(([name, type], at) =>
    variables.set(name, params[at] ? f.variable(params[at]) : variableOf(type)),
  );
  runAll(func.body);
  if (f.isOpen()) f.unreachable();
}

function argumentsOf(op: string, immediates: any[], values: any[]): any[] {
  const [first, second] = immediates;
  if (typeof second === "string") return [first, ...values, { offset: Number(second.slice("offset=".length)) }];
  if (/call_(ref|indirect)$/.test(op)) return [...immediates, values.at(-1), ...values.slice(0, -1)];
  if (op === "memory.copy") return [first, values[0], second, ...values.slice(1)];
  return op === "memory.grow" ? [...values, first] : [...immediates, ...values];
}
