// Counted loops near every edge of 32 and 64 bits, run by an interpreter before and after `unroll`.
import fc from "fast-check";
import { expect, test } from "vitest";
import { createEngine, defineTarget } from "windlass";

const CONDITIONS = ["eq", "ne", "lt_s", "le_s", "gt_s", "ge_s", "lt_u", "le_u", "gt_u", "ge_u"];
const FUEL = 200;

const opcodes = {
  argument: { pure: true },
  note: { pure: true, results: 0, never: ["merge"] },
  jump: { jump: true },
  return: { returns: true },
  onFlags: { branch: true, reads: ["flags"], takenIf: { input: 0, codes: { ...CONDITIONS } } },
};
for (const bits of [32, 64]) {
  opcodes[`const${bits}`] = { sum: { bits, factors: [1] } };
  opcodes[`double${bits}`] = { sum: { bits, factors: [2] } };
  opcodes[`add${bits}`] = { writes: ["flags"], sum: { bits, factors: [1, 1] } };
  opcodes[`sub${bits}`] = { writes: ["flags"], sum: { bits, factors: [1, -1] } };
  for (const condition of CONDITIONS) opcodes[`${condition}${bits}`] = { branch: true, takenIf: { bits, condition } };
}
const target = defineTarget({ opcodes, registers: { flags: { allocatable: false } } });

function holds(condition, bits, a, b) {
  const [x, y] = [a, b].map((value) => (condition.endsWith("_u") ? BigInt.asUintN : BigInt.asIntN)(bits, value));
  return { eq: x === y, ne: x !== y, lt: x < y, le: x <= y, gt: x > y, ge: x >= y }[condition.slice(0, 2)];
}

/** What the function notes, up to its return or the end of the fuel. */
function interpret(code, argument, extend) {
  const values = [];
  const notes = [];
  const valueOf = (input) => (typeof input === "object" ? values[input.id] : BigInt(input));
  let flags;
  for (let at = 0, from; notes.length < FUEL;) {
    const { block, instructions } = code[at];
    const before = [...values];
    let next;
    for (const { opcode, results, inputs } of instructions) {
      const [, name, width] = /^(\D+)(\d*)$/.exec(opcode);
      const bits = Number(width);
      const [a, b] = inputs.filter((input) => input.kind !== "block").map(valueOf);
      const result = { argument, COPY: a, const: a, double: a && 2n * a }[name];
      if (name === "return") return [...notes, "returned", a];
      if (name === "note") notes.push(a);
      else if (name === "PHI") values[results[0].id] = before[inputs[inputs.indexOf(from) - 1].id];
      else if (results.length) {
        const exact = result ?? (name === "add" ? a + b : a - b);
        values[results[0].id] = bits === 32 ? extend(32, exact) : BigInt.asIntN(64, exact);
        // After an addition, only equality with 0 means anything.
        if (name === "add" || name === "sub") flags = name === "sub" ? [bits, a, b] : [bits, exact, 0n, true];
      } else {
        const condition = name === "onFlags" ? CONDITIONS[a] : name;
        const isGarbage = name === "onFlags" && flags[3] && condition.includes("_");
        const compared = name === "onFlags" ? flags : [bits, a, b];
        const isTaken = name === "jump" || (isGarbage ? notes.length % 7 : holds(condition, ...compared));
        if (isTaken) next ??= inputs.find((input) => input.kind === "block");
      }
    }
    from = block;
    at = next ? code.findIndex((other) => other.block === next) : at + 1;
  }
  return notes.slice(0, FUEL);
}

const bits = fc.constantFrom(32, 64);
const edge = fc.constantFrom(0n, 0n, 0n, 2n ** 31n, -(2n ** 31n), 2n ** 32n, 2n ** 63n - 64n);
const near = fc.tuple(edge, fc.bigInt(-20n, 20n)).map(([base, offset]) => base + offset);
const loops = fc.record({
  start: near,
  step: fc.constantFrom(1, 1, 2, 3, -1, -4, 2 ** 30),
  trips: fc.integer({ min: 0, max: 24 }),
  miss: fc.constantFrom(0n, 0n, 0n, 1n, -1n, 2n ** 32n),
  widths: fc.oneof(
    bits.map((one) => Array(4).fill(one)),
    fc.array(bits, { minLength: 4, maxLength: 4 }),
  ),
  condition: fc.constantFrom(...CONDITIONS),
  form: fc.constantFrom("direct", "swapped", "flags", "step's flags"),
  hasBase: fc.boolean(),
  testsNext: fc.boolean(),
  exitsIfTaken: fc.boolean(),
  doubles: fc.constantFrom(false, false, false, false, true),
  argument: near,
  extend: fc.constantFrom(BigInt.asIntN, BigInt.asUintN),
});

function build(fn, { start, step, trips, miss, widths, condition, form, hasBase, testsNext, exitsIfTaken, doubles }) {
  const [entry, body, exit] = [fn.block(), fn.block(), fn.block()];
  const base = hasBase && entry.emit("argument");
  const place = (width, value) =>
    base
      ? entry.emit(`add${width}`, [base, BigInt.asIntN(64, value)])
      : entry.emit(`const${width}`, [BigInt.asIntN(64, value)]);
  const first = place(widths[0], start);
  const limit = place(widths[1], start + BigInt(step * trips) + miss);
  // The two that trade places on every trip show whether phis are read all at once.
  const [counter, one, other] = [body.phi(), body.phi(), body.phi()];
  body.emit("note", [body.emit("sub64", [counter, one])]);
  const next = body.emit(`add${widths[2]}`, [doubles ? body.emit("double64", [counter]) : counter, step]);
  const tested = testsNext ? next : counter;
  const to = exitsIfTaken ? exit : body;
  if (form === "flags") body.emit(`sub${widths[3]}`, [tested, limit]);
  if (form.endsWith("flags")) body.emit("onFlags", [CONDITIONS.indexOf(condition), to]);
  else body.emit(`${condition}${widths[3]}`, form === "direct" ? [tested, limit, to] : [limit, tested, to]);
  if (exitsIfTaken) body.emit("jump", [body]);
  for (const [phi, initial, carried] of [
    [counter, first, next],
    [one, first, other],
    [other, limit, one],
  ]) {
    phi.addInput(initial, entry);
    phi.addInput(carried, body);
  }
  exit.emit("return", [exit.emit("add64", [counter, other])]);
}

test("an unrolled loop makes the same trips", () => {
  const engine = createEngine();
  const seen = { loops: 0, whole: 0 };
  const property = fc.property(loops, (loop) => {
    const fn = engine.createFunction(target);
    build(fn, loop);
    const before = interpret(fn.read(), loop.argument, loop.extend);
    const { unroll } = fn.run(["unroll", "dce"], { verify: true });
    if (unroll.loops) expect(interpret(fn.read(), loop.argument, loop.extend)).toEqual(before);
    seen.loops += unroll.loops;
    seen.whole += unroll.whole;
    fn.dispose();
  });
  fc.assert(property, { seed: 7, numRuns: Number(process.env.WINDLASS_RUNS ?? 6000) });
  expect(seen.whole).toBeGreaterThan(100);
  expect(seen.loops - seen.whole).toBeGreaterThan(20);
}, 600_000);
