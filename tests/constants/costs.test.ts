// The cost tables of the three built-in targets, as the policy llvm sees them.
import { describe, expect, test } from "vitest";
import { costFile } from "./costs.js";
import { LIKE_LLVM, optimized } from "./optimized.js";

test.each(["x86_64", "aarch64", "riscv64"] as const)("which operands are costly on %s", (target) => {
  const { text, expected, found } = costFile(target);
  expect(found(optimized(text, ["const-hoist"], LIKE_LLVM))).toEqual(expected);
});

function hoisted(target: string, lines: string[]) {
  const text = `target triple = "${target}"\ndefine void @f(ptr %p) {\n${lines.join("\n")}\nret void\n}`;
  return optimized(text, ["const-hoist"], LIKE_LLVM);
}

const store = (value: bigint) => `store i64 ${BigInt.asIntN(64, value)}, ptr %p`;

test.each([
  ["aarch64", "one more piece", 0x123456780000n, 1n],
  ["aarch64", "one more piece among ones", 0xffff12345678ffffn, 1n],
  ["aarch64", "a second patch on a bitmask", 0x5555123455555555n, 1n],
  ["aarch64", "two bitmasks that no longer cover it", 0x0ff00ff00ff00ff0n | 0x5555555555555555n, 2n],
  ["riscv64", "a last addition", 0x12345678n << 20n, 1n],
])("on %s, the costlier of two neighbours is the base: %s", (target, _, cheaper, step) => {
  // On a tie the smaller would be.
  const costlier = cheaper + step;
  expect(hoisted(target, [store(cheaper), store(costlier)])).toContain(`bitcast i64 ${BigInt.asIntN(64, costlier)} `);
});

describe.each([
  ["x86_64", [2 ** 31 - 1], [2 ** 31], [2 ** 31 - 1], []],
  ["aarch64", [4095, 4096, 0xfff000], [4097, 0x1000000], [255, 256, 4088, 7 * 4096], [257, 4092, 8 * 4096]],
  ["riscv64", [2047], [2048], [2047], [2048]],
])("on %s", (target, near, far, nearAddresses, farAddresses) => {
  const BASE = 0x123456789abc0000n;
  const meet = (use: (value: bigint) => string) => (distance: number) =>
    hoisted(target, [use(BASE), use(BASE + BigInt(distance))]).includes("%const_mat");

  test("constants meet if an addition holds their distance", () => {
    expect([...near, ...far].filter(meet(store))).toEqual(near);
  });

  test("addresses meet if the access holds it too", () => {
    const access = (value: bigint) => `store i64 0, ptr inttoptr (i64 ${value} to ptr)`;
    expect([...nearAddresses, ...farAddresses].filter(meet(access))).toEqual(nearAddresses);
  });
});
