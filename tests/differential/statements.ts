// The kinds of instruction that the generator writes. Each function draws from a few kinds only, and often repeats
// itself, since passes have nothing to do in code that is random through and through.
import { BINARY, CONVENTIONS, DATA_REGISTERS, startOf } from "./machine.js";
import type { Details, Entity, Facts, Operand } from "./program.js";
import type { Random } from "./random.js";

/**
 * What a value is known to be. A `private` one is only for the statement that made it.
 * A pointer lies at most `reach` bytes into its area, and exactly `offset` bytes if that is known.
 */
export type Sort = "data" | "private" | Pointer;
export interface Pointer {
  readonly area: string;
  readonly reach: number;
  readonly offset?: number;
}

/** The place where the next instruction goes. */
export interface Site {
  readonly random: Random;
  readonly block: number;
  readonly isAllocated: boolean;
  /** An operand that can be read here. */
  data(): Operand;
  find(fits: (sort: Sort) => boolean): { operand: Operand; sort: Sort } | undefined;
  /** Appends an instruction with a result of each sort, or with these registers as results. */
  add(
    opcode: string,
    results: readonly (Sort | { into: string })[],
    inputs: readonly Operand[],
    tag?: Details,
  ): Operand;
}

const POINTED_TO = ["left", "left", "right", "other", "constants", "frame"];
const TYPES: Record<string, string> = { left: "integer", right: "float", other: "small integer", frame: "any" };
const SCOPES = ["left", "right", "other", "frame"];
const PLAIN_BINARY = Object.keys(BINARY).filter((name) => !BINARY[name].mayTrap);
const NUMBERS = [0, 1, 2, 3, 4, 8, -1, 31, 32, 255, 0x12345, 0x12349, 0x12351, 0x7654321, 0x7654300, -(2 ** 31)];
const slot = (id: number): Entity => ({ kind: "slot", id });
export const isPointer = (sort: Sort): sort is Pointer => typeof sort === "object";

function newPointer(site: Site): void {
  const area = site.random.pick(site.isAllocated ? POINTED_TO.slice(0, -1) : POINTED_TO);
  const offset = site.random.pick([0, 0, 4, 8]);
  if (area === "frame") site.add("addressOf", [{ area, reach: 0, offset: 0 }], [slot(1)]);
  else site.add(site.random.pick(["const", "big"]), [{ area, reach: offset, offset }], [startOf(area) + offset]);
}

export function pointer(site: Site, isWritten: boolean): { operand: Operand; sort: Pointer } {
  for (; ; newPointer(site)) {
    const found = site.find((sort) => isPointer(sort) && !(isWritten && sort.area === "constants"));
    if (found) return found as { operand: Operand; sort: Pointer };
  }
}

/** Some of what is true of an access to this area. */
function factsOf(random: Random, area: string, size: number, offset: number | undefined, inBounds: boolean): Details {
  const region = random.maybe(65, area === "left" || area === "right" ? random.pick([area, area, "heap"]) : area);
  const isScoped = SCOPES.includes(area) && random.chance(20);
  const memory: Facts = {
    size: random.maybe(90, size) as number,
    region,
    regionOffset:
      region && offset !== undefined ? random.maybe(70, offset + (region === "heap" ? startOf(area) : 0)) : undefined,
    type: random.maybe(25, TYPES[area]),
    scopes: isScoped ? [SCOPES.indexOf(area)] : undefined,
    excludes: isScoped ? [0, 1, 2, 3].filter((scope) => SCOPES[scope] !== area) : undefined,
    volatile: area !== "constants" && random.chance(3),
    readOnly: area === "constants" && random.chance(85),
    neverTraps: inBounds && random.chance(70),
    unshared: random.chance(70),
  };
  return { memory, area };
}

/** A base, an offset and the facts for them. */
export function address(site: Site, size: number, isWritten: boolean, slack = 0): [Operand, number, Details] {
  const { random } = site;
  const offset = random.pick(size === 4 || random.chance(50) ? [0, 0, 0, 4, 4, 8] : [1, 2, 3, 6]) & (slack ? 4 : 15);
  const kind = random.below(100);
  // It may point anywhere, and may trap.
  if (kind < 7) return [site.data(), offset, { memory: { size, inBounds: random.chance(30) } }];
  if (kind < 17 && !slack) {
    const id = random.pick([1, 2, 2, 3]);
    return [slot(id), offset, id === 1 ? factsOf(random, "frame", size, offset, true) : { memory: { size } }];
  }
  const { operand, sort } = pointer(site, isWritten);
  if (kind < 19) return [operand, offset, {}];
  // Facts that are false wherever the access runs. They must not leak to other accesses.
  if (kind < 20) return [operand, offset, factsOf(random, random.pick(SCOPES), size, undefined, true)];
  // The options hold a part of the address, so the inputs look like those of another.
  if (kind < 26 && !slack) return [operand, 0, { memory: { size, offset }, area: sort.area }];
  const known = sort.offset === undefined || slack ? undefined : sort.offset + offset;
  return [operand, offset, factsOf(random, sort.area, size, known, true)];
}

function load(site: Site, opcode: string, size: number, sort: Sort = "data"): Operand {
  const [base, offset, tag] = address(site, size, false);
  return site.add(opcode, [sort], [base, offset], tag);
}

function store(site: Site, opcode: string, size: number, results: Sort[] = []): void {
  const [base, offset, tag] = address(site, size, true);
  site.add(opcode, results, [site.data(), base, offset], tag);
}

export function call(site: Site, unnamed?: number[]): void {
  const { random } = site;
  const regions = (): string[] => ["left", "right", "heap", "other", "frame"].filter(() => random.chance(20));
  const effects = random.maybe(50, { reads: regions(), writes: regions() });
  const inputs = site.isAllocated && random.chance(30) ? [] : [site.data()];
  site.add("call", ["data"], inputs, { convention: random.pick(Object.keys(CONVENTIONS)), effects, unnamed });
}

const operandOrNumber = (site: Site): Operand => (site.random.chance(30) ? site.random.pick(NUMBERS) : site.data());
const unary = (opcode: string) => (site: Site) => site.add(opcode, ["data"], [site.data()]);
const binary = (opcode: string) => (site: Site) => site.add(opcode, ["data"], [site.data(), site.data()]);

export type Statement = (site: Site) => unknown;

/** Every function has these. */
export const BASICS: Statement[] = [
  (site) => site.add(site.random.pick(PLAIN_BINARY), ["data"], [site.data(), operandOrNumber(site)]),
  (site) => site.add("note", [], [site.data()]),
];

/** A function has some of these groups. */
export const GROUPS: Record<string, Statement[]> = {
  arithmetic: [
    binary("add"),
    binary("mul"),
    unary("slow"),
    unary("eqz"),
    (site) => site.add("pair", ["data", "data"], [site.data(), site.data()]),
    (site) => site.add("select", ["data"], [site.data(), site.data(), site.data()]),
  ],
  constants: [
    (site) => site.add(site.random.pick(["const", "big"]), ["data"], [site.random.pick(NUMBERS)]),
    (site) => site.add(site.random.pick(PLAIN_BINARY), ["data"], [site.data(), site.random.pick(NUMBERS)]),
  ],
  copies: [unary("COPY"), (site) => site.add("debug", [], [site.data()])],
  traps: [binary("div_s"), (site) => site.add("rem_u", ["data"], [site.data(), operandOrNumber(site)])],
  flags: [
    (site) => site.add("compare", [], [site.data(), site.data()]),
    binary("addFlags"),
    (site) => site.add("getFlags", ["data"], []),
    (site) => site.add("clear", ["data"], []),
    (site) => (site.random.chance(40) ? binary("addCarry")(site) : undefined),
    (site) => site.add("moveIf", ["data"], [site.data(), site.data(), site.random.below(2)]),
  ],
  registers: [
    (site) => site.add("COPY", [{ into: site.random.pick(DATA_REGISTERS.slice(4)) }], [site.data()]),
    (site) => site.add("slow", [{ into: site.random.pick(DATA_REGISTERS.slice(4)) }], [site.data()]),
    (site) => site.add(site.random.pick(["COPY", "slow"]), ["data"], [site.random.pick(DATA_REGISTERS.slice(4))]),
  ],
  reserved: [
    (site) => site.add("slow", ["data"], [site.random.pick(["sp", "thread", "zero", "table"])]),
    (site) =>
      site.random.chance(40) && site.add("slow", [{ into: site.random.pick(["sp", "thread", "zero"]) }], [site.data()]),
  ],
  rounding: [
    unary("round"),
    (site) => site.random.chance(30) && site.add("extend8_u", [{ into: "mode" }], [site.data()]),
    (site) => site.random.chance(30) && unary("inexact")(site),
  ],
  loads: [(site) => load(site, "load", 4), (site) => load(site, "load", 4)],
  stores: [(site) => load(site, "load", 4), (site) => store(site, "store", 4)],
  // A location is read and then written, perhaps just before a trap.
  updates: [
    (site) => {
      const isSpilled = site.isAllocated && site.random.chance(60);
      const [base, offset, tag] = isSpilled ? [slot(2), 0, { memory: { size: 4 } }] : address(site, 4, true);
      site.add("note", [], [site.add("load", ["data"], [base, offset], tag)]);
      site.add("store", [], [site.data(), base, offset], tag);
      if (site.random.chance(40)) binary("div_s")(site);
    },
  ],
  narrow: [
    (site) => load(site, "load8", 1),
    (site) => store(site, "store8", 1),
    (site) => store(site, "store16", 2),
    (site) => {
      if (site.isAllocated) return;
      const half = load(site, "load16", 2, "private");
      const passed = site.random.chance(30) ? site.add("COPY", ["private"], [half]) : half;
      site.add(site.random.pick(["widen", "extend16_u"]), ["data"], [passed]);
    },
  ],
  unusualMemory: [
    (site) => load(site, "loadOpaque", 4),
    (site) => store(site, "storeOpaque", 4),
    (site) => site.random.chance(40) && store(site, "exchange", 4, ["data"]),
    (site) => {
      const [base, offset, tag] = address(site, 4, false);
      site.add("addMemory", ["data"], [site.data(), base, offset], tag);
    },
    (site) => {
      const [base, offset, tag] = address(site, 4, false, 4);
      site.add("loadIndexed", ["data"], [base, site.data(), offset / 4], tag);
    },
  ],
  pointers: [
    newPointer,
    (site) => {
      const { operand, sort } = pointer(site, false);
      const step = site.random.pick([0, 4, 8]);
      if (site.isAllocated || sort.reach + step > 16) return;
      const moved = {
        area: sort.area,
        reach: sort.reach + step,
        offset: sort.offset === undefined ? undefined : sort.offset + step,
      };
      site.add(step ? site.random.pick(["addImmediate", "add"]) : "COPY", [moved], step ? [operand, step] : [operand]);
    },
    (site) => {
      const { operand, sort } = pointer(site, false);
      if (site.isAllocated || sort.reach > 4) return;
      site.add(
        "add",
        [{ area: sort.area, reach: sort.reach + 4 }],
        [operand, site.add("and", ["private"], [site.data(), 4])],
      );
    },
  ],
  savedTable: [
    (site) => {
      const tag = { memory: { size: 4, region: site.random.maybe(70, "saved") }, area: "saved" };
      const offset = site.random.pick([0, 4]);
      if (site.random.chance(25)) site.add("load", ["data"], ["table", offset], tag);
      else site.add("store", [], [site.random.pick([7, 9, "table"]), "table", offset], tag);
    },
  ],
  calls: [(site) => (site.random.chance(85) ? call(site) : site.add("fence", [], []))],
  unmergeable: [
    (site) => site.add("fresh", ["data"], [site.data()], { salt: site.random.below(1000) }),
    (site) => site.add("ballot", ["data"], [site.data()], { salt: site.block }),
  ],
};
