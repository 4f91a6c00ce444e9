import { defineTarget, type Engine, type IrFunction } from "windlass";
import { TOY } from "../support/toy.js";

const toy = defineTarget(TOY);
const word = { memory: { size: 4 } };

/** Loops in a row. Each has something to hoist, something to merge, and no preheader. */
export function loops(engine: Engine, count: number): IrFunction {
  const fn = engine.createFunction(toy);
  let before = fn.block();
  const base = before.emit("any");
  for (let at = 0; at < count; at++) {
    const [body, after] = [fn.block(), fn.block()];
    before.emit("br", [after]);
    const index = body.phi();
    const scale = body.emit("mul", [base, at]);
    const sum = body.emit("add", [body.emit("load", [index, 0], word), body.emit("load", [index, 0], word)]);
    const next = body.emit("add", [sum, scale]);
    body.emit("br", [next, body]);
    index.addInput(base, before);
    index.addInput(next, body);
    before = after;
  }
  before.emit("ret", [base]);
  return fn;
}

export function optimizedText(engine: Engine, count: number): string {
  const fn = loops(engine, count);
  fn.run();
  const text = fn.print();
  fn.dispose();
  return text;
}
