// A struct in memory, as the kernels see it. A simple JIT accesses it at each use; an expert keeps it in variables.
import type { FunctionBuilder, Region, Value, Variable } from "windlass/wasm";

type Kind = "u8" | "u16" | "i32" | "i64" | "f64";
type TypeOf<Of extends Kind> = Of extends "u8" | "u16" ? "i32" : Of;
export type Style = "naive" | "ideal";

/** Every field takes this many bytes, whatever its kind. */
export const FIELD_SIZE = 8;

function inMemory({ i32, i64, f64 }: FunctionBuilder<[]>, region: Region, kind: Kind, address: number): Variable {
  const [load, store] = {
    u8: [i32.load8_u, i32.store8],
    u16: [i32.load16_u, i32.store16],
    i32: [i32.load, i32.store],
    i64: [i64.load, i64.store],
    f64: [f64.load, f64.store],
  }[kind] as [(region: Region, at: Value<"i32">) => Value, (region: Region, at: Value<"i32">, value: Value) => void];
  return { get: () => load(region, i32.const(address)), set: (value) => store(region, i32.const(address), value) };
}

/** `commit` brings the memory up to date with the fields that have been set so far. */
export function record<Layout extends Record<string, Kind>>(
  f: FunctionBuilder<[]>,
  style: Style,
  region: Region,
  start: number,
  layout: Layout,
): { [Name in keyof Layout]: Variable<TypeOf<Layout[Name]>> } & { commit(): void } {
  const stores = new Set<() => void>();
  const fields: Record<string, unknown> = { commit: () => stores.forEach((store) => store()) };
  Object.entries(layout).forEach(([name, kind], index) => {
    const home = (fields[name] = inMemory(f, region, kind, start + FIELD_SIZE * index));
    if (style === "naive") return;
    const copy = f.variable(home.get());
    const store = (): void => home.set(copy.get());
    const mask = kind === "u8" ? 0xff : kind === "u16" ? 0xffff : 0;
    const set = (value: Value): void => {
      stores.add(store);
      copy.set(mask ? f.i32.and(value as Value<"i32">, f.i32.const(mask)) : value);
    };
    fields[name] = { get: () => copy.get(), set };
  });
  return fields as ReturnType<typeof record<Layout>>;
}
