import { expect, test } from "vitest";
import { wasmText } from "windlass/report";
import { compile, instantiate } from "./support.js";

/** `steps` is recursive, so it is not inlined. It counts down from its first parameter by its second. */
function counting(strides: [number, number], reach: (module: any, steps: any) => void = () => {}) {
  const bytes = compile((module) => {
    const steps = module.declareFunction("steps", ["i32", "f64"], ["f64"]);
    steps.define((f, left, stride) => {
      f.if(f.i32.eqz(left), () => f.return(f.f64.div(f.f64.const(1), stride)));
      f.return(f.f64.add(f.call(steps, f.i32.sub(left, f.i32.const(1)), f.f64.const(strides[1])), stride));
    });
    module.exportFunction("run", ["i32"], ["f64"], (f, n) => f.return(f.call(steps, n, f.f64.const(strides[0]))));
    reach(module, steps);
  });
  return { divides: wasmText(bytes).includes("f64.div"), ...instantiate(bytes) };
}

test("a parameter that is always the same constant is folded", () => {
  const { divides, run } = counting([4, 4]);
  expect([divides, run(0), run(3)]).toEqual([false, 0.25, 12.25]);
});

test("one that gets two constants is not, however alike they are", () => {
  const { run } = counting([0, -0]);
  expect([run(0), run(3)]).toEqual([Infinity, -Infinity]);
});

test("neither is that of a function that others can reach", () => {
  expect(counting([4, 4], (module, steps) => module.export("steps", steps)).steps(0, 8)).toBe(0.125);
  const { get } = counting([4, 4], (module, steps) =>
    module.exportFunction("get", [], ["funcref"], (f) => f.return(f.ref.func(steps))),
  );
  expect(get()(0, 8)).toBe(0.125);
});
