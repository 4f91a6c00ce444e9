// The builder's function for an operation of the table that does not access memory.
import { ValueClass } from "../../../assembly/abi/wasm.js";
import { Op } from "../../../assembly/generated/opcodes.js";
import { headerOf } from "../request.js";
import { type Body, building, type ValuePart } from "./body.js";
import { describe } from "./parts.js";

/** The letters of the table, at the numbers of their classes. */
const TYPE_LETTERS = " ilfdv";

export const classOf = (letter: string | undefined): ValueClass => (letter ? TYPE_LETTERS.indexOf(letter) : 0);

export function checkLane(body: Body, lane: unknown, count: number, user: string): number {
  if (Number.isInteger(lane) && (lane as number) >= 0 && (lane as number) < count) return lane as number;
  throw body.error(`${user} needs a lane from 0 to ${count - 1}, but was given ${describe(lane)}`);
}

type Arithmetic = (a: unknown, b: unknown, c: unknown) => ValuePart;

export function arithmetic(inputs: string, result: string, op: Op, user: string): Arithmetic {
  const [first, second, third, type] = [classOf(inputs[0]), classOf(inputs[1]), classOf(inputs[2]), classOf(result)];
  const header = headerOf(op, 1 + inputs.length);
  if (inputs.length === 2 && inputs[1] !== "#") {
    return (a, b) => {
      const body = building();
      return body.valueAt(
        body.noted(body.tape.push(header, body.use(a, first, user), body.use(b, second, user)) - 3),
        type,
      );
    };
  }
  const lanes = inputs[1] === "#" ? parseInt(user.split("x")[1]) : 0;
  return (a, b, c) => {
    const body = building();
    const words = [body.use(a, first, user)];
    if (lanes) words.unshift(checkLane(body, b, lanes, user));
    else if (second) words.push(body.use(b, second, user));
    if (third) words.push(body.use(c, third, user));
    return body.valueAt(body.write(op, words), type);
  };
}

export function select(a: unknown, b: unknown, condition: unknown): ValuePart {
  const body = building();
  const { id, valueClass: type } = body.useAny(a, "select");
  const op = type < ValueClass.FirstReference ? Op.Select : Op.SelectTyped;
  return body.compute(op, type, id, body.use(b, type, "select"), body.use(condition, ValueClass.I32, "select"));
}

export function shuffle(a: unknown, b: unknown, lanes: unknown): ValuePart {
  const body = building();
  const user = "i8x16.shuffle";
  if (!Array.isArray(lanes) || lanes.length !== 16) throw body.error(`${user} needs an array of 16 lanes`);
  const words = [0, 0, 0, 0, body.use(a, ValueClass.V128, user), body.use(b, ValueClass.V128, user)];
  for (let at = 0; at < 16; at++) words[at >> 2] |= checkLane(body, lanes[at], 32, user) << (8 * at);
  return body.valueAt(body.write(Op.I8x16Shuffle, words), ValueClass.V128);
}
