import { Failure } from "../abi/ir";

/** Throws in the host, so it never returns. `where` is the id of the entity at fault, if there is one. */
export declare function fail(failure: Failure, where: u32): void;
