// Blocks and the instructions that end them, from which all control flow is made.
import { OperandKind, Trait } from "../../assembly/abi/ir.js";
import { ValueClass, WasmOp } from "../../assembly/abi/wasm.js";
import { type Body, building, Label } from "./body.js";
import { addValues } from "./calls.js";
import { integer } from "./constants.js";
import { LONGEST_TABLE } from "./limits.js";
import { describe } from "./parts.js";

const UNKNOWN_WEIGHT = -1;
/** A table is used where at least one in this many of its entries is a case. */
const SPARSEST_TABLE = 8;

export function newLabel(body: Body, name?: string): Label {
  return new Label(body, body.engine.wasmBlock(), name);
}

export function enter(body: Body, label: Label): void {
  body.block = label.id;
  body.isLive = label.isReached;
}

function leave(body: Body): void {
  body.noteBuilt();
  body.block = 0;
  body.isLive = false;
}

export function jump(body: Body, to: Label): void {
  if (!body.block) return;
  body.engine.wasmJump(body.block, to.id);
  to.isReached ||= body.isLive;
  leave(body);
}

export function branch(body: Body, condition: number, then: Label, otherwise: Label): void {
  if (then === otherwise) return jump(body, then);
  body.engine.wasmBranch(body.here(), condition, then.id, otherwise.id);
  then.isReached ||= body.isLive;
  otherwise.isReached ||= body.isLive;
  leave(body);
}

export interface Case {
  /** Unsigned. */
  readonly key: number;
  readonly to: Label;
}

/** Jumps by a value: through a table where the cases, sorted by key, lie close, and by halving them where not. */
export function dispatch(body: Body, value: number, cases: readonly Case[], otherwise: Label): void {
  if (!cases.length) return jump(body, otherwise);
  const withKey = (name: string, key: number): number => {
    const opcode = body.unit.target.opcodes.idOf(name, name);
    return body.engine.wasmCompute(body.here(), opcode, ValueClass.I32, value, integer(body, key | 0).id, 0);
  };
  const low = cases[0].key;
  if (cases.length === 1) return branch(body, withKey("i32.eq", low), cases[0].to, otherwise);
  const span = cases[cases.length - 1].key - low + 1;
  if (span <= Math.min(LONGEST_TABLE, SPARSEST_TABLE * cases.length)) {
    const targets = Array<Label>(span + 1).fill(otherwise);
    for (const { key, to } of cases) targets[key - low] = to;
    return jumpThroughTable(body, low ? withKey("i32.sub", low) : value, targets);
  }
  const half = cases.length >> 1;
  const [below, above] = [newLabel(body), newLabel(body)];
  branch(body, withKey("i32.lt_u", cases[half].key), below, above);
  enter(body, below);
  dispatch(body, value, cases.slice(0, half), otherwise);
  enter(body, above);
  dispatch(body, value, cases.slice(half), otherwise);
}

function jumpThroughTable(body: Body, index: number, targets: readonly Label[]): void {
  body.begin([]);
  body.input(index);
  for (const { id } of targets) body.engine.addOperand(OperandKind.Block, id);
  body.end(WasmOp.BrTable, Trait.Barrier);
  for (const to of new Set(targets)) {
    body.engine.addEdge(body.block, to.id, UNKNOWN_WEIGHT);
    to.isReached ||= body.isLive;
  }
  leave(body);
}

export function returnValues(body: Body, values: readonly unknown[]): void {
  body.begin([]);
  addValues(body, values, body.type.results, "return");
  body.end(WasmOp.Return);
  leave(body);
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

function labelOf(body: Body, label: unknown, user: string): Label {
  if (!(label instanceof Label)) throw body.error(`${user} needs a block, but was given ${describe(label)}`);
  if (label.body !== body) throw body.error(`${user} was given a block of another function, "${label.body.unit.name}"`);
  body.leaps++;
  return label;
}

export const JUMPS = {
  block(name?: unknown): Label {
    const body = building();
    const label = newLabel(body, name === undefined ? undefined : String(name));
    (body.labels ??= []).push(label);
    return label;
  },

  begin(given: unknown): void {
    const body = building();
    const label = labelOf(body, given, "begin");
    if (label.hasBegun) throw body.error(`${nameOf(body, label)} has been begun before`);
    if (body.isLive) throw leftOpen(body, `where ${nameOf(body, label)} begins`);
    label.hasBegun = label.isReached = true;
    enter(body, (body.begun = label));
  },

  jump(to: unknown): void {
    const body = building();
    jump(body, labelOf(body, to, "jump"));
  },

  branch(condition: unknown, then: unknown, otherwise: unknown): void {
    const body = building();
    const id = body.use(condition, ValueClass.I32, "branch");
    branch(body, id, labelOf(body, then, "branch"), labelOf(body, otherwise, "branch"));
  },

  jumpTable(index: unknown, blocks: unknown, otherwise: unknown): void {
    const body = building();
    const id = body.use(index, ValueClass.I32, "jumpTable");
    if (!Array.isArray(blocks)) throw body.error(`jumpTable needs an array, but was given ${describe(blocks)}`);
    const cases = Array.from(blocks, (to, key) => ({ key, to: labelOf(body, to, "jumpTable") }));
    dispatch(body, id, cases, labelOf(body, otherwise, "jumpTable"));
  },

  return(...values: unknown[]): void {
    returnValues(building(), values);
  },

  unreachable(): void {
    const body = building();
    body.begin([]);
    body.end(WasmOp.Unreachable);
    leave(body);
  },
};
