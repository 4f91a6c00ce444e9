// The rules by which `combine` rewrites a built-in target's instructions. tools/llvm-targets compiles them.
import type { Names } from "./names.js";

/** As in assembly/abi/rewrites.ts, but with names: of an opcode, of a `$register` or of a `:class`. */
export type RuleWords = (number | string)[];

/** By opcode. Those under "address" are for every opcode that has an address and no rules of its own. */
export type Rewrites = Readonly<Record<string, RuleWords | undefined>>;

export function encodeRules(words: RuleWords, opcodes: Names, registers: Names, classes: Names): number[] {
  const idOf = (name: string): number => {
    const names = name[0] === "$" ? registers : name[0] === ":" ? classes : opcodes;
    return names.idOf(names === opcodes ? name : name.slice(1), "a rule");
  };
  return [...words.map((word) => (typeof word === "number" ? word : idOf(word))), 0];
}
