// The rules of `combine` for RISC-V. rewrites.ts explains their syntax.

const immediate = (value: string): string => `(within -2048 2047 ${value})`;
const constant = (value: string): string => `(ADDI $x0 ${immediate(value)})`;

/** A constant that fits an immediate is the same whether or not its operation wraps at 32 bits. */
const EVALUATED = {
  ...{ ADDI: "+", ADDIW: "+", ANDI: "&", ORI: "|", XORI: "^" },
  ...{ SLLI: "<<", SLLIW: "<<", SRLI: ">>", SRLIW: ">>", SRAI: ">>", SRAIW: ">>" },
};
const WITH_IMMEDIATE = { ADD: "ADDI", ADDW: "ADDIW", AND: "ANDI", OR: "ORI", XOR: "XORI" };

export const RISCV64_RULES = [
  ...Object.entries(EVALUATED).map(([name, operator]) => `(${name} =c #a) => ${constant(`(${operator} c a)`)}`),
  `(ADDI (ADDI x #a) #b) => (ADDI x ${immediate("(+ a b)")})`,
  ...["ADDI", "ADDIW"].map((inner) => `(ADDIW (${inner} x #a) #b) => (ADDIW x ${immediate("(+ a b)")})`),
  ...["x =0", "=0 x"].map((inputs) => `(ADD ${inputs}) => (COPY x)`),
  ...Object.entries(WITH_IMMEDIATE).flatMap(([name, short]) =>
    ["x =c", "=c x"].map((inputs) => `(${name} ${inputs}) => (${short} x ${immediate("c")})`),
  ),
  `(SUB x =c) => (ADDI x ${immediate("(- 0 c)")})`,
  `(SUBW x =c) => (ADDIW x ${immediate("(- 0 c)")})`,
  ...["x y", "y x"].flatMap((inputs) =>
    [`b (ADD ${inputs})`, `(ADD ${inputs}) b`].map((outer) => `(ADD ${outer}) => (ADD (ADD b x) y)`),
  ),
  `(address (ADDI x #a) #d) => (address x ${immediate("(+ a d)")})`,
  // C's `fabs` of a float. Every float is a double, so the rounding mode plays no part.
  "(FCVT_S_D (FSGNJX_D (FCVT_D_S x _) (FCVT_D_S x _)) _) => (FSGNJX_S x x)",
];
