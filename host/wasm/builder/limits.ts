// The limits that the WebAssembly JavaScript interface sets, past which a browser refuses a module.

export const MOST_PARAMS = 1000;
export const MOST_RESULTS = 1000;
export const MOST_PAGES = { i32: 65_536, i64: 262_144 };
export const MOST_TABLE_ENTRIES = 10_000_000;
export const MOST_MODULE_BYTES = 2 ** 30;

/** Of each kind of part in a module. */
export const MOST = {
  types: 1_000_000,
  functions: 1_000_000,
  globals: 1_000_000,
  tags: 1_000_000,
  imports: 100_000,
  exports: 100_000,
  tables: 100_000,
  memories: 100,
  "data segments": 100_000,
  "element segments": 10_000_000,
};
