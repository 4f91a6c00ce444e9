// The name and the words of each kind of remark.
import { Overlap, Remark as Kind } from "../../assembly/abi/remarks.js";
import { isWasm, type Provenance } from "../machine/provenance.js";
import type { Change, Reason } from "./remark.js";

/** What an instruction is, where that decides the advice. */
export type Noun = "call" | "store" | "load";

/** What a remark's words can draw on. */
export interface Facts {
  readonly frontEnd: Provenance["frontEnd"];
  readonly pass: string;
  readonly noun?: Noun;
  /** The name of the block that the instruction is in after the pass. */
  readonly block?: string;
  /** Such as "the store at line 12". */
  readonly other?: string;
  readonly isOtherOrdered: boolean;
  readonly hasMoved: boolean;
  readonly isGone: boolean;
  readonly isCopy: boolean;
  readonly amount: number;
  /** The name of the physical register that `amount` may stand for. */
  readonly register?: string;
  /** How many registers the file of the instruction's result has. */
  readonly limit?: number;
}

interface Wording {
  readonly name: Change | Reason;
  readonly words: (facts: Facts) => string;
  readonly hasAmount?: true;
}

const REFUSALS: Readonly<Record<string, string | undefined>> = {
  licm: "not hoisted",
  "post-ra-licm": "not hoisted",
  cse: "not merged",
  "load-pre": "not removed",
  dce: "not removed",
  sink: "not sunk",
  "loop-sink": "not sunk",
  promote: "not kept in a register",
  dse: "not removed",
  inline: "not inlined",
  peel: "its loop is not peeled",
  unswitch: "not decided before the loop",
  "const-hoist": "constant not hoisted",
  "phi-constants": "constant not shared",
};

export function refusalOf(facts: Facts): string {
  if (facts.pass === "promote" && facts.noun === "store") return "not deferred";
  return hoists(facts) && facts.hasMoved ? "not hoisted further" : (REFUSALS[facts.pass] ?? "left alone");
}

const to = ({ block }: Facts): string => (block ? `, to ${block}` : "");
const hoists = ({ pass }: Facts): boolean => pass.endsWith("licm");

const sharedMemory = (overlap: Overlap): string =>
  overlap === Overlap.Partial ? "some of the same bytes" : "the same address";

function ordinal(count: number): string {
  const suffix = Math.floor(count / 10) % 10 === 1 ? undefined : [undefined, "st", "nd", "rd"][count % 10];
  return `${count}${suffix ?? "th"}`;
}

type Estimate = Kind.BlockFrequency | Kind.Loop | Kind.LoopPressure | Kind.BlockCost;

/** The type makes sure that no kind of remark is left without words. */
export const WORDINGS: Readonly<Record<Exclude<Kind, Estimate>, Wording> & Partial<Record<Estimate, never>>> = {
  [Kind.Hoisted]: { name: "hoisted", words: (facts) => `hoisted out of the loop${to(facts)}` },
  [Kind.Unfolded]: { name: "unfolded", words: () => "its constant load is split off, and hoisted out of the loop" },
  [Kind.Merged]: {
    name: "merged",
    words: ({ other = "an earlier instruction" }) => `merged with ${other}, which has the same value`,
  },
  [Kind.Lifted]: {
    name: "lifted",
    words: (facts) => `moved up${to(facts)}, where it also serves ${facts.other ?? "a repeat"}`,
  },
  [Kind.Forwarded]: {
    name: "forwarded",
    words: ({ other = "a store" }) => `takes the value that ${other} has written, with no load`,
  },
  [Kind.Joined]: { name: "joined", words: () => "replaced by a phi of the values that its predecessors have" },
  [Kind.Sunk]: {
    name: "sunk",
    hasAmount: true,
    words: (facts) =>
      facts.amount > 1
        ? `sunk to ${facts.amount} places that together run less often`
        : `sunk to ${facts.block ?? "a block"}, where it is needed`,
  },
  [Kind.SunkIntoLoop]: { name: "sunk-into-loop", words: () => "sunk into the loop, next to its users" },
  [Kind.Dead]: { name: "dead", words: () => "removed, since nothing needs its result" },
  [Kind.Promoted]: { name: "promoted", words: () => "its location is now kept in a register" },
  [Kind.DeadStore]: {
    name: "dead-store",
    words: ({ other = "a later store" }) => `removed, since ${other} overwrites it before anything reads it`,
  },
  [Kind.Folded]: {
    name: "folded",
    words: ({ other, pass, isGone, isCopy }) => {
      if (isCopy && isGone) return "removed, since its users can read what it copies";
      if (other) return `folded, since it has the value of ${other}`;
      if (pass === "read") return isGone ? "folded to a constant" : "rewritten into this simpler form";
      return "folded to something simpler";
    },
  },
  [Kind.Threaded]: { name: "threaded", words: () => "one way into its block decides it, and now goes straight on" },
  [Kind.Narrowed]: {
    name: "narrowed",
    words: ({ other = "an input" }) => `it skips ${other}, which changes none of the bits that it needs`,
  },
  [Kind.Unboxed]: { name: "unboxed", words: () => "it now carries the contents of its box" },
  [Kind.Inlined]: { name: "inlined", words: () => "the code of the function that it called stands in its place" },
  [Kind.Split]: { name: "split", words: () => "each of its conditions now has a branch of its own" },
  [Kind.Memoized]: { name: "memoized", words: () => "it now keeps its result until its arguments change" },
  [Kind.Peeled]: {
    name: "peeled",
    hasAmount: true,
    words: ({ amount, other }) =>
      `the first trip of this loop now runs before it, as a copy of ${amount} instructions` +
      (other ? `, since ${other} may trap and so cannot simply be hoisted` : ""),
  },
  [Kind.Rotated]: {
    name: "rotated",
    words: () => "this test is now made once before the loop, and then at its bottom",
  },
  [Kind.Halved]: { name: "halved", words: () => "its two halves are now stored apart, so that no box is made" },
  [Kind.Shared]: {
    name: "shared",
    words: ({ other = "another" }) => `this exit now shares ${other} with the others that end in the same way`,
  },
  [Kind.Reduced]: {
    name: "reduced",
    words: () => "this product is now a variable that grows by its stride on each trip",
  },
  [Kind.Unrolled]: {
    name: "unrolled",
    hasAmount: true,
    words: ({ amount }) => `its loop is unrolled, so that ${amount} trips run with no test between them`,
  },
  [Kind.GuardHoisted]: {
    name: "guard-hoisted",
    words: () => "its condition does not change, so it is tested once before the loop",
  },
  [Kind.ConstantShared]: {
    name: "constant-shared",
    hasAmount: true,
    words: ({ other = "another instruction", amount }) =>
      `its constant is built once${amount > 1 ? ` for ${amount} uses` : ""}, by ${other}`,
  },
  [Kind.Rebased]: {
    name: "rebased",
    hasAmount: true,
    words: ({ other = "a shared base", amount }) =>
      `its constant is now ${other} ${amount < 0 ? "minus" : "plus"} ${Math.abs(amount)}`,
  },
  [Kind.PhiConstant]: {
    name: "phi-constant",
    words: ({ other = "a register" }) => `its constant input now comes from ${other}`,
  },

  [Kind.Clobbered]: {
    name: "clobbered",
    words: ({ other = "a store or a call", amount, isOtherOrdered }) => {
      if (isOtherOrdered) return `may not pass ${other}, which is volatile or atomic`;
      return amount ? `${other} writes ${sharedMemory(amount)}` : `may be overwritten by ${other}`;
    },
  },
  [Kind.Observed]: {
    name: "observed",
    words: ({ other = "another access", amount }) =>
      amount ? `${other} uses ${sharedMemory(amount)}` : `its memory may be read or written by ${other}`,
  },
  [Kind.MayTrap]: {
    name: "may-trap",
    words: (facts) => {
      if (facts.other) return `may trap, and ${facts.other} must come first`;
      return hoists(facts) ? "may trap, and the loop may not run it" : "may trap, and the trap must stay where it is";
    },
  },
  [Kind.TrapIntervenes]: {
    name: "trap-intervenes",
    words: ({ other = "a later instruction" }) => `memory must be up to date if ${other} traps`,
  },
  [Kind.ConditionalStore]: {
    name: "conditional-store",
    words: () => "only some paths store, and this memory may gain no new store",
  },
  [Kind.HasEffects]: {
    name: "has-effects",
    words: ({ noun }) => (noun === "call" ? "the call may have effects" : "it has side effects"),
  },
  [Kind.Undescribed]: { name: "undescribed", words: () => "nothing is said of what its opcode does" },
  [Kind.Ordered]: {
    name: "ordered",
    words: ({ frontEnd }) =>
      isWasm(frontEnd) ? "it is atomic" : "it is volatile or atomic, or nothing is known about its memory",
  },
  [Kind.InputStays]: {
    name: "input-stays",
    words: ({ other = "an instruction" }) => `needs ${other}, which stays in the loop`,
  },
  [Kind.PhysicalRegister]: {
    name: "physical-register",
    words: ({ register }) => `it uses ${register ? `$${register}` : "a physical register"}, which is not free`,
  },
  [Kind.ClassMismatch]: {
    name: "class-mismatch",
    words: ({ other = "the earlier instruction" }) => `no register class suits both it and ${other}`,
  },
  [Kind.Forbidden]: { name: "forbidden", words: () => "the target forbids it for this opcode" },
  [Kind.NoPreheader]: { name: "no-preheader", words: () => "no block can be put in front of the loop" },
  [Kind.Pressure]: {
    name: "pressure",
    hasAmount: true,
    words: ({ amount, limit, pass }) => {
      if (pass === "sink") return "its inputs would need more registers than its result does";
      if (!amount || (limit && amount <= limit)) return "registers are too scarce for what it would save";
      if (limit && amount > limit + 1) return `the loop would need ${amount} registers, and the target has ${limit}`;
      const article = /^(?:8|11$|18$)/.test(String(amount)) ? "an" : "a";
      return `would need ${article} ${ordinal(amount)} register${limit ? `, and the target has ${limit}` : ""}`;
    },
  },
  [Kind.AcrossCall]: {
    name: "across-call",
    words: ({ other = "the earlier instruction" }) =>
      `keeping the value of ${other} across a call costs more than computing it again`,
  },
  [Kind.Cheap]: {
    name: "cheap",
    words: ({ other, pass }) => {
      if (pass === "const-hoist") return "sharing it would save nothing";
      if (pass === "strides")
        return "a variable would slow V8's baseline tier; the option `strides.always` accepts that";
      return `doing it here costs no more than keeping ${other ? `the value of ${other}` : "its value"}`;
    },
  },
  [Kind.NotColder]: {
    name: "not-colder",
    words: ({ pass, other = "an earlier access" }) =>
      pass === "load-pre"
        ? `${other} has the value, but too many paths would need a load of their own`
        : "the new place would not run less often",
  },
  [Kind.LoneConstant]: {
    name: "lone-constant",
    words: () => "no other use can share it, and no colder block can build it",
  },
  [Kind.Disabled]: { name: "disabled", words: () => "an option of the pass forbids it" },
  [Kind.OverBudget]: {
    name: "over-budget",
    words: ({ pass }) => {
      if (pass === "memoize")
        return "the function has as many such calls as the option `memoize.limit` or its size allows";
      return pass === "peel" || pass === "unswitch" || pass === "full-unroll"
        ? `the loop cannot be copied, or is larger than the option \`${pass}.limit\` allows`
        : "the pass has reached its limit on work for this function";
    },
  },
};
