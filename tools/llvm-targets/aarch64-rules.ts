// The rules of `combine` for AArch64. rewrites.ts explains their syntax.

type Width = "W" | "X";

/** The bytes that each kind of load accesses. Those that do not extend a sign have stores too. */
export const ACCESS_BYTES: Readonly<Record<string, number>> = {
  ...{ B: 1, H: 2, S: 4, D: 8, Q: 16, BB: 1, HH: 2, W: 4, X: 8 },
  ...{ SBW: 1, SBX: 1, SHW: 2, SHX: 2, SW: 4 },
};

const immediate = (value: string): string => `(within 0 4095 ${value})`;

/** Each way to add a constant to `x`, with that constant. `name` is free for a variable. */
function additions(width: Width, x: string, name: string, promise = ""): [pattern: string, amount: string][] {
  return [
    [`(ADD${width}ri${promise} ${x} #${name} 0)`, name],
    [`(SUBS${width}ri${promise} ${x} #${name} 0)`, `(- 0 ${name})`],
  ];
}

function arithmetic(width: Width): string[] {
  const bits = width === "X" ? 64 : 32;
  const constant = (value: string): string => `(MOVi${bits}imm (within 0 65535 ${value}))`;
  // Of the logical immediates, those that are a run of low bits are encoded by its length less one.
  const lowBits = `(- (<< 2 (within 0 15 (- a ${width === "X" ? 4096 : 0}))) 1)`;
  return [
    ...additions(width, "=c", "a").map(([sum, a]) => `${sum} => ${constant(`(+ c ${a})`)}`),
    ...additions(width, "x", "a").flatMap(([inner, a]) =>
      additions(width, inner, "b").flatMap(([sum, b]) => [
        `${sum} => (ADD${width}ri x ${immediate(`(+ ${a} ${b})`)} 0)`,
        `${sum} => (SUB${width}ri x ${immediate(`(- 0 (+ ${a} ${b}))`)} 0)`,
      ]),
    ),
    ...Object.entries({ AND: "&", ORR: "|", EOR: "^" }).map(
      ([name, operator]) => `(${name}${width}ri =c #a) => ${constant(`(${operator} c ${lowBits})`)}`,
    ),
    `(UBFM${width}ri =c #r ${bits - 1}) => ${constant("(>> c r)")}`,
    // A shift to the left rotates by one more than the last bit that it keeps.
    `(UBFM${width}ri =c #r #s) => ${constant(`(<< c (+ (- ${bits} r) (within 0 0 (- r (+ s 1)))))`)}`,
    ...["x =c", "=c x"].map((inputs) => `(ADD${width}rr ${inputs}) => (ADD${width}ri x ${immediate("c")} 0)`),
    `(ADD${width}rs x =c #s) => (ADD${width}ri x ${immediate("(<< c s)")} 0)`,
    `(SUBS${width}rr x =c) => (SUB${width}ri x ${immediate("c")} 0)`,
  ];
}

/** `stem` is "LDRX", or "STRX _" with the stored value. */
function addresses(stem: string, bytes: number): string[] {
  const form = (suffix: string, inputs: string): string => `(${stem.replace(/ |$/, `${suffix}$&`)} ${inputs})`;
  const scaled = (base: string, offset: string): string => form("ui", `${base} ${immediate(`(/ ${offset} ${bytes})`)}`);
  // The last input of a form with an index says whether the index counts elements or bytes.
  const inBytes = (index: string): string => `(* ${index} (+ 1 (* s ${bytes - 1})))`;
  const SIGN_EXTEND_WORD = 48;
  const extension = `(+ ${SIGN_EXTEND_WORD} (* s ${Math.log2(bytes)}))`;
  return [
    ...additions("X", "x", "a").map(
      ([sum, a]) => `${form("ui", `${sum} #d`)} => ${scaled("x", `(+ ${a} (* d ${bytes}))`)}`,
    ),
    `${form("roX", "_ =c _ #s")} => ${scaled("_", inBytes("c"))}`,
    `${form("roW", "_ =c _ #s")} => ${scaled("_", inBytes("c"))}`,
    `${form("roX", "b (ADDXri x #a 0) 0 #s")} => ${scaled(`(ADDXrs b x (* s ${Math.log2(bytes)}))`, inBytes("a"))}`,
    // Without overflow, extending a sum is adding to the extension.
    `${form("roW", "b (ADDWri:nsw x #a 0) 1 #s")} => ${scaled(`(ADDXrx b x ${extension})`, inBytes("a"))}`,
    ...["x y", "y x"].flatMap((inputs) =>
      [`b (ADDXrr ${inputs})`, `(ADDXrr ${inputs}) b`].map(
        (outer) => `${form("roX", `${outer} 0 0`)} => ${form("roX", "(ADDXrr b x) y 0 0")}`,
      ),
    ),
  ];
}

export const AARCH64_RULES = [
  ...arithmetic("W"),
  ...arithmetic("X"),
  ...Object.entries(ACCESS_BYTES).flatMap(([kind, bytes]) => [
    ...addresses(`LDR${kind}`, bytes),
    ...(/^S./.test(kind) ? [] : addresses(`STR${kind} _`, bytes)),
  ]),
  // C's `fabs` of a float.
  "(FCVTSDr (FABSDr (FCVTDSr x))) => (FABSSr x)",
];
