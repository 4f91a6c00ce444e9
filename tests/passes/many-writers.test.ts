// In a loop with many stores, licm compares footprints before it asks the alias analysis. They must never say more.
// Both ways rest on anchors, so the second test checks the answers against the addresses themselves.
import fc from "fast-check";
import { expect, test } from "vitest";
import { createEngine, defineTarget } from "windlass";

const plain = { base: 0, offset: 1 };
const indexed = { base: 0, offset: 2 };
const target = defineTarget({
  traps: "avoid",
  opcodes: {
    argument: { role: "pinned" },
    constant: { computes: "i64.const" },
    addImmediate: { addsImmediate: true },
    load: { plainLoad: true, address: plain },
    loadIndexed: { plainLoad: true, address: indexed },
    store: { stores: true, address: plain, storedInput: 2 },
    storeIndexed: { stores: true, address: indexed, storedInput: 3 },
    jump: { jump: true },
  },
});
const engine = createEngine();

const accesses = fc.record({
  base: fc.constantFrom("a", "a", "a", "aPlus8", "b", "zero", "eight"),
  index: fc.constantFrom(undefined, undefined, undefined, 1, 1, 2, "a", "b"),
  offset: fc.constantFrom(0, 4, 7, 8, 16, -8, 2 ** 16, 2 ** 32),
  size: fc.constantFrom(1, 4, 8, 8, 2 ** 16 + 4, undefined),
  region: fc.constantFrom(undefined, undefined, "outer", "left", "right"),
});
type Access = typeof accesses extends fc.Arbitrary<infer Item> ? Item : never;

function isHoisted(load: Access, store: Access, otherStores: number): boolean {
  const fn = engine.createFunction(target);
  const outer = fn.region("outer");
  const regions = { outer, left: fn.region("left", { within: outer }), right: fn.region("right", { within: outer }) };
  const [usual, unrelated] = [fn.region("usual type"), fn.region("unrelated type")];
  const [entry, body] = [fn.block(), fn.block()];
  const [a, b, elsewhere] = [0, 1, 2].map((at) => entry.emit("argument", [at]));
  const [zero, eight] = [0, 8].map((bits) => entry.emit("constant", [bits]));
  const values = { a, b, zero, eight, aPlus8: entry.emit("addImmediate", [a, 8]) };
  entry.emit("jump", [body]);

  const addressOf = ({ base, index, offset }: Access) =>
    index ? [values[base], typeof index === "string" ? values[index] : index, offset] : [values[base], offset];
  const optionsOf = ({ size, region }: Access) => ({
    memory: { size, region: region && regions[region], type: usual },
  });
  const value = body.emit(load.index ? "loadIndexed" : "load", addressOf(load), optionsOf(load));
  for (let at = 0; at < otherStores; at++) {
    body.emit("store", [elsewhere, 8 * at, value], { memory: { size: 8, type: unrelated } });
  }
  body.emit(store.index ? "storeIndexed" : "store", [...addressOf(store), value], optionsOf(store));
  body.emit("jump", [body]);
  const { hoisted } = fn.run(["licm"]).licm;
  fn.dispose();
  return hoisted > 0;
}

test("stores to unrelated memory do not change whether a load leaves its loop", () => {
  const outcomes = { hoisted: 0, kept: 0 };
  const property = fc.property(accesses, accesses, (load, store) => {
    const alone = isHoisted(load, store, 0);
    outcomes[alone ? "hoisted" : "kept"]++;
    expect(isHoisted(load, store, 20)).toBe(alone);
  });
  fc.assert(property, { seed: 1, numRuns: 4000 });
  expect(Math.min(outcomes.hoisted, outcomes.kept)).toBeGreaterThan(400);
});

test("a load without a region leaves only if its bytes are apart from the store's, whatever the arguments are", () => {
  const startOf = ({ base, offset }: Access) => offset + (base === "aPlus8" || base === "eight" ? 8 : 0);
  const rootOf = ({ base, index }: Access) => `${{ a: 1, aPlus8: 1, b: 2, zero: 3, eight: 3 }[base]} ${index}`;
  const endsBefore = (one: Access, other: Access) => (startOf(other) - startOf(one)) >>> 0 >= (one.size ?? Infinity);
  const withoutRegion = accesses.map((access) => ({ ...access, region: undefined }));
  const property = fc.property(withoutRegion, withoutRegion, (load, store) => {
    const areApart = rootOf(load) === rootOf(store) && endsBefore(load, store) && endsBefore(store, load);
    expect(isHoisted(load, store, 20)).toBe(areApart);
  });
  fc.assert(property, { seed: 1, numRuns: 4000 });
});
