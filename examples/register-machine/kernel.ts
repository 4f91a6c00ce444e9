// The JIT's front end. It translates this guest program one line at a time, and makes no effort to be clever:
//
//   1  for (i = 0; i < count; i++) {
//   2    scale = settings.gain * settings.boost / divisor;
//   3    samples[i] = samples[i] * scale + settings.gain * settings.boost;
//   4  }
import type { Engine, IrFunction, Value } from "windlass";
import { machine, type Machine } from "./target.js";

/** Where the guest keeps its data, in cells. */
const GAIN = 0;
const BOOST = 1;
export const SAMPLES = 2;

export function buildKernel(engine: Engine): IrFunction<Machine> {
  const fn = engine.createFunction(machine, { name: "amplify" });
  // Regions tell windlass that storing a sample cannot change a setting.
  const settings = fn.region("settings", { neverTraps: true });
  const samples = fn.region("samples");
  const [entry, body, exit] = [fn.block(), fn.block(), fn.block()];

  const count = entry.emit("argument", [0]);
  const divisor = entry.emit("argument", [1]);
  const zero = entry.emit("constant", [0]);
  entry.emit("branchIfLess", [zero, count, body, exit]);

  // A tag comes back with its instruction wherever that ends up. Here it is the line of the guest program.
  const loudness = (tag: number): Value => {
    const gain = body.emit("load", [zero, GAIN], { tag, memory: { region: settings } });
    const boost = body.emit("load", [zero, BOOST], { tag, memory: { region: settings } });
    return body.emit("multiply", [gain, boost], { tag });
  };
  const i = body.phi({ tag: 1 });
  const scale = body.emit("divide", [loudness(2), divisor], { tag: 2 });
  const sample = body.emit("load", [i, SAMPLES], { tag: 3, memory: { region: samples } });
  const scaled = body.emit("multiply", [sample, scale], { tag: 3 });
  const result = body.emit("add", [scaled, loudness(3)], { tag: 3 });
  body.emit("store", [result, i, SAMPLES], { tag: 3, memory: { region: samples } });
  const next = body.emit("add", [i, body.emit("constant", [1], { tag: 1 })], { tag: 1 });
  body.emit("branchIfLess", [next, count, body, exit], { tag: 1 });
  i.addInput(zero, entry);
  i.addInput(next, body);

  exit.emit("return");
  return fn;
}
