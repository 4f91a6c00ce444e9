// The engine's analyses against versions written straight from the definitions. Each is watched through what it decides.
import fc from "fast-check";
import { expect, test } from "vitest";
import { createEngine, defineTarget } from "windlass";
import { runtimeOf } from "../../host/runtime/engine.js";
import { estimate } from "../../host/report/log.js";
import { TOY } from "../support/toy.js";
import { randomGraph } from "./graph.js";
import { type Graph, naturalLoops, reachable, strictDominators } from "./naive.js";
import { Random } from "./random.js";

const engine = createEngine();
const toy = defineTarget(TOY);

const tangled = (most: number) =>
  fc
    .integer({ min: 1, max: most })
    .chain((size) =>
      fc.array(fc.uniqueArray(fc.nat(size - 1), { maxLength: 3 }), { minLength: size, maxLength: size }),
    );
const nested = (size: number) =>
  fc.integer().map((seed) => randomGraph(new Random(seed), size).map(({ targets }) => [...new Set(targets)]));
const graphs = (size: number) => fc.oneof(tangled(size), nested(size));

/** Builds a function with this graph, lets `fill` write each block's body, and hands it to `use`. */
function withGraph(graph: Graph, fill, use) {
  const fn = engine.createFunction(toy);
  try {
    const blocks = graph.map(() => fn.block());
    fill(blocks);
    graph.forEach((targets, at) => {
      if (targets.length)
        blocks[at].emit(
          targets.length > 1 ? "br" : "jmp",
          targets.map((to) => blocks[to]),
        );
      else blocks[at].emit("ret", ["sp"]);
    });
    return use(fn);
  } finally {
    fn.dispose();
  }
}

test("dominators: a value may be used exactly where every path passes its definition", () => {
  const check = (graph: Graph) => {
    const dominators = strictDominators(graph);
    for (const below of reachable(graph, 0)) {
      const isUsable = (above: number) =>
        withGraph(
          graph,
          (blocks) => blocks[below].emit("use", [blocks[above].emit("any")]),
          (fn) => {
            try {
              return !!fn.run([]);
            } catch (error) {
              if (!error.message.endsWith("[dominance]")) throw error;
              return false;
            }
          },
        );
      expect([...graph.keys()].filter(isUsable)).toEqual([...dominators[below], below].sort((a, b) => a - b));
    }
  };
  fc.assert(fc.property(graphs(10), check), { seed: 1, numRuns: 200 });
});

test("loops: their headers, their nesting and the innermost loop of each block", () => {
  let unit;
  const ignore = () => {};
  runtimeOf(engine).observer = {
    built: ignore,
    beforeRun: (it) => (unit = it),
    beforePass: ignore,
    afterPass: ignore,
    afterRun: ignore,
  };
  const check = (graph: Graph) => {
    const smallestFirst = [...naturalLoops(graph)].sort((a, b) => a[1].size - b[1].size);
    const around = (at: number) => smallestFirst.filter(([, body]) => body.has(at)).map(([header]) => header + 1);
    const { blocks, loops } = withGraph(graph, ignore, (fn) => fn.run([]) && estimate(unit));
    expect(new Map(loops.map(({ header, parent }) => [header, parent]))).toEqual(
      new Map(smallestFirst.map(([header]) => [header + 1, around(header)[1] ?? 0])),
    );
    expect(new Map(Object.keys(blocks).map((id) => [Number(id), blocks[id][1]]))).toEqual(
      new Map([...reachable(graph, 0)].map((at) => [at + 1, around(at)[0] ?? 0])),
    );
  };
  fc.assert(fc.property(graphs(30), check), { seed: 2, numRuns: 600 });
});

test("liveness: a register is live where some path reads a part of it before writing that part", () => {
  // A whole has bits of its own besides its parts.
  const PARTS = { r0: ["r0"], lo: ["lo"], hi: ["hi"], wide: ["lo", "hi", "wide"], flags: ["flags"] };
  const step = fc.record({ register: fc.constantFrom(...Object.keys(PARTS)), writes: fc.boolean() });
  const bodies = fc.array(fc.array(step, { maxLength: 3 }), { minLength: 1, maxLength: 12 });
  const check = (graph: Graph, some) => {
    const code = graph.map((_, at) => some[at % some.length]);
    const isLive = (part: string, block: number, from: number, seen = new Set()): boolean => {
      const first = code[block].slice(from).find(({ register }) => PARTS[register].includes(part));
      if (first) return !first.writes;
      return graph[block].some((to) => !seen.has(to) && isLive(part, to, 0, seen.add(to)));
    };
    const fill = (blocks) =>
      code.forEach((steps, at) => {
        for (const { register, writes } of steps)
          blocks[at].emit("use", [], { [writes ? "writes" : "reads"]: [register] });
      });
    const texts = withGraph(
      graph,
      fill,
      (fn) =>
        fn.run([]) &&
        fn
          .print()
          .split(/^ *bb\.\d+.*:$/m)
          .slice(1),
    );
    code.forEach((steps, at) => {
      const listed = /liveins: (.*)/.exec(texts[at])?.[1].split(", ") ?? [];
      expect(listed.map((name) => name.slice(1)).sort()).toEqual(
        ["flags", "hi", "lo", "r0", "wide"].filter((part) => isLive(part, at, 0)),
      );
      expect((texts[at].match(/use .*/g) ?? []).map((line) => line.includes("dead"))).toEqual(
        steps.map(
          ({ register, writes }, index) => writes && !PARTS[register].some((part) => isLive(part, at, index + 1)),
        ),
      );
    });
  };
  fc.assert(fc.property(graphs(10), bodies, check), { seed: 3, numRuns: 500 });
});

test("aliasing: a load is reused across a store exactly when some fact leaves them no byte in common", () => {
  /** Each region is the set of the leaves of its tree that lie within it. */
  const REGIONS = { all: "abc", pair: "ab", a: "a", b: "b", c: "c", apart: "d" };
  const WITHIN = { pair: "all", a: "pair", b: "pair", c: "all" };
  const optional = (arbitrary) => fc.option(arbitrary, { nil: undefined, freq: 2 });
  const region = optional(fc.constantFrom(...Object.keys(REGIONS)));
  const scopes = optional(fc.subarray([0, 1, 31]));
  const access = fc.record({
    base: fc.nat(1),
    offset: fc.integer({ min: -6, max: 6 }),
    size: fc.option(fc.constantFrom(1, 2, 4, 8), { nil: undefined }),
    region,
    type: region,
    /** Where the access lies in its region, if that is declared. */
    isPlaced: fc.boolean(),
    scopes,
    excludes: scopes,
  });
  const meet = (a, b) => [...a].some((item) => [...b].includes(item));
  const bytes = ({ offset, size }) => Array.from({ length: size }, (_, at) => offset + at);
  const mayMeet = (a, b): boolean => {
    const areSized = a.size && b.size;
    // An address, or a place in a region, settles it both ways.
    if (areSized && a.base === b.base) return meet(bytes(a), bytes(b));
    if (areSized && a.region && a.region === b.region && a.isPlaced && b.isPlaced) return meet(bytes(a), bytes(b));
    if (["region", "type"].some((key) => a[key] && b[key] && !meet(REGIONS[a[key]], REGIONS[b[key]]))) return false;
    return !meet(a.scopes ?? [], b.excludes ?? []) && !meet(b.scopes ?? [], a.excludes ?? []);
  };
  const check = (read, written) => {
    const fn = engine.createFunction(toy);
    const regions = {};
    for (const name in REGIONS) regions[name] = fn.region(name, { within: regions[WITHIN[name]] });
    const entry = fn.block();
    const bases = [entry.emit("any"), entry.emit("any", [1])];
    const emit = (opcode, inputs, { base, offset, isPlaced, region, type, ...facts }) => {
      const memory = {
        ...facts,
        region: regions[region],
        type: regions[type],
        regionOffset: isPlaced ? offset : undefined,
      };
      return entry.emit(opcode, [...inputs, bases[base], offset], { memory });
    };
    const first = emit("load", [], read);
    // No load reads this store back, so only aliasing decides.
    emit("store8", [first], written);
    entry.emit("ret", [emit("load", [], read)]);
    const { loads } = fn.run(["cse"], { cse: { aggressive: true } }).cse;
    fn.dispose();
    expect(loads).toBe(mayMeet(read, written) ? 0 : 1);
  };
  const sound = access.map((it) => ({ ...it, excludes: it.excludes?.filter((scope) => !it.scopes?.includes(scope)) }));
  fc.assert(fc.property(sound, sound, check), { seed: 4, numRuns: 3000 });
});
