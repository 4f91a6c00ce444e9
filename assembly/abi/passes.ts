// What running a pass gives. The numbers of passes, options and counters are made from host/runtime/pass-table.ts.

export const enum Outcome {
  /** All counters are 0. */
  Nothing,
  Counted,
  Changed,
}
