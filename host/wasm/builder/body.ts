// The function that is being built: its tape, and the checks of the values that operations are given. Operations take no
// builder argument and work on whichever function that is, so starting a function makes no closures.
import { Limit } from "../../../assembly/abi/ir.js";
import { Header, Likelihood } from "../../../assembly/abi/tape.js";
import { ValueClass } from "../../../assembly/abi/wasm.js";
import type { Op } from "../../../assembly/generated/opcodes.js";
import { LimitError, WindlassError } from "../../runtime/errors.js";
import { headerOf } from "../request.js";
import { describe, type FunctionPart, type ModuleState } from "./parts.js";
import { isSubclass, nameOfClass } from "./value-types.js";

/** The values made in one arm or loop body. Its `body` is taken away once they are sure to be out of reach. */
export interface Scope {
  body: Body | undefined;
  readonly home: Body;
}

export class ValuePart {
  static readonly noun = "a value";
  /** Its position on the tape. */
  declare readonly id: number;
  declare readonly valueClass: ValueClass;
  declare readonly scope: Scope;

  constructor(id: number, valueClass: ValueClass, scope: Scope) {
    this.id = id;
    this.valueClass = valueClass;
    this.scope = scope;
  }

  get type(): string {
    return nameOfClass(this.valueClass);
  }

  /** The lowest class that it has. */
  get exactClass(): ValueClass {
    return this.valueClass;
  }

  /** How likely it is to be true, as a condition. */
  get likelihood(): Likelihood {
    return Likelihood.Unknown;
  }
}

export class Label {
  static readonly noun = "a block";
  /** Whether code that may run jumps to it. */
  isReached = false;
  hasBegun = false;

  constructor(
    readonly body: Body,
    readonly id: number,
    readonly name: string | undefined,
  ) {}
}

export class LoopPart {
  static readonly noun = "a loop";
  isOpen = true;

  constructor(
    readonly again: Label,
    readonly done: Label,
    readonly outer: LoopPart | undefined,
  ) {}
}

/** What is given a value, for errors: the name of an operation, or the function that is called. */
export type User = string | FunctionPart;

export const nameOfUser = (user: User): string => (typeof user === "string" ? user : `the call of "${user.name}"`);

/** An operation takes at least two words, so the engine's limit on instructions is not passed. */
const LONGEST_TAPE = 2 * Limit.Instructions;

/** The engine needs at least two words for each of a tape's. */
const roomIn = (memoryLimit: number): number => Math.min(LONGEST_TAPE, memoryLimit >>> 3);

let current: Body | undefined;

/** Makes a function the one that operations work on, and returns the one that was. */
export function switchTo(body: Body | undefined): Body | undefined {
  const previous = current;
  current = body;
  return previous;
}

export function building(): Body {
  if (current === undefined) throw new WindlassError("the builder works only while a function's callback runs");
  return current;
}

export class Body {
  readonly module: ModuleState;
  /** assembly/abi/tape.ts has its records. */
  readonly tape = [0];
  /** False where nothing can reach the code, as far as the builder can tell. */
  isLive = true;
  /** The block that the user began last, for errors. */
  begun: Label | undefined = undefined;
  labels: Label[] | undefined = undefined;
  loop: LoopPart | undefined = undefined;
  /** The position of the innermost handler around the code at hand, or 0. */
  handler = 0;
  /** How many structured statements have not ended. */
  depth = 0;
  /** Counts the jumps that do not follow the nesting of callbacks. */
  leaps = 0;
  readonly outermost: Scope = { body: this, home: this };
  scope = this.outermost;
  /** These two are as the module has them, but by positions on this tape. */
  tags: [number, unknown][] | undefined = undefined;
  readonly stacks: Error[] | undefined;
  /** Up to here a record needs neither a stack nor a look at the limits. */
  private readonly unwatchedWords: number;

  constructor(readonly func: FunctionPart) {
    this.module = func.module;
    this.stacks = func.module.runtime.observer?.watches?.(func.name) ? [] : undefined;
    this.unwatchedWords = this.stacks ? 0 : roomIn(func.module.runtime.memoryLimit);
  }

  /** The id of a value that is given to `user`, and must be of a type. */
  use(value: unknown, type: ValueClass, user: User): number {
    if (value instanceof ValuePart && value.valueClass === type && value.scope.body === this) return value.id;
    const found = this.useAny(value, user, `a value of type ${nameOfClass(type)}`);
    if (isSubclass(found.exactClass, type)) return found.id;
    throw this.error(
      `${nameOfUser(user)} needs a value of type ${nameOfClass(type)}, but was given one of type ${found.type}`,
    );
  }

  /** The same for one of any type. */
  useAny(value: unknown, user: User, wanted = "a value"): ValuePart {
    if (value instanceof ValuePart && value.scope.body === this) return value;
    const name = nameOfUser(user);
    if (!(value instanceof ValuePart)) throw this.error(`${name} needs ${wanted}, but was given ${describe(value)}`);
    if (value.scope.home === this) throw this.undefinedUse(name, "a value");
    throw this.error(`${name} was given a value of another function, "${value.scope.home.func.name}"`);
  }

  /** Adds the ids of values that must be of these types to `words`, and returns that. */
  useAll(words: number[], values: readonly unknown[], types: readonly ValueClass[], user: User): number[] {
    if (values.length !== types.length) {
      throw this.error(
        `${nameOfUser(user)} needs ${types.length} value${types.length === 1 ? "" : "s"}, but was given ${values.length}`,
      );
    }
    for (let at = 0; at < types.length; at++) words.push(this.use(values[at], types[at], user));
    return words;
  }

  undefinedUse(user: string, what: string): WindlassError {
    const advice = "keep it in a variable that is declared earlier";
    return this.error(`${user} uses ${what} where it is not defined, since not every path there makes it; ${advice}`);
  }

  error(reason: string): WindlassError {
    return new WindlassError(`in "${this.func.name}": ${reason}`);
  }

  /** Adds a record, and returns its position. The commonest operations push theirs by themselves. */
  write(op: Op | ValueClass, words: readonly number[]): number {
    if (words.length >= Header.LongestRecord) throw new LimitError(`in "${this.func.name}": a jump has too many cases`);
    const { tape } = this;
    const position = tape.push(headerOf(op, 1 + words.length)) - 1;
    for (let at = 0; at < words.length; at++) tape.push(words[at]);
    return this.noted(position);
  }

  /** For a record that has just been added. Returns its position. */
  noted(position: number): number {
    if (position > this.unwatchedWords) this.watch(position);
    return position;
  }

  private watch(position: number): void {
    const { observer, memoryLimit } = this.module.runtime;
    if (this.stacks) this.stacks[position] = observer?.stack?.() as Error;
    if (position <= roomIn(memoryLimit)) return;
    const limit =
      position > LONGEST_TAPE
        ? `${LONGEST_TAPE} operations and operands`
        : `the engine's memory limit of ${memoryLimit} bytes allows`;
    throw new LimitError(`in "${this.func.name}": the function has more than ${limit}`);
  }

  /** The result of the record at a position. */
  valueAt(position: number, type: ValueClass): ValuePart {
    return new ValuePart(position, type, this.scope);
  }

  /** Adds an operation whose result's class is not fixed, and so comes first among its words. */
  compute(op: Op, type: ValueClass, ...words: number[]): ValuePart {
    return this.valueAt(this.write(op, [type, ...words]), type);
  }

  /** Adds one that gives an i32. */
  test(op: Op, input: number): ValuePart {
    return this.valueAt(this.write(op, [input]), ValueClass.I32);
  }

  /** Throws unless a user's callback has done all its work by the time that it returns this. */
  checkReturned<Returned>(returned: Returned): Returned {
    const later = returned as { then?: unknown; next?: unknown } | null | undefined;
    if (typeof (later?.then ?? later?.next) === "function")
      throw this.error("a callback must not be async, or a generator");
    return returned;
  }
}
