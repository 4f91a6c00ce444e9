import { Event } from "../abi/wasm";

/** Calls the host, which throws for an event that is a failure. */
export declare function notify(event: Event, first: u32, second: u32, third: u32): void;
