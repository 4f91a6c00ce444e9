// The builder's function for an operation of the table that does not access memory.
import type { ValueClass } from "../../assembly/abi/wasm.js";
import { type Body, building, type ValuePart } from "./body.js";
import { type Operation, TYPE_LETTERS } from "./operations.js";
import { describe } from "./parts.js";

export const classOf = (letter: string | undefined): ValueClass => (letter ? TYPE_LETTERS.indexOf(letter) : 0);

export function checkLane(body: Body, lane: unknown, count: number, user: string): number {
  if (Number.isInteger(lane) && (lane as number) >= 0 && (lane as number) < count) return lane as number;
  throw body.error(`${user} needs a lane from 0 to ${count - 1}, but was given ${describe(lane)}`);
}

export function arithmetic(
  { family, inputs, result }: Operation,
  opcode: number,
  user: string,
): (a: unknown, b: unknown, c: unknown) => ValuePart {
  const first = classOf(inputs[0]);
  const second = classOf(inputs[1]);
  const third = classOf(inputs[2]);
  const type = classOf(result);
  if (inputs[1] !== "#") {
    return (a, b, c) => {
      const body = building();
      const x = body.use(a, first, user);
      const y = second && body.use(b, second, user);
      const z = third && body.use(c, third, user);
      return body.made(body.engine.wasmCompute(body.here(), opcode, type, x, y, z), type);
    };
  }
  const lanes = Number(family.slice(family.indexOf("x") + 1));
  return (vector, lane, value) => {
    const body = building();
    const [made] = body.begin([type]);
    body.input(body.use(vector, first, user));
    body.immediate(checkLane(body, lane, lanes, user));
    if (third) body.input(body.use(value, third, user));
    body.end(opcode);
    return made;
  };
}
