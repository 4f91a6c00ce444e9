// The host's side of the switches in sources.ts.
import type { Engine } from "windlass";
import { runtimeOf } from "../../host/runtime/engine.js";
import { MUTATIONS } from "./mutations.js";

/** One generated program, which has passed with no check broken. */
export interface Trial {
  /** By mutation: whether it would have changed an answer. */
  readonly mattered: readonly boolean[];
  /** Who notices the mutation, if anybody does. */
  catches(mutation: number): string | undefined;
}

/** `mutation` is -1 for none. */
export function underMutation<Result>(engine: Engine, mutation: number, action: () => Result) {
  const switches = runtimeOf(engine).exports as any;
  switches.chooseMutation(mutation);
  const result = action();
  return { result, mattered: MUTATIONS.map((_, index) => switches.hasMattered(index) !== 0) };
}
