// The rules of `combine` for x86-64. rewrites.ts explains their syntax.

/** A displacement, with room left for the offset of a stack slot. */
const displacement = (sum: string): string => `(within ${-(2 ** 30)} ${2 ** 30} ${sum})`;
const positive = (value: string): string => `(within 0 ${2 ** 31 - 1} ${value})`;

/** Each way to add a constant to `x`, with that constant. `name` is free for a variable. */
function additions(bits: 32 | 64, x: string, name: string, promise = ""): [pattern: string, amount: string][] {
  const immediate = bits === 64 ? "64ri32" : "32ri";
  return [
    [`(ADD${immediate}${promise} ${x} #${name})`, name],
    [`(SUB${immediate}${promise} ${x} #${name})`, `(- 0 ${name})`],
    [`(INC${bits}r${promise} ${x})`, "1"],
    [`(DEC${bits}r${promise} ${x})`, "-1"],
  ];
}

function arithmetic(bits: 32 | 64): string[] {
  const [immediate, move] = bits === 64 ? ["64ri32", "MOV32ri64"] : ["32ri", "MOV32ri"];
  const constant = (value: string): string => `(${move} ${positive(value)})`;
  return [
    ...additions(bits, "=c", "a").map(([sum, a]) => `${sum} => ${constant(`(+ c ${a})`)}`),
    ...additions(bits, "x", "a").flatMap(([inner, a]) =>
      additions(bits, inner, "b").map(([sum, b]) => `${sum} => (ADD${immediate} x ${displacement(`(+ ${a} ${b})`)})`),
    ),
    ...Object.entries({ AND: "&", OR: "|", XOR: "^" }).map(
      ([name, operator]) => `(${name}${immediate} =c #a) => ${constant(`(${operator} c a)`)}`,
    ),
    `(SHL${bits}ri =c #a) => ${constant("(<< c a)")}`,
    `(SHR${bits}ri =c #a) => ${constant("(>> c a)")}`,
    `(SAR${bits}ri =c #a) => ${constant("(>> c a)")}`,
    ...["ADD", "AND", "OR", "XOR"].flatMap((name) => [
      `(${name}${bits}rr x =c) => (${name}${immediate} x c)`,
      `(${name}${bits}rr =c x) => (${name}${immediate} x c)`,
    ]),
    `(SUB${bits}rr x =c) => (SUB${immediate} x c)`,
  ];
}

const ADDRESSES = [
  `(address _ #s =c #d _) => (address _ 1 $noreg ${displacement("(+ d (* s c))")} _)`,
  ...additions(64, "x", "a").flatMap(([sum, a]) => [
    `(address ${sum} _ _ #d _) => (address x _ _ ${displacement(`(+ d ${a})`)} _)`,
    `(address _ #s ${sum} #d _) => (address _ _ x ${displacement(`(+ d (* s ${a}))`)} _)`,
  ]),
  // Without overflow, extending a sum is adding to the extension.
  ...additions(32, "x", "a", ":nsw").map(
    ([sum, a]) =>
      `(address _ #s (MOVSX64rr32 ${sum}) #d _) => (address _ _ (MOVSX64rr32 x) ${displacement(`(+ d (* s ${a}))`)} _)`,
  ),
  ...["x y", "y x"].flatMap((inputs) => [
    `(address b 1 (ADD64rr ${inputs}) _ _) => (address (LEA64r b 1 x 0 $noreg) _ y _ _)`,
    `(address (ADD64rr ${inputs}) 1 b _ _) => (address (LEA64r b 1 x 0 $noreg) _ y _ _)`,
  ]),
];

export const X86_64_RULES = [...arithmetic(32), ...arithmetic(64), "(MOVSX64rr32 =c) => (MOV32ri64 c)", ...ADDRESSES];
