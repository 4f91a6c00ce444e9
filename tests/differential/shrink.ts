// The programs that are one step smaller than a given one. Some are malformed, and the property passes those by.
import { reachable } from "./naive.js";
import {
  blockAt,
  type BlockCode,
  type Instruction,
  isEntity,
  type Operand,
  type Program,
  successorsOf,
} from "./program.js";

const without = <Item>(items: readonly Item[], at: number): Item[] => items.toSpliced(at, 1);

function mapInstructions(
  code: readonly BlockCode[],
  change: (instruction: Instruction) => Instruction | [],
): BlockCode[] {
  return code.map((block) => ({ ...block, instructions: block.instructions.flatMap(change) }));
}

export function* smaller(program: Program): Generator<Program> {
  const { runs, inputs, code } = program;
  if (inputs.length > 1) for (const input of inputs) yield { ...program, inputs: [input] };
  for (const [at, run] of runs.entries()) {
    if (runs.length > 1) yield { ...program, runs: without(runs, at) };
    const replaced = (change: object): Program => ({ ...program, runs: runs.with(at, { ...run, ...change }) });
    for (const index of run.passes?.keys() ?? []) yield replaced({ passes: without(run.passes, index) });
    for (const pass in run.options) {
      yield replaced({ options: Object.fromEntries(Object.entries(run.options).filter(([name]) => name !== pass)) });
    }
  }
  for (const smallerCode of smallerCodes(code)) yield { ...program, code: tidied(smallerCode) };
}

function* smallerCodes(code: readonly BlockCode[]): Generator<readonly BlockCode[]> {
  const graph = code.map((_, at) => successorsOf(code, at).map((id) => id - 1));
  const live = reachable(graph, 0);
  for (let at = code.length; --at;) {
    const { instructions } = code[at];
    const isBypassed =
      graph[at].length === 1 && graph[at][0] !== at && instructions.every(({ opcode }) => opcode === "jump");
    if (!live.has(at) || isBypassed) yield withoutBlock(code, at + 1, (graph[at][0] ?? 0) + 1);
  }
  if (code.some(({ weights }) => weights)) yield code.map((block) => ({ ...block, weights: undefined }));
  for (const { instructions } of code.toReversed()) {
    for (const instruction of instructions.toReversed()) yield* withSimpler(code, instruction);
  }
}

function* withSimpler(code: readonly BlockCode[], subject: Instruction): Generator<BlockCode[]> {
  const replaced = (change: Partial<Instruction> | []): BlockCode[] =>
    mapInstructions(code, (it) => (it !== subject ? it : Array.isArray(change) ? [] : { ...it, ...change }));
  const { opcode, results, inputs, tag } = subject;
  const isResult = (operand: Operand): boolean => isEntity(operand, "value") && results.includes(operand);
  const users = code.flatMap(({ instructions }) => instructions.filter((it) => it.inputs.some(isResult)));
  if (!users.length) yield replaced([]);
  // An address that changed could make its facts false where no run shows it, and a half must stay a half.
  else if (
    users.every((user) => !user.tag?.area && user.opcode !== "widen" && !user.tag?.isPointer) &&
    opcode !== "load16"
  ) {
    for (const stand of [inputs[0], code[0].instructions[0]?.results[0]]) {
      if (!isEntity(stand, "value") || isResult(stand)) continue;
      yield mapInstructions(replaced([]), (it) => ({
        ...it,
        inputs: it.inputs.map((input) => (isResult(input) ? stand : input)),
      }));
    }
  }
  const targets = opcode === "PHI" ? [] : inputs.filter((input) => isEntity(input, "block"));
  if (opcode !== "jump" && !users.length) {
    for (const target of targets) yield replaced({ opcode: "jump", results: [], inputs: [target], tag: {} });
  }
  if (tag?.class) yield replaced({ tag: { ...tag, class: undefined } });
  for (const [key, fact] of Object.entries(tag?.memory ?? {})) {
    if (fact && key !== "size") yield replaced({ tag: { ...tag, memory: { ...tag.memory, [key]: undefined } } });
  }
}

/** What led to the block leads to `heir`. */
function withoutBlock(code: readonly BlockCode[], gone: number, heir: number): BlockCode[] {
  const from = code.findIndex((_, at) => successorsOf(code, at).includes(gone)) + 1;
  const renumber = (id: number, stand: number): number =>
    (id === gone ? stand : id) - Number((id === gone ? stand : id) > gone);
  return mapInstructions(without(code, gone - 1), (it) => ({
    ...it,
    inputs: it.inputs.map((input) =>
      isEntity(input, "block") ? blockAt(renumber(input.id, it.opcode === "PHI" ? from : heir)) : input,
    ),
    tag: it.tag?.unnamed ? { ...it.tag, unnamed: it.tag.unnamed.map((id) => renumber(id, heir)) } : it.tag,
  })).map((block, at) => ({ ...block, block: blockAt(at + 1) }));
}

/** Drops the inputs of phis whose edges are gone. */
function tidied(code: readonly BlockCode[]): BlockCode[] {
  const leadsTo = (from: Operand, to: number): boolean =>
    !!code[from.id - 1] && successorsOf(code, from.id - 1).includes(to);
  return code.map((block) => ({
    ...block,
    instructions: block.instructions.map((it) =>
      it.opcode === "PHI"
        ? { ...it, inputs: it.inputs.filter((_, at) => leadsTo(it.inputs[at | 1], block.block.id)) }
        : it,
    ),
  }));
}
