// The passes on a target of the user's own, whose instructions are already selected.
import { describe, expect, test } from "vitest";
import { createEngine, defineTarget } from "windlass";
import { record } from "windlass/report";

const engine = createEngine();
const SHORT = { signed: 12 };
const WIDE = 0x12345678;
const CONSTANTS = {
  build: "li",
  costs: [{ ...SHORT, cost: 1 }, { shift: 12, cost: 1 }, { cost: 2 }],
  add: "add",
  addImmediates: SHORT,
  addressOffsets: SHORT,
};

function machine(constants: object | null = {}, limit?: number): any {
  return defineTarget({
    name: "m",
    opcodes: {
      arg: { pure: true },
      li: { cheap: true, rematerializable: true },
      add: { immediates: { 1: SHORT } },
      use: { results: 0, sideEffects: true, immediates: { rest: SHORT } },
      trap: { results: 0, sideEffects: true },
      load: { loads: true, address: { base: 0, offset: 1 }, immediates: { 0: SHORT } },
      call: { call: true, results: 0, immediates: { rest: [] } },
      jump: { jump: true },
      branch: { branch: true },
      ret: { returns: true },
    },
    classes: { r: { limit } },
    ...(constants && { constants: { ...CONSTANTS, ...constants } }),
  } as any);
}

/** Each block's instructions, after the passes. */
function after(
  write: (fn: any) => void,
  { target = machine(), passes = ["const-hoist"], options = {}, fnOptions = {} } = {},
) {
  const fn = engine.createFunction(target, fnOptions);
  write(fn);
  fn.run(passes as any, { verify: true, "const-hoist": options });
  const spell = (input: any) =>
    input.kind === "block" ? `b${input.id - 1}` : input.kind ? `%${input.id - 1}` : `${input}`;
  const code = fn
    .read()
    .map(({ instructions }: any) =>
      instructions
        .map(({ opcode, results, inputs }: any) =>
          [...results.map((value: any) => `${spell(value)} =`), opcode, ...inputs.map(spell)].join(" "),
        )
        .join("; "),
    );
  fn.dispose();
  return code;
}

const straight =
  (...values: (number | bigint)[]) =>
  (fn: any) => {
    const block = fn.block();
    for (const value of values) block.emit("use", [value]);
    block.emit("ret");
  };

const loop = (body: (block: any) => void) => (fn: any) => {
  const [entry, block, exit] = [fn.block(), fn.block(), fn.block()];
  entry.emit("jump", [block]);
  body(block);
  block.emit("branch", [block]);
  exit.emit("ret");
};
const using =
  (...values: number[]) =>
  (block: any) =>
    values.forEach((value) => block.emit("use", [value]));

describe("the policy weighed", () => {
  test("builds a lone constant ahead of its loop, which the policy llvm does not", () => {
    expect(after(loop(using(WIDE)))).toEqual([`%0 = li ${WIDE}; jump b1`, "use %0; branch b1", "ret"]);
    expect(after(loop(using(WIDE)), { options: { policy: "llvm" } })[1]).toBe(`use ${WIDE}; branch b1`);
  });

  test("leaves a lone constant outside loops, those that fit, and those of inputs that are not listed", () => {
    expect(after(straight(WIDE, 2047, 2047))).toEqual([`use ${WIDE}; use 2047; use 2047; ret`]);
    expect(after(loop((block) => block.emit("trap", [WIDE])))[1]).toBe(`trap ${WIDE}; branch b1`);
  });

  test("adds an equal offset once", () => {
    expect(after(straight(WIDE, WIDE, WIDE, WIDE + 8, WIDE + 8))).toEqual([
      `%0 = li ${WIDE}; use %0; use %0; use %0; %1 = add %0 8; use %1; use %1; ret`,
    ]);
  });

  test("adds an offset ahead of a loop", () => {
    expect(after(loop(using(WIDE, WIDE + 8)))[0]).toBe(`%0 = li ${WIDE}; %1 = add %0 8; jump b1`);
  });

  test("groups on both sides of the base", () => {
    expect(after(straight(WIDE, WIDE, WIDE - 2000, WIDE + 2000))).toEqual([
      `%0 = li ${WIDE}; use %0; use %0; %1 = add %0 -2000; use %1; %2 = add %0 2000; use %2; ret`,
    ]);
  });

  test("folds an offset into an address, from a round base that is cheaper than any use", () => {
    const write = (fn: any) => {
      const block = fn.block();
      block.emit("load", [WIDE, 4]);
      block.emit("load", [WIDE + 16, 0]);
      block.emit("ret");
    };
    expect(after(write)).toEqual([`%2 = li ${0x12345000}; %0 = load %2 ${0x67c}; %1 = load %2 ${0x688}; ret`]);
  });

  test("does not fold an offset that the access cannot hold along with its own", () => {
    const write = (fn: any) => {
      const block = fn.block();
      block.emit("load", [0x12345000, 0]);
      block.emit("load", [0x12345008, 2047]);
      block.emit("ret");
    };
    expect(after(write)).toEqual([`%2 = li ${0x12345000}; %0 = load %2 0; %3 = add %2 8; %1 = load %3 2047; ret`]);
  });

  test("keeps as many constants in a loop as there are registers, the costliest first", () => {
    const write = loop(using(0x7000, WIDE, 0x23456789));
    expect(after(write, { target: machine({}, 2) })[1]).toMatch(/^use 28672; use %\d; use %\d; branch/);
    expect(after(write, { target: machine({}, 3) })[1]).toMatch(/^use %\d; use %\d; use %\d; branch/);
  });

  test("for size, takes nothing out of a loop that saves no instruction", () => {
    expect(after(loop(using(WIDE)), { fnOptions: { optimizeSize: true } })[1]).toBe(`use ${WIDE}; branch b1`);
  });

  test("builds no base for fewer uses than asked", () => {
    expect(after(straight(WIDE, WIDE), { options: { minToRebase: 3 } })).toEqual([`use ${WIDE}; use ${WIDE}; ret`]);
  });

  test("builds a value for a landing pad before the call that may go there", () => {
    const write = (fn: any) => {
      const [entry, exit, pad] = [fn.block(), fn.block(), fn.block({ landingPad: true })];
      entry.emit("call");
      entry.addSuccessor(pad);
      entry.emit("jump", [exit]);
      for (const block of [exit, pad]) block.phi().addInput(7, entry);
      for (const block of [exit, pad]) block.emit("ret");
    };
    expect(after(write, { passes: ["phi-constants"] })[0]).toBe("%2 = li 7; call; jump b1");
  });
});

describe("the target's description", () => {
  test("offsets wrap at its width", () => {
    expect(
      after(straight(0x7ffffff8, 0x7ffffff8, 0xfffffff0 - 0x7fffffe8), { target: machine({ width: 32 }) }),
    ).toEqual([`%0 = li ${0x7ffffff8}; use %0; use %0; %1 = add %0 16; use %1; ret`]);
  });

  test("64 bits stay exact", () => {
    const big = -0x123456789abcdef1n;
    expect(after(straight(big, big, big + 1n))).toEqual([`%0 = li ${big}; use %0; use %0; %1 = add %0 1; use %1; ret`]);
  });

  test("without an addition, only equal constants meet", () => {
    const target = machine({ add: undefined, addImmediates: undefined });
    for (const policy of ["weighed", "llvm"]) {
      expect(after(straight(WIDE, WIDE, WIDE + 1), { target, options: { policy } })).toEqual([
        `%0 = li ${WIDE}; use %0; use %0; use ${WIDE + 1}; ret`,
      ]);
    }
  });

  test("without constants, nothing happens", () => {
    expect(after(straight(WIDE, WIDE), { target: machine(null) })).toEqual([`use ${WIDE}; use ${WIDE}; ret`]);
  });

  test("under the policy llvm, an offset that no addition holds keeps its literal", () => {
    const target = machine({ addImmediates: { unsigned: 12 } });
    expect(after(straight(WIDE, WIDE + 8, WIDE + 8), { target, options: { policy: "llvm" } })).toEqual([
      `%0 = li ${WIDE + 8}; use ${WIDE}; use %0; use %0; ret`,
    ]);
  });

  describe("penalties for offsets choose the base of a function for size", () => {
    const baseOf = (values: number[], optimizeSize: boolean, cost: number) => {
      const target = machine({ llvm: { offsetPenalties: [{ from: -200, to: 0 }, { cost }] } });
      const [code] = after(straight(...values), { target, options: { policy: "llvm" }, fnOptions: { optimizeSize } });
      return Number(/li (\d+)/.exec(code)![1]) - WIDE;
    };
    const run = (length: number) => Array.from({ length }, (_, at) => WIDE + at);

    test("by the highest score", () => expect([true, false].map((small) => baseOf(run(3), small, 1))).toEqual([2, 0]));
    test("or the smallest, if all scores are negative", () =>
      expect(baseOf([WIDE, WIDE + 300, WIDE + 300], true, 9)).toBe(0));
    test("in groups of up to 100", () => expect([100, 101].map((size) => baseOf(run(size), true, 1))).toEqual([99, 0]));
  });

  test.each([
    [{ build: "move" }, /move/],
    [{ build: "load" }, /constants\.build names "load", which must compute one result and do nothing else/],
    [{ addImmediates: undefined }, /both add and addImmediates/],
    [{ costs: { signed: 65 } }, /constants\.costs\.signed/],
    [{ costs: { cost: "moves" } }, /constants\.costs\.cost/],
  ])("%j is refused", (constants, message) =>
    expect(() => after(straight(), { target: machine(constants) })).toThrow(message),
  );
});

test("buildAll leaves no constant that its instruction cannot hold", () => {
  expect(after(straight(WIDE, 5, 0x7000), { options: { buildAll: true } })).toEqual([
    `%0 = li ${WIDE}; use %0; use 5; %1 = li 28672; use %1; ret`,
  ]);
});

describe("a phi that takes an integer", () => {
  const write = (fn: any) => {
    const [entry, next] = [fn.block(), fn.block()];
    const phi = next.phi();
    phi.addInput(7, entry);
    next.emit("ret", [phi]);
  };

  test.each([[["phi-constants"]], [["licm"]], [["const-hoist", "dce"]]])("has it in a register after %j", (passes) => {
    expect(after(write, { passes })).toEqual(["%1 = li 7", "%0 = PHI %1 b0; ret %0"]);
  });

  test("keeps it if no pass runs", () => expect(after(write, { passes: [] })).toEqual(["", "%0 = PHI 7 b0; ret %0"]));

  test("needs a target that can build it", () => {
    expect(() => after(write, { target: machine(null) })).toThrow("the target has no constants.build");
  });
});

test("remarks say what became of each constant", () => {
  const recording = record(engine);
  const write = (fn: any) => {
    const [entry, body, exit] = [fn.block(), fn.block(), fn.block()];
    entry.emit("use", [0x3456789a], { tag: "lone" });
    body.emit("use", [WIDE, WIDE], { tag: "base" });
    body.emit("load", [WIDE + 8, 0], { tag: "neighbour" });
    body.emit("use", [0x7000], { tag: "crowded" });
    body.emit("branch", [body]);
    exit.phi({ tag: "phi" }).addInput(1, body);
    exit.emit("ret");
  };
  after(write, { target: machine({}, 2), passes: ["const-hoist", "phi-constants"] });
  recording.stop();
  expect(recording.remarks().map(({ pass, instruction, kind }) => `${pass} ${instruction.tag} ${kind}`)).toEqual([
    "const-hoist lone lone-constant",
    "const-hoist base constant-shared",
    "const-hoist neighbour rebased",
    "const-hoist crowded pressure",
    "phi-constants phi phi-constant",
  ]);
});

test("a phi's constants are read back as they were given, before they reach the engine and after", () => {
  const fn = engine.createFunction<any>(machine());
  const [entry, loop] = [fn.block(), fn.block()];
  const phi = loop.phi();
  phi.addInput(7, entry);
  phi.addInput(2n ** 63n, loop);
  loop.emit("jump", [loop]);
  const expected = [7, entry, -(2n ** 63n), loop];
  expect(fn.read()[1].instructions[0].inputs).toEqual(expected);
  fn.print();
  expect(fn.read()[1].instructions[0].inputs).toEqual(expected);
});
