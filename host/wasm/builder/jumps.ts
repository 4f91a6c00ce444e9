// Blocks and the operations that end them, from which all control flow is made.
import { Likelihood } from "../../../assembly/abi/tape.js";
import { Feature, ValueClass } from "../../../assembly/abi/wasm.js";
import { Op } from "../../../assembly/generated/opcodes.js";
import { headerOf } from "../request.js";
import { type Body, building, Label, ValuePart } from "./body.js";
import { describe } from "./parts.js";

/** A condition that is said to be mostly true, or mostly false. */
class HintedValue extends ValuePart {
  constructor(
    { id, scope }: ValuePart,
    private readonly hint: Likelihood,
  ) {
    super(id, ValueClass.I32, scope);
  }

  override get likelihood(): Likelihood {
    return this.hint;
  }
}

export function newLabel(body: Body, name?: string): Label {
  return new Label(body, body.tape.push(headerOf(Op.Label, 2), 0) - 2, name);
}

export function enter(body: Body, label: Label): void {
  body.tape[label.id + 1] = body.tape.length;
  body.isLive = label.isReached;
}

export function jump(body: Body, to: Label): void {
  if (!body.isLive) return;
  body.noted(body.tape.push(headerOf(Op.Br, 2), to.id) - 2);
  to.isReached = true;
  body.isLive = false;
}

export function conditionOf(body: Body, given: unknown, user: string): ValuePart {
  body.use(given, ValueClass.I32, user);
  return given as ValuePart;
}

export function branch(body: Body, { id, likelihood }: ValuePart, then: Label, otherwise: Label): void {
  if (!body.isLive) return;
  body.noted(body.tape.push(headerOf(Op.BrIf, 5), then.id, otherwise.id, likelihood, id) - 5);
  then.isReached = otherwise.isReached = true;
  body.isLive = false;
}

/** Jumps by a value. Each case is a key and a label. */
export function dispatch(body: Body, value: number, cases: Iterable<readonly [number, Label]>, otherwise: Label): void {
  if (!body.isLive) return;
  const words = [otherwise.id];
  otherwise.isReached = true;
  for (const [key, to] of cases) {
    words.push(key | 0, to.id);
    to.isReached = true;
  }
  words.push(value);
  body.write(Op.Switch, words);
  body.isLive = false;
}

export function returnValues(body: Body, values: readonly unknown[]): void {
  const words = body.useAll([], values, body.func.type.results, "return");
  if (body.isLive) body.write(Op.Return, words);
  body.isLive = false;
}

export function nameOf(body: Body, label: Label): string {
  return label.name === undefined
    ? `block ${(body.labels as Label[]).indexOf(label) + 1}`
    : `the block "${label.name}"`;
}

export function leftOpen(body: Body, where: string): Error {
  const name = body.begun ? nameOf(body, body.begun) : "the first block";
  return body.error(`${name} is left open ${where}: it must end in a return, a jump or unreachable`);
}

export function labelOf(body: Body, label: unknown, user: string): Label {
  if (!(label instanceof Label)) throw body.error(`${user} needs a block, but was given ${describe(label)}`);
  if (label.body !== body) throw body.error(`${user} was given a block of another function, "${label.body.func.name}"`);
  body.leaps++;
  return label;
}

function begin(user: string, given: unknown, fallsIn: boolean): void {
  const body = building();
  const label = labelOf(body, given, user);
  if (label.hasBegun) throw body.error(`${nameOf(body, label)} has been begun before`);
  if (fallsIn) jump(body, label);
  if (body.isLive) throw leftOpen(body, `where ${nameOf(body, label)} begins`);
  label.hasBegun = label.isReached = true;
  enter(body, (body.begun = label));
}

function hinted(user: string, condition: unknown, hint: Likelihood): ValuePart {
  const body = building();
  body.module.features |= Feature.BranchHints;
  return new HintedValue(conditionOf(body, condition, user), hint);
}

export const JUMPS = {
  block(name?: unknown): Label {
    const body = building();
    const label = newLabel(body, name === undefined ? undefined : String(name));
    (body.labels ??= []).push(label);
    return label;
  },

  begin: (block: unknown): void => begin("begin", block, false),
  fallInto: (block: unknown): void => begin("fallInto", block, true),
  isOpen: (): boolean => building().isLive,
  likely: (condition: unknown): ValuePart => hinted("likely", condition, Likelihood.Likely),
  unlikely: (condition: unknown): ValuePart => hinted("unlikely", condition, Likelihood.Unlikely),

  jump(to: unknown): void {
    const body = building();
    jump(body, labelOf(body, to, "jump"));
  },

  branch(condition: unknown, then: unknown, otherwise: unknown): void {
    const body = building();
    branch(
      body,
      conditionOf(body, condition, "branch"),
      labelOf(body, then, "branch"),
      labelOf(body, otherwise, "branch"),
    );
  },

  jumpTable(index: unknown, blocks: unknown, otherwise: unknown): void {
    const body = building();
    const id = body.use(index, ValueClass.I32, "jumpTable");
    if (!Array.isArray(blocks)) throw body.error(`jumpTable needs an array, but was given ${describe(blocks)}`);
    const labels = Array.from(blocks, (to) => labelOf(body, to, "jumpTable"));
    dispatch(body, id, labels.entries(), labelOf(body, otherwise, "jumpTable"));
  },

  return(...values: unknown[]): void {
    returnValues(building(), values);
  },

  unreachable(): void {
    const body = building();
    body.write(Op.Unreachable, []);
    body.isLive = false;
  },
};
