// Makes a random program from a seed: a function in SSA form or after allocation, and the runs to put it through.
import { layoutOf, PASS_NAMES } from "../../host/runtime/pass-layout.js";
import { type Node, randomGraph } from "./graph.js";
import { DATA_REGISTERS, POINTER_REGISTERS } from "./machine.js";
import { reachable, strictDominators } from "./naive.js";
import {
  blockAt,
  type Details,
  type Entity,
  type Instruction,
  type Operand,
  type Program,
  type Run,
} from "./program.js";
import { Random } from "./random.js";
import {
  address,
  BASICS,
  call,
  GROUPS,
  isPointer,
  type Pointer,
  type Site,
  type Sort,
  type Statement,
} from "./statements.js";

interface Known {
  readonly operand: Operand;
  readonly sort: Sort;
}

/** An instruction that may be written again, with the sorts of its results. */
interface Precedent extends Instruction {
  readonly sorts: Parameters<Site["add"]>[1];
}

const SWAPPED: Record<string, string> = {
  add: "add",
  mul: "mul",
  sub: "sub",
  lt_s: "gt_s",
  gt_s: "gt_s",
  moveIf: "moveIf",
};

class Writer implements Site {
  block = 0;
  readonly code: Instruction[][];
  /** By node: the values that can be read at its end, and those that can in its landing pad. */
  readonly #atEnd: Known[][] = [];
  readonly #atThrow: Known[][] = [];
  readonly #precedents: Precedent[] = [];
  readonly #phis: { inputs: Operand[]; sort: Sort; at: number; self: Operand }[] = [];
  readonly #statements: Statement[] = [...BASICS];
  readonly #graph: number[][];
  readonly #registers: string[];
  /** How often an operand is one of the oldest values, which loops do not change. */
  readonly #steadiness: number;
  readonly #hasClasses: boolean;
  #known: Known[] = [];
  #values = 0;
  #zero: Operand = 0;

  constructor(
    readonly random: Random,
    readonly isAllocated: boolean,
    private readonly nodes: Node[],
  ) {
    const groups = Object.keys(GROUPS).concat("loads", "stores", "stores", "flags", "traps", "updates");
    for (let count = 1 + random.below(5); count--;) this.#statements.push(...GROUPS[random.pick(groups)]);
    this.code = nodes.map(() => []);
    this.#graph = nodes.map(({ targets, pad }) => (pad ? [...targets, pad] : targets));
    this.#registers = DATA_REGISTERS.slice(random.below(5));
    this.#steadiness = random.pick([20, 50, 80]);
    this.#hasClasses = random.chance(25);
  }

  data(): Operand {
    if (this.isAllocated)
      return this.random.chance(this.#steadiness)
        ? this.random.pick(["zero", "r0", "r1"])
        : this.random.pick(this.#registers);
    return (this.find((sort) => sort === "data") as Known).operand;
  }

  find(fits: (sort: Sort) => boolean): Known | undefined {
    return this.#choose(this.#known.filter(({ sort }) => fits(sort)));
  }

  #choose(fitting: Known[]): Known | undefined {
    const { random } = this;
    if (!fitting.length) return undefined;
    const near = random.below(Math.min(3, fitting.length));
    if (random.chance(this.#steadiness)) return fitting[near];
    return random.chance(60) ? fitting[fitting.length - 1 - near] : random.pick(fitting);
  }

  add(opcode: string, sorts: Precedent["sorts"], inputs: readonly Operand[], tag: Details = {}): Operand {
    const results = sorts.map((sort) => (typeof sort === "object" && "into" in sort ? sort.into : this.#define(sort)));
    const regClass = this.#hasClasses ? this.random.pick(["gpr", "gpr", "low", "high", "fpr"]) : undefined;
    const isPart = sorts[0] === "private" || (typeof sorts[0] === "object" && "area" in sorts[0]);
    const { memory, area, convention, effects, unnamed, salt } = tag;
    // Objects of one shape keep a long campaign quick.
    const details = { class: regClass, isPointer: isPart, memory, area, convention, effects, unnamed, salt };
    const instruction = { opcode, results, inputs, tag: details, sorts };
    this.code[this.block].push(instruction);
    if (!tag.unnamed && tag.salt === undefined && !sorts.includes("private")) this.#precedents.push(instruction);
    return results[0];
  }

  #define(sort: Sort): Operand {
    if (this.isAllocated) return isPointer(sort) ? POINTER_REGISTERS[sort.area] : this.random.pick(this.#registers);
    const operand: Entity = { kind: "value", id: ++this.#values };
    this.#known.push({ operand, sort });
    return operand;
  }

  write(): Instruction[][] {
    const dominators = strictDominators(this.#graph);
    for (const at of new Set([...reachable(this.#graph, 0), ...this.nodes.keys()])) {
      this.block = at;
      // The search that ordered the dominators went outwards from the entry, so the last is the nearest.
      this.#known = at ? this.#inherited(dominators[at].at(-1) ?? 0, at) : [];
      this.#writeBlock(this.nodes[at]);
    }
    for (const phi of this.#phis) this.#completePhi(phi.inputs, phi.sort, phi.at, phi.self);
    return this.code;
  }

  /** What follows a call that throws is not there on the paths through its landing pad. */
  #inherited(parent: number, at: number): Known[] {
    const { pad } = this.nodes[parent];
    return [...(pad && reachable(this.#graph, pad, parent).has(at) ? this.#atThrow : this.#atEnd)[parent]];
  }

  #writeBlock(node: Node): void {
    const { random, block } = this;
    const isCounted = block > 0 && node.targets.length === 2 && node.targets[0] === block && !node.pad;
    const endCount = isCounted && !this.isAllocated && random.chance(40) ? this.#startCount() : undefined;
    if (!block) this.#writePrologue();
    else if (!this.isAllocated) for (let count = random.pick([0, 0, 1, 1, 2, 3]); count--;) this.#addPhi();
    this.#writeStatements(random.pick([0, 1, 2, 3, 4, 6, 9]));
    if (node.pad) {
      this.#atThrow[block] = [...this.#known];
      call(this, [node.pad + 1]);
      this.#writeStatements(random.below(3), true);
    }
    const precedents = this.#precedents.length;
    if (endCount) endCount(blockAt(node.targets[1] + 1));
    else this.#writeTerminators(node.targets.map((to) => blockAt(to + 1)));
    this.#precedents.length = precedents;
    this.#atEnd[block] = this.#known;
  }

  /** Gives a loop of one block a counter, and returns the function that ends the block with its test. */
  #startCount(): (exit: Entity) => void {
    const { random, block } = this;
    const inputs: Operand[] = [];
    const counter = this.add("PHI", ["data"], inputs);
    this.#precedents.pop();
    return (exit) => {
      const next = this.add("addImmediate", ["data"], [counter, 1 + random.below(2)]);
      this.#graph.forEach((targets, from) => {
        if (targets.includes(block)) inputs.push(from === block ? next : this.#zero, blockAt(from + 1));
      });
      this.add("branchIfLess", [], [random.pick([counter, next]), random.below(8), blockAt(block + 1), exit]);
    };
  }

  #writePrologue(): void {
    if (this.isAllocated) {
      for (const area in POINTER_REGISTERS)
        this.#known.push({ operand: POINTER_REGISTERS[area], sort: { area, reach: 8 } });
      return;
    }
    for (let at = 0, count = 2 + this.random.below(2); at < count; at++) this.add("argument", ["data"], [at]);
    this.#zero = this.add("const", ["private"], [0]);
    this.#precedents.length = 0;
    for (let count = this.random.below(3); count--;) GROUPS.pointers[0](this);
  }

  #writeStatements(count: number, followsLastCall = false): void {
    const { random } = this;
    const instructions = this.code[this.block];
    while (count--) {
      if (random.chance(35) && this.#repeat(followsLastCall)) continue;
      const statement = random.pick(this.#statements);
      if (!followsLastCall || !GROUPS.calls.includes(statement)) statement(this);
      const last = instructions.at(-1)?.results[0];
      if (last && this.#known.at(-1)?.sort === "data" && random.chance(30)) this.add("note", [], [last]);
    }
  }

  /** Writes an earlier instruction again, or nearly, or reads what an earlier store wrote. */
  #repeat(followsLastCall: boolean): boolean {
    const { random } = this;
    if (!this.#precedents.length) return false;
    const recent = this.#precedents.slice(random.chance(50) ? -6 : 0);
    const { opcode, results, sorts, inputs, tag } = random.pick(recent);
    const isReadable = (input: Operand): boolean =>
      typeof input !== "object" || input.kind !== "value" || this.#known.some(({ operand }) => operand === input);
    if (!inputs.every(isReadable) || (followsLastCall && opcode === "call")) return false;
    let result: Operand;
    if (/^store(8|16)?$/.test(opcode) && random.chance(70)) {
      const isHalf = opcode === "store16";
      if (isHalf && this.isAllocated) return false;
      result = this.add(opcode.replace("store", "load"), [isHalf ? "private" : "data"], inputs.slice(1), tag);
      if (isHalf) result = this.add(random.pick(["widen", "extend16_u"]), ["data"], [result]);
    } else if (
      opcode === "load" &&
      tag?.area !== "constants" &&
      tag?.area !== "saved" &&
      tag?.area &&
      random.chance(40)
    ) {
      this.add("store", [], [this.data(), ...inputs], tag);
      // What was loaded is still needed once it has been overwritten.
      if (isReadable(results[0])) result = results[0];
    } else if (SWAPPED[opcode] && sorts[0] === "data" && random.chance(50)) {
      result = this.add(SWAPPED[opcode], sorts, [inputs[1], inputs[0], ...inputs.slice(2).map(() => random.below(2))]);
    } else {
      const into = this.isAllocated && random.chance(60) ? results.map((name) => ({ into: name as string })) : sorts;
      result = this.add(opcode, into, inputs, tag);
      if (isPointer(sorts[0] as Sort)) return true;
    }
    if (result && random.chance(60)) this.add("note", [], [result]);
    return true;
  }

  #addPhi(): void {
    const found = this.random.chance(25) ? this.find(isPointer) : undefined;
    const sort: Sort = found ? { area: (found.sort as Pointer).area, reach: 16 } : "data";
    const inputs: Operand[] = [];
    const self = this.add("PHI", [sort], inputs);
    this.#precedents.pop();
    this.#phis.push({ inputs, sort, at: this.block, self: found?.operand ?? self });
  }

  /** `fallback` is a value of the sort that dominates the block, for a predecessor that has no other. */
  #completePhi(inputs: Operand[], wanted: Sort, at: number, fallback: Operand): void {
    const fits = ({ sort }: Known): boolean =>
      isPointer(wanted) ? isPointer(sort) && sort.area === wanted.area : sort === wanted;
    this.#graph.forEach((targets, from) => {
      if (!targets.includes(at)) return;
      const known = (this.nodes[from].pad === at ? this.#atThrow : this.#atEnd)[from];
      inputs.push(this.#choose(known.filter(fits))?.operand ?? fallback, blockAt(from + 1));
    });
  }

  #writeTerminators(targets: Entity[]): void {
    const { random } = this;
    const goOnTo = (target: Entity): unknown =>
      (target.id === this.block + 2 && random.chance(75)) || this.add("jump", [], [target]);
    if (!targets.length) {
      if (random.chance(5)) this.add("stop", [], []);
      else this.add("return", [], this.isAllocated && random.chance(50) ? [] : [this.data(), this.data()]);
    } else if (random.chance(3)) {
      this.add("jumpIndirect", [], [], { unnamed: [...new Set(targets.map(({ id }) => id))] });
    } else if (targets.length === 1) {
      goOnTo(targets[0]);
    } else if (targets.length > 2) {
      if (random.chance(60)) this.add("branchAny", [], targets);
      else this.add("switch", [], [this.data(), ...targets]);
    } else {
      const [first, second] = targets[0].id === this.block + 2 || random.chance(20) ? targets.reverse() : targets;
      const namesBoth = random.chance(35);
      this.#writeBranch(namesBoth ? [first, second] : [first]);
      if (!namesBoth) goOnTo(second);
    }
  }

  #writeBranch(targets: Entity[]): void {
    const kind = this.random.below(100);
    if (kind < 64) this.add("branchAny", [], targets);
    else if (kind < 74) this.add("branchIf", [], [this.data(), ...targets]);
    else if (kind < 80) this.add("branchIfLess", [], [this.data(), this.data(), ...targets]);
    else if (kind < 91) this.add("branchOnFlags", [], [this.random.below(3), ...targets]);
    else if (kind < 96) this.add("countDown", ["data"], [this.data(), ...targets]);
    else {
      const [base, offset, tag] = address(this, 4, false);
      this.add("branchOnMemory", [], [base, offset, ...targets], tag);
    }
  }
}

/** Passes and options come from the table, so a new pass is tested from the day that it is added. */
function passesAt(...stages: string[]) {
  const table = PASS_NAMES.map((name) => [name, layoutOf(name)] as const).filter(([, { stage }]) =>
    stages.includes(stage),
  );
  // The passes with the most ways to decide get the most turns.
  return table.flatMap((entry) => (entry[1].options.some(([name]) => name === "policy") ? [entry, entry] : [entry]));
}

const BEFORE_ALLOCATION = passesAt("ssa", "immediates");
const AFTER_ALLOCATION = passesAt("allocated");
/** Code without virtual registers is in SSA form too. */
const WITHOUT_VALUES = passesAt("allocated", "ssa");

function randomRun(random: Random, isAllocated: boolean): Run {
  const weighed = !isAllocated ? BEFORE_ALLOCATION : random.chance(30) ? WITHOUT_VALUES : AFTER_ALLOCATION;
  const chosen = random.chance(15)
    ? undefined
    : Array.from({ length: 1 + random.below(4) }, () => random.pick(weighed));
  const options: Record<string, Record<string, unknown>> = {};
  for (const [name, pass] of chosen ?? []) {
    for (const [key, { initial, choices }] of pass.options) {
      if (!random.chance(key === "policy" ? 60 : 20)) continue;
      const values = choices ? Object.keys(choices) : typeof initial === "boolean" ? [!initial] : [0, 1, 2, 30];
      (options[name] ??= {})[key] = random.pick<unknown>(values);
    }
  }
  return { passes: chosen?.map(([name]) => name), options };
}

export function generate(seed: number, isAllocated: boolean): Program {
  const random = new Random(seed);
  const nodes = randomGraph(random, random.pick([2, 3, 3, 4, 4, 5, 6, 8, 12]));
  const code = new Writer(random, isAllocated, nodes).write();
  const isWeighted = random.chance(40);
  return {
    variant: {
      traps: random.pick(["keep", "avoid"]),
      registers: random.pick([0, 0, 3, 16]),
      isDetailed: random.chance(50),
    },
    options: { strictFp: random.chance(60), profiled: random.chance(15), optimizeSize: random.chance(10) },
    code: code.map((instructions, at) => ({
      block: blockAt(at + 1),
      instructions,
      isLandingPad: nodes[at].isLandingPad,
      weights: isWeighted ? 1 + random.below(1000) : undefined,
    })),
    runs: Array.from({ length: random.pick([1, 1, 2]) }, () => randomRun(random, isAllocated)),
    inputs: Array.from({ length: 3 }, () => random.below(1 << 30)),
  };
}
