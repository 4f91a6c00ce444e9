// Random functions in LLVM IR, full of constants that lie on both sides of every limit that the three targets have.
import fc from "fast-check";

export const TRIPLES = { x86_64: "x86_64-linux-gnu", aarch64: "aarch64-linux-gnu", riscv64: "riscv64-linux-gnu" };

const FEATURES = { x86_64: ["", "+bmi"], aarch64: [""], riscv64: ["", "+zba,+zbb", "+zbs", "+unaligned-scalar-mem"] };
const STEPS = [0, 0, 0, 0, 1, -1, 8, 24, 255, 256, -257, 2047, 2048, -2048, 4095, 4096, 0x5000, 0x123000, 2 ** 31];
const BINARY = "add sub mul and or xor shl lshr udiv srem".split(" ");
const PRELUDE = `@table = global [4096 x i64] zeroinitializer
declare void @g(...)
declare i32 @personality(...)
`;

/** A source of choices that depends on its seed alone. */
function chooser(seed: number) {
  const numbers = fc.sample(fc.noBias(fc.nat()), { seed, numRuns: 4001 });
  let at = 0;
  const below = (limit: number) => (numbers[at++ % numbers.length] + Math.floor(at / numbers.length)) % limit;
  return { below, pick: <Item>(items: readonly Item[]) => items[below(items.length)] };
}

export function randomModule(target: keyof typeof TRIPLES, seed: number, functions: number): string {
  const choices = chooser(seed);
  const bodies = Array.from({ length: functions }, (_, at) => randomFunction(target, `f${at}`, choices));
  return `target triple = "${TRIPLES[target]}"\n${PRELUDE}${bodies.join("")}`;
}

function randomFunction(target: keyof typeof TRIPLES, name: string, { below, pick }: ReturnType<typeof chooser>) {
  const piece = () => BigInt(pick([0, 0xffff, below(0x10000), below(0x10000)]));
  const pieces = () => (piece() << 48n) | (piece() << 32n) | (piece() << 16n) | piece();
  const run = () => ((1n << BigInt(1 + below(40))) - 1n) << BigInt(pick([0, below(40)]));
  const centres = [0, 1, 2].map(() =>
    pick([
      pieces,
      pieces,
      run,
      () => ~run(),
      () => run() * 0x100000001n,
      () => pieces() >> 33n,
      () => 1n << BigInt(below(64)),
    ])(),
  );
  const constant = (type: string) => {
    const bits = pick(centres) + BigInt(pick(STEPS)) + (type === "i128" ? pick(centres) << 64n : 0n);
    return String(BigInt.asIntN(Number(type.slice(1)), bits));
  };
  const anyType = () => pick(["i64", "i64", "i64", "i64", "i32", "i32", "i16", "i128"]);
  const address = () => `inttoptr (i64 ${constant("i64")} to ptr)`;
  const part = () => `getelementptr inbounds (i8, ptr @table, i64 ${8 * (1 + below(600))})`;

  let count = 0;
  const fresh = () => `%v${count++}`;
  const statement = (): string[] => {
    const type = anyType();
    const [value, literal, result] = [`%${type}`, constant(type), fresh()];
    const pair = below(4) ? `${value}, ${literal}` : `${literal}, ${value}`;
    return pick([
      () => [`${result} = ${pick(BINARY)} ${type} ${pair}`],
      () => [`${result} = ${pick(BINARY)} ${type} ${pair}`],
      () => [`${result} = ${pick(BINARY)} ${type} ${pair}`],
      () => [`${result} = icmp ${pick(["eq", "ult"])} ${type} ${pair}`],
      () => [`${result} = select i1 %c, ${type} ${literal}, ${type} ${constant(type)}`],
      () => [`store ${type} ${literal}, ptr ${pick(["%p", address(), part()])}, align ${pick([1, 16, 16])}`],
      () => [`${result} = load ${pick(["i8", "i32", "i64"])}, ptr ${pick([address, address, part])()}`],
      () => [`${result} = getelementptr i8, ptr ${address()}, i64 %i64`],
      () => [`call void (...) @g(${type} ${literal}, ptr ${address()})`],
      () => [
        `${result} = inttoptr i64 ${constant("i64")} to ptr`,
        `store i32 %i32, ptr ${result}`,
        pick([`${fresh()} = load i64, ptr ${result}`, `${fresh()} = freeze ptr ${result}`]),
      ],
    ])();
  };

  const size = 1 + below(9);
  const isPad = Array.from({ length: size }, (_, at) => at > 1 && !below(6));
  const blocks = isPad.map((_, at) => at);
  const [ordinary, pads] = [blocks.filter((at) => at && !isPad[at]), blocks.filter((at) => isPad[at])];
  const predecessors = blocks.map((): number[] => []);
  const terminators = blocks.map((from) => {
    const edge = (to: number) => (predecessors[to].push(from), `label %b${to}`);
    const onward = () => edge(ordinary.find((at) => at > from) ?? pick(ordinary));
    const anywhere = () => edge(pick(ordinary));
    // LLVM's own pass crashes on a phi with an input from a pad that nothing reaches.
    const isCutOff = from > 0 && !predecessors[from].length;
    if (!ordinary.length || isCutOff || from === size - 1 || !below(9)) return `ret i64 ${constant("i64")}`;
    if (pads.length && !below(3))
      return `invoke void (...) @g(i64 ${constant("i64")}) to ${onward()} unwind ${edge(pick(pads))}`;
    return pick([
      () => `br ${onward()}`,
      () => `br i1 %c, ${onward()}, ${anywhere()}`,
      () => `br i1 %c, ${anywhere()}, ${onward()}`,
      () => `switch i64 %i64, ${onward()} [ i64 ${constant("i64")}, ${anywhere()} i64 77777, ${anywhere()} ]`,
    ])();
  });
  const phi = (at: number) => {
    const type = pick([anyType(), anyType(), "ptr"]);
    const inputs = blocks.map(() =>
      type === "ptr" ? pick([address(), part(), "null"]) : pick([constant(type), constant(type), `%${type}`]),
    );
    return `${fresh()} = phi ${type} ${predecessors[at].map((from) => `[ ${inputs[from]}, %b${from} ]`).join(", ")}`;
  };
  const body = blocks.flatMap((at) => [
    `b${at}:`,
    ...[
      ...Array.from({ length: predecessors[at].length ? below(3) : 0 }, () => phi(at)),
      ...(isPad[at] ? [`${fresh()} = landingpad i32 cleanup`] : []),
      ...Array.from({ length: below(at ? 5 : 2) }, statement).flat(),
      terminators[at],
    ].map((line) => `  ${line}`),
  ]);
  const attributes = `${pick(["", "", "", "optsize", "minsize"])} "target-features"="${pick(FEATURES[target])}"`;
  const parameters = "i64 %i64, i32 %i32, i16 %i16, i128 %i128, ptr %p, i1 %c";
  return `define i64 @${name}(${parameters}) ${attributes} personality ptr @personality {\n${body.join("\n")}\n}\n`;
}
