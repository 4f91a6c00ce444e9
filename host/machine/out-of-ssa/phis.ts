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
import { inSequence, type Move } from "./sequence.js";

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

/** A block that has phis, or leads to one that does, and what is to be added to it. */
interface Draft {
  readonly code: BlockCode;
  readonly next: Block | undefined;
  readonly phis: readonly Instruction[];
  readonly terminators: readonly Instruction[];
  /** By predecessor, if it has phis. */
  incoming: Map<Block, Edge> | undefined;
  /** The values that the phis of its successors take from it, if it has several successors. */
  passedOn: Map<unknown, Draft | "several"> | undefined;
  /** The inputs of its terminators, once they are needed. */
  readAtEnd: Set<unknown> | undefined;
  atTop: readonly Instruction[];
  readonly beforeCall: Instruction[];
  readonly atEnd: Instruction[];
  /** By successor: the new block on the way to it. */
  detours: Map<unknown, Detour> | undefined;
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
  /** The predecessor goes on into it, and it into the successor. */
  readonly isInLine: boolean;
}

type Laid = Omit<BlockCode, "predecessors">;

export function withoutPhis(code: readonly BlockCode[], around: Surroundings): readonly Laid[] {
  const drafts = new Map<Block, Draft>();
  const indices: number[] = [];
  code.forEach(({ block }, at) => (indices[block.id] = at));
  const draftFor = (block: Block): Draft => {
    const at = indices[block.id];
    let draft = drafts.get(block);
    if (!draft) drafts.set(block, (draft = draftOf(code[at], code[at + 1]?.block, around)));
    return draft;
  };
  const joins = code
    .filter(({ instructions: [first] }) => first && around.traitsOf(first) & Trait.Phi)
    .map(({ block }) => draftFor(block));
  if (!joins.length) return code;
  for (const join of joins) collectInputs(join, draftFor);
  const liveness = new Liveness(code, new Set(joins.flatMap(({ phis }) => phis)));
  for (const join of joins) {
    findOverwrites(join, code, liveness);
    placeCopies(join, around);
  }
  return layOut(code, drafts, around);
}

function draftOf(code: BlockCode, next: Block | undefined, around: Surroundings): Draft {
  const { instructions } = code;
  let [top, end] = [0, instructions.length];
  while (top < end && around.traitsOf(instructions[top]) & Trait.Phi) top++;
  while (top < end && around.traitsOf(instructions[end - 1]) & Trait.Terminator) end--;
  return {
    code,
    next,
    phis: instructions.slice(0, top),
    terminators: instructions.slice(end),
    incoming: undefined,
    passedOn: undefined,
    readAtEnd: undefined,
    atTop: [],
    beforeCall: [],
    atEnd: [],
    detours: undefined,
  };
}

function isReadAtEnd(draft: Draft, operand: unknown): boolean {
  return (draft.readAtEnd ??= new Set(draft.terminators.flatMap(({ inputs }) => inputs))).has(operand);
}

function collectInputs(join: Draft, draftFor: (block: Block) => Draft): void {
  const incoming = (join.incoming = new Map<Block, Edge>());
  for (const block of join.code.predecessors)
    incoming.set(block, { from: draftFor(block), inputs: [], overwritesLive: false });
  join.phis.forEach(({ inputs }, phi) => {
    for (let at = 0; at < inputs.length; at += 2) {
      const edge = incoming.get(inputs[at + 1] as Block);
      if (edge) edge.inputs[phi] = inputs[at];
      if (!edge || edge.from.code.successors.length === 1) continue;
      const passedOn = (edge.from.passedOn ??= new Map<unknown, Draft | "several">());
      passedOn.set(inputs[at], (passedOn.get(inputs[at]) ?? join) === join ? join : "several");
    }
  });
}

function findOverwrites(join: Draft, code: readonly BlockCode[], liveness: Liveness): void {
  const incoming = join.incoming as Map<Block, Edge>;
  join.phis.forEach(({ results }, phi) => {
    const result = results[0] as Value;
    const mark = (edge: Edge | undefined): void => {
      if (edge && edge.inputs[phi] !== result) edge.overwritesLive = true;
    };
    // A phi's result is never live into its own block, so these edges lead to the other successors.
    const isExact = liveness.follow(result, (from) => mark(incoming.get(code[from].block)));
    for (const edge of incoming.values()) {
      const { from } = edge;
      const mayBeLive = !isExact && from.code.successors.length > 1;
      if (mayBeLive || isReadAtEnd(from, result) || (from.passedOn?.get(result) ?? join) !== join) mark(edge);
    }
  });
}

function placeCopies(join: Draft, around: Surroundings): void {
  const {
    phis,
    code: { block },
  } = join;
  const edges = [...(join.incoming as Map<Block, Edge>).values()];
  let results = phis.map(({ results }) => results[0] as Value);
  if (edges.length === 1) return void (join.atTop = copiesOf(results, edges[0].inputs, phis, around));

  const isReady = ({ from, inputs }: Edge): boolean =>
    from.terminators.every(({ results }) => !results.some((result) => inputs.includes(result)));
  const isInLine = ({ from }: Edge): boolean => from.next === block && around.goesOn(from.code.instructions);
  const canSplit = (edge: Edge): boolean =>
    !edge.from.terminators.some(around.isIndirect) && (!!around.jump || isInLine(edge));
  const isIsolated = block.isLandingPad || edges.some((edge) => edge.overwritesLive && !canSplit(edge));
  if (isIsolated) {
    const relays = results.map(around.newValue);
    join.atTop = copiesOf(results, relays, phis, around);
    results = relays;
  }
  for (const edge of edges) {
    const { from } = edge;
    const copies = copiesOf(results, edge.inputs, phis, around);
    if (!copies.length) continue;
    if (block.isLandingPad) append(from.beforeCall, copies);
    else if (isReady(edge) && (isIsolated || !edge.overwritesLive)) append(from.atEnd, copies);
    else if (!canSplit(edge)) throw noPlace(from.code.block, block);
    else (from.detours ??= new Map()).set(block, { block: around.newBlock(), copies, isInLine: isInLine(edge) });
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
  const moves: Move[] = [];
  const constants: Instruction[] = [];
  results.forEach((to, phi) => {
    const from = inputs[phi];
    const { tag } = phis[phi];
    if (from === undefined || from === to) return;
    if (isValue(from)) moves.push({ to, from, tag });
    else constants.push({ opcode: around.constant ?? around.copy, results: [to], inputs: [from], tag });
  });
  const sequence = moves.length > 1 ? inSequence(moves, around.newValue) : moves;
  const copies = sequence.map(({ to, from, tag }): Instruction => ({
    opcode: around.copy,
    results: [to],
    inputs: [from],
    tag,
  }));
  // A constant reads no register, so it can wait until the old values have been used.
  return copies.concat(constants);
}

/** A detour that ends in a jump waits for a place that nothing falls into. */
function layOut(code: readonly BlockCode[], drafts: ReadonlyMap<Block, Draft>, around: Surroundings): Laid[] {
  const laid: Laid[] = [];
  const waiting: Laid[] = [];
  for (const original of code) {
    const draft = drafts.get(original.block);
    laid.push(draft ? finish(draft, around) : original);
    draft?.detours?.forEach(({ block, copies, isInLine }, successor) => {
      const successors = [successor as Block];
      if (!isInLine) copies.push({ opcode: around.jump as string, results: [], inputs: successors, tag: undefined });
      (isInLine ? laid : waiting).push({ block, instructions: copies, successors });
    });
    if (waiting.length && !around.goesOn(original.instructions)) append(laid, waiting.splice(0));
  }
  return laid.concat(waiting);
}

function finish({ code, phis, terminators, atTop, beforeCall, atEnd, detours }: Draft, around: Surroundings): Laid {
  const body = code.instructions.slice(phis.length, code.instructions.length - terminators.length);
  let [labels, call] = [0, body.length];
  while (labels < call && around.traitsOf(body[labels]) & Trait.Label) labels++;
  for (let at = labels; beforeCall.length && at < body.length; at++)
    if (around.traitsOf(body[at]) & Trait.Call) call = at;
  const redirect = <To>(to: To): To | Block => detours?.get(to)?.block ?? to;
  const ends = detours ? terminators.map((it) => ({ ...it, inputs: it.inputs.map(redirect) })) : terminators;
  return {
    block: code.block,
    instructions: body
      .slice(0, labels)
      .concat(atTop, body.slice(labels, call), beforeCall, body.slice(call), atEnd, ends),
    successors: code.successors.map(redirect),
  };
}
