// The page: tabs, the choice of passes, and the report's view of whatever the editor holds.
import { html } from "../host/report/viewer/dom.js";
import { Viewer } from "../host/report/viewer/viewer.js";
import { Editor } from "./editor.js";
import type { Answer, Fault, Tab } from "./messages.js";
import { Runner } from "./runner.js";
import custom from "./samples/custom.js?raw";
import ir from "./samples/device.ll?raw";
import wasm from "./samples/kernel.js?raw";
import mir from "./samples/tint.mir?raw";
import { timesView } from "./times.js";

const TABS: Record<Tab, { label: string; sample: string; isScript: boolean }> = {
  wasm: { label: "Wasm JIT", sample: wasm, isScript: true },
  custom: { label: "Custom target", sample: custom, isScript: true },
  mir: { label: "MIR", sample: mir, isScript: false },
  ir: { label: "LLVM IR", sample: ir, isScript: false },
};
const TYPING_PAUSE_MS = 200;

const [tabs, passes, faultLine, output, times, report] = ["tabs", "passes", "fault", "output", "times", "report"].map(
  (id) => document.getElementById(id) as HTMLElement,
);
const choices: Record<Tab, Record<string, boolean>> = { wasm: {}, custom: {}, mir: {}, ir: {} };
const editor = new Editor(document.getElementById("editor") as HTMLElement, onEdit);
const runner = new Runner(onAnswer);
let viewer: Viewer | undefined;
let tab: Tab;
let pause: ReturnType<typeof setTimeout> | undefined;

/** Storage may be switched off or full. The playground then works as before, and forgets its texts on leaving. */
function withStorage<Result>(use: (key: string) => Result): Result | undefined {
  try {
    return use(`windlass-playground-${tab}`);
  } catch {
    return undefined;
  }
}

function onEdit(): void {
  const { text } = editor;
  withStorage((key) => (text === TABS[tab].sample ? localStorage.removeItem(key) : localStorage.setItem(key, text)));
  output.ariaBusy = "true";
  clearTimeout(pause);
  pause = setTimeout(run, TYPING_PAUSE_MS);
}

function run(): void {
  clearTimeout(pause);
  pause = undefined;
  output.ariaBusy = "true";
  runner.run({ tab, text: editor.text, choices: choices[tab] });
}

function onAnswer(answer: Answer): void {
  if (pause !== undefined) return;
  if (answer.kind === "done") output.ariaBusy = "false";
  else if (answer.kind === "timed") times.replaceChildren(...timesView(answer.times));
  else if (answer.kind === "fault") showFault(answer.fault);
  else {
    showFault(undefined);
    showPasses(answer.passes);
    times.replaceChildren(...timesView());
    (viewer ??= new Viewer(report)).show({ functions: answer.functions, load: (index) => answer.data[index] });
  }
}

function showFault(fault: Fault | undefined): void {
  const line = editor.mark(fault);
  faultLine.hidden = !fault;
  faultLine.textContent = `${line ? `Line ${line}: ` : ""}${fault?.message ?? ""}`;
  output.classList.toggle("stale", fault !== undefined);
  times.hidden = tab !== "wasm" || fault !== undefined;
}

function showPasses(offered: readonly (readonly [string, boolean])[]): void {
  // The same boxes stay, so that the keyboard keeps its place.
  if (passes.textContent === offered.map(([name]) => name).join("")) return;
  passes.replaceChildren(
    ...offered.map(([name, isOn]) => {
      const change = (): void => {
        choices[tab][name] = box.checked;
        run();
      };
      const box = html("input", { type: "checkbox", checked: isOn && "", change });
      return html("label", {}, box, name);
    }),
  );
}

function openTab(): void {
  const named = location.hash.slice(1);
  tab = Object.hasOwn(TABS, named) ? (named as Tab) : "wasm";
  for (const link of tabs.children) link.ariaSelected = String(link.getAttribute("href") === `#${tab}`);
  editor.open(tab, withStorage((key) => localStorage.getItem(key)) ?? TABS[tab].sample, TABS[tab].isScript);
  showFault(undefined);
  times.replaceChildren(...timesView());
  passes.replaceChildren();
  report.replaceChildren();
  viewer = undefined;
  run();
}

tabs.append(...Object.entries(TABS).map(([key, { label }]) => html("a", { role: "tab", href: `#${key}` }, label)));
faultLine.addEventListener("click", () => editor.goToFault());
report.addEventListener("click", ({ target }) => {
  const line = Number((target as Element).closest(".line-number")?.textContent);
  if (line) editor.goToLine(line);
});
document.getElementById("reset")?.addEventListener("click", () => {
  choices[tab] = {};
  passes.replaceChildren();
  editor.text = TABS[tab].sample;
});
addEventListener("hashchange", openTab);
openTab();
