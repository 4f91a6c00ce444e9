// Turns the phis of code that has been read back into copies. The function itself stays as it is.
//
//   loop: a = PHI b, loop;  b = PHI a, loop          loop: ...
//         ...                                   =>         t = COPY a;  a = COPY b;  b = COPY t
//         jump loop                                        jump loop
//
// The copies of an edge go to the first of these places that is safe:
//   1. the top of the phis' block, if it has no other predecessor;
//   2. the end of the predecessor, if its terminators and its other successors need nothing that they overwrite;
//   3. a new block on the edge, which a landing pad or an indirect jump cannot have.
// Where some edge has none, each phi of the block gets a value of its own, which the predecessors set and the block copies
// into the phi's. Nothing else reads such a value, so it can be set early. That is method I of Sreedhar et al. (1999).
import { Trait } from "../../../assembly/abi/ir.js";
import { WindlassError } from "../../runtime/errors.js";
import type { Block, BlockCode, Input, Instruction, Value } from "../builder/types.js";
import { isValue, Liveness } from "./liveness.js";
import { inSequence } from "./sequence.js";

/** What is needed of the target and the function. */
export interface Surroundings {
  readonly copy: string;
  /** The opcodes that go to a block, and that build a constant, if the target has them. */
  readonly jump: string | undefined;
  readonly constant: string | undefined;
  traitsOf(instruction: Instruction): number;
  isIndirect(instruction: Instruction): boolean;
  goesOn(instructions: readonly Instruction[]): boolean;
  /** These have ids that the code does not use. */
  newBlock(): Block;
  newValue(like: Value): Value;
}

/** A block of the code, and what is to be added to it. */
interface Draft extends BlockCode {
  readonly phis: readonly Instruction[];
  /** Its other instructions before the terminators. */
  readonly body: readonly Instruction[];
  readonly terminators: readonly Instruction[];
  /** What its terminators read and define, and the values that the phis of its successors take from it. */
  readonly readAtEnd: ReadonlySet<unknown>;
  readonly definedAtEnd: ReadonlySet<unknown>;
  readonly passedOn: Map<unknown, Draft | "several">;
  readonly incoming: Map<Block, Edge>;
  readonly atTop: Instruction[];
  readonly beforeCall: Instruction[][];
  readonly atEnd: Instruction[][];
  /** By successor: the new block on the way to it. */
  readonly detours: Map<unknown, Detour>;
  /** Whether the successor is named by a terminator or comes next, for those that can have a detour. */
  readonly ways: Map<unknown, "named" | "next">;
}

interface Edge {
  readonly from: Draft;
  /** By phi. A phi has none for a block that cannot be reached. */
  readonly inputs: (Input | undefined)[];
  /** A phi's old value is needed after the predecessor's end, on another way than this. */
  overwritesLive: boolean;
}

interface Detour {
  readonly block: Block;
  readonly copies: Instruction[];
}

export function withoutPhis(code: readonly BlockCode[], around: Surroundings): Omit<BlockCode, "predecessors">[] {
  const isPhi = (instruction: Instruction): boolean => (around.traitsOf(instruction) & Trait.Phi) !== 0;
  const drafts = code.map((block, at) => draftOf(block, code[at + 1]?.block, around));
  const byBlock = new Map(drafts.map((draft) => [draft.block, draft]));
  for (const draft of drafts) collectInputs(draft, byBlock);
  const liveness = new Liveness(code, isPhi);
  for (const draft of drafts) {
    if (!draft.phis.length) continue;
    findOverwrites(draft, drafts, liveness);
    placeCopies(draft, around);
  }
  return layOut(drafts, around);
}

function draftOf(code: BlockCode, next: Block | undefined, around: Surroundings): Draft {
  const { instructions } = code;
  const having = (trait: Trait): Instruction[] => instructions.filter((it) => around.traitsOf(it) & trait);
  const [phis, terminators] = [having(Trait.Phi), having(Trait.Terminator)];
  const ways: Draft["ways"] = new Map();
  if (!terminators.some(around.isIndirect)) {
    if (around.jump) for (const { inputs } of terminators) for (const input of inputs) ways.set(input, "named");
    if (around.goesOn(instructions)) ways.set(next, "next");
  }
  return {
    ...code,
    phis,
    body: instructions.slice(phis.length, instructions.length - terminators.length),
    terminators,
    readAtEnd: new Set(terminators.flatMap(({ inputs }) => inputs)),
    definedAtEnd: new Set(terminators.flatMap(({ results }) => results)),
    passedOn: new Map(),
    incoming: new Map(),
    atTop: [],
    beforeCall: [],
    atEnd: [],
    detours: new Map(),
    ways,
  };
}

function collectInputs(draft: Draft, byBlock: ReadonlyMap<Block, Draft>): void {
  if (!draft.phis.length) return;
  for (const block of draft.predecessors)
    draft.incoming.set(block, { from: byBlock.get(block) as Draft, inputs: [], overwritesLive: false });
  draft.phis.forEach(({ inputs }, phi) => {
    for (let at = 0; at < inputs.length; at += 2) {
      const edge = draft.incoming.get(inputs[at + 1] as Block);
      if (!edge) continue;
      const { passedOn } = edge.from;
      edge.inputs[phi] = inputs[at];
      passedOn.set(inputs[at], (passedOn.get(inputs[at]) ?? draft) === draft ? draft : "several");
    }
  });
}

function findOverwrites(draft: Draft, drafts: readonly Draft[], liveness: Liveness): void {
  draft.phis.forEach(({ results }, phi) => {
    const result = results[0] as Value;
    const mark = (edge: Edge | undefined): void => {
      if (edge && edge.inputs[phi] !== result) edge.overwritesLive = true;
    };
    // A phi's result is never live into its own block, so these are the other successors.
    liveness.follow(result, (index) => drafts[index].predecessors.forEach((block) => mark(draft.incoming.get(block))));
    for (const edge of draft.incoming.values()) {
      const { readAtEnd, passedOn } = edge.from;
      if (readAtEnd.has(result) || (passedOn.get(result) ?? draft) !== draft) mark(edge);
    }
  });
}

function placeCopies(draft: Draft, around: Surroundings): void {
  const { block, phis } = draft;
  const edges = [...draft.incoming.values()];
  let results = phis.map(({ results }) => results[0] as Value);
  if (edges.length === 1) return append(draft.atTop, copiesOf(results, edges[0].inputs, phis, around));

  const isReady = ({ from, inputs }: Edge): boolean => !inputs.some((input) => from.definedAtEnd.has(input));
  const canSplit = ({ from }: Edge): boolean => !block.isLandingPad && from.ways.has(block);
  const isIsolated = block.isLandingPad || edges.some((edge) => edge.overwritesLive && !canSplit(edge));
  if (isIsolated) {
    const relays = results.map(around.newValue);
    append(draft.atTop, copiesOf(results, relays, phis, around));
    results = relays;
  }
  for (const edge of edges) {
    const { from } = edge;
    const copies = copiesOf(results, edge.inputs, phis, around);
    if (!copies.length) continue;
    if (block.isLandingPad) from.beforeCall.push(copies);
    else if (isReady(edge) && (isIsolated || !edge.overwritesLive)) from.atEnd.push(copies);
    else if (canSplit(edge)) from.detours.set(block, { block: around.newBlock(), copies });
    else throw noPlace(from.block, block);
  }
}

function noPlace(from: Block, to: Block): WindlassError {
  return new WindlassError(
    `a phi of bb.${to.id} takes a result of the branch that ends bb.${from.id}, so its copy needs a block between ` +
      "the two; that takes a plain `jump` in the target, and a branch that is not indirect",
  );
}

/** Unlike `push(...items)`, this takes any number. */
function append<Item>(list: Item[], items: readonly Item[]): void {
  for (const item of items) list.push(item);
}

function copiesOf(
  results: readonly Value[],
  inputs: readonly (Input | undefined)[],
  phis: readonly Instruction[],
  around: Surroundings,
): Instruction[] {
  const pairs = results.map((to, phi) => ({ to, from: inputs[phi], tag: phis[phi].tag }));
  const moves = pairs.flatMap(({ to, from, tag }) => (isValue(from) && from !== to ? [{ to, from, tag }] : []));
  // A constant reads no register, so it can wait until the old values have been used.
  const constants = pairs.filter(({ from }) => from !== undefined && !isValue(from));
  return [...inSequence(moves, around.newValue), ...constants].map(({ to, from, tag }) => ({
    opcode: isValue(from) ? around.copy : (around.constant ?? around.copy),
    results: [to],
    inputs: [from as Input],
    tag,
  }));
}

/** A detour that ends in a jump waits for a place that nothing falls into. */
function layOut(drafts: readonly Draft[], around: Surroundings): Omit<BlockCode, "predecessors">[] {
  const code: Omit<BlockCode, "predecessors">[] = [];
  const waiting: typeof code = [];
  for (const draft of drafts) {
    const { block, detours, ways } = draft;
    const successors = draft.successors.map((to) => detours.get(to)?.block ?? to);
    code.push({ block, instructions: instructionsOf(draft, around), successors });
    for (const [to, { block, copies }] of detours as Map<Block, Detour>) {
      const jump = { opcode: around.jump as string, results: [], inputs: [to], tag: undefined };
      if (ways.get(to) === "next") code.push({ block, instructions: copies, successors: [to] });
      else waiting.push({ block, instructions: [...copies, jump], successors: [to] });
    }
    if (!around.goesOn(draft.instructions)) append(code, waiting.splice(0));
  }
  return code.concat(waiting);
}

function instructionsOf(draft: Draft, around: Surroundings): Instruction[] {
  const { body, detours } = draft;
  const is = (trait: Trait): boolean[] => body.map((instruction) => (around.traitsOf(instruction) & trait) !== 0);
  const labels = [...is(Trait.Label), false].indexOf(false);
  const lastCall = is(Trait.Call).lastIndexOf(true);
  const call = lastCall < 0 ? body.length : lastCall;
  const redirect = (it: Instruction): Instruction =>
    detours.size ? { ...it, inputs: it.inputs.map((input) => detours.get(input)?.block ?? input) } : it;
  return [
    ...body.slice(0, labels),
    ...draft.atTop,
    ...body.slice(labels, call),
    ...draft.beforeCall.flat(),
    ...body.slice(call),
    ...draft.atEnd.flat(),
    ...draft.terminators.map(redirect),
  ];
}
