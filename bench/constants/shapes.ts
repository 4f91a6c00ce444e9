// Files of LLVM IR, of the kinds that tend to make its reader or the passes on constants quadratic.

export interface IrShape {
  readonly write: (size: number) => string;
  /** The smaller of the two sizes that are compared. The default is 5,000. */
  readonly size?: number;
}

const lines = (count: number, make: (at: number) => string, between = "\n"): string =>
  Array.from({ length: count }, (_, at) => make(at)).join(between);

/** Each takes three or four instructions to build, and is out of reach of the others. */
const distinct = (at: number): bigint => 0x123456789abcdefn + BigInt(at) * 0x10001357n;
/** Runs of 500 of these lie within an addition of each other. */
const near = (at: number): bigint => 0x123456789abcdefn + BigInt(8 * at);
const store = (value: bigint, rest = ""): string => `  store volatile i64 ${value}, ptr %p${rest}`;

const file = (text: string): string => `target triple = "aarch64-linux-gnu"\ndeclare void @g(...)\n${text}\n`;
const define = (body: string, name = "f"): string =>
  `define void @${name}(ptr %p, i1 %c, i32 %n) {\nentry:\n${body}\n  ret void\n}`;
const only = (body: string, rest = ""): string => file(`${define(body)}\n${rest}`);

/** They come in pairs of neighbours in two blocks, so that each pair is worth a base. */
export function distinctConstants(count: number): string {
  const stores = lines(count / 2, (at) => store(distinct(at)));
  const shifted = lines(count / 2, (at) => store(distinct(at) + 8n));
  return only(`${stores}\n  br i1 %c, label %more, label %exit\nmore:\n${shifted}\n  br label %exit\nexit:`);
}

export const IR_SHAPES: Readonly<Record<string, IrShape>> = {
  "distinct constants in one function": { size: 10_000, write: distinctConstants },
  "neighbouring constants in one loop": {
    write: (size) =>
      only(
        `  br label %loop\nloop:\n${lines(size, (at) => store(near(at)))}\n  br i1 %c, label %loop, label %exit\nexit:`,
      ),
  },
  "constants at both ends of a chain of blocks": {
    write: (size) =>
      only(lines(size, (at) => `  br label %b${at}\nb${at}:\n${store(distinct(Math.min(at, size - 1 - at)))}`)),
  },
  "a constant in each of a row of loops": {
    write: (size) =>
      only(
        lines(
          size,
          (at) => `  br label %b${at}\nb${at}:\n${store(near(at))}\n  br i1 %c, label %b${at}, label %e${at}\ne${at}:`,
        ),
      ),
  },
  "a constant in each of a nest of loops": {
    size: 500,
    write: (size) =>
      only(
        `${lines(size, (at) => `  br label %b${at}\nb${at}:\n${store(near(at))}`)}\n` +
          lines(size, (at) => `  br i1 %c, label %b${size - 1 - at}, label %e${at}\ne${at}:`),
      ),
  },
  "a switch into a phi of constants": {
    write: (size) =>
      only(
        `  switch i32 %n, label %b0 [\n${lines(size, (at) => `    i32 ${at}, label %b${at}`)}\n  ]\n` +
          `${lines(size, (at) => `b${at}:\n  br label %join`)}\n` +
          `join:\n  %x = phi i64 ${lines(size, (at) => `[ ${near(at)}, %b${at} ]`, ", ")}`,
      ),
  },
  "phis of constants in one block": {
    write: (size) =>
      only(`  br label %join\njoin:\n${lines(size, (at) => `  %x${at} = phi i64 [ ${near(at)}, %entry ]`)}`),
  },
  "addresses as the arguments of one call": {
    write: (size) =>
      only(`  call void (...) @g(${lines(size, (at) => `ptr inttoptr (i64 ${near(at)} to ptr)`, ", ")})`),
  },
  "one constant at many debug locations": {
    write: (size) =>
      only(
        lines(size, (at) => store(near(at % 2), `, !dbg !${2 * at + 1}`)),
        lines(
          size,
          (at) =>
            `!${2 * at + 1} = !DILocation(line: ${at}, scope: !${2 * at + 2})\n` +
            `!${2 * at + 2} = distinct !DILexicalBlock(scope: !0)`,
        ) + '\n!0 = distinct !DISubprogram(name: "f")',
      ),
  },
  "small functions and globals": {
    size: 2000,
    write: (size) =>
      file(
        lines(size, (at) => `@v${at} = global i64 ${at}\n${define(`${store(near(0))}\n${store(near(1))}`, `f${at}`)}`),
      ),
  },
};
