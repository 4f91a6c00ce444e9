export interface Mutation {
  /** What goes wrong once the check is broken. */
  readonly fault: string;
  /** Below assembly/. */
  readonly file: string;
  /** A condition that occurs exactly once in the file. */
  readonly check: string;
  /** What the broken condition always says. */
  readonly says: boolean;
}

const inFile = (file: string, ...entries: [fault: string, check: string, says: boolean][]): Mutation[] =>
  entries.map(([fault, check, says]) => ({ fault, file, check, says }));

export const MUTATIONS: Mutation[] = [
  ...inFile(
    "transform/hoistable.ts",
    ["licm hoists a trap that may not run", "!certain && mayTrap(instr)", false],
    ["licm hoists a store that the loop reads or overwrites", "loopMayTouch(loop, instr)", false],
  ),
  ...inFile(
    "analysis/loop-effects.ts",
    ["licm hoists a dead write over live flags", "isLiveInto(register, loop.header)", false],
    ["licm hoists a read of a register that the loop writes", "loopMayWrite(loop, register)", false],
  ),
  ...inFile("analysis/loop-effects.ts", [
    "licm hoists a load past a store",
    "mayClobber(effects.writers[at], load, loadRuns)",
    false,
  ]),
  ...inFile(
    "analysis/certainty.ts",
    ["a block on one arm of a branch counts as certain to run", "!certainty.onEveryPath[block]", false],
    [
      "a trap moves ahead of a store or another trap",
      "instr.is(Trait.Stores | Trait.FpException) || traps(instr)",
      false,
    ],
  ),
  ...inFile("analysis/alias.ts", ["accesses that overlap in part count as apart", "u32(a - b) < bSize", false]),
  ...inFile("analysis/places.ts", ["a region counts as apart from one within it", "lower > upper", false]),
  ...inFile("analysis/memory-paths.ts", ["a load passes a call or a fence", "isBarrier(writer)", false]),
  ...inFile("analysis/registers.ts", ["a landing pad's registers count as dead", "!mayThrow", true]),
  ...inFile("analysis/expression.ts", [
    "cse swaps inputs without flipping the condition",
    "(operands.value[x] ^ operands.value[y]) != byteOf(rule, CommuteByte.Flip)",
    false,
  ]),
  ...inFile(
    "passes/cse/merge.ts",
    ["cse reuses a load across a store", "mayChangeBetween(earlier, instr)", false],
    ["cse merges convergent instructions across blocks", "instr.is(Trait.Convergent)", false],
  ),
  ...inFile("passes/cse/stores.ts", [
    "cse forwards a store that has been overwritten",
    "mayChangeBetween(store, load)",
    false,
  ]),
  ...inFile("passes/cse/index.ts", ["cse reuses a value that a throw skips", "mayBeSkipped(other)", false]),
  ...inFile("passes/cse/physical.ts", ["cse reuses flags that have changed", "writesRegister(at, op.physical)", false]),
  ...inFile("passes/cse/partial.ts", [
    "cse lifts a trap above a branch",
    "instr.is(Trait.Loads | Trait.MayTrap | Trait.Convergent)",
    false,
  ]),
  ...inFile("machine/load-pre.ts", [
    "load-pre ignores a store after the join",
    "mayChangeSinceStart(join, load)",
    false,
  ]),
  ...inFile(
    "passes/sink.ts",
    ["sink moves a load past a store", "mayChangeBefore(instr, block)", false],
    ["sink drops a trap that is behaviour", "traps(instr)", false],
  ),
  ...inFile("machine/loop-sink.ts", [
    "loop-sink moves a load into a loop that writes it",
    "!instr.is(Trait.ConstantLoad)",
    false,
  ]),
  ...inFile("passes/dce.ts", ["dce removes a trap that is behaviour", "traps(instr)", false]),
  ...inFile(
    "machine/post-ra-licm.ts",
    ["post-ra-licm overwrites a register that is live into the loop", "register.touches(scan.liveIntoHeader)", false],
    ["post-ra-licm hoists a reload of a slot that the loop stores", "scan.storedIn[base.slot] != loop", true],
  ),
  ...inFile(
    "passes/peel.ts",
    ["peel reuses a load that the loop overwrites", "reads && loopClobberer(loop, instr, false)", false],
    ["peel reuses what the first trip may skip", "!dominates(block, latch)", false],
    ["peel drops a test that varies", "branch.start.readsVirtual && hasInvariantInputs(branch, loop, 0)", true],
  ),
  ...inFile(
    "passes/unswitch.ts",
    ["unswitch decides a branch on another condition", "!haveSameCondition(branch, chosen[loop])", false],
    ["unswitch takes a condition from inside the loop", "isIn(loop, op.reg.block)", false],
  ),
  ...inFile(
    "wasm/passes/full-unroll/trial.ts",
    ["full-unroll takes one of two values that may meet", "!agrees", false],
    ["full-unroll decides a branch that is open", "!(condition.kind & Kind.Constant)", false],
  ),
  ...inFile("wasm/passes/memoize.ts", ["memoize keeps what was read from memory", "call.is(Trait.Loads)", false]),
  ...inFile(
    "wasm/emit/trees.ts",
    ["the emitter reorders effects", "trees.ordered == def", true],
    ["the emitter computes a value after its first use", "trees.passed[reg] == regs.useCount[reg]", true],
    ["the emitter frees a local that the next trip reads", "shared < trees.depth", false],
  ),
  ...inFile("wasm/emit/stack.ts", [
    "the emitter takes values off the stack in the wrong order",
    "slot <= below",
    false,
  ]),
  ...inFile("wasm/emit/coalesce.ts", [
    "the emitter gives two live values one local",
    "webs.range[large].overlaps(webs.range[small])",
    false,
  ]),
  ...inFile("wasm/emit/locals.ts", [
    "the emitter packs a value into a hole that is too small",
    "ranges[local].overlaps(range)",
    false,
  ]),
  ...inFile("wasm/emit/ranges.ts", [
    "the emitter relies on a local that is overwritten on the way",
    "obstacle.meets(steps.start[node], walk.until[node])",
    false,
  ]),
  ...inFile(
    "wasm/emit/copies.ts",
    ["the emitter copies early into a local that is in use", "!range.meets(end - 1, end)", true],
    ["the emitter copies ahead of a branch whose other way minds", "rangeOf(copy.to).meets(other, other + 1)", false],
  ),
  ...inFile(
    "wasm/emit/control.ts",
    ["the emitter leaves out a block that makes copies", "hasWork(jumpOf(node))", false],
    ["the emitter makes an else of a block with two ways in", "control.edgeCount[skipTo] > 1", false],
  ),
  ...inFile("passes/dse/index.ts", ["dse removes a store that a load reads", "mayRead(spare, ahead[at])", false]),
  ...inFile(
    "passes/promote/events.ts",
    [
      "promote ignores an access that overlaps its location",
      "mayOverlapAt(address, TOUCHES, other, TOUCHES, false)",
      false,
    ],
    ["promote defers a store past a trap", "!isSafe && traps(instr)", false],
    ["promote keeps a store from a call that throws", "mayNotReturn(instr)", false],
  ),
  ...inFile(
    "passes/promote/safety.ts",
    ["promote takes a sum that wraps for one that does not", "seen.ownOffset >= location(same).modelOffset", true],
    ["promote trusts a region for a cell that a run never accesses", "!reliesOnRegion(own)", true],
  ),
  ...inFile("passes/promote/flows.ts", ["promote loses a store at a join", "!to.isExit", false]),
  ...inFile("passes/promote/pointers.ts", [
    "promote takes a pointer that drifts for a fixed one",
    "other.offset != offset",
    false,
  ]),
  ...inFile("passes/cse/widths.ts", [
    "cse forwards a store to a load that only meets it",
    "written.contains(read)",
    true,
  ]),
  ...inFile("wasm/passes/rotate.ts", ["rotate runs an effect twice", "instr.is(RUNS_ONCE)", false]),
  ...inFile(
    "wasm/passes/share-exits.ts",
    ["share-exits takes stores to two places for one", "operands.value[x] != operands.value[y]", false],
    ["share-exits gives an exit the result of a call that it drops", "userOf(a) != userOf(b)", false],
  ),
  ...inFile("wasm/passes/dispatch.ts", [
    "dispatch passes by the work before a table",
    "firstOrdinary(header) != table",
    false,
  ]),
  ...inFile(
    "wasm/passes/strides.ts",
    ["strides takes a step that changes for a constant one", "loop.contains(other.block)", false],
    ["strides takes a shift by the product for a shift of it", "user.start.next.reg == last.result", true],
  ),
  ...inFile("wasm/emit/speculation.ts", [
    "a frame's loads share the test of the first",
    "lastByteOf(load) > lastByteOf(highest)",
    false,
  ]),
  ...inFile("wasm/passes/exit-stores.ts", [
    "exit-stores drops the lower half of a tag",
    "i32(constant.integer)",
    false,
  ]),
  ...inFile(
    "analysis/evaluate.ts",
    ["fold orders a NaN", "a != a || b != b", false],
    ["fold evaluates a truncation that traps", "!mayTrapAsConversion(operation)", true],
  ),
  ...inFile(
    "transform/match.ts",
    ["a rule takes two values for one", "boundTo(term).reg == op.reg", true],
    ["a rule ignores its condition", "calculate(NumberType.I32)", true],
  ),
  ...inFile("transform/numbering.ts", [
    "a value is reused where it has not been computed",
    "!dominates(other.block, instr.block)",
    false,
  ]),
  ...inFile("passes/fold/index.ts", [
    "fold decides a branch by one that need not have run",
    "dominates(folding.knownBelow[input.reg], branch.block)",
    true,
  ]),
  ...inFile(
    "analysis/transfer.ts",
    ["the range of a sum may lap itself", "a.span <= mask - b.span", true],
    ["the range of a shift may lap itself", "a.span <= mask >> shift", true],
    ["any NaN counts as canonical", "a.isTame && b.isTame", true],
    ["a fraction or -0 counts as whole", "reinterpret<i64>(f64(i64(value))) == bits", true],
    ["a sum of floats counts as exact at any size", "fact.mostSigned <= LARGEST_WHOLE", true],
  ),
  ...inFile(
    "analysis/fact.ts",
    ["prove takes <= for <", "!(outcomes & Outcome.Equal)", true],
    ["the signed and unsigned orders count as one", "!((a.maybe | b.maybe) & a.sign)", true],
  ),
  ...inFile(
    "passes/prove/conditions.ts",
    ["prove keeps a condition beyond its branch", "!dominates(newest.scope, block)", false],
    ["prove takes one value's relation for another's", "relation.other == input.plus(swap ^ 1).reg", true],
  ),
  ...inFile("passes/prove/phis.ts", [
    "prove stops while an assumption still grows",
    "grow(phi, fact, regs.def[input.op.reg])",
    false,
  ]),
  ...inFile(
    "passes/prove/operands.ts",
    [
      "prove moves a sum that wraps into an offset",
      "factOf(sum.start.next, NumberType.I32).most(0) + step > u32.MAX_VALUE",
      false,
    ],
    ["prove skips the extension of a sum that overflows", "wide.mostSigned > i32.MAX_VALUE", false],
  ),
  ...inFile("passes/prove/index.ts", ["prove removes a division that may trap", "!instr.is(Trait.MayTrap)", true]),
  ...inFile("passes/prove/whole.ts", ["prove wraps a float that would saturate", "fact.leastSigned < least", false]),
  ...inFile("passes/prove/index.ts", ["prove threads a way that does not decide the branch", "position >= 0", true]),
  ...inFile("transform/repair.ts", ["a repair leaves a use with its old definition", "reg != op.reg", false]),
  ...inFile(
    "passes/narrow.ts",
    ["narrow misses a demand that comes round a loop", "dominators.start[op.reg.block] >= at", false],
    ["narrow forgets the sign that a shift copies", "operation == Computes.ShiftRightSigned", false],
    ["narrow skips a sum whose carry matters", "operation <= Computes.Subtract", false],
  ),
  ...inFile("wasm/passes/unbox.ts", [
    "unbox leaves a use without its box",
    "isIn(web, operands.user[use].result)",
    true,
  ]),
  ...inFile("wasm/passes/split.ts", [
    "split takes an and of any bits for one of conditions",
    "!isCondition(joined, MOST_LEVELS)",
    false,
  ]),
  ...inFile(
    "wasm/survey.ts",
    ["inference: a callee that may trap always returns", "traits & Trait.MayTrap", false],
    ["inference: a callee's store counts as a load", "(traits & Trait.Stores) != 0", false],
    ["inference: every access of a callee is in bounds", "isWithinMinimum(op, code, position)", true],
    ["inference: a callee does not read its globals", "global.isMutable", false],
    ["inference: no global is ever written", "global.isWritten || writes", false],
    ["inference: a callee's own callees do nothing", "callee == func", true],
    ["inference: a callee's indirect calls and atomics do nothing", "op != Op.Throw && op != Op.ThrowRef", false],
  ),
  ...inFile("wasm/passes/inline.ts", ["inlining: a copy's tail call leaves the caller", "callee.hasTailCall", false]),
  ...inFile("wasm/worklist.ts", ["inlining: a callee that a table holds loses its body", "func.escapes", false]),
  ...inFile("wasm/lift/index.ts", [
    "inlining: a copy's return leaves the caller",
    "op == Op.Return && callee.caller",
    false,
  ]),
];
