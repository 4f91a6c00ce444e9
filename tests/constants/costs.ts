// For each target: operands, and whether the policy llvm finds them costly. C stands for the constant.

type Cost = readonly [instruction: string, costly: readonly bigint[], free: readonly bigint[], attributes?: string];

const WIDE = 0x123456789abcdefn;
const features = (list: string) => `"target-features"="${list}"`;
const each = (opcodes: string, make: (opcode: string) => Cost) => opcodes.split(" ").map(make);

/** x86-64 and AArch64 agree on which inputs hold a constant, and which need it in a register. */
const FOLDING: Cost[] = [
  ...each("add sub mul and or xor", (opcode) => [`${opcode} i64 %a, C`, [WIDE], [0n, 1n]]),
  ...each("add sub mul and or xor shl lshr ashr", (opcode) => [`${opcode} i64 C, %a`, [WIDE], [0n, 1n]]),
  ["icmp ult i64 %a, C", [WIDE], [1n]],
  ["icmp ult i64 C, %a", [WIDE], [1n]],
  ["shl i64 %a, C", [], [WIDE]],
  ["store i64 C, ptr %p", [WIDE], [1n]],
  ["store i64 %a, ptr inttoptr (i64 C to ptr)", [WIDE], [4096n]],
  ["load i64, ptr inttoptr (i64 C to ptr)", [WIDE], [4096n]],
  ["getelementptr i8, ptr inttoptr (i64 C to ptr), i64 %a", [WIDE, 1n], [0n]],
  ["getelementptr i8, ptr %p, i64 C", [], [WIDE]],
  ["select i1 %c, i64 C, i64 %a", [WIDE], [1n]],
  ["call void (...) @g(i64 C)", [WIDE], [1n]],
  ["atomicrmw add ptr %p, i64 C monotonic", [], [WIDE]],
  ["call { i64, i1 } @llvm.sadd.with.overflow.i64(i64 %a, i64 C)", [WIDE], [1n]],
  ["call { i64, i1 } @llvm.umul.with.overflow.i64(i64 C, i64 %a)", [WIDE], [1n]],
  ["call i64 @llvm.umax.i64(i64 %a, i64 C)", [], [WIDE]],
  ["call void (i64, i32, ...) @llvm.experimental.stackmap(i64 C, i32 0, i64 C)", [], [WIDE]],
  ...each("udiv sdiv urem srem", (opcode) => [`${opcode} i64 %a, C`, [], [WIDE]]),
];

export const COSTS: Record<"x86_64" | "aarch64" | "riscv64", Cost[]> = {
  x86_64: [
    ...FOLDING,
    ["xor i64 %a, C", [2n ** 31n, -(2n ** 31n) - 1n], [2n ** 31n - 1n, -(2n ** 31n)]],
    ["xor i32 %b, C", [], [0x12345678n, -0x12345678n]],
    ["xor i128 %w, C", [(1n << 64n) + WIDE], [(1n << 64n) + 1n, WIDE]],
    ["store i256 C, ptr %p", [], [WIDE << 64n]],
    ["and i64 %a, C", [2n ** 32n, 2n ** 40n - 1n], [2n ** 32n - 2n]],
    ["and i64 %a, C", [2n ** 40n - 2n], [2n ** 40n - 1n], features("+bmi")],
    ...each("add sub", (opcode) => [`${opcode} i64 %a, C`, [2n ** 31n + 1n], [2n ** 31n]]),
    ["icmp ult i64 %a, C", [2n ** 32n + 1n, 2n ** 32n - 2n], [2n ** 32n, 2n ** 32n - 1n]],
    ["icmp eq i64 %high, C", [], [WIDE]],
    ["icmp ult i64 %high, C", [WIDE], []],
    ["icmp eq i64 %a, C", [WIDE], []],
    ["udiv i64 C, %a", [], [WIDE]],
    ["udiv i64 %a, C", [], [WIDE], "minsize"],
  ],
  aarch64: [
    ...FOLDING,
    // One move: a single piece among zeros or ones, or a bitmask of 64 bits.
    ["xor i64 %a, C", [0x10001n, -0x10002n], [0xabcdn << 32n, ~(0xabcdn << 16n), 0x5555555555555555n, 0x3ffff0n]],
    ["xor i32 %b, C", [0x55555555n], [0xabcdn, -0xabcdn]],
    ["udiv i64 C, %a", [WIDE], [1n]],
    ["udiv i64 %a, C", [WIDE], [1n], "minsize"],
    ["call i32 @llvm.aarch64.crc32x(i32 %b, i64 C)", [WIDE], [1n]],
  ],
  riscv64: [
    // One instruction: 12 bits, or 20 upper bits.
    ...each("add mul and or xor", (opcode) => [`${opcode} i64 %a, C`, [2050n, WIDE], [2047n, -2048n, 0x12345000n]]),
    ...each("add mul and or xor sub shl", (opcode) => [`${opcode} i64 C, %a`, [2050n], [2047n]]),
    ["sub i64 %a, C", [2050n], [2047n]],
    ["store i64 C, ptr %p, align 8", [2050n], [0n, 2047n]],
    ["store i64 C, ptr %p, align 1", [], [WIDE]],
    ["store i64 C, ptr %p, align 1", [WIDE], [], features("+unaligned-scalar-mem")],
    ["store i64 %a, ptr inttoptr (i64 C to ptr)", [2050n], [4096n]],
    ["load i64, ptr inttoptr (i64 C to ptr)", [2050n], [4096n]],
    ["mul i64 %a, C", [2n ** 40n + 2n], [2n ** 40n, -(2n ** 40n), 2n ** 40n + 1n, 2n ** 40n - 1n]],
    ["and i64 %a, C", [0xffffn, 0xffffffffn, ~(2n ** 40n)], []],
    ["and i64 %a, C", [0xffffffffn], [0xffffn], features("+zbb")],
    ["and i64 %a, C", [0xffffn], [0xffffffffn], features("+zba")],
    ["and i64 %a, C", [0xffffn], [~(2n ** 40n)], features("+zbs")],
    ...each("or xor", (opcode) => [`${opcode} i64 %a, C`, [2n ** 40n], []]),
    ...each("or xor add", (opcode) => [`${opcode} i64 %a, C`, [], [2n ** 40n], features("+zbs")]),
    ["shl i64 %a, 4; and i64 %, C", [0xfffff8n, 0xfff0f0n], [0xfffff0n]],
    ["and i64 %a, C; icmp eq i64 %, 256", [0x7fffff00n], [0xffffff00n]],
    ["and i64 %a, C; icmp ult i64 %, 256", [0xffffff00n], []],
    ["and i64 %a, C; icmp eq i64 %, 16777216", [0xffffff00n], []],
    ["icmp ult i64 %a, C", [], [WIDE]],
    ["select i1 %c, i64 C, i64 %a", [], [WIDE]],
    ["call void (...) @g(i64 C)", [], [WIDE]],
    ["getelementptr i8, ptr inttoptr (i64 C to ptr), i64 %a", [], [WIDE]],
    ["call { i64, i1 } @llvm.sadd.with.overflow.i64(i64 %a, i64 C)", [], [WIDE]],
    ["udiv i64 %a, C", [], [WIDE], "minsize"],
  ],
};

const DECLARATIONS = `declare void @g(...)
declare i32 @llvm.aarch64.crc32x(i32, i64) #0
attributes #0 = { nounwind }
`;

/** A file with a function for each constant, which uses it twice. A lone % is the result of the instruction before. */
export function costFile(target: keyof typeof COSTS) {
  const cases = COSTS[target].flatMap(([template, costly, free, attributes = ""]) =>
    [...costly, ...free].map((value) => ({
      code: template.replaceAll("C", String(value)),
      attributes,
      isCostly: costly.includes(value),
    })),
  );
  const functions = cases.map(({ code, attributes }, at) => {
    const body = `${code}; ${code}`.split("; ").map((line, index) => {
      const result = /^(?:store|call void)/.test(line) ? "" : `%v${index} = `;
      return `  ${result}${line.replace(/%(?!\w)/, `%v${index - 1}`)}\n`;
    });
    const header = `define void @f${at}(i64 %a, i32 %b, i128 %w, ptr %p, i1 %c) ${attributes}`;
    return `${header} {\n  %high = shl i64 %a, 32\n${body.join("")}  ret void\n}\n`;
  });
  const describe = (isCostly: (at: number) => boolean) =>
    cases.map(({ code, attributes }, at) => `${code} ${attributes}: ${isCostly(at) ? "costly" : "free"}`);
  return {
    text: `target triple = "${target}-linux-gnu"\n${DECLARATIONS}${functions.join("")}`,
    expected: describe((at) => cases[at].isCostly),
    /** The same list, from the output of a pass. */
    found(output: string) {
      const bodies = output.split(/^define /m).slice(1);
      return describe((at) => bodies[at].includes("%const = bitcast"));
    },
  };
}
