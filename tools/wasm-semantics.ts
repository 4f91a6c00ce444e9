// What the passes may know about an operation beyond its inputs, its result and its effects.
import { type Computation, computations } from "../host/machine/target/computes.js";
import type { OpcodeSpec, ReadBackSpec } from "../host/machine/target/spec.js";

const LOAD = /^(\w+)\.load(?:(\d+)(_[su]))?$/;

function readBackOf(name: string): ReadBackSpec | undefined {
  if (name === "global.get") return { store: "global.set" };
  const [, type, bits, sign] = LOAD.exec(name) ?? [];
  if (!type) return undefined;
  return bits ? { store: `${type}.store${bits}`, convert: `${type}.extend${bits}${sign}` } : { store: `${type}.store` };
}

export function semanticsOf(name: string): OpcodeSpec | undefined {
  if (computations().has(name)) return { computes: name as Computation };
  const readBack = readBackOf(name);
  return readBack && { readsBack: [readBack] };
}
