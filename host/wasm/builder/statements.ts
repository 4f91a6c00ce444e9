// Structured control flow. Each statement calls its callbacks itself, so deep nests take little of the stack.
import { ValueClass } from "../../../assembly/abi/wasm.js";
import { type Body, building, type Label, LoopPart, type Scope } from "./body.js";
import { branch, conditionOf, dispatch, enter, jump, newLabel } from "./jumps.js";
import { describe } from "./parts.js";

type Callback = (loop?: LoopPart) => unknown;

/** The code of one callback. */
interface Arm extends Scope {
  readonly outer: Scope;
  readonly leaps: number;
}

export function checkCallback(body: Body, callback: unknown, user: string): asserts callback is Callback {
  if (typeof callback !== "function") throw body.error(`${user} needs a callback, but was given ${describe(callback)}`);
}

export function openArm(body: Body, start: Label): Arm {
  const arm: Arm = { body, home: body, outer: body.scope, leaps: body.leaps };
  body.scope = arm;
  body.depth++;
  enter(body, start);
  return arm;
}

/**
 * Returns whether the arm's values are now out of reach. They are not if it has jumped away, since it may then be
 * the only way to some later code. The engine checks those at the end.
 */
function closeArm(body: Body, arm: Arm, next: Label): boolean {
  jump(body, next);
  body.scope = arm.outer;
  body.depth--;
  return body.leaps === arm.leaps;
}

/** The arms of an `if`, a `switch` or a `try_table`. If only one gets to the end, what follows can use its values. */
export class Choice {
  private ways: number;
  private through: Arm | undefined = undefined;

  constructor(
    readonly body: Body,
    readonly done: Label,
  ) {
    this.ways = done.isReached ? 1 : 0;
  }

  close(arm: Arm): void {
    const { isLive } = this.body;
    if (isLive) this.ways++;
    if (!closeArm(this.body, arm, this.done)) return;
    arm.body = undefined;
    if (isLive) this.through = arm;
  }

  end(): void {
    if (this.ways === 1 && this.through) this.through.body = this.body;
    enter(this.body, this.done);
  }
}

function openLoop(body: Body): LoopPart {
  const loop = new LoopPart(newLabel(body), newLabel(body), body.loop);
  jump(body, loop.again);
  enter(body, loop.again);
  body.depth++;
  return (body.loop = loop);
}

function closeLoop(body: Body, loop: LoopPart): void {
  loop.isOpen = false;
  body.loop = loop.outer;
  body.depth--;
  enter(body, loop.done);
}

function loopOf(body: Body, given: unknown, user: string): LoopPart {
  const loop = given ?? body.loop;
  if (loop === undefined) throw body.error(`${user} is not inside a loop`);
  if (!(loop instanceof LoopPart)) throw body.error(`${user} needs a loop, but was given ${describe(loop)}`);
  if (!loop.isOpen || loop.again.body !== body) throw body.error(`${user} is not inside the loop that it names`);
  body.leaps++;
  return loop;
}

function keyOf(body: Body, text: string): number {
  const key = Number(text);
  if (String(key) === text && ((key | 0) === key || key >>> 0 === key)) return key >>> 0;
  throw body.error(`switch has the case "${text}", which is not a whole number that fits 32 bits`);
}

export const STATEMENTS = {
  if(condition: unknown, then: unknown, otherwise?: unknown): void {
    const body = building();
    const test = conditionOf(body, condition, "if");
    checkCallback(body, then, "if");
    if (otherwise !== undefined) checkCallback(body, otherwise, "if");
    const yes = newLabel(body);
    const no = newLabel(body);
    branch(body, test, yes, no);
    const choice = new Choice(body, otherwise ? newLabel(body) : no);
    let arm = openArm(body, yes);
    body.checkReturned(then());
    choice.close(arm);
    if (otherwise) {
      arm = openArm(body, no);
      body.checkReturned((otherwise as Callback)());
      choice.close(arm);
    }
    choice.end();
  },

  while(condition: unknown, repeat: unknown): void {
    const body = building();
    checkCallback(body, condition, "the condition of while");
    checkCallback(body, repeat, "while");
    const loop = openLoop(body);
    const test = conditionOf(body, body.checkReturned(condition()), "the condition of while");
    const start = newLabel(body);
    branch(body, test, start, loop.done);
    const arm = openArm(body, start);
    body.checkReturned(repeat(loop));
    if (closeArm(body, arm, loop.again)) arm.body = undefined;
    closeLoop(body, loop);
  },

  loop(repeat: unknown): void {
    const body = building();
    checkCallback(body, repeat, "loop");
    const loop = openLoop(body);
    body.checkReturned(repeat(loop));
    jump(body, loop.again);
    closeLoop(body, loop);
  },

  break(loop?: unknown): void {
    const body = building();
    jump(body, loopOf(body, loop, "break").done);
  },

  continue(loop?: unknown): void {
    const body = building();
    jump(body, loopOf(body, loop, "continue").again);
  },

  switch(value: unknown, given: unknown, otherwise?: unknown): void {
    const body = building();
    const id = body.use(value, ValueClass.I32, "switch");
    if (typeof given !== "object" || !given || given instanceof Map) {
      throw body.error(`switch needs its cases as an array or a plain object, but was given ${describe(given)}`);
    }
    const starts = new Map<Callback, Label>();
    const startOf = (callback: unknown): Label => {
      checkCallback(body, callback, "switch");
      return starts.get(callback) ?? (starts.set(callback, newLabel(body)).get(callback) as Label);
    };
    const cases = new Map<number, Label>();
    for (const [text, run] of Object.entries(given)) {
      const key = keyOf(body, text);
      if (cases.has(key)) throw body.error(`switch has the case ${key} twice, once as a negative number`);
      cases.set(key, startOf(run));
    }
    const done = newLabel(body);
    dispatch(body, id, cases, otherwise === undefined ? done : startOf(otherwise));
    const choice = new Choice(body, done);
    for (const [callback, start] of starts) {
      const arm = openArm(body, start);
      body.checkReturned(callback());
      choice.close(arm);
    }
    choice.end();
  },
};
