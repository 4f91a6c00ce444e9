// Where a reader is in a report. It is all text, so that an address can hold it.

export const PLACE_KEYS = ["function", "nth", "search", "view", "pass", "line"] as const;

/** `nth` tells apart functions of one name. `view` is `"wasm"` or `"passes"`. What is left out takes its default. */
export type Place = Partial<Record<(typeof PLACE_KEYS)[number], string>>;

/** What has moved the reader. A run of keys, for one of the last three, is one step of the browser's history. */
export type Cause = "choice" | "search" | "functions" | "lines";

export type Move = (change: Place, cause: Cause) => void;
