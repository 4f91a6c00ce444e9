// A low-pass filter as a simple JIT would emit it: each sample
// reads every knob and computes every coefficient again.
// `module` is a wasmModule(). The page times its run(count),
// and offers it Math and 1 MiB of memory.
const memory = module.importMemory("env", "memory");

// Try taking away `inBounds` or `effects`, and read the remarks.
const knobs = memory.region("knobs", { inBounds: true });
const state = memory.region("state", { inBounds: true });
const samples = memory.region("samples", { inBounds: true });
const exp = module.importFunction("Math", "exp", ["f64"], ["f64"], {
  effects: "none",
});

module.exportFunction("run", ["i32"], [], (f, count) => {
  const { i32, f64 } = f;
  const i = f.variable(i32.const(0));
  const goesOn = () => i32.lt_u(i.get(), count);
  f.while(goesOn, () => {
    const cutoff = f64.load(knobs, i32.const(0));
    const volume = f64.load(knobs, i32.const(8));
    const pole = f.call(exp, f64.neg(cutoff));

    const byte = i32.shl(i.get(), i32.const(3));
    const at = i32.and(byte, i32.const(0xfff8));
    const input = f64.load(samples, at, { offset: 0x10000 });
    const last = f64.load(state, i32.const(64));
    const next = f64.add(input, f64.mul(pole, f64.sub(last, input)));
    f64.store(state, i32.const(64), next);
    f64.store(samples, at, f64.mul(next, volume), { offset: 0x20000 });
    i.set(i32.add(i.get(), i32.const(1)));
  });
});
