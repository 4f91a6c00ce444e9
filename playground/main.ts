// The page: tabs, the editors, the choice of passes, and the report's view of whatever the editors hold.
import { html } from "../host/report/viewer/dom.js";
import { rove } from "../host/report/viewer/keys.js";
import { Editor } from "./editor.js";
import type { Answer, Fault, Result, Tab } from "./messages.js";
import { Output } from "./output.js";
import { Runner } from "./runner.js";
import { TABS } from "./tabs.js";
import { openedFile, Workspace } from "./workspace.js";

const TYPING_PAUSE_MS = 200;

const byId = (id: string): HTMLElement => document.getElementById(id) as HTMLElement;
const [tabs, passes, faultLine] = ["tabs", "passes", "fault"].map(byId);
const picker = byId("picker") as HTMLInputElement;
const editor = new Editor(byId("editor"), "Input", onEdit);
const declarations = new Editor(byId("declarations"), "Declarations", onEdit);
const output = new Output(byId, (line) => editor.goToLine(line));
const runner = new Runner(onAnswer);
const workspaces = new Map<Tab, Workspace>();
let workspace: Workspace;
let faulty = editor;
let pause: ReturnType<typeof setTimeout> | undefined;

function onEdit(): void {
  Object.assign(workspace, { text: editor.text, declarations: declarations.text }).saveTexts();
  byId("unsaved").hidden = workspace.isSaved;
  output.markBusy();
  clearTimeout(pause);
  pause = setTimeout(run, TYPING_PAUSE_MS);
}

function run(): void {
  clearTimeout(pause);
  pause = undefined;
  output.markBusy();
  runner.run(workspace.job);
}

function onAnswer(answer: Answer): void {
  if (pause !== undefined) return;
  if (answer.kind === "fault") showFault(answer.fault);
  if (answer.kind === "optimized") {
    showFault(undefined);
    showPasses(answer.passes);
  }
  output.show(answer);
}

function showFault(fault: Fault | undefined): void {
  faulty = fault?.isInDeclarations ? declarations : editor;
  for (const one of [editor, declarations]) one.mark(one === faulty ? fault : undefined);
  const place = fault?.line ? `${fault.isInDeclarations ? "Declarations, line" : "Line"} ${fault.line}: ` : "";
  faultLine.hidden = !fault;
  faultLine.textContent = place + (fault?.message ?? "");
}

function showPasses(offered: Result["passes"]): void {
  // The same boxes stay, so that the keyboard keeps its place.
  if (passes.textContent === offered.map(([name]) => name).join("")) return;
  const boxes = offered.map(([name, isOn]) => {
    const change = (): void => {
      workspace.settings.choices[name] = box.checked;
      run();
    };
    const box = html("input", { type: "checkbox", checked: isOn && "", change });
    return box;
  });
  const labels = html(
    "div",
    { class: "toolbar" },
    boxes.map((box, at) => html("label", {}, box, offered[at][0])),
  );
  rove(labels, boxes);
  passes.replaceChildren(labels);
}

function savePlace(): void {
  workspace.settings.editorTop = editor.top;
  output.noteScroll();
  workspace.saveSettings();
}

function openTab(): void {
  const named = location.hash.slice(1);
  const tab = Object.hasOwn(TABS, named) ? (named as Tab) : "module";
  if (workspaces.size) savePlace();
  workspaces.set(tab, (workspace = workspaces.get(tab) ?? new Workspace(tab)));
  for (const link of tabs.children) link.ariaCurrent = link.getAttribute("href") === `#${tab}` ? "page" : null;
  document.body.dataset.tab = tab;
  editor.open(tab, workspace.text, TABS[tab].language, workspace.settings.editorTop);
  declarations.open(tab, workspace.declarations, "script", 0);
  byId("unsaved").hidden = workspace.isSaved || workspace.text === TABS[tab].sample;
  showFault(undefined);
  passes.replaceChildren();
  output.open(workspace);
  run();
}

/** Undo brings back the text that it replaces. */
async function openFile(file: File): Promise<void> {
  const bytes = new Uint8Array(await file.arrayBuffer());
  if (workspace.tab !== "module") {
    history.pushState(null, "", "#module");
    openTab();
  }
  if (file.name.endsWith(".json")) return void (declarations.text = new TextDecoder().decode(bytes));
  try {
    workspace.file = file.name.endsWith(".wat") ? undefined : openedFile(file.name, bytes);
  } catch (error) {
    return showFault({ message: `${file.name}: ${(error as Error).message}` });
  }
  // What was declared of one module would be a false promise about another.
  declarations.text = "{}\n";
  output.forgetPlace();
  editor.text = workspace.file?.text ?? new TextDecoder().decode(bytes);
}

async function openFiles(files: readonly File[]): Promise<void> {
  const isJson = ({ name }: File): number => Number(name.endsWith(".json"));
  for (const file of files.toSorted((a, b) => isJson(a) - isJson(b))) await openFile(file);
}

tabs.append(...Object.entries(TABS).map(([key, { label }]) => html("a", { href: `#${key}` }, label)));
faultLine.addEventListener("click", () => faulty.goToFault());
byId("open").addEventListener("click", () => picker.click());
picker.addEventListener("change", () => {
  void openFiles([...(picker.files ?? [])]);
  picker.value = "";
});
byId("reset").addEventListener("click", () => {
  workspace.settings.choices = {};
  passes.replaceChildren();
  output.forgetPlace();
  declarations.text = TABS[workspace.tab].declarations ?? "";
  editor.text = TABS[workspace.tab].sample;
});
for (const type of ["dragover", "drop"] as const) {
  const onDrag = (event: DragEvent): void => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    // The editor would insert the file as text.
    event.stopPropagation();
    event.preventDefault();
    if (type === "drop") void openFiles([...event.dataTransfer.files]);
  };
  addEventListener(type, onDrag, { capture: true });
}
addEventListener("beforeunload", (event) => {
  const isAtRisk = ({ isSaved, text, tab, job }: Workspace): boolean =>
    !isSaved && !job.bytes && text !== TABS[tab].sample;
  if ([...workspaces.values()].some(isAtRisk)) event.preventDefault();
});
addEventListener("pagehide", savePlace);
addEventListener("hashchange", openTab);
openTab();
