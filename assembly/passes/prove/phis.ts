// The facts of phis. Each edge adds what it knows of its inputs as the walk passes it. A phi at the head of a cycle
// has an assumption, which grows from round to round until no edge brings anything beyond it.
import { Computes, NumberType } from "../../abi/computes";
import { Trait } from "../../abi/ir";
import { constantOf, definitionOf, operationOf } from "../../analysis/constants";
import { dominators } from "../../analysis/dominators";
import { isFloat } from "../../analysis/evaluate";
import { Fact, FACT_BYTES } from "../../analysis/fact";
import { describe, factOf, spareFact, tableFact } from "../../analysis/facts";
import { checkWhole, LARGEST_WHOLE } from "../../analysis/transfer";
import { Block, blocks, Instr, instrs, NO_INSTR, NO_OPERAND, Operand, Reg, regs } from "../../ir/tables";
import { scratch } from "../../store/arena";
import { Column } from "../../store/column";
import { wasmTypeOf } from "../../target/target";

/**
 * In the first trials an assumption grows only as far as it must. In the next it leaps to the end of its range, and in
 * the last it is given up. Most loops settle in two or three; a nest whose variables copy each other takes more.
 */
const PLAIN_TRIALS = 2;
const LEAPING_TRIALS = 8;
const MOST_TRIALS = 12;

@unmanaged
@final
class Phi {
  instr: Instr;
  /** What the edges have brought since its block was last entered. */
  arrived: Fact;
  /** None unless it is at the head of a cycle. */
  assumed: Fact;
  isHopeful: bool;
  /** An input that is the phi itself plus a constant, until the assumption has allowed for it. */
  increment: Instr;
  next: Phi;
}

@unmanaged
@final
class Input {
  op: Operand;
  phi: Phi;
  next: Input;
}

let phisOf = changetype<Column<Block, Phi>>(0);
let inputsFrom = changetype<Column<Block, Input>>(0);

/** How many phis at heads have an assumption that says something, or have none yet. */
let hopeful = 0;

let trials = 0;

/** Returns false if another trial is not worth making. */
export function beginTrial(): bool {
  return hopeful > 0 && trials++ < MOST_TRIALS;
}

export function resetPhis(): void {
  hopeful = trials = 0;
  phisOf = scratch.zeroed<Block, Phi>(blocks.count);
  inputsFrom = scratch.zeroed<Block, Input>(blocks.count);
}

function emptyFact(): Fact {
  return changetype<Fact>(scratch.takeZeroed(FACT_BYTES));
}

export function listPhis(block: Block, isHead: bool): void {
  for (let instr = blocks.first[block]; instr.is(Trait.Phi); instr = instrs.next[instr]) {
    const phi = scratch.make<Phi>();
    phi.instr = instr;
    phi.arrived = emptyFact();
    if (isHead) phi.assumed = emptyFact();
    hopeful += i32((phi.isHopeful = isHead));
    phi.next = phisOf[block];
    phisOf[block] = phi;
    for (let op = instr.start.next; op != instr.end; op = op.plus(2)) {
      const input = scratch.make<Input>();
      if (isHead && isIncrement(regs.def[op.reg], instr.result)) phi.increment = regs.def[op.reg];
      input.op = op;
      input.phi = phi;
      input.next = inputsFrom[op.next.block];
      inputsFrom[op.next.block] = input;
    }
  }
}

function isIncrement(def: Instr, reg: Reg): bool {
  if (operationOf(def) != Computes.Add || def.start.next.reg != reg) return false;
  return constantOf(def.start.plus(2), def.opcode.numberType) != NO_OPERAND;
}

function typeOf(phi: Phi): NumberType {
  return wasmTypeOf(regs.regClass[phi.instr.result]);
}

/**
 * For the edge to `to`, or for all the block's edges if that is none. In a preview, each phi takes the fact of this
 * edge until its block is entered. Returns whether an assumption has had to grow.
 */
export function sendInputs(from: Block, to: Block, isPreview: bool): bool {
  let hasGrown = false;
  for (let input = inputsFrom[from]; input; input = input.next) {
    const phi = input.phi;
    if (!phi.instr.block || (to && phi.instr.block != to)) continue;
    const fact = factOf(input.op, typeOf(phi));
    phi.arrived.join(fact);
    if (isPreview) {
      tableFact(phi.instr.result).copy(fact);
      tableFact(phi.instr.result).relations = 0;
    } else if (phi.assumed && dominators.start[phi.instr.block] <= dominators.start[from]) {
      if (grow(phi, fact, regs.def[input.op.reg])) hasGrown = true;
    }
  }
  return hasGrown;
}

/** A sum that is checked for overflow is made in 64 bits. */
function isSum(def: Instr): bool {
  if (operationOf(def) == Computes.Wrap) def = definitionOf(def.start.next, NumberType.I64);
  return def.opcode.computes == Computes.Add || def.opcode.computes == Computes.Subtract;
}

/** A counter leaps at once, since it would go on growing step by step. A masked value or a copy may still settle. */
function grow(phi: Phi, fact: Fact, source: Instr): bool {
  const assumed = phi.assumed;
  const least = assumed.leastSigned;
  const most = assumed.mostSigned;
  const wasUnknown = assumed.ones ^ assumed.maybe;
  if (!assumed.join(fact)) return false;
  const isCounter = isSum(source);
  const isPatient = source.is(Trait.Phi) || source.opcode.computes == Computes.And;
  if (trials > LEAPING_TRIALS) {
    assumed.forget(assumed.type);
  } else if (isCounter || trials > (isPatient ? 2 * PLAIN_TRIALS : PLAIN_TRIALS)) {
    const isReal = isFloat(assumed.type);
    const end = isReal ? LARGEST_WHOLE >> 1 : i64(assumed.mask >> 1);
    const first = assumed.leastSigned < least ? min(~end, assumed.leastSigned) : least;
    const last = assumed.mostSigned > most ? max(end, assumed.mostSigned) : most;
    assumed.low = first & assumed.mask;
    assumed.span = last - first;
    // The bits above one that varies will follow it, but a tag in the upper half of a box will not.
    let varying = (assumed.ones ^ assumed.maybe) & ~wasUnknown;
    varying |= isCounter ? -varying : u64(-u32(varying));
    assumed.ones &= ~varying;
    assumed.maybe = (assumed.maybe | varying) & assumed.mask;
    if (isReal) checkWhole(assumed);
  }
  checkHope(phi);
  return true;
}

function checkHope(phi: Phi): void {
  if (!phi.isHopeful || !phi.assumed.isBlank) return;
  phi.isHopeful = false;
  hopeful--;
}

export const enum Round {
  /** The assumptions may be wrong. */
  Trial,
  /** They have held, so the facts that arrived in that round are true, and no weaker. */
  Proven,
  /** Nothing is assumed of what comes round a cycle. */
  Cautious,
}

/** Returns whether more is known of any than in the round before. */
export function enterPhis(block: Block, round: Round): bool {
  let hasImproved = false;
  for (let phi = phisOf[block]; phi; phi = phi.next) {
    const fact = tableFact(phi.instr.result);
    let known = phi.arrived;
    if (!known.mask || (phi.assumed && round == Round.Cautious)) known.forget(typeOf(phi));
    if (phi.assumed && round == Round.Trial) {
      (known = phi.assumed).join(phi.arrived);
      checkHope(phi);
    }
    if (known.span < fact.span || fact.maybe & ~known.maybe) hasImproved = true;
    fact.copy(known);
    if (phi.increment && round == Round.Trial) {
      // To wait for the sum to come round would cost most loops another trial.
      const next = spareFact();
      describe(next, phi.increment, known.type);
      grow(phi, next, phi.increment);
      fact.copy(known);
      phi.increment = NO_INSTR;
    }
    if (round != Round.Trial) fact.limitBits(0, fact.mask);
    phi.arrived.mask = 0;
  }
  return hasImproved;
}
