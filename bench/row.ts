/** One line of the table that `npm run bench` prints. Lower figures are better. */
export interface Row {
  /** What was measured, in a few words. */
  readonly what: string;
  readonly unit: string;
  readonly windlass: number;
  /** The same work done by another tool in the same run. Absent where that tool is not installed. */
  readonly peer?: { readonly name: string; readonly value: number };
}

export const formatFigure = (value: number): string => value.toLocaleString("en", { maximumSignificantDigits: 3 });
