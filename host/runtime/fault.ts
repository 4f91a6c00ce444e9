import { FaultWord } from "../../assembly/abi/verify.js";
import { WindlassError } from "./errors.js";

/** A broken rule, as the engine reports it: in ids, which only the function's front end can name. */
export class Fault extends WindlassError {
  constructor(readonly record: Int32Array) {
    super(`malformed code (rule ${record[FaultWord.Rule]} of the verifier)`);
  }
}
