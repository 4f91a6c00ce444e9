// The two times of a kernel, as bars.
import { html } from "../host/report/viewer/dom.js";
import type { Times } from "./messages.js";

/** Below this, a browser's clock is too coarse for a ratio. */
const SHORTEST_MS = 0.5;

/** With no times yet, it holds their place. */
export function timesView(times?: Times): HTMLElement[] {
  const bar = (label: string, key: "written" | "optimized"): HTMLElement[] => {
    const fill = html("span", { class: key });
    fill.style.width = times ? `${(100 * times[key]) / Math.max(times.written, times.optimized, SHORTEST_MS)}%` : "0";
    const time = times ? `${times[key].toFixed(1)} ms` : "…";
    return [html("span", {}, label), html("span", { class: "gauge" }, fill), html("output", { id: key }, time)];
  };
  return [
    html("div", { class: "bars" }, bar("As written", "written"), bar("Optimized", "optimized")),
    html("p", { id: "verdict" }, times ? verdictOn(times) : html("span", { class: "quiet" }, "Timing…")),
  ];
}

function verdictOn({ count, written, optimized, agree }: Times): HTMLElement[] {
  if (!agree)
    return [html("b", { class: "differs" }, "The results differ"), html("span", {}, "Is all that you declared true?")];
  const ratio = written / optimized;
  const speed = optimized < SHORTEST_MS ? "Too quick to compare" : `${ratio.toFixed(ratio < 10 ? 1 : 0)}× as fast`;
  return [html("b", {}, speed), html("span", { class: "quiet" }, `run(${count}), same results`)];
}
