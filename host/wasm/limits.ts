// The limits that the WebAssembly JavaScript interface sets, past which a browser refuses a module.

export const MOST_PARAMS = 1000;
export const MOST_RESULTS = 1000;
export const MOST_LOCALS = 50_000;
export const MOST_FUNCTION_BYTES = 7_654_321;
export const MOST_PAGES = 65_536;
export const MOST_TABLE_ENTRIES = 10_000_000;
/** The entries of a `br_table`, beside its default. This one is V8's own. */
export const LONGEST_TABLE = 65_520;

/** So many of a module's types or exports are searched one by one. Making a hash table for a few costs more. */
export const LONGEST_SEARCH = 8;
