// One function: its figures, the choice of what to compare, the code, and the panel with its loops and graph.
import type { FunctionData, RemarkData, Summary } from "../data.js";
import { counted, figuresOf } from "../figures.js";
import { CodeView } from "./code.js";
import { compare } from "./compare.js";
import { html } from "./dom.js";
import { graphView } from "./graph.js";
import { loopsView } from "./loops.js";

/** What the reader has switched on. It lasts from one function to the next. */
export type Switches = Record<"changed" | "missed" | "allLines" | "graph", boolean>;

export function functionView(summary: Summary, data: FunctionData, switches: Switches): HTMLElement {
  const last = data.steps.length - 1;
  const steps = html(
    "select",
    { "aria-label": "Passes to compare", change: () => showCode() },
    html("option", {}, "All passes"),
    data.steps.slice(1).map(({ pass }, at) => html("option", {}, `${at + 1}. ${pass}`)),
  );
  const panel = html("aside", { class: "panel" });
  const body = html("div", { class: "body" });
  let code: CodeView;

  function showCode(): void {
    const step = steps.selectedIndex;
    const isShown = (remark: RemarkData): boolean =>
      switches[remark.isMissed ? "missed" : "changed"] &&
      (!step || (remark.step === step && remark.pass === data.steps[step].pass));
    const comparison = compare(data, Math.max(0, step - 1), step || last, data.remarks.filter(isShown));
    code = new CodeView(data, comparison, switches.allLines);
    body.replaceChildren(code.element, panel);
  }

  function showPanel(): void {
    panel.hidden = !switches.graph;
    if (panel.hidden || panel.firstChild) return;
    const showBlock = (id: number): void => code.showBlock(id);
    const hasPressure = data.after.loops.some((loop) => loop.pressure.length);
    if (data.after.loops.length)
      panel.append(html("h3", {}, hasPressure ? "Loops and their registers" : "Loops"), loopsView(data, showBlock));
    panel.append(html("h3", {}, "Control flow"), graphView(data, showBlock));
  }

  function toggle(key: keyof Switches, label: string, show: () => void): HTMLElement {
    const change = (): void => {
      switches[key] = box.checked;
      show();
    };
    const box = html("input", { type: "checkbox", checked: switches[key] && "", change });
    return html("label", {}, box, label);
  }

  showCode();
  showPanel();
  return html(
    "section",
    { class: "function" },
    html(
      "header",
      {},
      html("h2", { title: summary.name }, summary.name),
      html("p", {}, `${last ? "" : "Unchanged. "}${figuresOf(summary)}`),
    ),
    html(
      "div",
      { class: "toolbar" },
      last > 1 && steps,
      toggle("changed", counted(summary.changed, "change"), showCode),
      toggle("missed", `${summary.missed.toLocaleString("en")} missed`, showCode),
      toggle("allLines", "All lines", showCode),
      toggle("graph", "Loops and graph", showPanel),
    ),
    body,
  );
}
