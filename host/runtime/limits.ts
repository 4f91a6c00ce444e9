import { Limit } from "../../assembly/abi/ir.js";
import { LimitError } from "./errors.js";

export function tooLarge(limit: Limit): LimitError {
  const what = limit === Limit.Instructions ? "instructions" : limit === Limit.Blocks ? "blocks" : "operands";
  return new LimitError(`a function can have at most ${limit} ${what}`);
}
