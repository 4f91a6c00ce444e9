import type { View } from "../../assembly/abi/ir.js";
import type { Runtime, Exports } from "../../host/runtime/runtime.js";

export interface Tools {
  readonly exports: Exports;
  set(view: View, id: number, value: number): void;
}

/** Stands in for a faulty pass: `damage` works on the open function right after the engine's `nth` pass. */
export function tamper(runtime: Runtime, nth: number, damage: (tools: Tools) => void): void {
  const { exports } = runtime;
  const set = (view: View, id: number, value: number): void => {
    const column = runtime.words[(exports.viewColumns() >> 2) + view];
    runtime.words[(column >> 2) + id] = value;
  };
  let passes = 0;
  const runPass = (pass: number): void => {
    exports.runPass(pass);
    if (++passes === nth) damage({ exports, set });
  };
  Object.assign(runtime, { exports: { ...exports, runPass } });
}
