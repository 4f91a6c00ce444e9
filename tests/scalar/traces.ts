// Loops as a tracing JIT writes them: state in a frame, strided accesses, and side exits that end in much the same way.
// A frame may lie across the end of the memory, with only the slots that a run touches inside it.
import type { WasmModule } from "windlass/wasm";
import { Random } from "../differential/random.js";

const PAGE = 65536;
/** The slots that every run may touch. The next two are touched only if the argument `wide` is set. */
const NARROW_SLOTS = 4;

export function traceOf(seed: number): (module: WasmModule) => void {
  return (module) => {
    const random = new Random(seed);
    const memory = module.importMemory("env", "memory");
    const inBounds = random.chance(75);
    const [frame, data] = ["frame", "data"].map((name) => memory.region(name, { inBounds }));
    const resume = module.importFunction("env", "resume", ["i32"], ["i32"]);
    const abort = module.importFunction("env", "abort", ["i32"], ["i32"]);
    module.exportFunction("run", ["i32", "i32", "i32", "i32"], ["i32"], (f, fp, count, x, wide) => {
      const { add, sub, and, eq, mul, shl, xor, lt_u, load, store, const: k } = f.i32;
      const get = (slot: number) => load(frame, fp, { offset: 4 * slot });
      const set = (slot: number, value: ReturnType<typeof get>) => store(frame, fp, value, { offset: 4 * slot });
      const anySlot = () => random.below(NARROW_SLOTS);
      const i = f.variable(random.pick([k(0), x]));
      const trips = f.variable(k(0));

      const product = () => mul(i.get(), random.pick([() => xor(x, k(5)), () => x, () => get(0)])());
      const strided = random.pick([
        () => add(shl(product(), k(2)), x),
        () => shl(add(product(), x), x),
        () => shl(x, product()),
        () => add(product(), trips.get()),
        () => sub(x, product()),
      ]);
      const endings = [
        (pc: number) => f.return(k(pc)),
        (pc: number) => f.return(f.call(resume, k(pc))),
        (pc: number) => (f.call(resume, k(pc)), f.return(k(pc))),
        (pc: number) => f.return(add(f.call(resume, k(pc)), k(1))),
        (pc: number) => f.return(f.call(abort, k(pc))),
        (pc: number) => (store(data, k(16), f.call(resume, k(pc))), f.return(x)),
        (pc: number) => (store(data, random.pick([k(16), and(x, k(12))]), k(pc)), f.return(x)),
        () => f.break(),
      ];
      const usual = random.pick(endings);
      const exit = (pc: number) =>
        f.if(eq(and(add(get(anySlot()), x), k(15)), k(pc & 15)), () => {
          if (random.chance(85)) store(data, k(random.chance(90) ? 4 : 8), k(pc));
          if (random.chance(85)) store(data, k(12), i.get());
          (random.chance(75) ? usual : random.pick(endings))(pc);
        });

      f.while(
        () => lt_u(trips.get(), count),
        () => {
          for (let pc = 2 + random.below(8); pc; pc--) {
            const slot = 1 + random.below(NARROW_SLOTS - 1);
            set(slot, add(get(slot), random.chance(50) ? strided() : get(anySlot())));
            const far = NARROW_SLOTS + random.below(2);
            if (random.chance(30)) f.if(wide, () => set(far, add(get(far), get(slot))));
            exit(pc);
          }
          i.set(add(i.get(), random.pick([k(1), k(-3), x, trips.get()])));
          trips.set(add(trips.get(), k(1)));
        },
      );
      f.return(i.get());
    });
  };
}

export function observeTrace(bytes: Uint8Array<ArrayBuffer>): string[] {
  const memory = new WebAssembly.Memory({ initial: 1 });
  const words = new Int32Array(memory.buffer);
  const state = () => `${words.subarray(0, 24)} ${words.subarray(-NARROW_SLOTS)}`;
  const seen: string[] = [];
  const callee = (name: string) => (pc: number) => seen.push(`${name} ${pc} ${state()}`);
  const env = { memory, resume: callee("resume"), abort: callee("abort") };
  const { run } = new WebAssembly.Instance(new WebAssembly.Module(bytes), { env }).exports as any;
  words.fill(3, -NARROW_SLOTS).fill(7, 16, 24);
  try {
    for (let x = 0; x < 24; x++) {
      seen.push(`${run(64, x % 6, x, x & 1)} ${state()}`);
      seen.push(`${run(PAGE - 4 * NARROW_SLOTS, x % 5, x, 0)} ${state()}`);
    }
  } catch (error) {
    seen.push(String(error));
  }
  return seen;
}
