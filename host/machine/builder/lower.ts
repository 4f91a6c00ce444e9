// Reading a function back without its phis. The values and blocks that this adds exist only in what it returns.
import { Field } from "../../../assembly/abi/target.js";
import { WindlassError } from "../../runtime/errors.js";
import { Liveness } from "../out-of-ssa/liveness.js";
import { withoutPhis } from "../out-of-ssa/phis.js";
import type { Description } from "../target/description.js";
import type { TargetSpec } from "../target/spec.js";
import { goesOn, withPredecessors } from "./read.js";
import type { Block, BlockCode, Instruction, LiveRange, Value } from "./types.js";

/** A value that copies pass another's through. */
export class Temporary implements Value {
  readonly kind = "value";

  constructor(
    readonly id: number,
    /** It has this value's class. */
    readonly like: Value,
  ) {}
}

function refuseBuilding(): never {
  throw new WindlassError("this block was added by read(), and is no part of the function");
}

function edgeBlock(id: number): Block {
  const [emit, phi, copy, addSuccessor] = Array<typeof refuseBuilding>(4).fill(refuseBuilding);
  return { kind: "block", id, isLandingPad: false, emit, phi, copy, addSuccessor };
}

/** All that `lowerPhis` has returned. Code with phis would get ranges that look right and are not. */
const lowered = new WeakSet<object>();

/** No value of the code has a higher id than `lastValue`. */
export function lowerPhis(code: readonly BlockCode[], target: Description, lastValue: number): BlockCode[] {
  let lastBlock = 0;
  for (const { block } of code) {
    lastBlock = Math.max(lastBlock, block.id);
  }
  const { opcodes } = target;
  const idOf = ({ opcode }: Instruction): number => opcodes.ids.get(opcode) as number;
  const blocks = withoutPhis(code, {
    copy: opcodes.list[target.copy],
    jump: opcodes.list[target.words[Field.JumpOpcode]] || undefined,
    constant: target.constantBuilder,
    traitsOf: (instruction) => target.traits[idOf(instruction)],
    isIndirect: (instruction) => !!target.specs[idOf(instruction)].indirect,
    goesOn: (instructions) => goesOn(instructions, target),
    newBlock: () => edgeBlock(++lastBlock),
    newValue: (like) => new Temporary(++lastValue, like instanceof Temporary ? like.like : like),
  });
  const result = withPredecessors(blocks);
  lowered.add(result);
  return result;
}

/**
 * The range of each value in what `read({ phis: "copies" })` has returned, in the order of their starts. Two values whose
 * ranges share no position can share a register.
 */
export function liveRanges<Spec extends TargetSpec>(code: readonly BlockCode<Spec>[]): LiveRange[] {
  if (!lowered.has(code))
    throw new WindlassError('liveRanges takes the array that fn.read({ phis: "copies" }) returns');
  return new Liveness(code as readonly BlockCode[]).ranges();
}
