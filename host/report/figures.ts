// Estimates and counts in words, for the page and for plain text alike.
import type { Summary } from "./data.js";

/** An estimate, with no more digits than it deserves. */
export function rounded(value: number): string {
  if (value >= 1e15) return value.toExponential(0);
  if (value > 0 && value < 0.01) return "<0.01";
  const thousands = Math.max(0, Math.floor(Math.log10(Number(value.toPrecision(3))) / 3));
  return `${Number((value / 1000 ** thousands).toPrecision(value < 10 ? 2 : 3))}${["", "K", "M", "B", "T", "P"][thousands]}`;
}

export const counted = (count: number, noun: string): string =>
  `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

export function figuresOf({ cost, gain }: Summary): string {
  const percent = cost ? Math.abs((100 * gain) / cost) : 0;
  const change = percent ? ` → ${rounded(cost - gain)} (${gain > 0 ? "−" : "+"}${rounded(percent)}%)` : "";
  return `Estimated cost of a call: ${rounded(cost)}${change}`;
}
