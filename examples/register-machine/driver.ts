// A second guest program, which is full of wide constants. The front end writes each where it is used:
//
//   1  for (i = 0; i < count; i++) {
//   2    device.data = (device.data + SEED) * (SEED + 8) + (SEED + 16);
//   3    device.sum = device.sum + device.data;
//   4  }
import type { Engine, IrFunction } from "windlass";
import { machine, type Machine } from "./target.js";

/** The cells of the device. */
export const DATA = 0x12340;
export const SUM = 0x12341;
export const SEED = 0x2545f491;

export function buildDriver(engine: Engine): IrFunction<Machine> {
  const fn = engine.createFunction(machine, { name: "drive" });
  const memory = { volatile: true };
  const [entry, body, exit] = [fn.block(), fn.block(), fn.block()];

  const count = entry.emit("argument", [0]);
  entry.emit("branchIfLess", [0, count, body, exit]);

  const i = body.phi();
  const seeded = body.emit("add", [body.emit("load", [DATA, 0], { memory }), SEED]);
  const data = body.emit("add", [body.emit("multiply", [seeded, SEED + 8]), SEED + 16]);
  body.emit("store", [data, DATA, 0], { memory });
  body.emit("store", [body.emit("add", [body.emit("load", [SUM, 0], { memory }), data]), SUM, 0], { memory });
  const next = body.emit("add", [i, 1]);
  body.emit("branchIfLess", [next, count, body, exit]);
  i.addInput(0, entry);
  i.addInput(next, body);

  exit.emit("return");
  return fn;
}
