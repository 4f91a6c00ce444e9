import type { PassName, RunOptions, RunResult } from "../runtime/pass-table.js";

/** What every function offers, however it was made. */
export interface Optimizable {
  readonly name: string;
  /** Runs these passes in order, with the analyses that they need. */
  run<const Name extends PassName>(passes: readonly Name[], options?: RunOptions): RunResult<Name>;
  /** Without `passes`, it runs the best pipeline for this kind of code. */
  run(passes?: readonly PassName[], options?: RunOptions): { readonly changed: boolean } & Partial<RunResult>;
  /** The function as text, in the syntax of a MIR body. */
  print(): string;
}
