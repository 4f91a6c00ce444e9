// Functions as a compiler without `goto` writes them: a loop round a table of cases, which name the next case by number.
import type { WasmModule } from "windlass/wasm";
import { Random } from "../differential/random.js";

const MOST_STEPS = 40;

export function stateMachineOf(seed: number): (module: WasmModule) => void {
  return (module) => {
    const random = new Random(seed);
    const put = module.importFunction("env", "put", ["i32", "i32"], ["i32"]);
    module.exportFunction("run", ["i32", "i32"], ["i32"], (f, start, x) => {
      const { add, and, gt_u, rem_u, xor, const: k } = f.i32;
      const caseCount = 2 + random.below(7);
      const pc = f.variable(random.chance(70) ? start : k(0));
      const steps = f.variable(k(0));
      const slots = [x, k(1), k(2)].map((value) => f.variable(value));
      const anySlot = () => random.pick(slots);
      const anyCondition = () => and(add(anySlot().get(), steps.get()), k(1 + random.below(3)));
      const [top, table, end] = [f.block(), f.block(), f.block()];
      const cases = Array.from({ length: caseCount }, () => f.block());

      const changes = [
        () => anySlot().set(xor(anySlot().get(), add(pc.get(), k(3)))),
        () => anySlot().set(f.call(put, pc.get(), anySlot().get())),
        () => f.if(anyCondition(), () => anySlot().set(pc.get())),
        () => {
          const [a, b] = [anySlot(), anySlot()];
          const [first, second] = [a.get(), b.get()];
          a.set(second);
          b.set(first);
        },
      ];
      const goTo = (number: ReturnType<typeof k>) => (pc.set(number), f.jump(top));
      const leave = (at: number): void =>
        random.pick([
          () => goTo(k(random.below(caseCount))),
          () => goTo(k(at)),
          () => goTo(k(random.pick([at + 1, at + 2, -1]))),
          () => goTo(rem_u(anySlot().get(), k(caseCount))),
          () => f.jump(cases[at + 1] ?? end),
          () => f.jump(random.pick([top, top, table, end, ...cases])),
        ])();

      f.fallInto(top);
      // A step on the way to the table must not be passed by.
      if (random.chance(15)) random.pick(changes)();
      f.fallInto(table);
      f.jumpTable(pc.get(), cases, random.pick([end, ...cases]));
      cases.forEach((block, at) => {
        f.begin(block);
        steps.set(add(steps.get(), k(1)));
        f.if(gt_u(steps.get(), k(MOST_STEPS)), () => f.jump(end));
        for (let count = random.below(4); count; count--) random.pick(changes)();
        if (random.chance(50)) f.if(anyCondition(), () => leave(at));
        leave(at);
      });
      f.begin(end);
      for (const slot of slots) f.call(put, pc.get(), slot.get());
      f.return(steps.get());
    });
  };
}

export function observeStateMachine(bytes: Uint8Array<ArrayBuffer>): string[] {
  const seen: string[] = [];
  const put = (pc: number, value: number) => seen.push(`${pc} ${value}`) % 7;
  const { run } = new WebAssembly.Instance(new WebAssembly.Module(bytes), { env: { put } }).exports as any;
  for (let x = 0; x < 20; x++) seen.push(`returns ${run(x % 10, x)}`);
  return seen;
}
